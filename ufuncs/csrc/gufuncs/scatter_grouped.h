// Scatter-add for wide rows. A counting sort groups the rows of g by their destination; then each
// row of the output is summed in registers, in the order of the indices, and written once.
#pragma once

#include "scatter.h"

enum {
    TILE_VECTORS = 8,
    NARROWEST_GROUPED = 32, // columns; at least a vector of totals on every tier
    PANEL = 1024,           // columns that are summed together
    BATCH = 8,              // rows of g that are read side by side
    MEMBERS_AHEAD = 16,
    MOST_PREFETCHED = 256, // bytes of a row
};

// Row r of the output is the sum of the rows members[starts[r] ... starts[r + 1] - 1] of g.
typedef struct {
    const scattering *scatter;
    uint32_t *starts, *members;
} grouping;

// An index's row, and how many earlier indices have that row.
typedef struct {
    uint32_t row, rank;
} place;

// `starts` has room for one more than the rows, and is zero. `places` is scratch.
static bool sort_by_row(const index_list *list, uint32_t *starts, uint32_t *members,
                        place *places) {
    const size_t m = list->count, n = list->rows;
    size_t block[INDEX_BLOCK];
    for (size_t first = 0; first < m; first += INDEX_BLOCK) {
        const size_t count = MIN(INDEX_BLOCK, m - first);
        if (!find_rows(list, 0, first, count, block))
            return false;
        UNROLLED_BY_4
        for (size_t j = 0; j < count; j++)
            places[first + j] = (place){(uint32_t)block[j], starts[block[j] + 1]++};
    }
    uint32_t total = 0;
    UNROLLED_BY_4
    for (size_t row = 1; row <= n; row++)
        starts[row] = total += starts[row];
    UNROLLED_BY_4
    for (size_t j = 0; j < m; j++)
        members[starts[places[j].row] + places[j].rank] = (uint32_t)j;
    return true;
}

// Some rows of g, and where their sum comes from and goes to.
typedef struct {
    const uint32_t *members;
    size_t count;
    ptrdiff_t stride;
    bool first, last;
} batch;

INLINE void sum_tile(batch rows, const char *g, totals *carried, char *out, int vectors,
                     bool half) {
    const ptrdiff_t size = TOTALS * stored_size(half);
    totals sums[TILE_VECTORS];
    UNROLLED
    for (int v = 0; v < vectors; v++)
        sums[v] = rows.first ? (totals){0} : carried[v];
    for (size_t j = 0; j < rows.count; j++) {
        const char *from = g + (ptrdiff_t)rows.members[j] * rows.stride;
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[v] += v_load_totals(from + v * size, half);
    }
    UNROLLED
    for (int v = 0; v < vectors; v++) {
        if (rows.last)
            v_store_totals(out + v * size, sums[v], half);
        else
            carried[v] = sums[v];
    }
}

// A ragged end is covered by a vector that overlaps the columns before it.
INLINE void sum_panel(batch rows, const char *g, totals *carried, char *out, ptrdiff_t columns,
                      bool half) {
    const ptrdiff_t item = stored_size(half);
    ptrdiff_t at = 0;
#define TILES(vectors)                                                                             \
    for (; at + (vectors) * TOTALS <= columns; at += (vectors) * TOTALS, carried += (vectors))     \
    sum_tile(rows, g + at * item, carried, out + at * item, vectors, half)
    TILES(TILE_VECTORS);
    TILES(TILE_VECTORS / 2);
    TILES(1);
#undef TILES
    if (at < columns)
        sum_tile(rows, g + (columns - TOTALS) * item, carried, out + (columns - TOTALS) * item, 1,
                 half);
}

INLINE void sum_groups(const grouping *job, size_t problem, size_t row, size_t end, bool half) {
    const scattering *scatter = job->scatter;
    const size_t k = scatter->columns, item = stored_size(half), m = scatter->indices.count;
    const size_t prefetched = MIN(k * item, MOST_PREFETCHED);
    const ptrdiff_t stride = scatter->g.row;
    const char *g = uf_row(&scatter->g, problem, 0);
    const uint32_t *starts = job->starts, *members = job->members;
    totals carried[PANEL / TOTALS];
    for (; row < end; row++) {
        char *out = uf_row(&scatter->out, problem, row);
        const size_t start = starts[row], stop = starts[row + 1];
        for (size_t column = 0; column < k; column += PANEL) {
            size_t j = start;
            do {
                const size_t count = MIN(BATCH, stop - j);
                for (size_t i = 0; i < count; i++) {
                    const char *soon =
                        g + column * item + members[MIN(j + i + MEMBERS_AHEAD, m - 1)] * stride;
                    uf_prefetch(soon, prefetched);
                }
                batch rows = {members + j, count, stride, j == start, j + count == stop};
                sum_panel(rows, g + column * item, carried, out + column * item,
                          MIN(PANEL, k - column), half);
                j += count;
            } while (j < stop);
        }
    }
}

// The first row before which at least `work` rows of g and of the output lie.
static size_t row_after(const grouping *job, size_t work) {
    size_t low = 0, high = job->scatter->indices.rows;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (job->starts[middle] + middle < work)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The items are the rows read and written, so that popular rows do not unbalance the threads.
static uf_status sum_grouped(void *context, size_t begin, size_t end) {
    const grouping *job = context;
    const size_t n = job->scatter->indices.rows, each = n + job->scatter->indices.count;
    for (size_t problem = begin / each; problem * each < end; problem++) {
        const size_t base = problem * each;
        const size_t first = begin > base ? row_after(job, begin - base) : 0;
        const size_t last = end < base + each ? row_after(job, end - base) : n;
        BY_STORAGE(job->scatter, sum_groups, job, problem, first, last);
    }
    return 0;
}

INLINE bool can_group(const scattering *job) {
    return job->contiguous && job->columns >= NARROWEST_GROUPED && job->indices.step == 0 &&
           MAX(job->indices.rows, job->indices.count) < UINT32_MAX;
}

static uf_status scatter_grouped(const scattering *scatter) {
    const size_t m = scatter->indices.count, n = scatter->indices.rows;
    uint32_t *memory = malloc((n + 1 + m) * sizeof *memory + m * sizeof(place));
    if (memory == NULL)
        return UF_NO_MEMORY;
    memset(memory, 0, (n + 1) * sizeof *memory);
    grouping job = {scatter, memory, memory + n + 1};
    const size_t items = scatter->problems * (n + m);
    uf_status status = UF_STRAY_INDEX;
    if (sort_by_row(&scatter->indices, job.starts, job.members, (place *)(job.members + m)))
        status = uf_parallel(sum_grouped, &job, items, items * (3 + 0.1 * scatter->columns));
    free(memory);
    return status;
}
