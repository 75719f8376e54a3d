// x**y = exp(y log x), with the logarithm and the product in extended precision, and its slopes.
// The value is within 1 ULP, and exact wherever the true power is a float of moderate size.
//
// The `normal` functions serve the quick pass and flag what they cannot do. The `anywhere` ones
// serve the careful pass, with the same bits where both apply.
#pragma once

#include "../simd/choices.h"
#include "exp.h"
#include "log.h"

// Past this, y log x saturates the slopes too.
#define POWER_SATURATED (4 * EXP_SATURATED)
// While log x and y log x stay below this, no step of a slope leaves the normal range.
#define SLOPE_NORMAL_LIMIT (EXP_NORMAL_LIMIT / 2)

// exp(x.r), with the roundings of r and of 1 + r made up for.
INLINE vec power_significand(exp_reduced x) {
    extended head = ordered_sum(v_splat(1), x.parts.hi);
    vec tail = v_fma(x.r * x.r, POLYNOMIAL_IN_PAIRS(x.r, EXP_TAIL), head.lo + x.parts.lo);
    return head.hi + tail;
}

INLINE extended log_of_normal_base(uf_pass *pass, vec x) {
    flag(pass, v_outside(x, SMALLEST_NORMAL, INFINITY));
    return log_extended(log_reduce_normal(x));
}

INLINE vec power_normal(uf_pass *pass, extended log, vec y, lane limit) {
    extended product = extended_product(log, y);
    flag(pass, v_magnitude_reaches(product.hi, limit));
    exp_reduced reduced = exp_reduce_extended(product);
    return exp_scale_normal(power_significand(reduced), reduced);
}

INLINE vec base_slope_normal(uf_pass *pass, vec x, extended log, vec y) {
    flag(pass, v_magnitude_reaches(log.hi, SLOPE_NORMAL_LIMIT));
    return y * (power_normal(pass, log, y, SLOPE_NORMAL_LIMIT) / x);
}

INLINE vec exponent_slope_normal(uf_pass *pass, extended log, vec y) {
    return power_normal(pass, log, y, SLOPE_NORMAL_LIMIT) * log.hi;
}

// |x|**y = significand * 2**n.
typedef struct {
    vec significand, n;
    log_reduced base;
    vec log, product; // log |x|, and y times that
} power_parts;

INLINE power_parts split_power(uf_pass *pass, vec x, vec y) {
    log_reduced base = log_reduce_finite(v_abs(x));
    extended log = log_extended(base);
    log.hi = with_log_limits(pass, v_abs(x), log.hi);
    extended product = extended_product(log, y);
    mask varies = (y != 0) & (v_abs(x) != 1);
    product.hi = clamped(v_keep(varies, product.hi), POWER_SATURATED);
    product.lo = v_keep(varies & (v_abs(product.hi) < POWER_SATURATED), product.lo);
    exp_reduced reduced = exp_reduce_extended(product);
    return (power_parts){power_significand(reduced), reduced.n, base, log.hi, product.hi};
}

INLINE mask is_whole(vec y) { return v_rint(y) == y; }
INLINE mask is_odd(vec y) { return is_whole(y) & ~is_whole(y * (lane)0.5); }

// The magnitude with the sign of x where `signed_lanes`, and NaN where x**y is not real.
INLINE vec with_sign_of_base(vec magnitude, vec x, vec y, mask signed_lanes) {
    mask complex_lanes = (x < 0) & (x >= -LARGEST) & ~is_whole(y);
    return (vec)((mask)v_flip_sign(magnitude, v_keep(signed_lanes, x)) | complex_lanes);
}

// Where x**y needs no logarithm. The next two are for those lanes, if y is neither 0 nor NaN.
INLINE mask is_limit(vec x, vec y) { return (x == 0) | v_isinf(x) | v_isinf(y); }

INLINE vec limit_magnitude(vec size, vec y) {
    return v_drop((size > 1) ^ (y > 0), v_splat(INFINITY));
}

INLINE vec power_limit(vec x, vec y) {
    vec magnitude = v_select(v_abs(x) == 1, v_splat(1), limit_magnitude(v_abs(x), y));
    return v_flip_sign(magnitude, v_keep(is_odd(y), x));
}

INLINE vec power_anywhere(uf_pass *pass, vec x, vec y) {
    power_parts parts = split_power(pass, x, y);
    return with_sign_of_base(v_scale(parts.significand, parts.n), x, y, is_odd(y));
}

// y * x**y / x, which avoids the rounding of y - 1. Not for y = 0 or 1.
INLINE vec base_slope_anywhere(uf_pass *pass, vec x, vec y) {
    power_parts parts = split_power(pass, x, y);
    vec ratio = parts.significand / (parts.base.f + 1), n = parts.n - parts.base.k;
    vec slope = v_abs(y) * v_scale(ratio, n);
    mask extreme =
        v_not_less(v_max(v_abs(parts.log), v_abs(parts.product)), v_splat(SLOPE_NORMAL_LIMIT));
    log_reduced factor = log_reduce_finite(v_abs(y));
    slope = v_select(extreme, v_scale(ratio * (factor.f + 1), n + factor.k), slope);
    vec limit = v_keep(~((y - 1) * parts.log < 0), v_splat(INFINITY));
    slope = v_select(v_isinf(parts.log) | v_isinf(y), limit, slope);
    slope = v_select(v_unordered(x, y), x + y, v_flip_sign(slope, y));
    return with_sign_of_base(slope, x, y, is_whole(y) & ~is_odd(y));
}

INLINE vec exponent_slope_anywhere(uf_pass *pass, vec x, vec y) {
    power_parts parts = split_power(pass, x, y);
    vec slope = v_scale(parts.significand * parts.log, parts.n);
    mask flat = (parts.product == -POWER_SATURATED) | ((x == 0) & (y == 0));
    return (vec)((mask)v_keep(~flat, slope) | (x < 0));
}
