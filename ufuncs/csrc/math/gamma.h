// The gamma function and the logarithm of its magnitude.
//
//     |x| < 1/2       log gamma(1 + x) - log |x|
//     1/2 <= x < 4    log gamma(1 + t) = t (t - 1) R(t) with t = x - 1, and R rational
//     4 <= x          (x - 1/2) (log x - 1) + constant + a series in 1 / x
//     x <= -1/2       gamma(x) gamma(-x) = -pi / (x sin(pi x))
//
// The first three share one logarithm and one R, and are all computed in every lane, so data that
// mixes them costs no more. The factor t (t - 1) keeps the relative accuracy at 1 and 2.
#pragma once

#include "coefficients/gamma.h"
#include "exp.h"
#include "half_turns.h"
#include "log.h"

// Up to this, gamma's power of two is a normal number.
#define GAMMA_NORMAL_LIMIT BY_DTYPE(34.0f, 170.0)
// Beyond this, gamma and its slope have overflowed on one side and vanished on the other.
#define GAMMA_SATURATED BY_DTYPE(50.0f, 200.0)

// R(t), for -1/2 <= t <= 3. The level takes most of its size, and so damps the quotient's error.
// In a variable that could be negative, the polynomials would cancel.
INLINE vec log_gamma_over_zeros(vec t) {
    return LOG_GAMMA_LEVEL + RATIONAL(t + (lane)0.5, LOG_GAMMA);
}

// The t of x, for -1/2 < x < 4.
INLINE vec log_gamma_offset(vec x) { return x - v_drop(x < (lane)0.5, v_splat(1)); }

// log gamma(1 + t).
INLINE vec log_gamma_near(vec t) { return v_fma(t, t, -t) * log_gamma_over_zeros(t); }

// `constant`, plus what Stirling's formula misses of log gamma(x) for x >= 4.
INLINE vec stirling_rest(vec x, lane constant) {
    vec inverse = 1 / x;
    return v_fma(inverse, SERIES(inverse * inverse, STIRLING_SERIES), v_splat(constant));
}

// For positive x, which only the careful pass lets be subnormal.
INLINE log_reduced log_reduce_positive(const uf_pass *pass, vec x) {
    return pass->careful ? log_reduce_finite(x) : log_reduce_normal(x);
}

// The logarithm, less 1 in the given lanes. That subtraction is exact.
INLINE vec log_less_one_where(mask lanes, log_reduced x) {
    log_shortfall by = LOG_SHORTFALL(x.f, LOG_SERIES);
    return v_fma(x.k, v_splat(LN2_SHORT_HI), v_keep(lanes, v_splat(-1))) +
           v_fma(x.k, v_splat(LN2_SHORT_LO), v_fma(-by.s, by.t, x.f));
}

// What log gamma(x) multiplies that logarithm by.
INLINE vec weight_of_log(vec x) {
    return v_select(x >= STIRLING_FROM, x - (lane)0.5, v_keep(x < (lane)0.5, v_splat(-1)));
}

// For finite x > -1/2 other than 0, given its magnitude.
INLINE vec log_gamma_unreflected(const uf_pass *pass, vec x, vec size) {
    mask far = x >= STIRLING_FROM;
    vec rest =
        v_select(far, stirling_rest(x, STIRLING_CONSTANT), log_gamma_near(log_gamma_offset(x)));
    return v_fma(weight_of_log(x), log_less_one_where(far, log_reduce_positive(pass, size)), rest);
}

// For every x. It marks the poles, but leaves an overflow for its caller to flag.
INLINE vec log_gamma(uf_pass *pass, vec x) {
    if (!reflects(pass, x))
        return log_gamma_unreflected(pass, x, x);
    mask mirrored = x <= (lane)-0.5, poles = is_gamma_pole(x);
    vec size = v_abs(x), direct = log_gamma_unreflected(pass, v_select(mirrored, size, x), size);
    vec mirror = -log_normal(size * v_abs(half_turn_sine(past_whole(x)))) - direct;
    vec result = v_select(poles, v_splat(INFINITY), v_select(mirrored, mirror, direct));
    mark_poles(pass, poles);
    return pass->careful ? v_select(v_isfinite(x), result, x) : result;
}

// log gamma(x) for x >= 1/2 and log gamma(1 + x) for |x| < 1/2, with an error of about an ULP of 1.
INLINE extended log_gamma_extended(vec x) {
    extended log = log_extended(log_reduce_normal(x));
    extended product = extended_product((extended){log.hi - 1, log.lo}, x - (lane)0.5);
    extended sum = ordered_sum(product.hi, stirling_rest(x, STIRLING_CONSTANT));
    mask far = x >= STIRLING_FROM;
    return (extended){v_select(far, sum.hi, log_gamma_near(log_gamma_offset(x))),
                      v_keep(far, sum.lo + product.lo)};
}

// factor * gamma(x), for every x and a factor of up to digamma's size. It is scaled last, so a
// subnormal gamma costs the product no digits. Like log_gamma, it does not flag an overflow.
INLINE vec gamma_times(uf_pass *pass, vec x, vec factor) {
    const bool general = reflects(pass, x);
    mask mirrored = general ? x <= (lane)-0.5 : (mask){0};
    vec size = v_min(v_splat(GAMMA_SATURATED), v_select(mirrored, -x, x));
    vec divisor = v_select(size < (lane)0.5, x, v_splat(1));
    extended log = log_gamma_extended(size);
    if (general) {
        vec whole = v_rint(x), sine = half_turn_sine(x - whole);
        sine = v_select(past_whole(whole * (lane)0.5) == 0, sine, -sine);
        divisor = nan_where(mirrored & (x == whole), v_select(mirrored, size * sine, divisor));
        log = (extended){v_flip_sign(log.hi, (vec)mirrored), v_flip_sign(log.lo, (vec)mirrored)};
        mark_poles(pass, x == 0);
    }
    exp_reduced reduced = exp_reduce_extended(log);
    vec product = exp_near_zero(reduced.r, EXP_ACCURATE, 1) * factor;
    if (!general && !rarely(pass, x > GAMMA_NORMAL_LIMIT))
        return product / divisor * exp_power(reduced, 0);
    // Next to a pole the quotient would be too large for v_scale, so 2**30 is moved out of it.
    divisor *= v_select(mirrored, v_splat(0x1p30), v_splat(1));
    return v_scale(product / divisor, reduced.n + v_keep(mirrored, v_splat(30)));
}
