// The first two derivatives of log gamma. With d the distance of x from digamma's positive root,
//
//     0 < x < 4    digamma(x) = (x / root - 1) / x + d (SLOPE + d BEND(x))
//     4 <= x       digamma(x) = log x - 1 / (2 x) - a series in 1 / x**2
//     x < 0        digamma(x) = digamma(1 - x) - pi cot(pi x)
//
// Both terms of the first have the sign of d, which keeps the relative accuracy at the root.
// Trigamma is 1 / x**2 plus one rational function of 1 / (1 + x), for all positive x.
#pragma once

#include "coefficients/digamma.h"
#include "gamma.h"

// digamma(size + shift), for a shift of 0 or 1. The sum's rounding stays out of what cancels.
INLINE vec digamma_shifted(vec size, vec shift, vec x) {
    vec inverse = 1 / x, z = inverse * inverse;
    vec d = (size - (DIGAMMA_ROOT_HI - shift)) - DIGAMMA_ROOT_LO;
    const vec scale = v_splat(DIGAMMA_INVERSE_ROOT_HI);
    vec excess = v_fma(x, v_splat(DIGAMMA_INVERSE_ROOT_LO),
                       v_fma(size, scale, v_fma(shift, scale, v_splat(-1))));
    vec smooth = d * v_fma(d, RATIONAL(x, DIGAMMA_BEND), v_splat(DIGAMMA_SLOPE));

    log_reduced log = log_reduce_normal(x);
    log_shortfall by = LOG_SHORTFALL(log.f, LOG_SERIES);
    vec series = v_fma(z, SERIES(z, DIGAMMA_SERIES), inverse * (lane)0.5);
    vec far = v_fma(log.k, v_splat(LN2_HI), v_fma(-by.s, by.t, log.f) - series);
    return v_select(x >= STIRLING_FROM, far, v_fma(excess, inverse, smooth));
}

// For finite x, where r is x less the nearest whole number.
INLINE vec digamma_reflected(vec x, vec r) {
    mask negative = v_signbit(x);
    vec size = v_abs(x), shift = v_keep(negative, v_splat(1));
    vec direct = digamma_shifted(size, shift, size + shift);
    return v_select(negative, nan_where(r == 0, less_half_turn_cotangent(direct, r)), direct);
}

// For every x. This and trigamma mark their poles, and leave an overflow for the caller to flag.
INLINE vec digamma(uf_pass *pass, vec x) {
    if (!reflects(pass, x))
        return digamma_shifted(x, v_splat(0), x);
    vec result = digamma_reflected(x, past_whole(x));
    if (!pass->careful)
        return result;
    mark_poles(pass, x == 0);
    return v_select(x == 0, -1 / x, v_select(x > LARGEST, x, result));
}

// trigamma(1 + x), for x >= 0.
INLINE vec trigamma_past_one(vec x) {
    vec v = 1 / (1 + x);
    return v_fma(v * v, RATIONAL(v, TRIGAMMA), v);
}

// For every x. It is inf at the poles.
INLINE vec trigamma(uf_pass *pass, vec x) {
    const bool general = reflects(pass, x);
    vec rest = trigamma_past_one(general ? v_abs(x) : x), inverse = 1 / x;
    vec direct = v_fma(inverse, inverse, rest);
    if (!general)
        return direct;
    vec result = v_select(x < 0, half_turn_cosecant_squared_less(past_whole(x), rest), direct);
    mark_poles(pass, is_gamma_pole(x));
    return pass->careful ? v_select(x < -LARGEST, -x, result) : result;
}
