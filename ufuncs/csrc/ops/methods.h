// The loops behind reduce, accumulate and at (see uf_methods), inlined like those of loops.h.
// A single element fills every lane, so it raises no flag but its own.
#pragma once

#include "loops.h"

#if UF_FLOAT32
#include "../simd/half.h"
#endif

typedef vec (*uf_step)(vec a, vec b, uf_status *status);

typedef struct {
    uf_step step;
    bool exact; // it never rounds, and may be grouped in any way
    bool half;  // the elements are stored as float16
} uf_stepper;

INLINE vec load_one(const char *from) { return normalized(v_splat(load_lane(from))); }

INLINE vec get(__attribute__((unused)) uf_stepper how, const char *from) {
#if UF_FLOAT32
    if (how.half)
        return v_splat_half(*(const stored_half *)from);
#endif
    return load_one(from);
}

// Stores a op b, and returns what was stored.
INLINE vec put(uf_stepper how, char *to, vec a, vec b, uf_status *status) {
    const vec result = how.step(a, b, status);
#if UF_FLOAT32
    if (how.half) {
        const uint16_t half = *(stored_half *)to = half_of(result), magnitude = half & 0x7fff;
        const vec stored = how.exact ? result : v_splat_half(half);
        if (UNLIKELY(magnitude == 0x7c00 || magnitude < 0x400) &&
            ((bits)stored)[0] != ((bits)result)[0])
            *status |= magnitude == 0x7c00 ? UF_OVERFLOW : UF_UNDERFLOW;
        return stored;
    }
#endif
    store_lane(to, result[0]);
    return result;
}

INLINE uf_status serial_loop(uf_stepper how, char *const operands[3], const ptrdiff_t strides[3],
                             size_t count) {
    uf_status status = 0;
    char *a = operands[0], *b = operands[1], *out = operands[2];
    const ptrdiff_t a_stride = strides[0], b_stride = strides[1], out_stride = strides[2];
    for (; count > 0; count--, a += a_stride, b += b_stride, out += out_stride)
        put(how, out, get(how, a), get(how, b), &status);
    return status;
}

INLINE uf_status scan_loop(uf_stepper how, const char *first, const char *x, ptrdiff_t x_stride,
                           char *out, ptrdiff_t out_stride, size_t count) {
    uf_status status = 0;
    vec total = get(how, first);
    // Pairs halve the chain of steps that wait for each other.
    for (; how.exact && count >= 2; count -= 2, x += 2 * x_stride, out += 2 * out_stride) {
        vec next = get(how, x), pair = how.step(next, get(how, x + x_stride), &status);
        put(how, out, total, next, &status);
        total = put(how, out + out_stride, total, pair, &status);
    }
    for (; count > 0; count--, x += x_stride, out += out_stride)
        total = put(how, out, total, get(how, x), &status);
    return status;
}

enum { LOOKAHEAD = 32, FAR_BYTES = 1 << 20 };

INLINE char *slot_at(char *array, ptrdiff_t stride, ptrdiff_t length, const char *index) {
    const ptrdiff_t i = *(const ptrdiff_t *)index;
    return array + (__builtin_expect_with_probability(i < 0, 0, 0.999) ? i + length : i) * stride;
}

INLINE uf_status indexed_loop(uf_stepper how, char *const operands[3], const ptrdiff_t strides[4],
                              size_t count) {
    uf_status status = 0;
    char *array = operands[0], *index = operands[1], *x = operands[2];
    const ptrdiff_t array_stride = strides[0], index_stride = strides[1], x_stride = strides[2],
                    length = strides[3];
    // Looking ahead pays only for an array that the near caches do not hold.
    for (; length * array_stride > FAR_BYTES && count > LOOKAHEAD;
         count--, index += index_stride, x += x_stride) {
        __builtin_prefetch(slot_at(array, array_stride, length, index + LOOKAHEAD * index_stride));
        char *slot = slot_at(array, array_stride, length, index);
        put(how, slot, get(how, slot), get(how, x), &status);
    }
    for (; count > 0; count--, index += index_stride, x += x_stride) {
        char *slot = slot_at(array, array_stride, length, index);
        put(how, slot, get(how, slot), get(how, x), &status);
    }
    return status;
}

// A leaf adds up at most 4 balanced trees in a row; NumPy's pairwise sum takes 8 to 16 terms so.
enum { TREE_VECTORS = 16, LEAF_VECTORS = 4 * TREE_VECTORS, PREFETCH_BYTES = 3072 };

INLINE vec load_vector(const char *x, size_t index) {
    return normalized(v_load(x + index * UF_WIDTH));
}

INLINE vec join(uf_step step, vec a, vec b, vec c, vec d) {
    uf_status none = 0;
    vec low = step(a, b, &none);
    return step(low, step(c, d, &none), &none);
}

// The folds combine whole vectors, lane by lane.
INLINE vec fold_four(uf_step step, const char *x, size_t i) {
    return join(step, load_vector(x, i), load_vector(x, i + 1), load_vector(x, i + 2),
                load_vector(x, i + 3));
}

INLINE vec fold_tree(uf_step step, const char *x, size_t i) {
    // The compiler shuffles the loads of a tree, which leaves the hardware's prefetcher behind.
    UNROLLED_FULLY
    for (int at = 0; at < TREE_VECTORS * UF_WIDTH; at += 64)
        __builtin_prefetch(x + i * UF_WIDTH + PREFETCH_BYTES + at);
    vec a = fold_four(step, x, i), b = fold_four(step, x, i + 4), c = fold_four(step, x, i + 8);
    return join(step, a, b, c, fold_four(step, x, i + 12));
}

// Fewer than a tree's: a balanced tree for each bit of the count, the smallest first.
INLINE vec fold_few(uf_step step, const char *x, size_t count) {
    uf_status none = 0;
    vec total = load_vector(x, 0);
    size_t i = count & 1;
    UNROLLED
    for (size_t size = 2; size < TREE_VECTORS; size *= 2) {
        if (count & size) {
            vec part = size == 2 ? step(load_vector(x, i), load_vector(x, i + 1), &none)
                                 : fold_four(step, x, i);
            if (size == 8)
                part = step(part, fold_four(step, x, i + 4), &none);
            total = i ? step(total, part, &none) : part;
            i += size;
        }
    }
    return total;
}

// `recurse` is the function that this is inlined into.
INLINE vec fold_vectors(uf_step step, vec (*recurse)(const char *, size_t), const char *x,
                        size_t count) {
    uf_status none = 0;
    if (count > LEAF_VECTORS) {
        size_t half = (count / 2 + TREE_VECTORS / 2) / TREE_VECTORS * TREE_VECTORS;
        vec low = recurse(x, half);
        return step(low, recurse(x + half * UF_WIDTH, count - half), &none);
    }
    size_t i = count % TREE_VECTORS ? count % TREE_VECTORS : TREE_VECTORS;
    vec total = i < TREE_VECTORS ? fold_few(step, x, i) : fold_tree(step, x, 0);
    for (; i < count; i += TREE_VECTORS)
        total = step(total, fold_tree(step, x, i), &none);
    return total;
}

INLINE void fold_loop(uf_step step, vec (*vectors)(const char *, size_t), const char *first,
                      const char *x, size_t count, char *out) {
    uf_status none = 0;
    const size_t whole = count / LANES;
    vec total = load_one(x + (count - 1) * sizeof(lane));
    for (size_t i = whole * LANES; i + 1 < count; i++)
        total = step(total, load_one(x + i * sizeof(lane)), &none);
    if (whole > 0) {
        vec lanes = whole < TREE_VECTORS ? fold_few(step, x, whole) : vectors(x, whole);
        // The odd elements join one lane, where they cost a smaller rounding error than at the end.
        // The other lanes repeat its step, since one of their own might raise a flag.
        total = count % LANES
                    ? v_select(v_first_lanes(1), step(v_splat(lanes[0]), total, &none), lanes)
                    : lanes;
        UNROLLED
        for (int distance = LANES / 2; distance > 0; distance /= 2)
            total = step(total, v_exchange(total, distance), &none);
    }
    store_lane(out, (first ? step(load_one(first), total, &none) : total)[0]);
}
