// The exponential: x = n ln 2 + r with whole n and |r| <= ln 2 / 2, a polynomial for exp(r), and
// a scaling by 2**n. The functions differ in the range that they pay for. None reports an error.
#pragma once

#include "../simd/exponents.h"
#include "coefficients/exp.h"
#include "extended.h"
#include "pass.h"
#include "polynomial.h"

// For |x| below this, exp(x) is a normal number.
#define EXP_NORMAL_LIMIT BY_DTYPE(87.0f, 708.0)
// For |x| above this, exp(x) times anything from 2**-60 to 2**60 overflows or vanishes.
#define EXP_SATURATED BY_DTYPE(150.0f, 800.0)

typedef struct {
    vec n;
    bits exponent; // n in the place of a float's exponent
    vec r;
    extended parts; // r before its rounding; lo is small, but not below an ULP of hi
} exp_reduced;

// For |x| < 2**15. What `rounder` has beyond ROUNDER, a whole number, is added to the exponent.
INLINE exp_reduced exp_reduce_moved(vec x, vec rounder) {
    vec rounded = v_fma(x, v_splat(LOG2_E), rounder), n = rounded - rounder;
    vec exact = v_fma(n, v_splat(-LN2_HI), x);
    return (exp_reduced){
        n, (bits)rounded << FRACTION_BITS, v_fma(n, v_splat(-LN2_LO), exact), {exact, n * -LN2_LO}};
}

INLINE exp_reduced exp_reduce(vec x) { return exp_reduce_moved(x, v_splat(ROUNDER)); }

// The same for x.hi + x.lo, where x.lo is at most a few ULPs of x.hi.
INLINE exp_reduced exp_reduce_extended(extended x) {
    exp_reduced reduced = exp_reduce(x.hi);
    reduced.parts.lo = v_fma(reduced.n, v_splat(-LN2_LO), x.lo);
    reduced.r = reduced.parts.hi + reduced.parts.lo;
    return reduced;
}

// 2**(n + offset), if that is normal.
INLINE vec exp_power(exp_reduced x, int offset) {
    return (vec)(x.exponent + ((unsigned_lane)(EXPONENT_BIAS + offset) << FRACTION_BITS));
}

// value * 2**n, if both are normal. A NaN may not survive.
INLINE vec exp_scale_normal(vec value, exp_reduced x) {
    return v_scale_normal(value, x.n, x.exponent);
}

// How much of an ULP a caller can spare.
typedef enum {
    EXP_ACCURATE, // within 1 ULP
    EXP_FAST,     // a step shorter: within 2 ULP in float32, and 1.1 in float64
} exp_grade;

// unit * exp(r), where the unit is a constant power of two that costs nothing.
INLINE vec exp_near_zero(vec r, exp_grade grade, lane unit) {
    const vec one = v_splat(unit);
    if (grade == EXP_ACCURATE)
        return v_fma(v_fma(SCALED_SERIES(r, EXP_TAIL, unit), r, one), r, one);
    if (UF_FLOAT32)
        return v_fma(SCALED_POLYNOMIAL(r, EXP_ROUGH, unit), r, one);
    vec excess = v_fma(r * r, SERIES(r, EXP_TAIL), r);
    return unit == 1 ? 1 + excess : v_fma(excess, one, one);
}

// x, held within +-limit. A NaN stays.
INLINE vec clamped(vec x, lane limit) { return v_min(v_splat(limit), v_max(v_splat(-limit), x)); }

// With no overflow to fear, 2**n is split as 2**(n + EXP_LIFT) * EXP_DROP, and the polynomial
// takes the constant. At EXP_FLOOR the other factor is exactly 0, so that -inf costs no CPU a
// slow underflow.
#define EXP_LIFT BY_DTYPE(40, 128)
#define EXP_DROP BY_DTYPE(0x1p-40f, 0x1p-128)
#define EXP_FLOOR (-(EXPONENT_BIAS + EXP_LIFT) * LN2_HI)

// For x <= 0, -inf or NaN (in fact up to x = 60), without a branch.
INLINE vec exp_nonpositive(vec x, exp_grade grade) {
    exp_reduced reduced = exp_reduce(v_max(v_splat(EXP_FLOOR), x));
    return exp_near_zero(reduced.r, grade, EXP_DROP) * exp_power(reduced, EXP_LIFT);
}

// factor * exp(x.hi + x.lo) for the same x.hi. Only the last step can underflow, provided that
// 2**-80 < |factor| < 2**15. x.lo must be small, even where x.hi is huge or infinite.
INLINE vec exp_nonpositive_times(extended x, vec factor, exp_grade grade) {
    x.hi = v_max(v_splat(EXP_FLOOR), x.hi);
    exp_reduced reduced = exp_reduce_extended(x);
    return exp_near_zero(reduced.r, grade, EXP_DROP) * factor * exp_power(reduced, EXP_LIFT);
}

// exp(x) as a product not yet taken, for a caller that has more to multiply in before the one
// step that may underflow. The power of two is exactly 0 at EXP_FLOOR.
typedef struct {
    vec fraction, power;
} exp_factors;

// For EXP_FLOOR <= x <= 0, or NaN.
INLINE exp_factors exp_factored(exp_reduced x, exp_grade grade) {
    return (exp_factors){exp_near_zero(x.r, grade, EXP_DROP), exp_power(x, EXP_LIFT)};
}

// exp(x) - 1 for x < EXP_NORMAL_LIMIT, -inf or NaN, within 1.5 ULP. It gives +0.0 for -0.0.
INLINE vec expm1_below_limit(vec x) {
    exp_reduced reduced = exp_reduce(v_max(v_splat(-EXP_NORMAL_LIMIT), x));
    vec r = reduced.r, power = exp_power(reduced, 0);
    // The leading terms cancel where n is 1, so they are summed first, and exactly. Toward -1 that
    // sum would round, and a second rounding can step back.
    mask leads = x > -1;
    vec head = v_fma(power, v_keep(leads, reduced.parts.hi), power - 1);
    vec linear = v_select(leads, reduced.parts.lo, r);
    return v_fma(power, v_fma(r * r, POLYNOMIAL(r, EXPM1_TAIL), linear), head);
}
