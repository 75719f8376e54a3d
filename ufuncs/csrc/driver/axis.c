#include "axis.h"

#include <string.h>

enum {
    NARROW = 24,         // columns; fewer are done one by one
    NARROW_BYTES = 8192, // of their rows at a time
    STRIP_BYTES = 256,   // threads part at multiples of it
    WIDEST_STRIP = 32,   // such strips, so that the totals stay in the first-level cache
};

// What one step of a chain of dependent operations costs at the least, and a call, in nanoseconds.
#define STEP_COST 1.0
#define CALL_COST 5.0

// Gives a total its first value, and returns how many elements of x that has used up.
INLINE size_t start_total(const uf_reduction *reduction, char *total, const char *x) {
    // A copy of a constant size is a single move.
    UNROLLED
    for (size_t size = 1; size <= sizeof(double); size *= 2) {
        if (size == reduction->loop->size[0])
            memcpy(total, reduction->identity ? reduction->identity : x, size);
    }
    return reduction->identity == NULL;
}

static uf_status reduce_rows(void *context, size_t row, size_t end) {
    const uf_reduction reduction = *(const uf_reduction *)context;
    const size_t size = reduction.loop->size[0];
    uf_status status = 0;
    for (; row < end; row++) {
        size_t first = row * reduction.length, stop = first + reduction.length;
        if (reduction.starts) { // checked before, but another thread may be writing to them
            first = MIN((size_t)reduction.starts[row], reduction.length - 1);
            stop = row + 1 < reduction.outer
                       ? MIN((size_t)reduction.starts[row + 1], reduction.length)
                       : reduction.length;
        }
        char *total = reduction.out + row * size;
        first += start_total(&reduction, total, reduction.x + first * size);
        if (first < stop)
            status |= uf_reduce_run(reduction.loop, total, reduction.x + first * size, size,
                                    stop - first);
    }
    return status;
}

static uf_status reduce_narrow(void *context, size_t plane, size_t end) {
    const uf_reduction *reduction = context;
    const size_t size = reduction->loop->size[0], row_bytes = reduction->inner * size,
                 block = NARROW_BYTES / row_bytes;
    uf_status status = 0;
    for (; plane < end; plane++) {
        const char *x = reduction->x + plane * reduction->length * row_bytes;
        char *totals = reduction->out + plane * row_bytes;
        for (size_t at = 0; at < row_bytes; at += size)
            start_total(reduction, totals + at, x + at);
        for (size_t row = !reduction->identity; row < reduction->length; row += block) {
            for (size_t at = 0; at < row_bytes; at += size)
                status |= reduction->loop->methods->scan(totals + at, x + row * row_bytes + at,
                                                         row_bytes, totals + at, 0,
                                                         MIN(block, reduction->length - row));
        }
    }
    return status;
}

INLINE size_t strips_of(const uf_reduction *reduction) {
    return (reduction->inner * reduction->loop->size[0] + STRIP_BYTES - 1) / STRIP_BYTES;
}

static uf_status reduce_strips(void *context, size_t strip, size_t end) {
    const uf_reduction *reduction = context;
    const uf_loop *loop = reduction->loop;
    const size_t size = loop->size[0], row_bytes = reduction->inner * size,
                 strips = strips_of(reduction);
    // The totals go back and forth, since a kernel is quickest when it does not work in place.
    char (*totals)[WIDEST_STRIP * STRIP_BYTES] = uf_scratch(UF_FOR_TASK);
    _Static_assert(2 * sizeof *totals <= UF_SCRATCH_BYTES, "the totals fit");
    if (totals == NULL)
        return UF_NO_MEMORY;
    uf_status status = 0;
    for (size_t taken; strip < end; strip += taken) {
        const size_t plane = strip / strips, at = strip % strips * STRIP_BYTES;
        taken = MIN(MIN(end - strip, strips - strip % strips), WIDEST_STRIP);
        const size_t bytes = MIN(taken * STRIP_BYTES, row_bytes - at), count = bytes / size;
        char *x = (char *)reduction->x + plane * reduction->length * row_bytes + at;
        char *out = reduction->out + plane * row_bytes + at;
        char *total = reduction->identity ? (char *)reduction->identity : x;
        for (size_t row = !reduction->identity; row < reduction->length; row++) {
            char *data[] = {total, x + row * row_bytes,
                            row + 1 < reduction->length ? totals[row % 2] : out};
            status |= loop->compute(loop, data, row == 0, count, false);
            total = data[2];
        }
        if (total != out)
            memcpy(out, total, bytes);
    }
    return status;
}

uf_status uf_reduce_axis(const uf_reduction *reduction) {
    const uf_loop *loop = reduction->loop;
    const size_t outer = reduction->outer, inner = reduction->inner;
    const double elements = (double)reduction->length * (reduction->starts ? 1 : outer * inner);
    // A reduction reads one array where an addition moves three.
    const double in_vectors = elements * loop->cost / 3,
                 in_steps = elements * MAX(loop->cost, STEP_COST);
    void *context = (void *)reduction;
    uf_status before = uf_take_flags(loop), status;
    if (inner == 1)
        status = uf_parallel(reduce_rows, context, outer,
                             outer * CALL_COST + (loop->methods->fold ? in_vectors : in_steps));
    else if (inner < NARROW)
        status = uf_parallel(reduce_narrow, context, outer, in_steps);
    else
        status = uf_parallel_coarsely(reduce_strips, context, outer * strips_of(reduction),
                                      in_vectors, WIDEST_STRIP);
    return uf_return_flags(loop, before, status);
}
