// The logarithm: x = 2**k (1 + f) with 1 + f near 1, and log(1 + f) = 2 atanh(s) for
// s = f / (2 + f). Written as f - s (f - z P(z)) with z = s**2, the rounding of s hardly matters.
#pragma once

#include "../simd/exponents.h"
#include "coefficients/exp.h"
#include "coefficients/log.h"
#include "extended.h"
#include "pass.h"
#include "polynomial.h"

typedef struct {
    vec k, f;
} log_reduced;

// v_split_octaves for any positive finite x. A subnormal one is read as the whole number that its
// bits are, since multiplying it is slow.
INLINE octaves split_finite(vec x) {
    mask subnormal = x < SMALLEST_NORMAL;
    vec whole = (vec)((bits)x | (bits)v_splat(ALL_WHOLE)) - ALL_WHOLE;
    octaves split = v_split_octaves(v_select(subnormal, whole, x), SQRT_HALF);
    split.count -= v_keep(subnormal, v_splat(EXPONENT_BIAS - 1 + FRACTION_BITS));
    return split;
}

INLINE log_reduced log_reduced_from(octaves x) { return (log_reduced){x.count, x.rest - 1}; }

// For positive normal x; f lies between sqrt(1/2) - 1 and sqrt(2) - 1. Both are always finite.
INLINE log_reduced log_reduce_normal(vec x) {
    return log_reduced_from(v_split_octaves(x, SQRT_HALF));
}

// For positive finite x.
INLINE log_reduced log_reduce_finite(vec x) { return log_reduced_from(split_finite(x)); }

// `usual` where x is positive and finite, and elsewhere log(x), with its pole marked.
INLINE vec with_log_limits(uf_pass *pass, vec x, vec usual) {
    mark_poles(pass, x == 0);
    vec limit = v_select(x == 0, v_splat(-INFINITY), (vec)((mask)x | (x < 0)));
    return v_select((x > 0) & (x <= LARGEST), usual, limit);
}

// For every x. Where the logarithm is not finite, k is that logarithm.
INLINE log_reduced log_reduce(uf_pass *pass, vec x) {
    if (!carefully(pass, v_beyond_splitting(x)))
        return log_reduced_from(v_split_usual_octaves(x, SQRT_HALF));
    log_reduced reduced = log_reduce_finite(x);
    reduced.k = with_log_limits(pass, x, reduced.k);
    return reduced;
}

// log(1 + f) = f - s * t.
typedef struct {
    vec s, t;
} log_shortfall;

#define LOG_SHORTFALL(f, series) log_shortfall_by(f, series, COUNT_OF(series))

INLINE log_shortfall log_shortfall_by(vec f, const lane *series, int count) {
    vec s = f / (f + 2), z = s * s;
    return (log_shortfall){s, v_fma(-z, fastest_series(z, series, count, 1), f)};
}

// Within 1.3 ULP.
INLINE vec log_of_reduced(log_reduced x) {
    log_shortfall by = LOG_SHORTFALL(x.f, LOG_SERIES);
    return v_fma(x.k, v_splat(LN2_HI), v_fma(-by.s, by.t, x.f));
}

// For positive normal x.
INLINE vec log_normal(vec x) { return log_of_reduced(log_reduce_normal(x)); }

// For every x. It flags the lanes whose result is not finite, and marks the pole.
INLINE vec log_anywhere(uf_pass *pass, vec x) { return log_of_reduced(log_reduce(pass, x)); }

// The logarithm plus a correction of a few ULPs of 1, for finite k, within 1.1 ULP. One more term
// of the series is taken out, which makes the rounding of s matter less still.
INLINE vec log_corrected(log_reduced x, vec correction) {
    vec s = x.f / (x.f + 2), z = s * s, half = x.f * (lane)0.5;
    vec series = v_fma(z, POLYNOMIAL(z, LOG_SERIES), half * x.f);
    vec tail = v_fma(s, series, v_fma(x.k, v_splat(LN2_SHORT_LO), correction));
    return v_fma(x.k, v_splat(LN2_SHORT_HI), x.f + v_fma(-half, x.f, tail));
}

// The slope of factor * log(x): factor / x, and NaN where there is no logarithm.
INLINE vec log_slope(uf_pass *pass, vec factor, vec x) {
    mark_poles(pass, x == 0);
    return (vec)((mask)(factor / v_abs(x)) | (x < 0));
}

// log(1 + x) for 0 <= x <= 1 or NaN, within 1.3 ULP. A longer series saves the reduction.
INLINE vec log1p_up_to_one(vec x) {
    log_shortfall by = LOG_SHORTFALL(x, LOG1P_UNREDUCED_SERIES);
    return v_fma(-by.s, by.t, x);
}

// Below this, 2**-k is a normal number.
#define LOG1P_LIMIT BY_DTYPE(0x1p126f, 0x1p1022)

// log(1 + x) for -1 < x < LOG1P_LIMIT or NaN, within 1.5 ULP. It gives +0.0 for -0.0.
INLINE vec log1p_normal(vec x) {
    // With 1 + f between 3/4 and 3/2, f comes out of x exactly wherever that matters.
    bits moved = (bits)(x + 1) + (ONE_BITS - (bits)v_splat(0.75));
    vec k = v_exponent((vec)moved), inverse = (vec)(2 * ONE_BITS - (moved & EXPONENT_MASK));
    vec f = v_fma(x, inverse, inverse - 1);
    log_shortfall by = LOG_SHORTFALL(f, LOG1P_SERIES);
    return v_fma(k, v_splat(LN2_HI), v_fma(-by.s, by.t, f));
}

// The logarithm with 10 more bits than the dtype has, for finite k. In t = 2 s the series is
// t + t**3 / 12 + ..., and the roundings of t and of the first two terms are all made up for.
INLINE extended log_extended(log_reduced x) {
    vec half = x.f * (lane)0.5, t = x.f / (half + 1);
    vec missed = v_fma(-t, half, x.f - t) / v_fma(t, v_splat(0.5), v_splat(1));
    extended square = exact_product(t, t), cube = extended_product(square, t);

    const vec ln2 = v_splat(LN2_SHORT_HI), twelfth = v_splat(TWELFTH_HI);
    vec linear = v_fma(x.k, ln2, t), cubic = v_fma(cube.hi, twelfth, linear);
    vec rest = (v_fma(x.k, ln2, -linear) + t) + v_fma(cube.hi, twelfth, linear - cubic);
    rest += v_fma(cube.lo, twelfth, v_fma(x.k, v_splat(LN2_SHORT_LO), missed));
    vec series =
        v_fma(square.hi, POLYNOMIAL_IN_PAIRS(square.hi, LOG_EXTENDED_SERIES), v_splat(TWELFTH_LO));
    return ordered_sum(cubic, v_fma(cube.hi, series, rest));
}
