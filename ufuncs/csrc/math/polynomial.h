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
    horner_in_pairs(x, coefficients, COUNT_OF(coefficients), 1)

// Whichever of the two is faster for a polynomial of this length.
#define SERIES(x, coefficients) SCALED_SERIES(x, coefficients, 1)
#define SCALED_SERIES(x, coefficients, unit)                                                       \
    fastest_series(x, coefficients, COUNT_OF(coefficients), unit)

// The polynomial whose coefficients are every step-th of the first `count`.
INLINE vec horner(vec x, const lane *coefficients, int count, int step, lane unit) {
    int top = (count - 1) / step * step;
    vec sum = v_splat(unit * coefficients[top]);
    _Pragma("GCC unroll 32") for (int k = top - step; k >= 0; k -= step) {
        sum = v_fma(sum, x, v_splat(unit * coefficients[k]));
    }
    return sum;
}

INLINE vec horner_in_pairs(vec x, const lane *coefficients, int count, lane unit) {
    vec square = x * x;
    return v_fma(horner(square, coefficients + 1, count - 1, 2, unit), x,
                 horner(square, coefficients, count, 2, unit));
}

INLINE vec fastest_series(vec x, const lane *coefficients, int count, lane unit) {
    return count > 6 ? horner_in_pairs(x, coefficients, count, unit)
                     : horner(x, coefficients, count, 1, unit);
}
