// dtypes: floats
// The special functions of statistics.
#define APPROXIMATING true
#include "define.h"

#include "../math/erf.h"
#include "../math/gaussian.h"
#include "../math/log.h"
#include "../math/reflect.h"

QUIET(erf, x) { return erf_anywhere(x); }
CHECKED(erf_grad, 4, g, x) { return g * bell_times(ERF_PEAK_SLOPE, x, 1); }

QUIET(erfc, x) {
    bell b = bell_at(x, 1);
    return reflected(-x, b.height.fraction / bell_over_erfc(b.a), b.height.power, 2);
}

CHECKED(erfc_grad, 4, g, x) { return g * bell_times(-ERF_PEAK_SLOPE, x, 1); }

QUIET(ndtr, x) {
    bell b = bell_at(x, 0.5);
    return reflected(x, b.height.fraction / bell_over_normal_tail(b.a), b.height.power, 1);
}

CHECKED(ndtr_grad, 4, g, x) { return g * bell_times(NORMAL_PEAK, x, 0.5); }

// For normal p <= 1/2, with `shift` added to the exponent of the odds. Those are never formed:
// p / (1 - p) = 2**k (1 + s) / (1 - s) is solved for s, whose numerator is exact where it cancels.
// The difference of two floats' bits gives k closely enough for |s| <= 1/5.
INLINE vec log_odds(vec p, vec shift) {
    bits nearest = (bits)p - (bits)(1 - p) + (bits)v_splat(1.5);
    vec power = (vec)(nearest & EXPONENT_MASK), k = v_exponent(power) + shift;
    vec s = v_fma(p, 1 + power, -power) / v_fma(p, 1 - power, power), z = s * s;
    return v_fma(s, v_fma(z, POLYNOMIAL(z, LOG1P_SERIES), v_splat(2)), k * LN2_HI);
}

FUNCTION(logit, 4, x) {
    vec p = v_min(x, 1 - x), side = (lane)0.5 - x;
    if (!carefully(pass, v_not_less(v_splat(SMALLEST_NORMAL), p)))
        return v_flip_sign(log_odds(p, v_splat(-0.0)), side);
    mask subnormal = p < SMALLEST_NORMAL;
    vec usual =
        log_odds(v_select(subnormal, p * ALL_WHOLE, p), v_keep(subnormal, v_splat(-FRACTION_BITS)));
    return v_flip_sign(with_log_limits(pass, p, usual), side);
}

CHECKED(logit_grad, 4, g, x) { return log_slope(pass, g, v_fma(-x, x, x)); }
