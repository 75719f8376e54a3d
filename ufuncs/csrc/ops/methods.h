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

// The first count <= LANES lanes. The others repeat the first, so they raise no flag of their own.
INLINE vec load_some(const char *from, size_t count) {
    return normalized(count == LANES ? v_load(from)
                                     : v_load_partial(from, count, v_splat(load_lane(from))));
}

INLINE void store_some(char *to, size_t count, vec v) {
    if (count == LANES)
        v_store(to, v);
    else
        v_store_partial(to, count, v);
}

// Fewer columns than this are done sooner one by one than as a part of a vector.
#if UF_AVX512
enum { FEWEST_LANES = 2 };
#else
enum { FEWEST_LANES = MIN(LANES, 6) };
#endif

// `scan` is the loop for one column.
INLINE uf_status scan_columns_loop(uf_stepper how, __typeof__(((uf_methods *)0)->scan) scan,
                                   const char *first, const char *x, ptrdiff_t x_stride, char *out,
                                   ptrdiff_t out_stride, size_t rows, size_t columns) {
    uf_status status = 0;
    size_t at = 0;
    for (size_t count; !how.half && columns >= FEWEST_LANES;
         columns -= count, at += count * sizeof(lane)) {
        count = MIN(columns, LANES);
        vec total = load_some(first + at, count);
        for (ptrdiff_t row = 0; row < (ptrdiff_t)rows; row++) {
            __builtin_prefetch(x + (row + (ptrdiff_t)rows) * x_stride + at);
            total = how.step(total, load_some(x + row * x_stride + at, count), &status);
            if (out_stride != 0)
                store_some(out + row * out_stride + at, count, total);
        }
        if (out_stride == 0)
            store_some(out + at, count, total);
    }
    for (; columns > 0; columns--, at += how.half ? 2 : sizeof(lane))
        status |= scan(first + at, x + at, x_stride, out + at, out_stride, rows);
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
    uf_prefetch(x + i * UF_WIDTH + PREFETCH_BYTES, TREE_VECTORS * UF_WIDTH);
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
    const size_t whole = count / LANES, odd = count % LANES;
    vec total = load_one(x + (count - 1) * sizeof(lane));
    for (size_t i = whole * LANES; (UF_FLOAT || whole == 0) && i + 1 < count; i++)
        total = step(total, load_one(x + i * sizeof(lane)), &none);
    if (whole > 0) {
        const vec lanes = whole < TREE_VECTORS ? fold_few(step, x, whole) : vectors(x, whole);
        if (odd == 0) {
            total = lanes;
        } else if (UF_FLOAT) {
            // The odd elements join one lane, where they cost a smaller rounding error than at the
            // end. The other lanes repeat its step, since one of their own might raise a flag.
            total = v_select(v_first_lanes(1), step(v_splat(lanes[0]), total, &none), lanes);
        } else {
            const vec last = load_vector(x + (count - LANES) * sizeof(lane), 0);
            total = v_select(v_first_lanes(LANES - odd), lanes, step(lanes, last, &none));
        }
        UNROLLED
        for (int distance = LANES / 2; distance > 0; distance /= 2)
            total = step(total, v_exchange(total, distance), &none);
    }
    store_lane(out, (first ? step(load_one(first), total, &none) : total)[0]);
}

// Fewer rows than a tree's go in order, which gives the bits that NumPy gets.
INLINE vec fold_rows(uf_step step, const char *x, ptrdiff_t stride, size_t rows, size_t count) {
    uf_status none = 0;
    if (rows == UF_TREE_ROWS) {
        vec v[UF_TREE_ROWS];
        UNROLLED
        for (int row = 0; row < UF_TREE_ROWS; row++) {
            __builtin_prefetch(x + (row + UF_TREE_ROWS) * stride);
            v[row] = load_some(x + row * stride, count);
        }
        vec low = join(step, v[0], v[1], v[2], v[3]);
        return step(low, join(step, v[4], v[5], v[6], v[7]), &none);
    }
    vec total = load_some(x, count);
    while (--rows > 0)
        total = step(total, load_some(x += stride, count), &none);
    return total;
}

INLINE void fold_columns_loop(uf_step step, const char *x, ptrdiff_t stride, size_t rows,
                              size_t columns, char *out) {
    if (columns < LANES) {
        v_store_partial(out, columns, fold_rows(step, x, stride, rows, columns));
        return;
    }
    // The last vector may overlap the others, so it is read before they are written.
    const size_t last = (columns - LANES) * sizeof(lane);
    const vec end = fold_rows(step, x + last, stride, rows, LANES);
    for (size_t at = 0; at < last; at += UF_WIDTH)
        v_store(out + at, fold_rows(step, x + at, stride, rows, LANES));
    v_store(out + last, end);
}
