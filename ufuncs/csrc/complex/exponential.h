// The exponential and the logarithm, and what the functions that are made of them share.
#pragma once

#include "../math/arcs.h"
#include "../math/circular.h"
#include "../math/coefficients/phase.h"
#include "../math/exp.h"
#include "../math/log.h"
#include "../math/radius.h"
#include "number.h"

// cos(y) + i sin(y), and its real part once more as an unevaluated sum that is exact near 1.
typedef struct {
    cvec unit;
    extended cosine;
} uf_phase;

// If `precise`, the rounding of the reduced angle is made up for.
INLINE uf_phase phase_of(uf_pass *pass, vec y, bool precise) {
    const uf_angle angle = reduce_angle(pass, y, 0, precise);
    const vec r = angle.r, z = r * r, one = v_splat(1), sine_tail = POLYNOMIAL(z, SIN_TAIL);
    const vec tail = v_fma(POLYNOMIAL(z, COSM1_TAIL), z, v_splat(-0.5));
    // Both forms keep the sign of sin(-0.0).
    const vec odd = precise ? r - v_fma(-r, sine_tail * z, angle.excess)
                            : v_fma(r, v_fma(sine_tail, z, v_splat(0)), r);
    const vec even = precise ? 1 + v_fma(tail, z, r * angle.excess) : v_fma(tail, z, one);
    const cvec unit = {
        with_quadrants_sign(v_by_parity(angle.n, even, odd), (uf_angle){.n = angle.n + 1}),
        with_quadrants_sign(v_by_parity(angle.n, odd, even), angle)};
    const mask near_one = (angle.n & 3) == 0;
    return (uf_phase){unit, {v_select(near_one, one, unit.re), v_keep(near_one, tail * z)}};
}

// x * factor * 2**n, for a factor near 1 and any x. Zero, infinity and NaN stay as they are.
INLINE vec scaled_part(vec x, vec factor, vec n) {
    const octaves split = split_finite(v_abs(x));
    const vec scaled = v_flip_sign(v_scale(split.rest * factor, n + split.count), x);
    return v_select((x != 0) & v_isfinite(x), scaled, x);
}

static __attribute__((noinline, unused)) cvec scaled(cvec z, vec factor, vec n) {
    return (cvec){scaled_part(z.re, factor, n), scaled_part(z.im, factor, n)};
}

// z * exp(x) * 2**n for any x, where exp(x) alone may overflow or vanish.
INLINE cvec times_exp(cvec z, vec x, lane n) {
    const exp_reduced reduced = exp_reduce(clamped(x, 2 * EXP_SATURATED));
    return scaled(z, exp_near_zero(reduced.r, EXP_ACCURATE, 1), reduced.n + n);
}

// Where an infinite real part meets an angle that is no number.
INLINE mask is_aimless(cvec z) { return v_isinf(z.re) & ~v_isfinite(z.im); }

// For a real part of EXP_NORMAL_LIMIT or beyond, on either side.
INLINE cvec far_exponential(cvec z, cvec unit) {
    const cvec limit =
        c_select(z.re > 0, (cvec){z.re, unit.im}, (cvec){v_splat(0), v_copysign(v_splat(0), z.im)});
    return c_select(is_aimless(z), limit, times_exp(unit, z.re, 0));
}

INLINE cvec exponential(uf_pass *pass, cvec z) {
    const cvec unit = phase_of(pass, z.im, false).unit;
    const exp_reduced reduced = exp_reduce(z.re);
    cvec result =
        c_times(unit, exp_scale_normal(exp_near_zero(reduced.r, EXP_ACCURATE, 1), reduced));
    const mask far = v_magnitude_reaches(z.re, EXP_NORMAL_LIMIT);
    if (rarely(pass, far)) {
        result = c_select(far, far_exponential(z, unit), result);
        report(pass, far & (c_size(result) < SMALLEST_NORMAL) & c_isfinite(z), UF_UNDERFLOW);
    }
    return result;
}

// log(x + i y). `x.lo` counts if `shifted`, and is then what rounding has taken from x.
//
// The squared magnitude has twice the precision, so the real part stays accurate near the unit
// circle.
INLINE cvec logarithm(uf_pass *pass, extended x, vec y, bool shifted) {
    const uf_radius radius = radius_of(pass, x.hi, y);
    const extended across = exact_product(x.hi, x.hi), up = exact_product(y, y);
    vec lost = exact_sum(across.hi, up.hi).lo + (across.lo + up.lo);
    if (shifted)
        lost = v_fma(x.lo, v_fma(x.hi, v_splat(2), x.lo), lost);
    vec correction = lost / radius.squared, turn = y * x.lo / radius.squared;
    log_reduced reduced = log_reduce_normal(radius.squared);
    if (pass->careful) {
        const mask usual = (radius.scale == 1) & v_isfinite(radius.squared);
        correction = v_keep(usual, correction), turn = v_keep(usual, turn);
        reduced.k += 2 * v_exponent(radius.unscale);
    }
    vec real = log_corrected(reduced, correction) * (lane)0.5, angle = polar_angle(pass, y, x.hi);
    if (pass->careful)
        real = v_select(c_isinf((cvec){x.hi, y}), v_splat(INFINITY),
                        with_log_limits(pass, radius.squared, real));
    return (cvec){real, shifted ? v_copysign(angle - turn, y) : angle};
}

INLINE cvec plain_logarithm(uf_pass *pass, cvec z) {
    return logarithm(pass, (extended){.hi = z.re}, z.im, false);
}
