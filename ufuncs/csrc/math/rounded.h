// The float64 functions whose results people compare with ==, and so want correctly rounded.
//
// Each sums its leading terms exactly and makes up for the rounding of its reduced argument. What
// is left to round twice is a small tail, and the share of misrounded results is about its size.
#pragma once

#include "../simd/tables.h"
#include "arcs.h"
#include "circular.h"
#include "exp.h"
#include "log.h"

// start + a * b in twice the precision, if start is 0 or within a factor of two of that sum.
INLINE extended product_added(vec a, vec b, vec start) {
    vec hi = v_fma(a, b, start);
    return (extended){hi, v_fma(a, b, start - hi)};
}

// exp(x.r), within 0.75 ULP.
INLINE vec rounded_exp_near_zero(exp_reduced x) {
    extended head = ordered_sum(v_splat(1), x.parts.hi);
    vec small = v_fma(x.n, v_splat(-LN2_LO), head.lo);
    return head.hi + v_fma(x.r * x.r, SERIES(x.r, EXP_TAIL), small);
}

// 2**r for |r| <= 1/2, within 0.65 ULP.
INLINE vec rounded_exp2_near_zero(vec r) {
    extended head = product_added(r, v_splat(LN2_HI), v_splat(1));
    return head.hi + v_fma(r * r, SERIES(r, EXP2_TAIL), v_fma(r, v_splat(LN2_LO), head.lo));
}

// The logarithms of 2 and of e in some base. The product of two_hi with any exponent is exact.
typedef struct {
    lane two_hi, two_lo, e_hi, e_lo;
} log_base;

// k log(2) + (2 s + 2 s**3 / 3 + ...) log(e) for s = f / (2 + f), within 0.55 ULP. For every x. It
// flags the lanes whose result is not finite, and marks the pole.
INLINE vec rounded_log(uf_pass *pass, vec x, log_base base) {
    bool anywhere = carefully(pass, v_beyond_splitting(x));
    octaves split = anywhere ? split_finite(x) : v_split_usual_octaves(x, SQRT_HALF);
    vec f = split.rest - 1, s = f / (split.rest + 1), z = s * s;
    // The rounding of s has cost the series missed / (1 + s).
    vec missed = v_fma(-s, f, v_fma(s, v_splat(-2), f)), series = v_fma(missed, s, -missed);
    if (base.e_lo != 0)
        series += 2 * base.e_lo / base.e_hi;
    series = v_fma(z, SERIES(z, LOG_ROUNDED_SERIES), series);

    extended head = product_added(s, v_splat(2 * base.e_hi), split.count * base.two_hi);
    if (base.two_lo != 0)
        head.lo = v_fma(split.count, v_splat(base.two_lo), head.lo);
    vec tail = base.e_hi == 1 ? v_fma(s, series, missed + head.lo)
                              : v_fma(v_fma(s, series, missed), v_splat(base.e_hi), head.lo);
    return anywhere ? with_log_limits(pass, x, head.hi + tail) : head.hi + tail;
}

// sin(x + advance pi/2) for x >= 0, within 0.65 ULP. With the lead and the coefficients that `sine`
// chooses, it is lead + bend (z + z**2 tail).
INLINE vec rounded_sine(uf_pass *pass, vec x, int advance) {
    uf_angle angle = reduce_angle(pass, x, advance, true);
    vec r = angle.r, z = r * r, z_lo = v_fma(r + r, -angle.excess, v_fma(r, r, -z));
    vec lead = v_by_parity(angle.n, r, v_splat(1));
    vec bend = lead * v_constant_by_parity(angle.n, SIN_TAIL[0], COS_TAIL[0]);
    extended head = product_added(bend, z, lead);
    vec tail = v_fma(z * z, sine_series(angle.n, z, 1, 1 / SIN_TAIL[0], 1 / COS_TAIL[0]), z_lo);
    vec small = head.lo - v_by_parity(angle.n, angle.excess, v_splat(0));
    return with_quadrants_sign(head.hi + v_fma(bend, tail, small), angle);
}

// atan(a) for a >= 0, within 0.52 ULP, as atan(c) + atan(t) for t = (a - c) / (1 + a c). Here c is
// 0, or a rounded to two bits and at most 16, so only 1 + a c and the quotient are inexact.
INLINE vec rounded_arctangent(vec a) {
    const int dropped = FRACTION_BITS - 1;
    a = v_min(v_splat(0x1p56), a);
    vec held = v_min(v_max(a, v_splat(3.0 / 32)), v_splat(16));
    bits index = ((bits)held + ((unsigned_lane)1 << (dropped - 1))) >> dropped;
    vec c = v_keep(a >= 7.0 / 64, (vec)(index << dropped));
    vec above = a - c, below = v_fma(a, c, v_splat(1)), inverse = 1 / below;
    vec t = above * inverse, z = t * t;
    vec residual = v_fma(-t, v_fma(a, c, 1 - below), v_fma(-t, below, above));
    table_pair angle = v_table_pair(SLOPE_ANGLES, index);
    extended head = ordered_sum(angle.first, t);
    vec small = v_fma(residual, inverse, angle.second) + head.lo;
    return head.hi + v_fma(t * z, POLYNOMIAL(z, ATAN_STEP_TAIL), small);
}
