// What the reflection formulas of the gamma family share. Their periodic parts are functions of
// r = x - rint(x), which is exact, so they keep their accuracy right up to each pole.
#pragma once

#include "../simd/choices.h"
#include "../simd/exponents.h"
#include "coefficients/half_turns.h"
#include "extended.h"
#include "pass.h"
#include "polynomial.h"

#define RATIONAL(x, name) (POLYNOMIAL(x, name##_ABOVE) / POLYNOMIAL(x, name##_BELOW))

// Whether a formula must allow for more than positive normal x. A broad pass takes negative x too,
// and counts on its results being checked for poles.
INLINE bool reflects(uf_pass *pass, vec x) {
    if (!pass->broad)
        return rarely(pass, v_outside(x, SMALLEST_NORMAL, INFINITY));
    flag(pass, v_outside(v_abs(x), SMALLEST_NORMAL, INFINITY));
    return true;
}

// Zero, the negative whole numbers, and -inf.
INLINE mask is_gamma_pole(vec x) { return (x <= 0) & (v_rint(x) == x); }

INLINE vec nan_where(mask lanes, vec x) { return (vec)((mask)x | lanes); }

INLINE vec past_whole(vec x) { return x - v_rint(x); }
INLINE vec sum_past_whole(extended x) { return past_whole(past_whole(x.hi) + x.lo); }

// sin(pi r) / pi. This and the next two are for |r| <= 1/2.
INLINE vec half_turn_sine(vec r) {
    vec z = r * r;
    return v_fma(r * z, SERIES(z, HALF_TURN_SINE), r);
}

// y - pi cot(pi r). The cotangent's pole and its zeros are factored out, as (1 - 4 r**2) / r.
INLINE vec less_half_turn_cotangent(vec y, vec r) {
    vec z = r * r, lead = v_fma(r * -4, r, v_splat(1)) / r;
    // An infinite lead must not meet the zero that z then is.
    vec finite = v_min(v_splat(LARGEST), v_max(v_splat(-LARGEST), lead));
    return v_fma(-finite, z * RATIONAL(z, HALF_TURN_COTANGENT), y) - lead;
}

// (pi / sin(pi r))**2 - y.
INLINE vec half_turn_cosecant_squared_less(vec r, vec y) {
    vec z = r * r, inverse = 1 / r;
    return v_fma(inverse, inverse,
                 v_fma(z, RATIONAL(z, HALF_TURN_COSECANT), THIRD_OF_PI_SQUARED - y));
}
