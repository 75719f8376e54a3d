// dtypes: u8
// take: (n,k),(m)->(m,k). It moves bytes, so one routine serves every dtype.
#include "../simd/simd.h"
#include "indices.h"

// In bytes.
enum { BEYOND_NEAR_CACHES = 1 << 19, MOST_PREFETCHED = 128 };
enum { ROWS_AHEAD = 8 };

typedef struct {
    index_list indices;
    uf_matrices table, out;
    size_t columns, item_size;
} gathering;

// Copies between `piece` and twice as many bytes, as two pieces that may overlap.
INLINE void copy_ends(char *to, const char *from, size_t size, size_t piece) {
    memcpy(to, from, piece);
    memcpy(to + size - piece, from + size - piece, piece);
}

INLINE void copy_vectors(char *to, const char *from, size_t size) {
    for (size_t at = 0; at + 2 * UF_WIDTH < size; at += 2 * UF_WIDTH) {
        v_store(to + at, v_load(from + at));
        v_store(to + at + UF_WIDTH, v_load(from + at + UF_WIDTH));
    }
    v_store(to + size - 2 * UF_WIDTH, v_load(from + size - 2 * UF_WIDTH));
    v_store(to + size - UF_WIDTH, v_load(from + size - UF_WIDTH));
}

INLINE void copy_items(char *to, const char *from, const gathering *job, size_t item_size) {
    const ptrdiff_t to_stride = job->out.column, from_stride = job->table.column;
    for (size_t left = job->columns; left > 0; left--, to += to_stride, from += from_stride)
        memcpy(to, from, item_size);
}

// Copies the given rows of `problems` tables, to the rows of their outputs from `first` on.
static void copy_rows(const gathering *job, size_t problem, size_t problems, size_t first,
                      const size_t *rows, size_t count) {
    const uf_matrices table = job->table, out = job->out;
    const char *start = uf_row(&table, problem, 0);
    char *target = uf_row(&out, problem, first);
    const size_t item = job->item_size, size = job->columns * item;
#define EACH_ROW(unrolling, from_stride, to_stride, ...)                                           \
    for (; problems > 0; problems--, start += table.step, target += out.step) {                    \
        char *to = target;                                                                         \
        unrolling for (size_t j = 0; j < count; j++, to += to_stride) {                            \
            const char *from = start + (ptrdiff_t)rows[j] * from_stride;                           \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    }                                                                                              \
    return
#define IF_SIZE(bytes)                                                                             \
    if (size == bytes && table.row == bytes && out.row == bytes) {                                 \
        EACH_ROW(UNROLLED, bytes, bytes, memcpy(to, from, bytes));                                 \
    } else if (size == bytes) {                                                                    \
        EACH_ROW(, table.row, out.row, memcpy(to, from, bytes));                                   \
    }
#define IF_AT_MOST(bytes)                                                                          \
    if (size <= bytes && bytes <= 2 * UF_WIDTH) {                                                  \
        EACH_ROW(, table.row, out.row, copy_ends(to, from, size, bytes / 2));                      \
    }
#define IF_ITEM(bytes)                                                                             \
    if (item == bytes) {                                                                           \
        EACH_ROW(, table.row, out.row, copy_items(to, from, job, bytes));                          \
    }
    // clang-format off
    if (job->columns > 1 && (table.column != (ptrdiff_t)item || out.column != (ptrdiff_t)item)) {
        IF_ITEM(1) IF_ITEM(2) IF_ITEM(4) IF_ITEM(8) IF_ITEM(16)
    }
    IF_SIZE(8) IF_SIZE(4) IF_SIZE(16) IF_SIZE(2) IF_SIZE(1)
    IF_AT_MOST(4) IF_AT_MOST(8) IF_AT_MOST(16) IF_AT_MOST(32) IF_AT_MOST(64) IF_AT_MOST(128)
        // clang-format on
        const size_t prefetched =
            job->indices.rows * size > BEYOND_NEAR_CACHES ? MIN(size, MOST_PREFETCHED) : 0;
    EACH_ROW(, table.row, out.row, {
        const char *soon = start + (ptrdiff_t)rows[MIN(j + ROWS_AHEAD, count - 1)] * table.row;
        uf_prefetch(soon, prefetched);
        copy_vectors(to, from, size);
    });
}

// The items are the rows of all outputs.
static uf_status gather(void *context, size_t begin, size_t end) {
    const gathering *job = context;
    const size_t m = job->indices.count;
    row_block block;
    forget_rows(&block);
    for (size_t problem = begin / m, first = begin % m; begin < end;) {
        const size_t count = MIN(MIN(m - first, end - begin), INDEX_BLOCK);
        const size_t problems = count == m && job->indices.step == 0 ? (end - begin) / m : 1;
        if (!fetch_rows(&block, &job->indices, problem, first, count))
            return UF_STRAY_INDEX;
        copy_rows(job, problem, problems, first, block.rows, count);
        begin += problems * count;
        if ((first += count) == m)
            problem += problems, first = 0;
    }
    return 0;
}

static uf_status take(uf_problems *problems, index_mode mode) {
    const size_t n = problems->sizes[0], k = problems->sizes[1], m = problems->sizes[2];
    gathering job = {
        .indices = read_indices(problems, 1, problems->strides[2], m, n, mode),
        .table = uf_read_matrices(problems, 0, 0),
        .out = uf_read_matrices(problems, 2, 3),
        .columns = k,
        .item_size = problems->item_size[0],
    };
    const size_t items = problems->count * m;
    if (items == 0 || k == 0)
        return without_columns(&job.indices, problems);
    const double nanoseconds = items * (0.5 + 0.03 * k * job.item_size);
    return with_first_stray(uf_parallel(gather, &job, items, nanoseconds), &job.indices, problems);
}

IN_EVERY_MODE(, take);
