// dtypes: complex
// The hyperbolic functions, and the circular ones, which are those turned by a right angle.
#define APPROXIMATING true
#include "define.h"

#include "../math/hyperbolic.h"
#include "exponential.h"

// sinh(x) cos(y) + i cosh(x) sin(y) if `odd`, and otherwise cosh(x) cos(y) + i sinh(x) sin(y).
INLINE cvec hyperbolic(uf_pass *pass, cvec z, bool odd) {
    const cvec unit = phase_of(pass, z.im, false).unit;
    cvec result = {hyperbolic_below_limit(z.re, odd) * unit.re,
                   hyperbolic_below_limit(z.re, !odd) * unit.im};
    const mask far = v_magnitude_reaches(z.re, HYPERBOLIC_LIMIT);
    if (rarely(pass, far))
        result = c_select(far, times_exp(unit, v_abs(z.re), -1), result);
    vec *with_sinh = odd ? &result.re : &result.im;
    if (pass->careful)
        *with_sinh = v_drop((z.re == 0) & ~v_isfinite(z.im), *with_sinh);
    *with_sinh = v_flip_sign(*with_sinh, z.re);
    if (pass->careful)
        result.re = v_select(is_aimless(z), v_splat(INFINITY), result.re);
    return result;
}

ANALYTIC(sinh, 2, x) { return hyperbolic(pass, x, true); }
ANALYTIC(cosh, 2, x) { return hyperbolic(pass, x, false); }
ANALYTIC(sin, 2, x) { return c_swapped(hyperbolic(pass, c_swapped(x), true)); }
ANALYTIC(cos, 2, x) { return hyperbolic(pass, (cvec){-x.im, x.re}, false); }

// (a.hi + a.lo) / (b.hi + b.lo) with one rounding, given about 1 / b.hi. It has the sign of a.hi.
INLINE vec corrected_quotient(extended a, extended b, vec inverse) {
    const vec rough = a.hi * inverse;
    const vec residual = v_fma(-rough, b.hi, a.hi) + v_fma(-rough, b.lo, a.lo);
    return v_copysign(v_fma(residual, inverse, rough), a.hi);
}

// With e = exp(-2 |x|) and m = e - 1, it is (-m (m + 2) + 4 i e cos(y) sin(y)) over
// m**2 + 4 e cos(y)**2. Nothing cancels at the poles, and the errors of m and e mostly divide out.
ANALYTIC(tanh, 2, x) {
    const cvec unit = phase_of(pass, x.im, true).unit;
    const vec decay = -2 * v_abs(x.re), m = expm1_below_limit(decay);
    const exp_reduced reduced = exp_reduce(v_max(v_splat(-EXP_NORMAL_LIMIT), decay));
    const vec r = reduced.r, power = exp_power(reduced, 2), wave = unit.re * unit.im;
    const vec weight = v_fma(power, v_fma(r * r, POLYNOMIAL(r, EXPM1_TAIL), r), power) * unit.re;

    const extended square = exact_product(m, m), swing = exact_product(weight, unit.re);
    extended below = exact_sum(square.hi, swing.hi), above = ordered_sum(-2 * m, -square.hi);
    below.lo += square.lo + swing.lo, above.lo -= square.lo;
    const vec inverse = 1 / below.hi;
    cvec result = {corrected_quotient(above, below, inverse),
                   corrected_quotient(exact_product(weight, unit.im), below, inverse)};
    const mask far = v_magnitude_reaches(x.re, HYPERBOLIC_LIMIT / 2);
    if (rarely(pass, far)) {
        const vec rest = times_exp((cvec){wave, wave}, decay, 2).im;
        const cvec limit = {v_splat(1), v_copysign(v_splat(0), x.im)};
        const vec one_or_nan = (vec)((mask)limit.re | v_unordered(x.re, wave));
        result = c_select(far, c_select(is_aimless(x), limit, (cvec){one_or_nan, rest}), result);
    }
    if (pass->careful)
        result.re = v_drop(x.re == 0, result.re);
    return (cvec){v_copysign(result.re, x.re), result.im};
}
