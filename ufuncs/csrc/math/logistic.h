// The logistic function 1 / (1 + exp(-x)) and its slope.
#pragma once

#include "exp.h"

// For every x, within 4 ULP. With exp(r) = (c + r) / (c - r), where c = r coth(r / 2) is a short
// even series, one division does for both quotients. They are scaled by EXP_DROP, so that 2**n
// overflows only once the result is 0. The right half is 1 less the left, and so cannot step back.
INLINE vec logistic_of(vec x) {
    const lane highest = (EXPONENT_BIAS + 1 + EXP_LIFT) * LN2_HI;
    exp_reduced reduced = exp_reduce(v_min(v_splat(highest), v_abs(x)));
    vec r = reduced.r, c = POLYNOMIAL(r * r, EXP_COTH), below = (c - r) * EXP_DROP;
    vec left = below / v_fma(exp_power(reduced, -EXP_LIFT), c + r, below);
    return v_select(x > 0, 1 - left, left);
}

// These two start from decay = exp(-|x|), which keeps its relative accuracy in either tail.
INLINE vec logistic(vec x, vec decay) {
    return v_select(v_signbit(x), decay, v_splat(1)) / (1 + decay);
}

INLINE vec logistic_slope(vec decay) { return decay / v_fma(decay, decay + 2, v_splat(1)); }
