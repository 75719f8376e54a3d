// Calls so small that a plan would take longer than the work. They get the bits that it would give.
#include "plan.h"
#include "tree.h"

#include <string.h>

enum { SHORT_VECTOR = 256, ROW_BYTES = SMALL_SIDE * UF_MAX_ITEM + UF_MAX_VECTOR_BYTES };

INLINE bool folds(const uf_reduction *call) {
    return call->loop->methods->fold && !call->accumulates;
}

// `step` leads from one running total to the next.
INLINE uf_status run_line(const uf_reduction *call, const char *x, size_t length, char *out,
                          ptrdiff_t step) {
    const uf_methods *methods = call->loop->methods;
    const size_t size = call->x_size, skipped = call->initial == NULL;
    if (folds(call)) {
        methods->fold(call->initial, x, length, out);
        return 0;
    }
    uf_copy_item(out, skipped ? x : call->initial, size);
    return methods->scan(out, x + skipped * size, size, out + step, step, length - skipped);
}

static uf_status run_rows(const uf_reduction *call, uf_axis down, size_t columns) {
    const uf_methods *methods = call->loop->methods;
    const size_t size = call->x_size, skipped = call->initial == NULL;
    _Alignas(UF_MAX_VECTOR_BYTES) char rows[2][ROW_BYTES], folded[2 * ROW_BYTES];
    if (call->initial)
        uf_cpu.movers[size]->fill(rows[1], call->initial, columns * size);
    if (folds(call)) {
        uf_fold_rows(methods->fold_columns, methods->fold_columns, call->x, down.x, size,
                     down.length, columns, size, folded, call->initial ? rows[0] : call->out);
        if (call->initial)
            methods->fold_columns(rows[0], ROW_BYTES, 2, columns, call->out);
        return 0;
    }
    if (call->accumulates)
        memcpy(call->out, call->x, columns * size);
    return methods->scan_columns(skipped ? call->x : rows[1], call->x + skipped * down.x, down.x,
                                 call->out + down.out, down.out, down.length - skipped, columns);
}

// The number of reduced elements if they are contiguous and in order, and otherwise 0.
INLINE size_t contiguous_length(const uf_reduction *call) {
    size_t length = 1;
    for (int k = 0; k < call->reduced.count; length *= call->reduced.axis[k++].length) {
        if (call->reduced.axis[k].x != (ptrdiff_t)(length * call->x_size))
            return 0;
    }
    return length;
}

bool uf_reduce_small(const uf_reduction *call, uf_status *status) {
    const uf_axis *down = call->reduced.axis, *across = call->kept.axis;
    if (call->swap || call->cast || call->mask || call->starts || call->reduced.count == 0)
        return false;
    const size_t length = contiguous_length(call);
    if (call->kept.count == 0 && 0 < length && length <= SHORT_VECTOR) {
        *status = run_line(call, call->x, length, call->out, down->out);
        return true;
    }
    if (!uf_is_small_matrix(call) || down->x < 0 || across->x < 0)
        return false;
    if (length) {
        for (ptrdiff_t k = 0; k < (ptrdiff_t)across->length; k++)
            *status |= run_line(call, call->x + k * across->x, length, call->out + k * across->out,
                                down->out);
        return true;
    }
    if (across->out != (ptrdiff_t)call->x_size)
        return false;
    *status = run_rows(call, *down, across->length);
    return true;
}
