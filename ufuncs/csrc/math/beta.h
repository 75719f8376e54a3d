// log |beta(a, b)| = log gamma(a) + log gamma(b) - log gamma(a + b), and its slope.
//
// For a <= b and s = a + b, the large terms of Stirling's formula are cancelled on paper:
//
//     b < 4         the three terms as they are
//     a < 4 <= b    log gamma(a) - (b - 1/2) log1p(a / b) - a (log s - 1) + rests
//     4 <= a        -log(a) / 2 - (b - 1/2) log1p(a / b) - a log(s / a) + constant + rests
//
// Each takes three logarithms, so the lanes choose their arguments and weights, and do not branch.
#pragma once

#include "digamma.h"

// What log gamma(x + lo) has besides its logarithm, with `constant` added to Stirling's rest.
INLINE vec log_gamma_rest(vec x, vec lo, vec constant) {
    vec t = log_gamma_offset(x), zeros = v_fma(lo, t + t - 1, v_fma(t, t, -t));
    return v_select(x >= STIRLING_FROM, stirling_rest(x, 0) + constant,
                    zeros * log_gamma_over_zeros(t));
}

// For finite 0 < a <= b.
INLINE vec log_beta_positive(const uf_pass *pass, vec a, vec b) {
    const vec zero = {0};
    const mask never = {0};
    extended s = ordered_sum(b, a);
    mask one_far = b >= STIRLING_FROM, both_far = a >= STIRLING_FROM;

    vec log_a = log_of_reduced(log_reduce_positive(pass, a));
    vec of_a = v_fma(v_select(both_far, v_splat(-0.5), weight_of_log(a)), log_a,
                     log_gamma_rest(a, zero, v_splat(LOG_ROOT_TWO_PI)));

    // 1 + a / b is reduced without being rounded.
    vec ratio = a / b;
    log_reduced second = log_reduce_positive(pass, v_select(one_far, 1 + ratio, b));
    vec exact = v_select(second.k == 0, ratio, v_fma(ratio, v_splat(0.5), v_splat(-0.5)));
    second.f = v_select(one_far, exact, second.f);
    vec of_b = v_fma(v_flip_sign(weight_of_log(b), (vec)one_far), log_less_one_where(never, second),
                     log_gamma_rest(b, zero, zero));

    log_reduced third = log_reduce_positive(pass, v_select(both_far, 1 + b / a, s.hi));
    vec of_s = v_fma(v_select(one_far, a, weight_of_log(s.hi)),
                     log_less_one_where((s.hi >= STIRLING_FROM) & ~both_far, third),
                     log_gamma_rest(s.hi, s.lo, v_drop(one_far, v_splat(STIRLING_CONSTANT))));
    return of_a + (of_b - of_s);
}

// -log |gamma(x) gamma(-x)| where x is negative, and 0 elsewhere. r is x less a whole number.
static __attribute__((noinline)) vec log_reflection(vec x, vec r) {
    if (!v_any(x < 0))
        return v_splat(0);
    return v_keep(x < 0, log_of_reduced(log_reduce_finite(-x)) +
                             log_of_reduced(log_reduce_finite(v_abs(half_turn_sine(r)))));
}

// For every x1 and x2. Reflecting each negative one of a, b and s leaves the beta function of the
// two least of their magnitudes, or its reciprocal.
INLINE vec log_beta(uf_pass *pass, vec x1, vec x2) {
    vec a = v_min(x1, x2), b = v_max(x2, x1);
    mask unusual =
        v_outside(x1, SMALLEST_NORMAL, INFINITY) | v_outside(x2, SMALLEST_NORMAL, INFINITY);
    flag(pass, unusual);
    if (!pass->careful)
        return log_beta_positive(pass, a, b);

    extended s = exact_sum(a, b);
    mask a_is_greatest = (b > 0) & (s.hi <= 0);
    // Where a and s are both poles, the limit is beta(b, 1 - s).
    mask cancels = is_gamma_pole(a) & a_is_greatest & (past_whole(b) == 0) & (a >= -LARGEST);
    vec p = v_select(a_is_greatest, v_keep(cancels, v_splat(1)) - s.hi, v_abs(a));
    vec q = v_select((a < 0) & (b > 0) & (s.hi > 0), s.hi, v_abs(b));
    vec result = log_beta_positive(pass, v_min(p, q), v_max(p, q));
    if (!v_any(unusual))
        return result;

    vec r = sum_past_whole(s);
    vec mirror = v_select(a_is_greatest, result, -result) - log_reflection(b, past_whole(b)) +
                 (log_reflection(s.hi, r) - log_reflection(a, past_whole(a)));
    result = v_select((a < 0) & ~cancels, mirror, result);
    mask poles = (is_gamma_pole(x1) | is_gamma_pole(x2)) & ~cancels;
    mask zeros = (s.hi <= 0) & (r == 0) & ~cancels;
    mark_poles(pass, poles | zeros);
    result = v_select(zeros, v_splat(-INFINITY), v_select(b > LARGEST, v_flip_sign(-b, a), result));
    return v_select(poles, v_splat(INFINITY),
                    nan_where(v_unordered(x1, x2) | (a > LARGEST), result));
}

// x / y / z, even if the first quotient is subnormal and a tiny z brings its digits back.
INLINE vec divided_twice(vec x, vec y, vec z) {
    vec lift = v_select(v_abs(x) < 1, v_splat(ALL_WHOLE), v_splat(1));
    return x * lift / y / (z * lift);
}

// digamma(a + b) - digamma(a) for finite a > 0 and b >= 0. Both are moved up to where the series
// holds, and each pair of terms is subtracted on paper, so that a small b keeps its digits.
INLINE vec digamma_rise(vec a, vec b) {
    // Beyond this limit b / (a + b) is 1, unless a is so large that these terms do not count.
    vec held = v_min(b, v_splat(BY_DTYPE(0x1p60f, 0x1p500))), s = a + held, steps = {0};
    UNROLLED
    for (int k = (int)STIRLING_FROM - 1; k > 0; k--)
        steps += held / ((a + (lane)k) * (s + (lane)k));
    steps += divided_twice(held, s, a);

    vec moved = a + STIRLING_FROM, ratio = b / moved;
    vec u = 1 / moved, v = 1 / (moved + b), gap = ratio * v;
    // The divided difference of z SERIES(z) between u**2 and v**2, by Horner's rule twice over.
    const int top = COUNT_OF(DIGAMMA_SERIES) - 1;
    vec value = v_splat(DIGAMMA_SERIES[top]), slope = value;
    UNROLLED
    for (int k = top - 1; k >= 0; k--) {
        value = v_fma(value, u * u, v_splat(DIGAMMA_SERIES[k]));
        slope = v_fma(slope, v * v, value);
    }
    return v_fma(gap, v_fma(slope, u + v, v_splat(0.5)), steps) + log1p_normal(ratio);
}

static __attribute__((noinline)) vec digamma_of_sum(vec hi, vec lo) {
    // Near the positive root the sum's rounding would show.
    vec correction = v_keep(hi > 1, lo * trigamma_past_one(hi - 1));
    return digamma_reflected(hi, sum_past_whole((extended){hi, lo})) + correction;
}

// pi (cot(pi a) - cot(pi s)) for s = a + b, as a quotient of sines, which does not cancel.
INLINE vec cotangent_fall(vec a, vec b, extended s) {
    vec of_a = past_whole(a), of_b = past_whole(b), of_s = sum_past_whole(s);
    vec fall = divided_twice(half_turn_sine(of_b), half_turn_sine(of_s), half_turn_sine(of_a));
    fall = v_select(v_abs(of_a + of_b - of_s) < (lane)0.5, fall, -fall);
    return nan_where((of_a == 0) | (of_s == 0), fall);
}

// digamma(a) - digamma(a + b), for every a and b.
INLINE vec log_beta_slope(uf_pass *pass, vec a, vec b) {
    mask unusual = v_outside(a, SMALLEST_NORMAL, INFINITY) | v_outside(b, 0, INFINITY);
    if (!rarely(pass, unusual))
        return -digamma_rise(a, b);
    a += 0; // -0.0 is the same pole as 0.0
    extended s = exact_sum(a, b);
    mask positive = (a > 0) & (s.hi > 0), negative = (a < 0) & (s.hi < 0);
    vec start = v_select(negative, 1 - v_max(a, s.hi), v_min(a, s.hi));
    vec result = v_flip_sign(digamma_rise(start, v_abs(b)), -b);
    if (v_any(negative))
        result = v_select(negative, -result - cotangent_fall(a, b, s), result);
    result = v_select(a > LARGEST, v_flip_sign(v_splat(0), -b), v_select(b > LARGEST, -b, result));
    if (v_any(~(positive | negative))) {
        vec at_sum = v_select(b > LARGEST, b, digamma_of_sum(s.hi, s.lo));
        // Next to zero both terms may overflow, and nothing but their poles counts.
        mask tiny = v_max(v_abs(a), v_abs(b)) < BY_DTYPE(0x1p-30f, 0x1p-60);
        vec across = v_select(tiny, -b / s.hi / a, digamma_of_sum(a, v_splat(0)) - at_sum);
        result = v_select(positive | negative, result, across);
    }
    mark_poles(pass, (a == 0) | (s.hi == 0));
    mask undefined = v_isnan(s.hi) | (v_min(a, b) > LARGEST) | ((b < 0) & is_gamma_pole(b));
    return nan_where(undefined, result);
}
