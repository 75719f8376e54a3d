// The exponents whose powers take a basic operation or two. Each is within 1.5 ULP, with C99's
// special values and no early overflow. `y` is always a constant.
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

INLINE vec short_power(vec x, lane y) {
    // Under a root, C99 reads -0.0 and -inf as positive.
    vec radicand = v_select(x == -INFINITY, -x, x + 0), root = v_sqrt(radicand);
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

// y * x**(y - 1).
INLINE vec short_power_slope(vec x, lane y) {
    if (y == 0)
        return v_splat(0);
    return y < 0 ? y * short_power(x, y) / (y == -0.5 ? v_abs(x) : x) : y * short_power(x, y - 1);
}
