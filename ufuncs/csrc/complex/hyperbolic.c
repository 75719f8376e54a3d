// dtypes: complex
// The hyperbolic functions, and the circular ones, which are those turned by a right angle.
#define APPROXIMATING true
#include "define.h"

#include "../math/hyperbolic.h"
#include "exponential.h"

// sinh(x) cos(y) + i cosh(x) sin(y) if `odd`, and otherwise cosh(x) cos(y) + i sinh(x) sin(y).
INLINE cvec hyperbolic(uf_pass *pass, cvec z, bool odd) {
    const cvec unit = phase_of(pass, z.im).unit;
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

// (sinh(x) cosh(x) + i sin(y) cos(y)) / (sinh(x)**2 + cos(y)**2), in which nothing cancels at the
// poles.
ANALYTIC(tanh, 2, x) {
    const cvec unit = phase_of(pass, x.im).unit;
    const vec odd = hyperbolic_below_limit(x.re, true), even = hyperbolic_below_limit(x.re, false);
    const vec below = v_fma(odd, odd, unit.re * unit.re), wave = unit.re * unit.im;
    cvec result = {odd * even / below, wave / below};
    const mask far = v_magnitude_reaches(x.re, HYPERBOLIC_LIMIT / 2);
    if (rarely(pass, far)) {
        const vec rest = times_exp((cvec){wave, wave}, -2 * v_abs(x.re), 2).im;
        const cvec limit = {v_splat(1), v_copysign(v_splat(0), x.im)};
        const vec one_or_nan = (vec)((mask)limit.re | v_unordered(x.re, wave));
        result = c_select(far, c_select(is_aimless(x), limit, (cvec){one_or_nan, rest}), result);
    }
    if (pass->careful)
        result.re = v_drop(x.re == 0, result.re);
    return (cvec){v_flip_sign(result.re, x.re), result.im};
}
