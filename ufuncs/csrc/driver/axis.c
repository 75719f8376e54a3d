#include "axis.h"

#include <string.h>

enum {
    BLOCK_BYTES = 8192, // of x at a time, so that it and the totals stay in the first-level cache
    STRIP_BYTES = 256,  // threads part at multiples of it
    WORTH_PARTING = 4,  // strips in all; threads that part fewer would read the same cache lines
    WIDEST_STRIP = BLOCK_BYTES / STRIP_BYTES,
};

// What one step of a chain of dependent operations costs at the least, and a call, in nanoseconds.
#define STEP_COST 1.0
#define CALL_COST 5.0

typedef struct {
    char cast[BLOCK_BYTES], totals[2][BLOCK_BYTES];
} buffers;
_Static_assert(sizeof(buffers) <= UF_SCRATCH_BYTES, "the buffers fit");

// Elements of x in the loop's dtype. If that takes a cast, they must fit the buffer.
INLINE char *elements(const uf_axis *axis, buffers *room, size_t first, size_t count) {
    const char *x = axis->x + first * axis->x_size;
    if (axis->cast == NULL)
        return (char *)x;
    axis->cast(room->cast, x, count);
    return room->cast;
}

// Gives a total its first value, and returns how many elements of x that has used up.
INLINE size_t start_total(const uf_axis *axis, buffers *room, char *total, size_t first) {
    const char *start = axis->identity ? axis->identity : elements(axis, room, first, 1);
    // A copy of a constant size is a single move.
    UNROLLED
    for (size_t size = 1; size <= sizeof(double); size *= 2) {
        if (size == axis->loop->size[0])
            memcpy(total, start, size);
    }
    return axis->identity == NULL;
}

INLINE uf_status fold_rows(const uf_axis axis, buffers *room, size_t row, size_t end) {
    const size_t size = axis.loop->size[0], most = axis.cast ? BLOCK_BYTES / size : SIZE_MAX;
    uf_status status = 0;
    for (; row < end; row++) {
        size_t first = row * axis.plane_step, stop = first + axis.length;
        if (axis.starts) { // checked before, but another thread may be writing to them
            first = MIN((size_t)axis.starts[row], axis.length - 1);
            stop = row + 1 < axis.outer ? (size_t)axis.starts[row + 1] : axis.length;
            stop = MIN(stop, axis.length);
        }
        char *total = axis.out + row * size;
        first += start_total(&axis, room, total, first);
        for (size_t count; first < stop; first += count) {
            count = MIN(stop - first, most);
            const char *x = elements(&axis, room, first, count);
            status |= uf_reduce_run(axis.loop, total, x, size, count);
        }
    }
    return status;
}

// Goes down each column of a block of rows. `every_row`: keep the running totals too.
INLINE uf_status scan_narrow(const uf_axis axis, buffers *room, size_t plane, size_t end,
                             bool every_row) {
    const size_t size = axis.loop->size[0], row_bytes = axis.inner * size,
                 x_stride = axis.row_step * size, out_stride = every_row ? row_bytes : 0;
    // A cast takes the gaps between the rows along.
    const size_t most = MAX(1, BLOCK_BYTES / (axis.cast ? x_stride : row_bytes));
    uf_status status = 0;
    for (; plane < end; plane++) {
        const size_t first = plane * axis.plane_step;
        char *totals = axis.out + plane * (every_row ? axis.length : 1) * row_bytes;
        for (size_t column = 0; column < axis.inner; column++)
            start_total(&axis, room, totals + column * size, first + column);
        for (size_t row = !axis.identity, rows; row < axis.length; row += rows) {
            rows = MIN(most, axis.length - row);
            const char *x = elements(&axis, room, first + row * axis.row_step,
                                     (rows - 1) * axis.row_step + axis.inner);
            for (size_t at = 0; at < row_bytes; at += size)
                status |= axis.loop->methods->scan(totals + at, x + at, x_stride,
                                                   totals + at + out_stride, out_stride, rows);
            totals += rows * out_stride;
        }
    }
    return status;
}

INLINE size_t strips_of(const uf_axis *axis) {
    return (axis->inner * axis->loop->size[0] + STRIP_BYTES - 1) / STRIP_BYTES;
}

// Combines whole rows, a few strips of them at a time.
INLINE uf_status scan_strips(const uf_axis axis, buffers *room, size_t strip, size_t end,
                             bool every_row) {
    const uf_loop *loop = axis.loop;
    const size_t size = loop->size[0], strips = strips_of(&axis), width = STRIP_BYTES / size;
    uf_status status = 0;
    for (size_t taken; strip < end; strip += taken) {
        const size_t plane = strip / strips, column = strip % strips * width;
        taken = MIN(MIN(end - strip, strips - strip % strips), WIDEST_STRIP);
        const size_t count = MIN(taken * width, axis.inner - column),
                     first = plane * axis.plane_step + column;
        char *out = axis.out + (plane * (every_row ? axis.length : 1) * axis.inner + column) * size;
        char *total = (char *)axis.identity;
        if (total == NULL)
            total = memcpy(out, elements(&axis, room, first, count), count * size);
        for (size_t row = !axis.identity; row < axis.length; row++) {
            // The next row's piece lies where the hardware does not expect it.
            const char *next = axis.x + (first + (row + 1) * axis.row_step) * axis.x_size;
            for (size_t at = 0; count < axis.row_step && at < count * axis.x_size; at += 64)
                __builtin_prefetch(next + at);
            // The totals go back and forth: a kernel is quickest when it does not work in place.
            char *data[] = {total, elements(&axis, room, first + row * axis.row_step, count),
                            every_row               ? out + row * axis.inner * size
                            : row + 1 < axis.length ? room->totals[row % 2]
                                                    : out};
            status |= loop->compute(loop, data, row == 0, count, false);
            total = data[2];
        }
    }
    return status;
}

#define TASK(name, routine, ...)                                                                   \
    static uf_status name(void *axis, size_t begin, size_t end) {                                  \
        buffers *room = uf_scratch(UF_FOR_TASK);                                                   \
        return room ? routine(*(uf_axis *)axis, room, begin, end, ##__VA_ARGS__) : UF_NO_MEMORY;   \
    }

TASK(reduce_rows, fold_rows)
TASK(reduce_narrow, scan_narrow, false)
TASK(reduce_strips, scan_strips, false)
TASK(accumulate_narrow, scan_narrow, true)
TASK(accumulate_strips, scan_strips, true)

static uf_status run(const uf_axis *axis, bool every_row) {
    const uf_loop *loop = axis->loop;
    const size_t outer = axis->outer, inner = axis->inner, strips = outer * strips_of(axis);
    const double count = (double)axis->length * (axis->starts ? 1 : outer * inner);
    // A reduction reads one array where an addition moves three.
    const double in_vectors = count * loop->cost / (every_row || axis->cast ? 1 : 3),
                 in_steps = count * MAX(loop->cost, STEP_COST);
    void *context = (void *)axis;
    uf_status before = uf_take_flags(loop), status;
    if (axis->row_step == 1 && !every_row)
        status = uf_parallel(reduce_rows, context, outer,
                             outer * CALL_COST + (loop->methods->fold ? in_vectors : in_steps));
    else if (inner < UF_NARROW)
        status =
            uf_parallel(every_row ? accumulate_narrow : reduce_narrow, context, outer, in_steps);
    else
        status = uf_parallel_coarsely(every_row ? accumulate_strips : reduce_strips, context,
                                      strips, strips < WORTH_PARTING && outer == 1 ? 0 : in_vectors,
                                      WIDEST_STRIP);
    return uf_return_flags(loop, before, status);
}

uf_status uf_reduce_axis(const uf_axis *axis) { return run(axis, false); }

uf_status uf_accumulate_axis(const uf_axis *axis) { return run(axis, true); }
