// Evaluates the arrays of coefficients that tools/fit writes, lowest power first.
#pragma once

#include "../simd/simd.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

// Horner's rule: the fewest instructions, in one chain.
#define POLYNOMIAL(x, coefficients) SCALED_POLYNOMIAL(x, coefficients, 1)

// The same times a constant power of two, which the compiler folds into the coefficients.
#define SCALED_POLYNOMIAL(x, coefficients, unit)                                                   \
    horner(x, coefficients, COUNT_OF(coefficients), 1, unit)

// The even and the odd powers in two chains: one more instruction, for half the latency.
#define POLYNOMIAL_IN_PAIRS(x, coefficients)                                                       \
    horner_in_pairs(x, coefficients, COUNT_OF(coefficients))

// Whichever of the two is faster for a polynomial of this length.
#define SERIES(x, coefficients)                                                                    \
    (COUNT_OF(coefficients) > 6 ? POLYNOMIAL_IN_PAIRS(x, coefficients)                             \
                                : POLYNOMIAL(x, coefficients))

// The polynomial whose coefficients are every step-th of the first `count`.
INLINE vec horner(vec x, const lane *coefficients, int count, int step, lane unit) {
    int top = (count - 1) / step * step;
    vec sum = v_splat(unit * coefficients[top]);
    _Pragma("GCC unroll 32") for (int k = top - step; k >= 0; k -= step) {
        sum = v_fma(sum, x, v_splat(unit * coefficients[k]));
    }
    return sum;
}

INLINE vec horner_in_pairs(vec x, const lane *coefficients, int count) {
    vec square = x * x;
    return v_fma(horner(square, coefficients + 1, count - 1, 2, 1), x,
                 horner(square, coefficients, count, 2, 1));
}
