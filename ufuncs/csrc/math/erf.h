// The error function, without an exponential or a division. With a = |x|,
//
//     erf(a) = a + a P(a**2)   up to ERF_SPLIT,
//     erf(a) = 1 - Q(a)**8     beyond it.
//
// The eighth root of erfc decays gently enough for a polynomial, and what the power makes of its
// error is scaled down by erfc itself. Evaluating both costs no more than choosing coefficients.
#pragma once

#include "coefficients/erf.h"
#include "polynomial.h"

// For every x, without a branch, within 2 ULP.
INLINE vec erf_anywhere(vec x) {
    vec a = v_min(v_splat(ERF_LIMIT), v_abs(x));
    vec root = POLYNOMIAL(a, ERF_FAR), square = root * root, fourth = square * square;
    return v_select(a > ERF_SPLIT, v_flip_sign(v_fma(-fourth, fourth, v_splat(1)), x),
                    v_fma(x, POLYNOMIAL(a * a, ERF_NEAR), x));
}
