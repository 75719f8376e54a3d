// dtypes: floats
// The relative exponential (exp(x) - 1) / x, which stays finite a little longer than exp(x).
#define APPROXIMATING true
#include "define.h"

#include "../math/coefficients/exprel.h"
#include "../math/exp.h"

// `usual`, or exp(x) / x where exp(x) nears overflow; for the slope, times 1 - 1 / x.
INLINE vec with_large(uf_pass *pass, vec x, bool is_slope, vec usual) {
    mask large = x >= EXP_NORMAL_LIMIT - 8;
    if (!rarely(pass, large))
        return usual;
    x = v_min(v_splat(EXP_SATURATED), x);
    exp_reduced reduced = exp_reduce(x);
    vec quotient = exp_near_zero(reduced.r, EXP_ACCURATE, 1) / x;
    return v_select(large, v_scale(is_slope ? quotient - quotient / x : quotient, reduced.n),
                    usual);
}

FUNCTION(exprel, 4, x) {
    return with_large(pass, x, false, v_select(x == 0, v_splat(1), expm1_below_limit(x) / x));
}

// ((x - 1) exp(x) + 1) / x**2 cancels near 0, where a polynomial takes over. The square may
// overflow.
CHECKED(exprel_grad, 4, g, x) {
    vec held = v_max(v_splat(-EXP_NORMAL_LIMIT), x);
    exp_reduced reduced = exp_reduce(held);
    vec fraction = exp_near_zero(reduced.r, EXP_ACCURATE, 1);
    vec far = v_fma((held - 1) * exp_power(reduced, 0), fraction, v_splat(1)) / x / x;
    vec usual = v_select(v_abs(x) < EXPREL_SLOPE_REACH, POLYNOMIAL(x, EXPREL_SLOPE), far);
    return g * with_large(pass, x, true, usual);
}
