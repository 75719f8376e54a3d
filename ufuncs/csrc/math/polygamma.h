// The derivatives of digamma from the second on. For x > 0 their magnitude is n! times the sum of
// (x + k)**-(n + 1) over k = 0, 1, 2 ... The first terms are added up, and Euler and Maclaurin's
// formula gives the rest.
//
// A power multiplies its base's rounding by n. So only low orders multiply theirs out; the others
// take each term relative to the first, and n! / x**n from an extended logarithm.
#pragma once

#include "coefficients/polygamma.h"
#include "digamma.h"

enum { ADDED_TERMS = BY_DTYPE(4, 8), HIGHEST_LOW_ORDER = 4 };

// w**n times the sum from w on, where v = 1 / w.
INLINE vec euler_maclaurin(vec n, vec v) {
    // Where this limit acts the series diverges, but the whole rest has vanished.
    vec ratio = v_min(n * v, v_splat(64));
    const int top = COUNT_OF(EULER_MACLAURIN) - 1;
    vec sum = v_splat(EULER_MACLAURIN[top]);
    UNROLLED
    for (int j = top; j > 0; j--) {
        vec factor = v_fma(v, v_splat(2 * j), ratio);
        sum = v_fma(sum, factor * (factor + v), v_splat(EULER_MACLAURIN[j - 1]));
    }
    return v_fma(v, v_fma(sum, ratio + v, v_splat(0.5)), 1 / n);
}

// first * v**n for n of 2, 3 or 4, in an order that neither overflows nor underflows early.
INLINE vec times_low_power(vec first, vec v, vec n) {
    const vec one = v_splat(1);
    return first * v * v * v_select(n >= 3, v, one) * v_select(n >= 4, v, one);
}

static __attribute__((noinline)) vec low_order_magnitude(vec n, vec x) {
    vec factorial = v_select(n >= 4, v_splat(24), v_select(n >= 3, v_splat(6), v_splat(2)));
    vec v = 1 / (x + (lane)ADDED_TERMS), sum = {0};
    vec rest = times_low_power(factorial * euler_maclaurin(n, v), v, n);
    UNROLLED
    for (int k = ADDED_TERMS - 1; k >= 0; k--) {
        v = 1 / (x + (lane)k);
        sum += times_low_power(v, v, n);
    }
    return v_fma(factorial, sum, rest);
}

// log(n! / x**n / sqrt(n)) = n log(n / (e x)) + Stirling's rest, held where its exp saturates.
INLINE extended log_of_leading_term(vec n, extended x) {
    const vec limit = v_splat(BY_DTYPE(0x1p60f, 0x1p500));
    vec quotient = n / x.hi, held = v_min(v_max(quotient, 1 / limit), limit);
    vec missed = v_fma(-held, x.lo, v_fma(-held, x.hi, n)) / x.hi;
    extended ratio =
        extended_product((extended){held, v_keep(held == quotient, missed)}, v_splat(INVERSE_E_HI));
    ratio.lo = v_fma(held, v_splat(INVERSE_E_LO), ratio.lo);
    extended log = log_extended(log_reduce_normal(ratio.hi));
    extended product = extended_product(exact_sum(log.hi, log.lo + ratio.lo / ratio.hi), n);
    vec limited = clamped(product.hi, 2 * EXP_SATURATED);
    extended sum = exact_sum(limited, stirling_rest(n, LOG_ROOT_TWO_PI));
    return (extended){sum.hi, sum.lo + v_keep(limited == product.hi, product.lo)};
}

static __attribute__((noinline)) vec high_order_magnitude(vec n, vec x, vec x_lo, lane exponent) {
    // Below this limit the result overflows in any case.
    vec inverse = 1 / v_max(x, v_splat(BY_DTYPE(0x1p-50f, 0x1p-200))), sum = {0};
    for (int k = ADDED_TERMS - 1; k > 0; k--)
        sum += exp_nonpositive(-(n + 1) * log1p_normal(inverse * (lane)k), EXP_FAST);
    vec rest = exp_nonpositive(-n * log1p_normal(inverse * (lane)ADDED_TERMS), EXP_FAST) *
               euler_maclaurin(n, 1 / (x + (lane)ADDED_TERMS));
    octaves factor = v_split_octaves(v_fma(sum + 1, inverse, rest) * v_sqrt(n), 1);
    exp_reduced reduced = exp_reduce_extended(log_of_leading_term(n, (extended){x, x_lo}));
    return v_scale(exp_near_zero(reduced.r, EXP_ACCURATE, 1) * factor.rest,
                   reduced.n + factor.count + exponent);
}

// 2**exponent |polygamma(n, x)| for whole n >= 2 and positive x.
INLINE vec polygamma_magnitude(vec n, extended x, lane exponent) {
    mask high = n > (lane)HIGHEST_LOW_ORDER;
    vec result =
        v_any(~high) ? low_order_magnitude(n, x.hi) * v_power_of_two(v_splat(exponent)) : n;
    return v_any(high) ? v_select(high, high_order_magnitude(n, x.hi, x.lo, exponent), result)
                       : result;
}

// The same sum for negative x. Over all whole k it has the terms on the side of the nearest pole,
// and those on the other side. The terms for negative k are then taken out again.
static __attribute__((noinline)) vec reflected_polygamma_sum(vec n, vec x, mask even) {
    const vec one = v_splat(1), zero = {0};
    vec r = past_whole(x), distance = v_abs(r);
    // These two are scaled down, since they may overflow where their difference does not.
    vec nearer = polygamma_magnitude(n, (extended){distance, zero}, -FRACTION_BITS);
    vec farther = polygamma_magnitude(n, ordered_sum(one, -distance), -FRACTION_BITS);
    vec surplus = polygamma_magnitude(n, exact_sum(one, -x), 0);
    vec difference = v_drop(distance == (lane)0.5, v_flip_sign(nearer - farther, r));
    vec periodic = v_select(even, difference, nearer + farther) * ALL_WHOLE;
    vec sum = periodic + v_select(even, surplus, -surplus);
    // Between two infinities, the nearest pole decides.
    return v_select(v_isnan(sum), v_flip_sign(v_splat(INFINITY), v_keep(even, r)), sum);
}

// For every n and x. The order is seldom mixed, so it is cheaper to branch on than to select by.
static __attribute__((noinline)) vec polygamma(vec n, vec x) {
    uf_pass pass;
    pass.careful = true, pass.broad = false, pass.poles = (mask){0};
    mask valid = (past_whole(n) == 0) & (n >= 0) & (x == x), higher = valid & (n >= 2);
    vec result = x;
    if (v_any(higher)) {
        mask even = past_whole(n * (lane)0.5) == 0, negative = higher & (x <= 0);
        vec order = v_select(higher, n, v_splat(2));
        result = polygamma_magnitude(order, (extended){v_abs(x), v_splat(0)}, 0);
        if (v_any(negative)) {
            vec sum = reflected_polygamma_sum(order, x, even);
            result = v_select(is_gamma_pole(x), v_splat(INFINITY), v_select(negative, sum, result));
        }
        result = v_flip_sign(result, (vec)even);
    }
    if (v_any(n == 1))
        result = v_select(n == 1, trigamma(&pass, x), result);
    if (v_any(n == 0))
        result = v_select(n == 0, digamma(&pass, x), result);
    return nan_where(~valid, result);
}
