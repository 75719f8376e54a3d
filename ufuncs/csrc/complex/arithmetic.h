// Products and quotients. Nothing overflows on the way, and infinities are as in C99's annex G.
#pragma once

#include "number.h"

// Rounded as NumPy's are, which fuses them only on a CPU that has the instruction.
INLINE vec multiply_add(vec a, vec b, vec c) {
#if UF_SSE2
    return a * b + c;
#else
    return v_fma(a, b, c);
#endif
}

INLINE cvec plain_product(cvec x, cvec y) {
    return (cvec){multiply_add(x.re, y.re, -(x.im * y.im)), multiply_add(x.re, y.im, x.im * y.re)};
}

INLINE vec direction_of_part(vec part, mask infinite) {
    const vec size = v_select(infinite, v_keep(v_isinf(part), v_splat(1)), part);
    return v_copysign(v_drop(v_isnan(part), size), part);
}

// A finite number that points the same way, if a NaN counts as zero.
INLINE cvec direction_of(cvec z) {
    return (cvec){direction_of_part(z.re, c_isinf(z)), direction_of_part(z.im, c_isinf(z))};
}

INLINE mask is_all_nan(cvec z) { return v_isnan(z.re) & v_isnan(z.im); }

// Zero in the other lanes, which then raise no flag.
INLINE cvec c_keep(mask m, cvec z) { return (cvec){v_keep(m, z.re), v_keep(m, z.im)}; }

// No product of two numbers that are shrunk by this overflows.
#define HALF_RANGE BY_DTYPE(0x1p65f, 0x1p513)

static __attribute__((noinline, unused)) cvec mended_product(cvec x, cvec y, cvec plain) {
    const mask overflowed = c_isfinite(x) & c_isfinite(y) & ~c_isfinite(plain);
    if (v_any(overflowed)) {
        const vec shrink = v_splat(1 / HALF_RANGE), grow = v_splat(HALF_RANGE);
        const cvec small = plain_product(c_times(c_keep(overflowed, x), shrink),
                                         c_times(c_keep(overflowed, y), shrink));
        const cvec whole = c_times(c_times(small, grow), grow);
        plain.re = v_select(overflowed & ~v_isfinite(plain.re), whole.re, plain.re);
        plain.im = v_select(overflowed & ~v_isfinite(plain.im), whole.im, plain.im);
    }
    const mask lost = is_all_nan(plain) & (c_isinf(x) | c_isinf(y));
    if (!v_any(lost))
        return plain;
    const cvec way = plain_product(c_keep(lost, direction_of(x)), direction_of(y));
    return c_select(lost, c_times(way, v_splat(INFINITY)), plain);
}

// The caller flags a result that is not finite.
INLINE cvec product(uf_pass *pass, cvec x, cvec y) {
    const cvec plain = plain_product(x, y);
    return pass->careful && v_any(~c_isfinite(plain)) ? mended_product(x, y, plain) : plain;
}

// Smith's method: both are first divided by the divisor's larger part. So a real divisor gives
// correctly rounded parts. Within 3.5 ULP of the magnitude.
INLINE cvec plain_quotient(cvec x, cvec y) {
    const mask steep = v_abs(y.re) < v_abs(y.im);
    v_swap(steep, &x.re, &x.im);
    v_swap(steep, &y.re, &y.im);
    const vec ratio = y.im / y.re, divisor = multiply_add(y.im, ratio, y.re);
    // Unfused, this is mostly an exact zero for x / x.
    const vec cross = v_flip_sign(x.im, (vec)steep) - v_flip_sign(x.re * ratio, (vec)steep);
    return (cvec){multiply_add(x.im, ratio, x.re) / divisor, cross / divisor};
}

#define LEAST_DIVISIBLE (4 * SMALLEST_NORMAL)

INLINE mask is_minute(vec size) { return (size < LEAST_DIVISIBLE) & (size != 0); }

// The power of two that keeps Smith's sums from overflowing, and from being subnormal.
INLINE vec divisible_scale(cvec z) {
    const vec size = c_size(z);
    const vec grow = v_select(is_minute(size), v_splat(4 * ALL_WHOLE), v_splat(1));
    return v_select(size >= LARGEST / 2, v_splat(0.25), grow);
}

// Zeros and NaNs, which are common in data, are not.
INLINE mask is_extreme(cvec z) {
    const vec size = c_size(z);
    return is_minute(size) | (size >= LARGEST / 2) | c_isinf(z);
}

static __attribute__((noinline, unused)) cvec quotient_of_extremes(cvec x, cvec y) {
    const vec x_scale = divisible_scale(x), y_scale = divisible_scale(y);
    cvec result =
        c_times(plain_quotient(c_times(x, x_scale), c_times(y, y_scale)), y_scale / x_scale);
    const mask infinite = c_isinf(x) & c_isfinite(y), vanishing = c_isfinite(x) & c_isinf(y);
    const mask lost = is_all_nan(result) & (infinite | vanishing);
    if (v_any(lost)) {
        const cvec to = direction_of(y);
        const cvec way = plain_product(c_keep(lost, direction_of(x)), (cvec){to.re, -to.im});
        const cvec zero = {v_copysign(v_splat(0), way.re), v_copysign(v_splat(0), way.im)};
        result = c_select(lost, c_select(infinite, c_times(way, v_splat(INFINITY)), zero), result);
    }
    return result;
}

// The caller flags a result that is not finite.
INLINE cvec quotient(uf_pass *pass, cvec x, cvec y) {
    const vec size = c_size(x);
    flag(pass, v_outside(c_size(y), LEAST_DIVISIBLE, LARGEST / 2) |
                   (v_outside(size, LEAST_DIVISIBLE, LARGEST / 2) & (size != 0)));
    mark_poles(pass, c_iszero(y));
    if (!pass->careful)
        return plain_quotient(x, y);
    const cvec at_pole = c_times(x, v_splat(INFINITY));
    if (wholly(pass, c_iszero(y)))
        return at_pole;
    const bool extreme = v_any(is_extreme(x) | is_extreme(y));
    return c_select(c_iszero(y), at_pole,
                    extreme ? quotient_of_extremes(x, y) : plain_quotient(x, y));
}

// The negative zero gives the reciprocal of a real number the sign of its conjugate.
INLINE cvec inverse(uf_pass *pass, cvec z) { return quotient(pass, c_splat(1, -0.0), z); }
