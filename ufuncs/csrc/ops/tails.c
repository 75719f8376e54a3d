// dtypes: floats
// The Gaussian's tail where it would underflow: scaled by the bell, or as a logarithm.
#define APPROXIMATING true
#include "define.h"

#include "../math/bent.h"
#include "../math/coefficients/tails.h"
#include "../math/gaussian.h"
#include "../math/log.h"
#include "../simd/choices.h"

// right + factor * exp(x**2) where x < 0, and `right` elsewhere. The square is kept exactly.
INLINE vec with_growth(uf_pass *pass, vec x, vec right, vec factor) {
    vec left = v_min(v_splat(0), x);
    bool anywhere = carefully(pass, left < -LIBM(sqrt)(EXP_NORMAL_LIMIT - 1));
    if (anywhere)
        left = v_max(v_splat(-LIBM(sqrt)(EXP_SATURATED)), left);
    exp_reduced reduced = exp_reduce_extended(exact_product(left, left));
    // The fraction is above 1, so its cofactor overflows only if the result does.
    vec fraction = exp_near_zero(reduced.r, EXP_ACCURATE, 2);
    vec power = anywhere ? v_scale(v_splat(0.5), reduced.n) : exp_power(reduced, -1);
    return v_select(x < 0, v_fma(fraction, factor * power, right), right);
}

// On the left it is 2 exp(x**2) - erfcx(-x).
CHECKED(erfcx, 4, x) {
    vec a = v_abs(x), right = bent_reciprocal(BENT(OVER_ERFCX, a));
    if (rarely(pass, a > ASYMPTOTIC))
        right = v_select(a > ASYMPTOTIC, INVERSE_ROOT_PI / a, right);
    return with_growth(pass, x, v_select(x < 0, -right, right), v_splat(2));
}

// 2 x erfcx(x) - 2 / sqrt(pi) would cancel on the right, so the slope has a fit of its own.
CHECKED(erfcx_grad, 4, g, x) {
    vec a = v_abs(x), fall = bent_reciprocal(BENT(OVER_ERFCX_FALL, a));
    if (rarely(pass, a > ASYMPTOTIC))
        fall = v_select(a > ASYMPTOTIC, INVERSE_ROOT_PI / a / a, fall);
    return g * with_growth(pass, x, -fall, 4 * x);
}

// With the tail as bell / D (math/gaussian.h), it is log(1 - bell / D) on the right, and
// -x**2 / 2 - log(D) on the left. Either logarithm comes to 2 atanh(u / 2) for a quotient u, so one
// series serves both. Far out on the left, the square hides that D is held, and beyond its fit.
CHECKED(log_ndtr, 4, x) {
    const vec half = v_splat(0.5);
    mask left = x < 0;
    vec a = v_min(v_splat(BY_DTYPE(0x1p16f, 0x1p31)), v_abs(x)), height = bell_times(1, x, 0.5);
    // D on the left, and D - bell / 2 on the right, whose small terms are summed first.
    vec divisor = 2 + BELL_OVER_TAIL(NORMAL, a, v_drop(left, height * -half));
    log_reduced reduced = log_reduce_normal(divisor);
    vec u = v_select(left, reduced.f, height) /
            v_select(left, v_fma(reduced.f, half, v_splat(1)), divisor);
    vec z = u * u * (lane)0.25;
    vec logarithm = v_fma(u * z, SCALED_POLYNOMIAL(z, LOG1P_UNREDUCED_SERIES, 0.5), u);
    vec on_left = v_fma(x, x * half, v_fma(reduced.k, v_splat(LN2_HI), logarithm));
    return -v_select(left, on_left, logarithm);
}

// On the left it is the hazard of -x. On the right, the tail is the density over that hazard.
CHECKED(log_ndtr_grad, 4, g, x) {
    vec hazard = bent_value(BENT(HAZARD, v_abs(x))), density = bell_times(NORMAL_PEAK, x, 0.5);
    return g * v_select(x < 0, hazard, v_fma(density, density / (hazard - density), density));
}
