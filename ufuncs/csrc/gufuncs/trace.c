// dtypes: bool integers floats
// trace_offset: (m,n),()->(), and its gradient. Floats are summed in float64 and pairwise;
// integers wrap in 64 bits.
#include "../simd/simd.h"
#include "gufunc.h"

#if UF_FLOAT
#include "../simd/totals.h"
typedef double total;
#else
typedef uint64_t total;

INLINE total load_total(const char *from, __attribute__((unused)) bool half) {
    return UF_BOOL ? load_lane(from) != 0 : (total)load_lane(from);
}

INLINE void store_total(char *to, total sum, __attribute__((unused)) bool half) {
    memcpy(to, &sum, sizeof sum);
}
#endif

enum { CHAINS = 8, LONGEST_RUN = 128, SEGMENTS = 16, SHORTEST_SEGMENTED = SEGMENTS * 64 };

typedef struct {
    uf_matrices matrices;
    size_t count, rows, columns;
    const char *offsets;
    char *scalars; // the traces, or their g
    ptrdiff_t offset_step, scalar_step;
    bool unsigned_offsets, half;
} tracing;

INLINE tracing read_tracing(const uf_problems *problems, int matrix, int strides, int offset,
                            int scalar) {
    return (tracing){
        .matrices = uf_read_matrices(problems, matrix, strides),
        .count = problems->count,
        .rows = problems->sizes[0],
        .columns = problems->sizes[1],
        .offsets = problems->data[offset],
        .scalars = problems->data[scalar],
        .offset_step = problems->steps[offset],
        .scalar_step = problems->steps[scalar],
        .unsigned_offsets = problems->unsigneds >> offset & 1,
        .half = problems->halves & 1,
    };
}

typedef struct {
    char *start;
    size_t row, column, length;
    ptrdiff_t stride;
} diagonal;

INLINE diagonal find_diagonal(const tracing *job, size_t problem) {
    const uint64_t offset =
        *(const uint64_t *)(job->offsets + (ptrdiff_t)problem * job->offset_step);
    const bool below = !job->unsigned_offsets && offset >> 63;
    const size_t row = below ? -offset : 0, column = below ? 0 : offset;
    if (row >= job->rows || column >= job->columns)
        return (diagonal){.start = job->matrices.data};
    return (diagonal){uf_row(&job->matrices, problem, row) +
                          (ptrdiff_t)column * job->matrices.column,
                      row, column, MIN(job->rows - row, job->columns - column),
                      job->matrices.row + job->matrices.column};
}

// The same order of additions for one diagonal and for a vector of neighbouring ones.
#define DEFINE_SUM_RUN(name, type, load)                                                           \
    INLINE type name(const char *x, ptrdiff_t stride, size_t length, bool half) {                  \
        type sum = (type){0};                                                                      \
        if (length >= CHAINS) {                                                                    \
            type chains[CHAINS] = {0};                                                             \
            for (; length >= CHAINS; length -= CHAINS) {                                           \
                UNROLLED                                                                           \
                for (int i = 0; i < CHAINS; i++, x += stride)                                      \
                    chains[i] += load(x, half);                                                    \
            }                                                                                      \
            sum = ((chains[0] + chains[1]) + (chains[2] + chains[3])) +                            \
                  ((chains[4] + chains[5]) + (chains[6] + chains[7]));                             \
        }                                                                                          \
        UNROLLED_BY_4                                                                              \
        for (; length > 0; length--, x += stride)                                                  \
            sum += load(x, half);                                                                  \
        return sum;                                                                                \
    }

DEFINE_SUM_RUN(sum_run, total, load_total)
#if UF_FLOAT
DEFINE_SUM_RUN(sum_runs, totals, v_load_totals)
#endif

static total sum_pairwise(const char *x, ptrdiff_t stride, size_t length, bool half) {
    if (length <= LONGEST_RUN)
        return UF_FLOAT32 && half ? sum_run(x, stride, length, true)
                                  : sum_run(x, stride, length, false);
    const size_t first = length / (2 * CHAINS) * CHAINS;
    return sum_pairwise(x, stride, first, half) +
           sum_pairwise(x + (ptrdiff_t)first * stride, stride, length - first, half);
}

// Every element of a long diagonal is on a page of its own, and threads wait for those together.
typedef struct {
    diagonal line;
    bool half;
    total sums[SEGMENTS];
} segmented;

static uf_status sum_segments(void *context, size_t begin, size_t end) {
    segmented *job = context;
    const diagonal line = job->line;
    for (size_t i = begin; i < end; i++) {
        const size_t first = line.length * i / SEGMENTS, last = line.length * (i + 1) / SEGMENTS;
        job->sums[i] = sum_pairwise(line.start + (ptrdiff_t)first * line.stride, line.stride,
                                    last - first, job->half);
    }
    return 0;
}

static total sum_long(diagonal line, bool half) {
    if (line.length < SHORTEST_SEGMENTED)
        return sum_pairwise(line.start, line.stride, line.length, half);
    segmented job = {.line = line, .half = half};
    uf_parallel(sum_segments, &job, SEGMENTS, 1.0 * line.length);
    for (int width = SEGMENTS / 2; width > 0; width /= 2) {
        for (int i = 0; i < width; i++)
            job.sums[i] += job.sums[i + width];
    }
    return job.sums[0];
}

// For problems that share an offset. With a constant length the sum has no loop.
INLINE void sum_alike(const tracing *job, diagonal line, size_t length, size_t begin, size_t end,
                      bool half) {
    const ptrdiff_t step = job->matrices.step, out_step = job->scalar_step;
    char *out = job->scalars + (ptrdiff_t)begin * out_step;
#if UF_FLOAT
    if (step == stored_size(half) && out_step == step && length <= LONGEST_RUN) {
        for (; begin + TOTALS <= end;
             begin += TOTALS, line.start += TOTALS * step, out += TOTALS * step)
            v_store_totals(out, sum_runs(line.start, line.stride, length, half), half);
    }
#endif
    for (; begin < end; begin++, line.start += step, out += out_step) {
        total sum = length <= LONGEST_RUN ? sum_run(line.start, line.stride, length, half)
                                          : sum_long(line, half);
        store_total(out, sum, half);
    }
}

static uf_status sum_diagonals(void *context, size_t begin, size_t end) {
    const tracing *job = context;
    for (size_t stop; begin < end; begin = stop) {
        const diagonal line = find_diagonal(job, begin);
        stop = job->offset_step ? begin + 1 : end;
        if (UF_FLOAT32 && job->half)
            sum_alike(job, line, line.length, begin, stop, true);
        else if (line.length == 2)
            sum_alike(job, line, 2, begin, stop, false);
        else if (line.length == 3)
            sum_alike(job, line, 3, begin, stop, false);
        else if (line.length == 4)
            sum_alike(job, line, 4, begin, stop, false);
        else
            sum_alike(job, line, line.length, begin, stop, false);
    }
    return 0;
}

static uf_status trace(uf_problems *problems) {
    tracing job = read_tracing(problems, 0, 0, 1, 2);
    const double nanoseconds = problems->count * (0.5 + 0.4 * MIN(job.rows, job.columns));
    return uf_parallel(sum_diagonals, &job, problems->count, nanoseconds) | uf_get_flags();
}

GUFUNC(trace_offset, trace);

#if UF_FLOAT
enum { CLEARED_AT_ONCE = 1 << 14 }; // bytes, which are still in the cache when g is put among them

// Zeroes `rows` rows from `top` on, of each of `problems` matrices.
INLINE void clear(const tracing *job, size_t problem, size_t problems, size_t top, size_t rows,
                  ptrdiff_t item) {
    const uf_matrices out = job->matrices;
    const ptrdiff_t row_size = job->columns * item, size = rows * row_size;
    if (out.column == item && out.row == row_size && (problems == 1 || out.step == size)) {
        memset(uf_row(&out, problem, top), 0, problems * size);
        return;
    }
    for (size_t i = problem; i < problem + problems; i++) {
        for (size_t row = top; row < top + rows; row++) {
            for (size_t column = 0; column < job->columns; column++)
                memset(uf_row(&out, i, row) + (ptrdiff_t)column * out.column, 0, item);
        }
    }
}

INLINE void spread_as(const tracing *job, size_t begin, size_t end, ptrdiff_t item) {
    const size_t m = job->rows, at_once = MAX(1, CLEARED_AT_ONCE / (job->columns * item));
    const ptrdiff_t step = job->matrices.step, g_step = job->scalar_step;
    for (size_t problem = begin / m, top = begin % m; begin < end;) {
        const size_t most = MIN(end - begin, at_once), rows = MIN(m - top, most);
        const size_t problems = rows == m && job->offset_step == 0 ? most / m : 1;
        clear(job, problem, problems, top, rows, item);

        const diagonal line = find_diagonal(job, problem);
        const size_t first = MAX(top, line.row), last = MIN(top + rows, line.row + line.length);
        for (size_t row = first; row < last; row++) {
            char *to = line.start + (ptrdiff_t)(row - line.row) * line.stride;
            const char *g = job->scalars + (ptrdiff_t)problem * g_step;
            for (size_t left = problems; left > 0; left--, to += step, g += g_step)
                memcpy(to, g, item);
        }
        begin += problems * rows;
        if ((top += rows) == m)
            problem += problems, top = 0;
    }
}

// The items are the rows of all outputs.
static uf_status spread(void *context, size_t begin, size_t end) {
    const tracing *job = context;
    if (UF_FLOAT32 && job->half)
        spread_as(job, begin, end, stored_size(true));
    else
        spread_as(job, begin, end, stored_size(false));
    return 0;
}

// For matrices that interleave, as they do where the trace is over the leading axes: each position
// is a run of zeros or a copy of g. The items are the elements, in that order.
static uf_status spread_interleaved(void *context, size_t begin, size_t end) {
    const tracing *job = context;
    const diagonal line = find_diagonal(job, 0);
    const size_t item = job->matrices.step;
    for (size_t position = begin / job->count, first = begin % job->count; begin < end;
         position++) {
        const size_t row = position / job->columns, column = position % job->columns;
        const size_t count = MIN(job->count - first, end - begin);
        char *to = uf_row(&job->matrices, first, row) + (ptrdiff_t)column * job->matrices.column;
        if (row - line.row < line.length && row - line.row == column - line.column)
            memcpy(to, job->scalars + first * item, count * item);
        else
            memset(to, 0, count * item);
        begin += count, first = 0;
    }
    return 0;
}

// (),(m,n),()->(m,n). The matrix gives only its shape.
static uf_status trace_gradient(uf_problems *problems) {
    tracing job = read_tracing(problems, 3, 2, 2, 0);
    const size_t rows = problems->count * job.rows;
    if (rows == 0 || job.columns == 0)
        return 0;
    const ptrdiff_t item = stored_size(job.half);
    const double nanoseconds = rows * (0.4 + 0.02 * job.columns * item);
    if (job.count > 1 && job.offset_step == 0 && job.matrices.step == item &&
        job.scalar_step == item)
        return uf_parallel(spread_interleaved, &job, rows * job.columns, nanoseconds);
    return uf_parallel(spread, &job, rows, nanoseconds);
}

GUFUNC(trace_offset_grad, trace_gradient);
#endif
