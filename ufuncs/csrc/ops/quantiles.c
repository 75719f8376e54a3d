// dtypes: floats
// The inverses of erf, erfc and ndtr, which all solve erf(y) = s.
//
// With w = -log(1 - s**2), y / s is nearly a straight line in w (Giles, "Approximating the erfinv
// function", 2011). One fit covers all but one in 2000 of uniform arguments. Beyond it, y is nearly
// sqrt(-log(2 q)) for q = 1 - |s|, which is exact there. The broad pass evaluates both fits,
// and long runs that mix them are sorted instead.
//
// The slope 1 / erf'(y) would magnify the error of y by 2 y**2, so it has fits of its own.
#define APPROXIMATING true
#include "define.h"

#include "../math/bent.h"
#include "../math/coefficients/quantiles.h"
#include "../math/log.h"
#include "sorting.h"

typedef struct {
    vec spread;     // 1 - s**2, rounded once
    vec twice_tail; // 2 q
} probability;

INLINE probability of_erf(vec s) {
    return (probability){v_fma(-s, s, v_splat(1)), v_fma(v_abs(s), v_splat(-2), v_splat(2))};
}

INLINE probability of_erfc(vec x) {
    vec q = v_min(2 - x, x);
    return (probability){v_fma(-q, q, q + q), q + q};
}

typedef struct {
    bool has_centre, has_tails; // otherwise `far` is full, or empty
    mask far;
    vec argument, w; // of the logarithm, and its negated value
} position;

// Outside the domain w is NaN, and at its ends infinite.
INLINE position locate(uf_pass *pass, probability p) {
    mask far = v_not_less(v_splat(TAIL_START), p.spread);
    if (!pass->broad && !carefully(pass, far))
        return (position){true, false, (mask){0}, p.spread, -log_normal(p.spread)};
    vec argument = v_select(far, p.twice_tail, p.spread);
    return (position){true, true, far, argument, -log_anywhere(pass, argument)};
}

// For a quick pass over lanes that are all far.
INLINE position locate_in_tails(uf_pass *pass, probability p) {
    return (position){false, true, ~(mask){0}, p.twice_tail, -log_anywhere(pass, p.twice_tail)};
}

// The root is held, so that what is fitted stays finite at the ends of the domain.
#define FAR_FIT(name, at) BENT_WITHIN(name##_FAR, v_min(v_splat(name##_FAR_REACH), v_sqrt((at).w)))
#define NEAR_FIT(name, at) BENT_WITHIN(name##_NEAR, (at).w)
#define FITTED(name, at)                                                                           \
    (!(at).has_tails    ? NEAR_FIT(name, at)                                                       \
     : !(at).has_centre ? FAR_FIT(name, at)                                                        \
                        : bent_select((at).far, FAR_FIT(name, at), NEAR_FIT(name, at)))

// unit * y, given unit * s.
INLINE vec quantile(uf_pass *pass, position at, vec scaled, lane unit) {
    if (at.has_tails)
        scaled = v_select(at.far, v_copysign(v_splat(unit), scaled), scaled);
    vec y = bent_times(FITTED(QUANTILE, at), scaled);
    return pass->careful ? v_select(at.argument == 0, scaled * (lane)INFINITY, y) : y;
}

// factor * exp(y**2). Lifting both sides keeps the divisor normal wherever the result is finite.
INLINE vec quantile_slope(uf_pass *pass, probability p, lane factor) {
    position at = locate(pass, p);
    return 8 * factor / v_abs(bent_times(FITTED(DENSITY, at), 8 * at.argument));
}

// `p` and `scaled` are expressions in x.
#define QUANTILE(name, p, scaled, unit)                                                            \
    BROADENING(name##_mixed, 4, x) { return quantile(pass, locate(pass, p), scaled, unit); }       \
    INLINE vec name##_in_tails(uf_pass *pass, const vec operands[]) {                              \
        const vec x = operands[0];                                                                 \
        return quantile(pass, locate_in_tails(pass, p), scaled, unit);                             \
    }                                                                                              \
    SORTING(name, 4, name##_mixed, name##_in_tails)

#define QUANTILE_GRADIENT(name)                                                                    \
    KERNEL(vec, name, 4, false, 0, 0, (.two_passes = true, .checked = true, .broadens = true), g, x)

// The zeros have SciPy's signs: erfinv(-0.0) is 0.0, and erfcinv(1) is -0.0.
QUANTILE(erfinv, of_erf(x), x + 0, 1);
QUANTILE_GRADIENT(erfinv_grad) { return g * quantile_slope(pass, of_erf(x), HALF_ROOT_PI); }

QUANTILE(erfcinv, of_erfc(x), -(x - 1), 1);
QUANTILE_GRADIENT(erfcinv_grad) { return g * quantile_slope(pass, of_erfc(x), -HALF_ROOT_PI); }

QUANTILE(ndtri, of_erfc(x + x), v_fma(x, v_splat(2 * ROOT_TWO), v_splat(-ROOT_TWO)), ROOT_TWO);
QUANTILE_GRADIENT(ndtri_grad) { return g * quantile_slope(pass, of_erfc(x + x), ROOT_TWO_PI); }
