// Scatter-add for narrow rows and small tables: g is read in order and added into a float64 table.
// Threads share the work in one of two ways.
//
// - Where the indices far outnumber the rows, they are cut into parts with a table each, and the
//   tables are added up. The cuts depend on the shapes alone.
// - Otherwise the table is cut into bands of rows, and each picks its own out of all the indices.
//   Every row is then summed in the order of the indices, wherever the cuts are.
#pragma once

#include "../platform/memory.h"
#include "scatter.h"

enum {
    SHORTEST_PART = 1 << 14, // elements of g
    MOST_PARTS = 64,
    NARROWEST_BANDED = 16,   // columns
    CACHED_TOTALS = 1 << 15, // a table that stays in the second-level cache
    SMALL_TOTALS = 1 << 11,
};

typedef struct {
    const scattering *scatter;
    size_t cuts; // parts or bands
    size_t each; // the indices of a part, or the rows of a band
    double *tables;
} tabling;

INLINE void add_row(double *to, const char *from, size_t k, ptrdiff_t stride, bool half) {
    size_t c = 0;
    for (; stride == stored_size(half) && c + TOTALS <= k; c += TOTALS)
        *(stored_totals *)(to + c) += v_load_totals(from + c * stride, half);
    for (; c < k; c++)
        to[c] += load_total(from + (ptrdiff_t)c * stride, half);
}

// The rows [top, top + height) of some consecutive problems. Several share their indices.
typedef struct {
    size_t problem, problems, top, height;
} band;

// table[rows[j]] += g[j], or g[picked[j]] if that is given.
INLINE void add_rows(const scattering *job, band part, double *table, const char *g,
                     const size_t *rows, const uint16_t *picked, size_t count, bool half) {
    const ptrdiff_t stride = job->g.row, column = job->g.column, item = stored_size(half);
    const size_t k = job->columns;
#define EACH_ROW(unrolling, k, column)                                                             \
    for (; part.problems > 0; part.problems--, table += part.height * (k), g += job->g.step) {     \
        unrolling for (size_t j = 0; j < count; j++)                                               \
            add_row(table + rows[j] * (k), g + (ptrdiff_t)(picked ? picked[j] : j) * stride, k,    \
                    column, half);                                                                 \
    }
    if (k == 1) {
        EACH_ROW(UNROLLED_BY_4, 1, 0)
    } else if (column != item) {
        EACH_ROW(, k, column)
    } else if (k == 4) {
        EACH_ROW(, 4, item)
    } else if (k == 8) {
        EACH_ROW(, 8, item)
    } else if (k == 16) {
        EACH_ROW(, 16, item)
    } else {
        EACH_ROW(, k, item)
    }
#undef EACH_ROW
}

// Sums those of the rows [first, end) of g that belong to the band.
INLINE bool fill_table(const scattering *job, row_block *block, band part, double *table,
                       size_t first, size_t end, bool half) {
    memset(table, 0, part.problems * part.height * job->columns * sizeof *table);
    for (; first < end; first += INDEX_BLOCK) {
        const size_t count = MIN(INDEX_BLOCK, end - first);
        const char *g = uf_row(&job->g, part.problem, first);
        if (!fetch_rows(block, &job->indices, part.problem, first, count))
            return false;
        if (part.height == job->indices.rows) {
            add_rows(job, part, table, g, block->rows, NULL, count, half);
            continue;
        }
        size_t rows[INDEX_BLOCK], kept = 0;
        uint16_t picked[INDEX_BLOCK];
        UNROLLED_BY_4
        for (size_t j = 0; j < count; j++) {
            const size_t row = block->rows[j] - part.top;
            rows[kept] = row, picked[kept] = (uint16_t)j;
            kept += row < part.height;
        }
        add_rows(job, part, table, g, rows, picked, kept, half);
    }
    return true;
}

INLINE bool is_one_run(const scattering *job, bool half) {
    return job->out.row == (ptrdiff_t)job->columns * stored_size(half) &&
           (job->columns == 1 || job->out.column == stored_size(half));
}

// Writes the sum of some tables that lie `pitch` apart.
INLINE void write_tables(const scattering *job, const double *table, size_t tables, size_t pitch,
                         char *out, size_t height, bool half) {
    const bool one_run = is_one_run(job, half);
    const size_t length = one_run ? height * job->columns : job->columns;
    const ptrdiff_t item = stored_size(half), stride = one_run ? item : job->out.column;
    for (size_t left = one_run ? 1 : height; left > 0; left--) {
        size_t c = 0;
        for (; stride == item && c + TOTALS <= length; c += TOTALS) {
            totals sum = *(const stored_totals *)(table + c);
            for (size_t t = 1; t < tables; t++)
                sum += *(const stored_totals *)(table + t * pitch + c);
            v_store_totals(out + c * item, sum, half);
        }
        for (; c < length; c++) {
            double sum = table[c];
            for (size_t t = 1; t < tables; t++)
                sum += table[t * pitch + c];
            store_total(out + (ptrdiff_t)c * stride, sum, half);
        }
        table += length, out += job->out.row;
    }
}

// A table's size, padded so that no two threads write to one cache line.
INLINE size_t padded(size_t size) { return (size + 31) / 16 * 16; }

INLINE uf_status sum_bands_as(const tabling *job, size_t begin, size_t end, bool half) {
    const scattering *scatter = job->scatter;
    const size_t n = scatter->indices.rows, size = job->each * scatter->columns;
    const bool in_place = UF_FLOAT64 && is_one_run(scatter, half);
    struct {
        row_block block;
        _Alignas(UF_MAX_VECTOR_BYTES) double table[];
    } *own;
    const size_t bytes = sizeof *own + (in_place ? 0 : MAX(size, SMALL_TOTALS) * sizeof(double));
    own = uf_borrow(UF_FOR_TASK, bytes);
    if (own == NULL)
        return UF_NO_MEMORY;
    forget_rows(&own->block);
    // Small tables that follow each other in memory are cleared and written as one.
    const bool adjoin = job->cuts == 1 && scatter->indices.step == 0 &&
                        scatter->out.step == (ptrdiff_t)n * scatter->out.row;
    const size_t together = adjoin ? MAX(1, SMALL_TOTALS / size) : 1;
    band part = {.problem = begin / job->cuts, .top = begin % job->cuts * job->each};
    for (; begin < end; begin += part.problems) {
        part.problems = MIN(together, end - begin);
        part.height = MIN(job->each, n - part.top);
        char *out = uf_row(&scatter->out, part.problem, part.top);
        if (!fill_table(scatter, &own->block, part, in_place ? (double *)out : own->table, 0,
                        scatter->indices.count, half))
            break;
        if (!in_place)
            write_tables(scatter, own->table, 1, 0, out, part.problems * part.height, half);
        if ((part.top += part.height) == n)
            part.problem += part.problems, part.top = 0;
    }
    uf_give_back(own, bytes);
    return begin < end ? UF_STRAY_INDEX : 0;
}

static uf_status sum_bands(void *context, size_t begin, size_t end) {
    const tabling *job = context;
    return BY_STORAGE(job->scatter, sum_bands_as, job, begin, end);
}

static uf_status sum_parts(void *context, size_t begin, size_t end) {
    const tabling *job = context;
    const scattering *scatter = job->scatter;
    const band whole = {.problems = 1, .height = scatter->indices.rows};
    row_block *block = uf_scratch(UF_FOR_TASK);
    if (block == NULL)
        return UF_NO_MEMORY;
    forget_rows(block);
    for (size_t part = begin; part < end; part++) {
        double *table = job->tables + part * padded(whole.height * scatter->columns);
        if (!BY_STORAGE(scatter, fill_table, scatter, block, whole, table, part * job->each,
                        MIN((part + 1) * job->each, scatter->indices.count)))
            return UF_STRAY_INDEX;
    }
    return 0;
}

static uf_status merge_parts(void *context, size_t begin, size_t end) {
    const tabling *job = context;
    const scattering *scatter = job->scatter;
    const size_t k = scatter->columns, pitch = padded(scatter->indices.rows * k);
    const double *first = job->tables + begin * k;
    char *out = uf_row(&scatter->out, 0, begin);
    if (job->cuts == 2)
        BY_STORAGE(scatter, write_tables, scatter, first, 2, pitch, out, end - begin);
    else
        BY_STORAGE(scatter, write_tables, scatter, first, job->cuts, pitch, out, end - begin);
    return 0;
}

// Beyond four, the tables together take less memory than the indices.
INLINE size_t count_parts(const scattering *job) {
    const size_t m = job->indices.count, n = job->indices.rows, k = job->columns;
    if (job->problems > 1 || m * k < 2 * SHORTEST_PART)
        return 1;
    const size_t most = MIN(MIN(m / (4 * n), m * k / SHORTEST_PART), MAX(4, m / (16 * n * k)));
    return most < 2 ? 1 : MIN((size_t)1 << (63 - __builtin_clzll(most)), MOST_PARTS);
}

INLINE double tabled_nanoseconds(const scattering *job) {
    const double k = job->columns;
    return job->problems *
           (2 + job->indices.count * (0.7 + 0.15 * k) + job->indices.rows * 0.2 * k);
}

static uf_status scatter_in_parts(const scattering *scatter, size_t parts) {
    const size_t size = scatter->indices.rows * scatter->columns;
    tabling job = {
        scatter, parts, (scatter->indices.count + parts - 1) / parts,
        uf_allocate_in_huge_pages(UF_MAX_VECTOR_BYTES, parts * padded(size) * sizeof(double))};
    if (job.tables == NULL)
        return UF_NO_MEMORY;
    uf_status status = uf_parallel(sum_parts, &job, parts, tabled_nanoseconds(scatter));
    if (status == 0)
        uf_parallel(merge_parts, &job, scatter->indices.rows, 0.2 * parts * size);
    uf_free(job.tables);
    return status;
}

// Each band reads every index. So there is one per thread only if the rows are wide, and
// beyond that only as many as the writing of a sparse table pays for.
static uf_status scatter_in_bands(const scattering *scatter) {
    const size_t m = scatter->indices.count, n = scatter->indices.rows, k = scatter->columns;
    const size_t threads =
        k >= NARROWEST_BANDED && n * k > CACHED_TOTALS ? ufuncs_get_num_threads() : 1;
    const size_t for_threads = (threads + scatter->problems - 1) / scatter->problems;
    const size_t bands = MAX(for_threads, n * k / MAX(CACHED_TOTALS, 8 * m));
    tabling job = {.scatter = scatter, .each = (n + bands - 1) / bands};
    job.cuts = (n + job.each - 1) / job.each;
    return uf_parallel(sum_bands, &job, scatter->problems * job.cuts, tabled_nanoseconds(scatter));
}
