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

// x1 - x2, which is 0 for equal infinities, and base**-|x1 - x2| without the rounding of that.
typedef struct {
    vec difference, decay;
} gap;

// x1 - x2 and, while that is above `floor`, what rounding took from -|x1 - x2|.
INLINE extended difference_of(vec x1, vec x2, lane floor) {
    extended difference = exact_sum(x1, -x2);
    vec lo = v_keep(v_abs(difference.hi) < -floor, v_flip_sign(difference.lo, -difference.hi));
    return (extended){v_keep(x1 != x2, difference.hi), lo};
}

INLINE gap gap_between(vec x1, vec x2, exp_grade grade) {
    extended d = difference_of(x1, x2, EXP_FLOOR);
    return (gap){d.hi, exp_nonpositive_times((extended){-v_abs(d.hi), d.lo}, v_splat(1), grade)};
}

// Where the smaller term has vanished.
INLINE vec larger_term(vec x1, vec x2) {
    return v_select(v_unordered(x1, x2), x1 + x2, v_max(x1, x2) + 0);
}

SKIPPING(logaddexp, x1, x2) {
    if (!pass->chained && none_of(pass, v_abs(x1 - x2) < -EXP_FLOOR))
        return larger_term(x1, x2);
    return v_max(x1, x2) + log1p_up_to_one(gap_between(x1, x2, EXP_ACCURATE).decay);
}
REORDERABLE_METHODS(logaddexp);

CHECKED(logaddexp_grad_x1, 4, g, x1, x2) {
    gap between = gap_between(x1, x2, EXP_ACCURATE);
    return g * logistic(between.difference, between.decay);
}

CHECKED(logaddexp_grad_x2, 4, g, x1, x2) { return op_logaddexp_grad_x1(pass, g, x2, x1); }

#define EXP2_FLOOR ((lane) - (EXPONENT_BIAS + EXP_LIFT))

INLINE gap binary_gap_between(vec x1, vec x2) {
    extended d = difference_of(x1, x2, EXP2_FLOOR);
    vec x = v_max(v_splat(EXP2_FLOOR), -v_abs(d.hi)), rounded = x + ROUNDER;
    exp_reduced reduced = {.n = rounded - ROUNDER, .exponent = (bits)rounded << FRACTION_BITS};
    vec rest = x - reduced.n;
    reduced.r = v_fma(rest, v_splat(LN2_HI), v_fma(rest, v_splat(LN2_LO), d.lo * LN2_HI));
    exp_factors decay = exp_factored(reduced, EXP_ACCURATE);
    return (gap){d.hi, decay.fraction * decay.power};
}

// From sqrt(2) on, 1 + decay is halved, so that equal operands give exactly one more.
SKIPPING(logaddexp2, x1, x2) {
    if (!pass->chained && none_of(pass, v_abs(x1 - x2) < -EXP2_FLOOR))
        return larger_term(x1, x2);
    vec decay = binary_gap_between(x1, x2).decay;
    mask halved = decay > 2 * SQRT_HALF - 1;
    vec f = v_select(halved, v_fma(decay, v_splat(0.5), v_splat(-0.5)), decay);
    log_shortfall by = LOG_SHORTFALL(f, LOG_SERIES);
    vec rest = v_fma(by.s * -LOG2_OF_E_HI, by.t, f * LOG2_OF_E_LO);
    return v_max(x1, x2) + (v_keep(halved, v_splat(1)) + v_fma(f, v_splat(LOG2_OF_E_HI), rest));
}
REORDERABLE_METHODS(logaddexp2);

CHECKED(logaddexp2_grad_x1, 4, g, x1, x2) {
    gap between = binary_gap_between(x1, x2);
    return g * logistic(between.difference, between.decay);
}

CHECKED(logaddexp2_grad_x2, 4, g, x1, x2) { return op_logaddexp2_grad_x1(pass, g, x2, x1); }
