// The bell curve exp(-rate * a**2) and the area of its tail beyond a = |x|: erfc(a) at rate 1, and
// the normal distribution's ndtr(-a) at rate 1/2.
//
// The square is kept exactly, since its rounding would cost a**2 ULPs. The tail is the bell over
// D(a), which is nearly a straight line:
//
//     D(a) = RISE a + (D(0) + a BEND(a)).
//
// BEND is one rational function for the whole range. Its term is less than a fifth of D, so its
// roundings count for little, and the tail stays within 3.5 ULP without a branch or a table.
#pragma once

#include "coefficients/gaussian.h"
#include "exp.h"

typedef struct {
    vec a; // |x|, held where the bell has become exactly 0
    exp_factors height;
} bell;

// For every x. `rate` is a constant power of two.
INLINE bell bell_at(vec x, lane rate) {
    vec a = v_min(v_splat(LIBM(sqrt)(-EXP_FLOOR / rate)), v_abs(x));
    return (bell){a, exp_factored(exp_reduce_extended(exact_product(a, a * -rate)), EXP_ACCURATE)};
}

// constant * exp(-rate * x**2), for a constant near 1.
INLINE vec bell_times(lane constant, vec x, lane rate) {
    exp_factors height = bell_at(x, rate).height;
    return height.fraction * constant * height.power;
}

#define BELL_OVER_TAIL(name, a, at_zero)                                                           \
    v_fma(a, v_splat(name##_RISE),                                                                 \
          v_fma(a, POLYNOMIAL(a, name##_BEND_ABOVE) / POLYNOMIAL(a, name##_BEND_BELOW), at_zero))

// D(a), for the `a` of a bell.
INLINE vec bell_over_erfc(vec a) { return BELL_OVER_TAIL(ERFC, a, v_splat(1)); }
INLINE vec bell_over_normal_tail(vec a) { return BELL_OVER_TAIL(NORMAL, a, v_splat(2)); }
