// The inner loops that NumPy calls. NumPy hands them reductions, accumulations and shifted views
// uncopied, and expects the result of going one element at a time.
#include "reduction/reduction.h"

#include <stdlib.h>

enum {
    NUMPY_BUFFER = 8192,
    FEW = 8,          // elements that a cheap operator does sooner one by one than as a vector
    FEW_STRIDED = 96, // the same where they would have to be gathered
};

// A piece that NumPy has just copied into its buffer is in this core's cache, and will be read here
// again. Sharing it costs the way to another core and back, in nanoseconds.
#define SHARING_A_BUFFER_PAYS 12000
#define CHEAP 0.5f // nanoseconds per element

static void lay_out(const uf_loop *loop, uf_layout *layout, char *const data[],
                    const ptrdiff_t strides[], size_t first, size_t count) {
    layout->ndim = 1;
    layout->masked = layout->in_order = layout->fresh = false;
    layout->shape[0] = count;
    for (int k = 0; k < loop->operands; k++) {
        layout->operand[k].data = data[k] + (ptrdiff_t)first * strides[k];
        layout->operand[k].strides[0] = count == 1                 ? loop->size[k]
                                        : HAS_BIT(loop->unread, k) ? 0
                                                                   : strides[k];
    }
}

// Whether writing an element can change the input `k` of a later one.
static bool feeds_back(const uf_loop *loop, char *const data[], size_t count,
                       const ptrdiff_t strides[], int k, int out) {
    const ptrdiff_t stride = strides[out], last = (ptrdiff_t)count - 1;
    if (strides[k] == stride && labs(stride) >= MAX(loop->size[k], loop->size[out]) &&
        (stride > 0 ? data[k] >= data[out]
                    : data[k] + loop->size[k] <= data[out] + loop->size[out]))
        return false;
    const char *read = data[k] + MIN(0, last * strides[k]),
               *written = data[out] + MIN(0, last * stride);
    return read < written + last * labs(stride) + loop->size[out] &&
           written < read + last * labs(strides[k]) + loop->size[k];
}

static __attribute__((noinline)) uf_status map(const uf_loop *loop, char *const data[],
                                               size_t count, const ptrdiff_t strides[]) {
    uf_layout layout;
    lay_out(loop, &layout, data, strides, 0, count);
    if (uf_independent(loop, &layout))
        return uf_walk(loop, &layout);

    bool feedback = false;
    for (int out = loop->inputs; out < loop->operands; out++) {
        for (int k = 0; k < loop->inputs; k++)
            feedback |= feeds_back(loop, data, count, strides, k, out);
    }
    if (feedback && loop->methods)
        return loop->methods->serial(data, strides, count);
    uf_status status = 0;
    const size_t step = feedback ? 1 : count;
    for (size_t first = 0; first < count; first += step) {
        lay_out(loop, &layout, data, strides, first, step);
        layout.in_order = true;
        status |= uf_walk(loop, &layout);
    }
    return status;
}

// The everyday piece, as of a row or a buffer: contiguous, and too short to share among threads.
INLINE uf_status map_piece(const uf_loop *loop, char *const data[], size_t count,
                           const ptrdiff_t strides[]) {
    const int out = loop->inputs;
    const float worth_sharing = count <= NUMPY_BUFFER ? SHARING_A_BUFFER_PAYS : UF_SHARING_PAYS;
    bool plain = loop->operands == out + 1 && !loop->halves && strides[out] == loop->size[out] &&
                 loop->cost * (ptrdiff_t)count < worth_sharing;
    uint64_t scalars = 0;
    for (int k = 0; plain && k < out; k++) {
        const char *last = data[k] + ((ptrdiff_t)count - 1) * strides[k];
        bool apart =
            last + loop->size[k] <= data[out] || data[out] + count * strides[out] <= data[k];
        plain = (strides[k] == 0 || strides[k] == loop->size[k]) &&
                (apart || (data[k] == data[out] && strides[k] == strides[out]));
        scalars |= (uint64_t)(strides[k] == 0) << k;
    }
    return plain ? loop->compute(loop, data, scalars, count, false)
                 : map(loop, data, count, strides);
}

uf_status uf_map(const uf_loop *loop, char *const data[], size_t count, const ptrdiff_t strides[]) {
    return map_piece(loop, data, count, strides);
}

INLINE uf_status dispatch(const uf_loop *loop, char *const data[], size_t count,
                          const ptrdiff_t strides[]) {
    const uf_methods *methods = loop->methods;
    if (methods == NULL)
        return map_piece(loop, data, count, strides);
    // Each result is the next one's first operand, in a reduction and in an accumulation.
    const bool chained = data[0] + strides[0] == data[2] && strides[0] == strides[2];
    // NumPy reduces float16 in float32 for the basic operations, and rounds each step of the rest.
    if (chained && strides[0] == 0 &&
        (loop->halves ? loop->true_flags || methods->fold : methods->fold && count >= FEW))
        return uf_reduce_run(loop, data[2], data[1], strides[1], count);
    if (chained)
        return methods->scan(data[0], data[1], strides[1], data[2], strides[2], count);
    bool strided = false;
    for (int k = 0; k < 3; k++)
        strided |= strides[k] != 0 && strides[k] != loop->size[0];
    if (count <= 2 ||
        (count < (strided && !loop->halves ? FEW_STRIDED : FEW) && loop->cost < CHEAP))
        return methods->serial(data, strides, count);
    return map_piece(loop, data, count, strides);
}

INLINE uf_status flags_to_keep(const uf_loop *loop) {
    return loop->true_flags ? 0 : uf_get_flags();
}

INLINE uf_status publish(const uf_loop *loop, uf_status kept, uf_status status) {
    if (!loop->true_flags)
        uf_swap_flags(kept | status);
    else if (UNLIKELY(status))
        uf_swap_flags(uf_get_flags() | status);
    return status & ~UF_FLOATING_POINT;
}

uf_status uf_inner_loop(const uf_loop *loop, char *const data[], size_t count,
                        const ptrdiff_t strides[]) {
    if (count == 0)
        return 0;
    uf_status kept = flags_to_keep(loop);
    return publish(loop, kept, dispatch(loop, data, count, strides));
}

uf_status uf_indexed_loop(const uf_loop *loop, char *const data[3], size_t count,
                          const ptrdiff_t strides[4]) {
    uf_status kept = flags_to_keep(loop);
    return publish(loop, kept, loop->methods->indexed(data, strides, count));
}
