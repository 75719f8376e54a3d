// dtypes: floats
// The modified Bessel functions of orders 0 and 1, scaled by exp(-a) for a = |x|.
//
// They fall as 1 / sqrt(a), and their slopes as the cube of that. So the inverse square of each,
// with its zero taken out, is nearly a polynomial. One fit covers the whole range without a branch,
// and the final root halves its error. The slopes' usual formulas would cancel for large a.
#define APPROXIMATING true
#include "define.h"

#include "../math/bent.h"
#include "../math/coefficients/bessel.h"
#include "../math/extended.h"

// `usual`, or 1 / sqrt(2 pi a) with the sign of `sign` where a is that large.
INLINE vec with_asymptote(uf_pass *pass, vec a, vec sign, vec usual) {
    if (!rarely(pass, a > ASYMPTOTIC))
        return usual;
    return v_select(a > ASYMPTOTIC, v_flip_sign(BESSEL_FAR_FACTOR / v_sqrt(a), sign), usual);
}

// The same for the slope in a.
INLINE vec with_asymptotic_slope(uf_pass *pass, vec a, vec usual) {
    if (!rarely(pass, a > ASYMPTOTIC))
        return usual;
    return v_select(a > ASYMPTOTIC, -BESSEL_FAR_FACTOR / 2 / v_sqrt(a) / a, usual);
}

FUNCTION(i0e, 4, x) {
    vec a = v_abs(x);
    return with_asymptote(pass, a, a, v_sqrt(bent_reciprocal(BENT(OVER_I0E_SQUARED, a))));
}

// At the kink it is 0.
CHECKED(i0e_grad, 4, g, x) {
    vec a = v_abs(x), usual = -1 / v_sqrt(bent_value(BENT(OVER_I0E_SLOPE_SQUARED, a)));
    return g * v_keep(x != 0, v_flip_sign(with_asymptotic_slope(pass, a, usual), x));
}

// As in SciPy, -0.0 gives 0.0.
FUNCTION(i1e, 4, x) {
    vec a = v_abs(x), over_x = v_sqrt(bent_reciprocal(BENT(OVER_I1E_SQUARED, a)));
    return with_asymptote(pass, a, x, v_fma(x, over_x, v_splat(0)));
}

CHECKED(i1e_grad, 4, g, x) {
    vec a = v_abs(x);
    extended gap = exact_sum(v_splat(I1E_PEAK_HI), -a);
    vec to_peak = (gap.hi + (gap.lo + I1E_PEAK_LO)) * I1E_SLOPE_UNIT;
    vec usual = to_peak / v_sqrt(bent_value(BENT(OVER_I1E_SLOPE_SQUARED, a)));
    return g * with_asymptotic_slope(pass, a, usual);
}
