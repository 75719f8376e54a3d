// The error function, without an exponential or a division. With a = |x|,
//
//     erf(a) = a + a P(a**2)   up to ERF_SPLIT,
//     erf(a) = 1 - Q(a)**8     beyond it.
//
// The eighth root of erfc decays gently enough for a polynomial, and what the power makes of its
// error is scaled down by erfc itself. P and Q have one degree, so each lane picks its coefficients
// and a single chain of multiplications serves both.
#pragma once

#include "../simd/choices.h"
#include "coefficients/erf.h"
#include "polynomial.h"

// For every x, without a branch, within 2 ULP.
INLINE vec erf_anywhere(vec x) {
    vec a = v_min(v_splat(ERF_LIMIT), v_abs(x)), t = a * v_min(a, v_splat(ERF_SPLIT));
    mask far = a > ERF_SPLIT;
    int k = COUNT_OF(ERF_NEAR) - 1;
    vec sum = v_select_constant(far, ERF_FAR[k], ERF_NEAR[k]);
    UNROLLED_FULLY
    while (k-- > 0)
        sum = v_fma(sum, t, v_select_constant(far, ERF_FAR[k], ERF_NEAR[k]));
    vec square = sum * sum, fourth = square * square;
    return v_select(far, v_flip_sign(v_fma(-fourth, fourth, v_splat(1)), x), v_fma(x, sum, x));
}
