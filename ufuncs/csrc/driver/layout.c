// Reasoning about shapes and strides.
#include "driver.h"

#include <stdlib.h>

static void copy_axis(uf_layout *layout, int operands, int to, int from) {
    layout->shape[to] = layout->shape[from];
    for (int k = 0; k < operands; k++)
        layout->operand[k].strides[to] = layout->operand[k].strides[from];
}

void uf_swap_axes(uf_layout *layout, int operands, int a, int b) {
    size_t length = layout->shape[a];
    layout->shape[a] = layout->shape[b];
    layout->shape[b] = length;
    for (int k = 0; k < operands; k++) {
        ptrdiff_t *strides = layout->operand[k].strides, stride = strides[a];
        strides[a] = strides[b];
        strides[b] = stride;
    }
}

static bool continues(const uf_layout *layout, int operands, int inner, int outer) {
    for (int k = 0; k < operands; k++) {
        const ptrdiff_t *strides = layout->operand[k].strides;
        if (strides[outer] != strides[inner] * (ptrdiff_t)layout->shape[inner])
            return false;
    }
    return true;
}

void uf_prepare_axes(const uf_loop *loop, uf_layout *layout) {
    const int operands = loop->operands + layout->masked;
    if (layout->ndim == 0) {
        layout->shape[layout->ndim++] = 1;
        for (int k = 0; k < operands; k++)
            layout->operand[k].strides[0] = 0;
    }
    for (uint64_t unread = loop->unread; unread; unread &= unread - 1) {
        for (int axis = 0; axis < layout->ndim; axis++)
            layout->operand[__builtin_ctzll(unread)].strides[axis] = 0;
    }
}

void uf_merge_axes(uf_layout *layout, int operands) {
    int last = 0;
    for (int axis = 1; axis < layout->ndim; axis++) {
        if (layout->shape[axis] == 1 || continues(layout, operands, last, axis))
            layout->shape[last] *= layout->shape[axis];
        else
            copy_axis(layout, operands, layout->shape[last] == 1 ? last : ++last, axis);
    }
    layout->ndim = last + 1;
}

void uf_simplify(const uf_loop *loop, uf_layout *layout) {
    const int operands = loop->operands + layout->masked;
    uf_prepare_axes(loop, layout);
    const ptrdiff_t *out_strides = layout->operand[loop->inputs].strides;
    for (int axis = 1; axis < layout->ndim; axis++) {
        for (int at = axis; at > 0 && labs(out_strides[at]) < labs(out_strides[at - 1]); at--)
            uf_swap_axes(layout, operands, at, at - 1);
    }
    uf_merge_axes(layout, operands);
}

bool uf_turn_forward(const uf_loop *loop, uf_layout *layout) {
    bool turned = false;
    for (int axis = 0; axis < layout->ndim && !layout->in_order; axis++) {
        if (layout->operand[loop->inputs].strides[axis] >= 0)
            continue;
        for (int k = 0; k < loop->operands + layout->masked; k++) {
            ptrdiff_t *stride = &layout->operand[k].strides[axis];
            layout->operand[k].data += *stride * (ptrdiff_t)(layout->shape[axis] - 1);
            *stride = -*stride;
        }
        turned = true;
    }
    if (turned)
        uf_simplify(loop, layout);
    return turned;
}

typedef struct {
    uintptr_t low, high;
} extent;

static extent extent_of(const uf_layout *layout, int k, size_t size) {
    uintptr_t start = (uintptr_t)layout->operand[k].data;
    extent span = {start, start + size};
    for (int axis = 0; axis < layout->ndim; axis++) {
        ptrdiff_t reach = layout->operand[k].strides[axis] * (ptrdiff_t)(layout->shape[axis] - 1);
        *(reach < 0 ? &span.low : &span.high) += reach;
    }
    return span;
}

// Whether no two elements, taken to be `size` bytes long, share memory.
static bool spread_out(const uf_layout *layout, int k, size_t size) {
    for (int axis = 0; axis < layout->ndim; axis++) {
        size_t stride = labs(layout->operand[k].strides[axis]);
        if (stride < size && layout->shape[axis] > 1)
            return false;
        size += stride * (layout->shape[axis] - 1);
    }
    return true;
}

// Whether the two operands go in step and each element meets, at most, its counterpart. That
// covers working in place, and also the fields of a record or the channels of an image.
static bool in_step(const uf_layout *layout, int a, size_t a_size, int b, size_t b_size) {
    for (int axis = 0; axis < layout->ndim; axis++) {
        if (layout->operand[a].strides[axis] != layout->operand[b].strides[axis])
            return false;
    }
    ptrdiff_t offset = layout->operand[b].data - layout->operand[a].data;
    size_t pair = offset < 0 ? MAX(b_size, a_size - offset) : MAX(a_size, b_size + offset);
    bool clean = offset == 0 || pair >= a_size + b_size;
    return clean && spread_out(layout, b, pair);
}

bool uf_independent(const uf_loop *loop, const uf_layout *layout) {
    for (int out = loop->inputs; out < loop->operands; out++) {
        if (!spread_out(layout, out, loop->size[out]))
            return false;
        extent written = extent_of(layout, out, loop->size[out]);
        for (int k = 0; k < loop->operands + layout->masked; k++) {
            if (k == out)
                continue;
            size_t size = k < loop->operands ? loop->size[k] : 1;
            extent other = extent_of(layout, k, size);
            bool apart = other.high <= written.low || written.high <= other.low;
            if (!apart && !(k < loop->inputs && in_step(layout, k, size, out, loop->size[out])))
                return false;
        }
    }
    return true;
}
