// dtypes: floats
// Exponentials, and the sum of two in the logarithmic domain.
#define APPROXIMATING true
#include "define.h"

#include "../math/log.h"
#include "../math/logistic.h"

#if UF_FLOAT64
#include "../math/rounded.h"

INLINE vec exp_fraction(exp_reduced x) { return rounded_exp_near_zero(x); }
INLINE vec exp2_fraction(vec r) { return rounded_exp2_near_zero(r); }
#else
INLINE vec exp_fraction(exp_reduced x) { return exp_near_zero(x.r, EXP_FAST, 1); }
INLINE vec exp2_fraction(vec r) { return v_fma(POLYNOMIAL(r, EXP2_SLOPE), r, v_splat(1)); }
#endif

INLINE vec with_underflow(uf_pass *pass, vec x, vec result) {
    if (pass->careful)
        report(pass, (result < SMALLEST_NORMAL) & (x >= -LARGEST), UF_UNDERFLOW);
    return result;
}

INLINE vec exp_of(uf_pass *pass, vec x) {
    bool anywhere = carefully(pass, v_beyond_scaling(x, EXP_NORMAL_LIMIT));
    exp_reduced reduced = exp_reduce(anywhere ? clamped(x, EXP_SATURATED) : x);
    vec fraction = exp_fraction(reduced);
    return anywhere ? v_scale(fraction, reduced.n) : exp_scale_normal(fraction, reduced);
}

FUNCTION(exp, 4, x) { return with_underflow(pass, x, exp_of(pass, x)); }
CHECKED(exp_grad, 4, g, x) { return g * exp_of(pass, x); }

// factor * 2**x, for a constant factor between 1/2 and 1.
INLINE vec exp2_times(uf_pass *pass, vec x, lane factor) {
    bool anywhere = carefully(pass, v_beyond_scaling(x, EXPONENT_BIAS - 3));
    if (anywhere)
        x = clamped(x, 2 * EXPONENT_BIAS);
    vec rounded = x + ROUNDER, n = rounded - ROUNDER, near_one = factor * exp2_fraction(x - n);
    return anywhere ? v_scale(near_one, n)
                    : v_scale_normal(near_one, n, (bits)rounded << FRACTION_BITS);
}

FUNCTION(exp2, 4, x) { return with_underflow(pass, x, exp2_times(pass, x, 1)); }
CHECKED(exp2_grad, 4, g, x) { return g * exp2_times(pass, x, LN2_HI); }

FUNCTION(expm1, 4, x) {
    if (wholly(pass, x > BY_DTYPE(89, 710)))
        return v_splat(INFINITY);
    vec result = v_with_sign_bit(expm1_below_limit(x), x);
    mask large = x >= EXP_NORMAL_LIMIT;
    if (!rarely(pass, large))
        return result;
    exp_reduced reduced = exp_reduce(clamped(x, EXP_SATURATED));
    return v_select(large, v_scale(exp_near_zero(reduced.r, EXP_ACCURATE, 1), reduced.n), result);
}
ALIAS(expm1_grad, exp_grad);

// x1 - x2, which is 0 for equal infinities, and exp(-|x1 - x2|) without the rounding of that.
typedef struct {
    vec difference, decay;
} gap;

INLINE gap gap_between(vec x1, vec x2, exp_grade grade) {
    extended difference = exact_sum(x1, -x2);
    vec lo = v_keep(v_abs(difference.hi) < -EXP_FLOOR, v_flip_sign(difference.lo, -difference.hi));
    vec hi = v_keep(x1 != x2, difference.hi);
    return (gap){hi, exp_nonpositive_times((extended){-v_abs(hi), lo}, v_splat(1), grade)};
}

SKIPPING(logaddexp, x1, x2) {
    if (!pass->chained && none_of(pass, v_abs(x1 - x2) < -EXP_FLOOR))
        return v_select(v_unordered(x1, x2), x1 + x2, v_max(x1, x2) + 0);
    return v_max(x1, x2) + log1p_up_to_one(gap_between(x1, x2, EXP_ACCURATE).decay);
}
REORDERABLE_METHODS(logaddexp);

CHECKED(logaddexp_grad_x1, 4, g, x1, x2) {
    gap between = gap_between(x1, x2, EXP_ACCURATE);
    return g * logistic(between.difference, between.decay);
}

CHECKED(logaddexp_grad_x2, 4, g, x1, x2) { return op_logaddexp_grad_x1(pass, g, x2, x1); }
