// The loops behind reduce, accumulate and at (see uf_methods), inlined like those of loops.h.
// A single element fills every lane, so it raises no flag but its own.
#pragma once

#include "loops.h"

typedef vec (*uf_step)(vec a, vec b, uf_status *status);

INLINE vec load_one(const char *from) { return normalized(v_splat(load_lane(from))); }

INLINE uf_status serial_loop(uf_step step, char *const operands[3], const ptrdiff_t strides[3],
                             size_t count) {
    uf_status status = 0;
    char *a = operands[0], *b = operands[1], *out = operands[2];
    const ptrdiff_t a_stride = strides[0], b_stride = strides[1], out_stride = strides[2];
    for (; count > 0; count--, a += a_stride, b += b_stride, out += out_stride)
        store_lane(out, step(load_one(a), load_one(b), &status)[0]);
    return status;
}

INLINE uf_status scan_loop(uf_step step, const char *first, const char *x, ptrdiff_t x_stride,
                           char *out, ptrdiff_t out_stride, size_t count) {
    uf_status status = 0;
    for (vec total = load_one(first); count > 0; count--, x += x_stride, out += out_stride) {
        total = step(total, load_one(x), &status);
        store_lane(out, total[0]);
    }
    return status;
}

INLINE uf_status indexed_loop(uf_step step, char *const operands[3], const ptrdiff_t strides[4],
                              size_t count) {
    uf_status status = 0;
    char *array = operands[0], *index = operands[1], *x = operands[2];
    const ptrdiff_t array_stride = strides[0], index_stride = strides[1], x_stride = strides[2],
                    length = strides[3];
    for (; count > 0; count--, index += index_stride, x += x_stride) {
        ptrdiff_t i = *(const ptrdiff_t *)index;
        char *slot = array + (UNLIKELY(i < 0) ? i + length : i) * array_stride;
        store_lane(slot, step(load_one(slot), load_one(x), &status)[0]);
    }
    return status;
}

// No lane of an accumulator takes more than 8 terms in a row; NumPy's pairwise sum takes 8 to 16.
enum { ACCUMULATORS = 8, LEAF_VECTORS = 8 * ACCUMULATORS };

// These two combine count >= 1 vectors lane by lane.
INLINE vec fold_few(uf_step step, const char *x, size_t count) {
    uf_status none = 0;
    vec total = normalized(v_load(x));
    for (size_t i = 1; i < count; i++)
        total = step(total, normalized(v_load(x + i * UF_WIDTH)), &none);
    return total;
}

// `recurse` is the function that this is inlined into.
INLINE vec fold_vectors(uf_step step, vec (*recurse)(const char *, size_t), const char *x,
                        size_t count) {
    uf_status none = 0;
    if (count < ACCUMULATORS)
        return fold_few(step, x, count);
    if (count > LEAF_VECTORS) {
        size_t half = (count / 2 + LEAF_VECTORS - 1) / LEAF_VECTORS * LEAF_VECTORS;
        vec low = recurse(x, half);
        return step(low, recurse(x + half * UF_WIDTH, count - half), &none);
    }
    vec totals[ACCUMULATORS];
    UNROLLED
    for (int k = 0; k < ACCUMULATORS; k++)
        totals[k] = normalized(v_load(x + k * UF_WIDTH));
    size_t i = ACCUMULATORS;
    for (; i + ACCUMULATORS <= count; i += ACCUMULATORS) {
        UNROLLED
        for (int k = 0; k < ACCUMULATORS; k++)
            totals[k] = step(totals[k], normalized(v_load(x + (i + k) * UF_WIDTH)), &none);
    }
    UNROLLED
    for (int half = ACCUMULATORS / 2; half > 0; half /= 2) {
        UNROLLED
        for (int k = 0; k < half; k++)
            totals[k] = step(totals[k], totals[k + half], &none);
    }
    return i < count ? step(totals[0], fold_few(step, x + i * UF_WIDTH, count - i), &none)
                     : totals[0];
}

INLINE void fold_loop(uf_step step, vec (*vectors)(const char *, size_t), const char *first,
                      const char *x, size_t count, char *out) {
    uf_status none = 0;
    vec total = load_one(first);
    const size_t whole = count / LANES;
    if (count % LANES > 0) {
        vec rest = load_one(x + whole * UF_WIDTH);
        for (size_t i = whole * LANES + 1; i < count; i++)
            rest = step(rest, load_one(x + i * sizeof(lane)), &none);
        total = step(total, rest, &none);
    }
    if (whole > 0) {
        vec lanes = whole < ACCUMULATORS ? fold_few(step, x, whole) : vectors(x, whole);
        UNROLLED
        for (int distance = LANES / 2; distance > 0; distance /= 2)
            lanes = step(lanes, v_exchange(lanes, distance), &none);
        total = step(total, lanes, &none);
    }
    store_lane(out, total[0]);
}
