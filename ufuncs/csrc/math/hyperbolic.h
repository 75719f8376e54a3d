// The hyperbolic sine and cosine, where they cannot overflow.
#pragma once

#include "coefficients/hyperbolic.h"
#include "exp.h"

#define HYPERBOLIC_LIMIT (EXP_NORMAL_LIMIT - 1)

// sinh (odd) or cosh of |x| = n ln 2 + r by the addition theorem, in which sinh and cosh of n ln 2
// are sums of two powers of two.
INLINE vec hyperbolic_below_limit(vec x, bool odd) {
    exp_reduced reduced = exp_reduce(v_abs(x));
    vec rising = exp_power(reduced, -1), falling = (vec)((bits)v_splat(0.5) - reduced.exponent);
    extended same = ordered_sum(rising, odd ? -falling : falling);
    vec other = odd ? rising + falling : rising - falling;
    vec r = reduced.r, z = r * r;
    vec tails = v_fma(other * r, POLYNOMIAL(z, SINH_TAIL), same.hi * POLYNOMIAL(z, COSH_TAIL));
    return same.hi + v_fma(other, r, UF_FLOAT64 ? v_fma(z, tails, same.lo) : z * tails);
}
