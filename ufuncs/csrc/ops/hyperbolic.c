// dtypes: floats
// The hyperbolic functions and their inverses.
#define APPROXIMATING true
#include "define.h"

#include "../math/hyperbolic.h"
#include "../math/log.h"
#include "../math/logistic.h"
#include "../math/rsqrt.h"

// sinh (odd) or cosh of |x|.
INLINE vec hyperbolic(uf_pass *pass, vec x, bool odd) {
    vec result = hyperbolic_below_limit(x, odd);
    mask large = v_magnitude_reaches(x, HYPERBOLIC_LIMIT);
    if (rarely(pass, large)) {
        exp_reduced reduced = exp_reduce(v_min(v_splat(EXP_SATURATED), v_abs(x)));
        result = v_select(large, v_scale(exp_near_zero(reduced.r, EXP_ACCURATE, 0.5), reduced.n),
                          result);
    }
    return result;
}

FUNCTION(sinh, 4, x) { return v_with_sign_bit(hyperbolic(pass, x, true), x); }
FUNCTION(cosh, 4, x) { return hyperbolic(pass, x, false); }
CHECKED(sinh_grad, 4, g, x) { return g * op_cosh(pass, x); }
CHECKED(cosh_grad, 4, g, x) { return g * op_sinh(pass, x); }

// The addition theorem for |x| = n ln 2 / 2 + r, where the tanh of the first term is
// (2**n - 1) / (2**n + 1). n is rounded mostly downward, since a negative r cancels.
// 1 - 2**-n is taken out of the quotient, whose roundings would make the way up to 1 jagged.
QUIET(tanh, x) {
    vec magnitude = v_min(v_splat(BY_DTYPE(10, 20)), v_abs(x));
    const lane rounder = ROUNDER + EXPONENT_BIAS;
    vec rounded = v_fma(magnitude - TANH_LEAN, v_splat(-2 * LOG2_E), v_splat(rounder));
    vec r = v_fma(rounded - rounder, v_splat(LN2_HI / 2), magnitude), z = r * r;
    vec small = v_fma(r * z, POLYNOMIAL(z, TANH_TAIL), r);
    vec gap = (vec)((bits)rounded << FRACTION_BITS), start = 1 - gap;
    vec rest = v_fma(3 - gap, small, -start) / v_fma(start, small, 1 + gap);
    return v_with_sign_bit(v_fma(rest, gap, start), x);
}

CHECKED(tanh_grad, 4, g, x) {
    return g * (4 * logistic_slope(exp_nonpositive(-2 * v_abs(x), EXP_FAST)));
}

// From here on x**2 + 1 and x**2 - 1 are x**2 to both inverse functions and to their slopes.
#define FAR_FROM_ONE BY_DTYPE(0x1p30f, 0x1p60)

// log(sum.hi + sum.lo), given about 1 / sum.hi. Where `far`, it is log(2 x) instead.
INLINE vec area(uf_pass *pass, vec x, extended sum, vec inverse) {
    mask far = v_magnitude_reaches(x, FAR_FROM_ONE);
    if (!carefully(pass, far))
        return log_corrected(log_reduce_normal(sum.hi), sum.lo * inverse);
    log_reduced reduced = log_reduce_normal(v_select(far, x, sum.hi));
    reduced.k += v_keep(far, v_splat(1));
    return v_select(v_isfinite(x), log_corrected(reduced, v_keep(~far, sum.lo * inverse)), x);
}

// log(|x| + sqrt(x**2 + 1)), with the roundings of the root and of the sum made up for.
FUNCTION(arcsinh, 4, x) {
    if (wholly(pass, ~v_isfinite(x)))
        return x;
    // Below this the result is x, and the squares would underflow slowly.
    const vec least = v_splat(BY_DTYPE(0x1p-12f, 0x1p-26));
    vec a = v_max(least, v_abs(x)), root = v_sqrt(v_fma(a, a, v_splat(1)));
    extended sum = ordered_sum(root, a);
    sum.lo += v_fma(a, a, v_fma(-root, root, v_splat(1))) / (root + root);
    return v_select(v_abs(x) < least, x, v_with_sign_bit(area(pass, a, sum, root - a), x));
}

// log(x + sqrt(x**2 - 1)), likewise.
FUNCTION(arccosh, 4, x) {
    mask undefined = x < 1;
    if (carefully(pass, undefined))
        x = (vec)((mask)x | undefined);
    if (wholly(pass, ~v_isfinite(x)))
        return x;
    vec root = v_sqrt(v_fma(x, x, v_splat(-1)));
    extended square = exact_product(x, x), sum = ordered_sum(x, root);
    sum.lo += (v_fma(-root, root, square.hi - 1) + square.lo) /
              v_fma(root, v_splat(2), v_splat(SMALLEST_NORMAL));
    return area(pass, x, sum, x - root);
}

// 1 / sqrt(x**2 + offset).
INLINE vec area_slope(uf_pass *pass, vec x, lane offset) {
    vec slope = inverse_root(pass, v_fma(x, x, v_splat(offset)));
    return pass->careful ? v_select(x * x >= FLT_MAX, 1 / v_abs(x), slope) : slope;
}

CHECKED(arcsinh_grad, 4, g, x) { return g * area_slope(pass, x, 1); }
CHECKED(arccosh_grad, 4, g, x) { return g * (vec)((mask)area_slope(pass, x, -1) | (x < 0)); }

// k ln 2 / 2 + atanh(s), where 2**k is near (1 + |x|) / (1 - |x|), and the subtraction theorem
// gives s in one division. The bits of a float are nearly its logarithm, which is enough to choose
// k.
FUNCTION(arctanh, 4, x) {
    const unsigned_lane lean = ARCTANH_LEAN * ALL_WHOLE;
    vec magnitude = v_abs(x), up = 1 + magnitude, down = 1 - magnitude;
    vec power = (vec)(((bits)up - (bits)down + (ONE_BITS + lean)) & EXPONENT_MASK);
    vec below = 1 - power, above = 1 + power;
    vec s = v_fma(above, magnitude, below) / v_fma(below, magnitude, above), z = s * s;
    vec k = v_exponent(power), cube = s * z, series = SERIES(z, ARCTANH_TAIL);
    vec rest = UF_FLOAT64 ? s + v_fma(cube, series, k * (LN2_LO / 2)) : v_fma(cube, series, s);
    vec result = v_fma(k, v_splat(LN2_HI / 2), rest);

    // Next to 1, 2**k + 1 is no longer exact.
    mask edge = v_magnitude_reaches(x, 1 - 4 / ALL_WHOLE);
    if (rarely(pass, edge))
        result = v_select(edge, (lane)-0.5 * log_anywhere(pass, down / up), result);
    return v_flip_sign(result, x);
}

CHECKED(arctanh_grad, 4, g, x) { return g * log_slope(pass, v_splat(1), v_fma(-x, x, v_splat(1))); }
