// dtypes: floats
// Runs a sweep over a tile: segment by segment, through buffers where an operand needs them.
#include "../../platform/memory.h"
#include "../../simd/transpose.h"
#include "tile.h"

#include <stdlib.h>

// What a sweep that only reads takes per byte, from the second-level cache.
#define NANOSECONDS_PER_BYTE 0.012

// Adding chains or segments of a count may round.
INLINE summation merging(summation kind) { return kind == LARGEST_TERM ? kind : SUMMED; }

// Adds up each row's chains, in order. The rows become the lanes.
INLINE extended fold(summation kind, const chains *of) {
    extended sum = empty_sum(kind);
    UNROLLED
    for (int first = 0; first < LANES; first += PIECE) {
        vec hi[PIECE], lo[PIECE] = {0};
        v_load_transposed(hi, (const char *)of->hi + first * SIZE, UF_WIDTH);
        if (kind == SUMMED)
            v_load_transposed(lo, (const char *)of->lo + first * SIZE, UF_WIDTH);
        UNROLLED
        for (int k = 0; k < PIECE; k++)
            sum = add_sums(kind, sum, (extended){hi[k], lo[k]});
    }
    return sum;
}

static void go_along(const sweep *sweep, const block *b, row_sums sums[]) {
    chains partial[SUMS];
    if (sweep->sums[0] == NOT_SUMMED) {
        sweep->along(b, 0, b->lines, partial);
        return;
    }
    for (size_t line = 0; line < b->lines; line += LANES, sums++) {
        const size_t count = MIN(LANES, b->lines - line);
        sweep->along(b, line, count, partial);
        for (int s = 0; s < SUMS && sweep->sums[s] != NOT_SUMMED; s++) {
            const vec hi = partial[s].hi[count - 1], lo = partial[s].lo[count - 1];
            for (size_t i = count; i < LANES; i++)
                partial[s].hi[i] = hi, partial[s].lo[i] = lo;
            sums->of[s] = sweep->sums[s] == LARGEST_TERM ? fold(LARGEST_TERM, &partial[s])
                          : sweep->sums[s] == COUNTED    ? fold(COUNTED, &partial[s])
                                                         : fold(SUMMED, &partial[s]);
        }
    }
}

INLINE void clear(const sweep *sweep, row_sums sums[], size_t vectors) {
    for (int s = 0; s < SUMS && sweep->sums[s] != NOT_SUMMED; s++) {
        const extended empty = empty_sum(sweep->sums[s]);
        for (size_t v = 0; v < vectors; v++)
            sums[v].of[s] = empty;
    }
}

static void merge(const sweep *sweep, row_sums sums[], const row_sums more[], size_t vectors) {
    for (int s = 0; s < SUMS && sweep->sums[s] != NOT_SUMMED; s++) {
        for (size_t v = 0; v < vectors; v++)
            sums[v].of[s] = add_sums(merging(sweep->sums[s]), sums[v].of[s], more[v].of[s]);
    }
}

// Takes the lines in the order in which the lanes of go_along meet them.
static void go_across(const sweep *sweep, const block *b, bool is_short, row_sums sums[]) {
    const size_t vectors = b->columns / LANES, whole = b->lines / LANES * LANES;
    clear(sweep, sums, vectors);
    if (is_short || sweep->sums[0] == NOT_SUMMED || sweep->sums[0] == LARGEST_TERM) {
        sweep->across(b, 0, 1, b->lines, sums);
        return;
    }
    row_sums chain[MOST_VECTORS];
    for (size_t i = 0; i < LANES; i++) {
        clear(sweep, chain, vectors);
        const size_t ragged_end = b->lines - LANES + i;
        if (ragged_end >= whole)
            sweep->across(b, ragged_end, 1, ragged_end + 1, chain);
        sweep->across(b, i, LANES, whole, chain);
        merge(sweep, sums, chain, vectors);
    }
}

// Where a segment of a stream is in the operand.
INLINE region source_of(const tile *t, int k, size_t first, size_t count) {
    const plan *p = t->plan;
    const uf_row_operand *operand = &p->call->operand[k];
    char *data = t->origin[k] + (ptrdiff_t)first * operand->step;
    const size_t rows = p->shared & BIT(k) ? 1 : t->rows;
    const ptrdiff_t stride = operand->strides[p->axis];
    return p->across ? (region){data, p->call->half, count, rows, operand->step, stride}
                     : (region){data, p->call->half, rows, count, stride, operand->step};
}

// Points the block at a segment of a stream, in the operand itself or in its buffer.
INLINE void place(block *b, const tile *t, int k, size_t first, char *buffers) {
    const plan *p = t->plan;
    const bool shared = p->shared & BIT(k);
    b->moving[k] = shared ? 0 : SIZE_MAX;
    if (t->staged & BIT(k)) {
        const ptrdiff_t pitch = p->across ? (shared ? 1 : t->vectors) * UF_WIDTH : p->extent * SIZE;
        b->data[k] =
            buffers + p->offset[k] + (p->resident ? first : 0) * (p->across ? pitch : SIZE);
        b->stride[k] = shared && !p->across ? 0 : pitch;
        b->ahead[k] = 0;
    } else {
        const region source = source_of(t, k, first, 0);
        b->data[k] = source.data;
        b->stride[k] = source.line_stride;
        // An input's next tile or segment, which the next sweep is the first to read.
        b->ahead[k] = k == UF_OUT || p->segments > 1
                          ? 0
                          : (ptrdiff_t)t->rows * p->call->operand[k].strides[p->axis];
    }
}

static uf_status sweep_segment(const tile *t, const sweep *sweep, const void *rows, size_t segment,
                               char *buffers, row_sums sums[]) {
    const plan *p = t->plan;
    const size_t first = segment * SEGMENT,
                 count = segment + 1 < p->segments ? SEGMENT : t->length - first;
    // What an earlier sweep kept in a buffer of one segment is gone, and is computed again.
    if (sweep->after && t->staged & OUT && !p->resident)
        sweep_segment(t, sweep->after, rows, segment, buffers, (row_sums[MOST_VECTORS]){0});

    block b;
    b.rows = rows;
    b.lines = p->across ? count : t->rows;
    b.columns = p->across ? t->vectors * LANES : count;
    b.prefetches_lines = p->prefetches_lines;
    // What is prefetched of a long row would be gone again before the next sweep.
    const unsigned wanted = t->length < LONG_ROW ? p->streams : streams_used(sweep);
    for (unsigned left = streams_of(sweep); left; left &= left - 1) {
        const int k = __builtin_ctz(left);
        if (BIT(k) & wanted)
            place(&b, t, k, first, buffers);
        else // only prefetched, in vain
            b.data[k] = b.data[UF_X], b.stride[k] = b.stride[UF_X], b.ahead[k] = 0;
        if (BIT(k) & sweep->reads & t->staged & ~t->loaded & ~OUT)
            stage_in(b.data[k], b.stride[k], source_of(t, k, first, count));
    }

    if (sweep->finishes)
        uf_swap_flags(0);
    if (sweep->along)
        p->across ? go_across(sweep, &b, t->length < SHORT_ROW, sums) : go_along(sweep, &b, sums);
    if (sweep->column_sums && sums_columns(p->call))
        return add_columns(t, &b, first, sweep->column_sums);
    if (!sweep->finishes)
        return 0;
    if (t->staged & OUT)
        stage_out(source_of(t, UF_OUT, first, count), b.data[UF_OUT], b.stride[UF_OUT]);
    return uf_get_flags() & (UF_OVERFLOW | UF_INVALID);
}

typedef struct {
    const tile *tile;
    const sweep *sweep;
    const void *rows;
    row_sums *sums; // of each segment
} long_sweep;

static uf_status sweep_segments(void *context, size_t begin, size_t end) {
    const long_sweep *job = context;
    const tile *t = job->tile;
    char *own = NULL;
    if (t->staged && !t->plan->resident &&
        !(own = uf_allocate(UF_MAX_VECTOR_BYTES, t->plan->offset[UF_STREAMS])))
        return UF_NO_MEMORY;
    uf_status status = 0;
    for (size_t i = begin; i < end; i++)
        status |= sweep_segment(t, job->sweep, job->rows, i, own ? own : t->buffers,
                                job->sums + i * t->vectors);
    uf_free(own);
    return status;
}

static void sweep_long_rows(tile *t, const sweep *sweep, const void *rows) {
    const size_t segments = t->plan->segments;
    long_sweep job = {t, sweep, rows, t->segment_sums};
    const double bytes =
        (double)t->length * (t->plan->across ? t->vectors * LANES : t->rows) * SIZE;
    t->status |= uf_parallel(sweep_segments, &job, segments,
                             bytes * NANOSECONDS_PER_BYTE * (sweep->cost + 2 * !!t->staged));
    clear(sweep, t->sums, t->vectors);
    for (size_t i = 0; i < segments; i++) {
        merge(sweep, t->sums, job.sums + i * t->vectors, t->vectors);
        // The high part takes over what it can, so that the low part stays small and exact.
        for (int s = 0; s < SUMS && sweep->sums[s] > LARGEST_TERM; s++) {
            EACH_VECTOR(v, t) {
                extended *sum = &t->sums[v].of[s];
                *sum = exact_sum(sum->hi, v_keep(sum->lo == sum->lo, sum->lo));
            }
        }
    }
}

void run_sweep(tile *t, const sweep *sweep, const void *rows) {
    if (t->plan->segments == 1)
        t->status |= sweep_segment(t, sweep, rows, 0, t->buffers, t->sums);
    else
        sweep_long_rows(t, sweep, rows);
    if (t->plan->resident)
        t->loaded |= sweep->reads;
}
