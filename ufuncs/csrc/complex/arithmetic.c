// dtypes: complex
// The basic operations of arithmetic, and sums.
#include "arithmetic.h"
#include "define.h"

PARTWISE(copy, NO_ERRORS, x) { return x; }
ALIAS(positive, copy);
PARTWISE(negative, NO_ERRORS, x) { return (cvec){-x.re, -x.im}; }

PARTWISE(conjugate, NO_ERRORS, x) {
    const vec signs = v_join(v_splat(0), v_splat(-0.0), 0);
    return (cvec){v_flip_sign(x.re, signs), v_flip_sign(x.im, signs)};
}

// A vector of pairs is summed as a real one is, short of adding the two lanes of a pair.

static inline vec add_lanes(vec a, vec b, __attribute__((unused)) uf_status *status) {
    return v_in_full(a + b);
}

static __attribute__((noinline)) vec sum_vectors(const char *x, size_t count) {
    return fold_vectors(add_lanes, sum_vectors, x, count);
}

static void sum(const char *first, const char *x, size_t count, char *out) {
    const size_t whole = 2 * count / LANES, odd = 2 * count % LANES;
    const vec nothing = v_splat(-0.0);
    vec total = odd ? v_load_partial(x + whole * UF_WIDTH, odd, nothing) : nothing;
    if (whole > 0)
        total += whole < TREE_VECTORS ? fold_few(add_lanes, x, whole) : sum_vectors(x, whole);
    UNROLLED
    for (int distance = LANES / 2; distance > 1; distance /= 2)
        total = v_in_full(total + v_exchange(total, distance));
    lane parts[] = {total[0], total[1]};
    for (int k = 0; first && k < 2; k++)
        parts[k] += load_lane(first + k * sizeof(lane));
    memcpy(out, parts, ITEM);
}

static void sum_columns(const char *x, ptrdiff_t stride, size_t rows, size_t columns, char *out) {
    fold_columns_loop(add_lanes, x, stride, rows, 2 * columns, out);
}

PARTWISE(add, HARDWARE_ERRORS, x1, x2) { return (cvec){x1.re + x2.re, x1.im + x2.im}; }
COMPLEX_METHODS(add, (.fold = sum, .fold_columns = sum_columns));

PARTWISE(subtract, HARDWARE_ERRORS, x1, x2) { return (cvec){x1.re - x2.re, x1.im - x2.im}; }
COMPLEX_METHODS(subtract, IN_ORDER);

#if UF_AVX2 || UF_AVX512
#define PAIRS_PRODUCT v_multiply_pairs
#else
#define PAIRS_PRODUCT NULL
#endif

ARITHMETIC_ON_PAIRS(multiply, PAIRS_PRODUCT, x1, x2) { return product(pass, x1, x2); }
COMPLEX_METHODS(multiply, IN_ORDER);
ARITHMETIC_ON_PAIRS(square, PAIRS_PRODUCT, x) { return product(pass, x, x); }

ARITHMETIC(divide, 2, x1, x2) { return quotient(pass, x1, x2); }
COMPLEX_METHODS(divide, IN_ORDER);
ARITHMETIC(reciprocal, 2, x) { return inverse(pass, x); }
