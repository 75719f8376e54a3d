// The exponents whose powers take a basic operation or two. Each is within 1.5 ULP, with C99's
// special values and no early overflow.
#pragma once

#include "pass.h"

#include "../simd/exponents.h"

// clang-format off
#define EACH_SHORT_EXPONENT(APPLY)                                                                 \
    APPLY(zeroth, 0) APPLY(first, 1) APPLY(square, 2) APPLY(cube, 3)                               \
    APPLY(inverse, -1) APPLY(inverse_square, -2)                                                   \
    APPLY(root, 0.5) APPLY(root_cubed, 1.5) APPLY(inverse_root, -0.5)
// clang-format on

// A cheap test that holds for them all, and for few other exponents.
INLINE mask may_be_short(vec y) { return ((bits)y & FRACTION_MASK >> 1) == 0; }

// Under a root, C99 reads -0.0 and -inf as positive.
INLINE vec radicand_of(vec x) { return v_select(x == -INFINITY, -x, x + 0); }

INLINE vec short_power(vec x, lane y) {
    vec radicand = radicand_of(x), root = v_sqrt(radicand);
    return y == 0     ? v_splat(1)
           : y == 1   ? x
           : y == 2   ? x * x
           : y == 3   ? x * x * x
           : y == -1  ? 1 / x
           : y == -2  ? 1 / x / x
           : y == 0.5 ? root
           : y == 1.5 ? radicand * root
                      : 1 / root;
}

// Near 1, a step of 1e-4 in the exponent moves the power by less than the rounding before a
// division does, so it would step back at these exponents. There the binomial series takes over.
#define DIVIDES_BY_ROUNDED(y) (((y) == -2) | ((y) == (lane) - 0.5))

INLINE mask is_near_one(vec x) {
    const lane reach = BY_DTYPE(0x1p-10f, 0x1p-30);
    return ~v_outside(x, 1 - reach, 1 + reach);
}

INLINE vec binomial_series(vec x, vec y) {
    return v_fma(v_fma(y * (y - 1) * (lane)0.5, x - 1, y), x - 1, v_splat(1));
}

INLINE mask is_whole_within(vec y, lane low, lane high) {
    return v_rint(v_min(v_max(y, v_splat(low)), v_splat(high))) == y;
}

INLINE mask takes_root(vec y) { return (v_abs(y) == (lane)0.5) | (y == (lane)1.5); }
INLINE mask takes_products(vec y) { return is_whole_within(y, 0, 3); }
INLINE mask is_short(vec y) { return takes_root(y) | is_whole_within(y, -2, 3); }

// `first`, and then the further factors x of a power y <= 3.
INLINE vec with_further_factors(vec first, vec x, vec y) {
    return first * v_select(y > 1, x, v_splat(1)) * v_select(y > 2, x, v_splat(1));
}

// The bits of short_power or of the series, in each lane whose exponent is short.
INLINE vec short_powers(vec x, vec y) {
    // The other lanes get 1, which is never slow.
    const vec one = v_splat(1);
    vec base = v_select(is_short(y) & (y != 0), x, one), first = base;
    if (v_any(is_short(y) & ~takes_products(y))) {
        base = v_select(takes_root(y), radicand_of(x), base);
        first = v_select(takes_root(y), v_sqrt(base), base);
        first = v_select(y < 0, 1 / first / v_select(y < -1, base, one), first);
        first = v_select(is_near_one(x) & DIVIDES_BY_ROUNDED(y), binomial_series(base, y), first);
    }
    return with_further_factors(first, base, y);
}

// y * x**(y - 1).
INLINE vec short_power_slope(vec x, lane y) {
    if (y == 0)
        return v_splat(0);
    return y < 0 ? y * short_power(x, y) / (y == -0.5 ? v_abs(x) : x) : y * short_power(x, y - 1);
}
