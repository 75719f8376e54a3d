// The inverse circular functions, from odd polynomials on about [-1/2, 1/2].
// Errors are below 1.5 ULP in float64 and for the float32 arcsine; otherwise, and for
// polar_angle, they are below 2.5.
#pragma once

#include "../simd/choices.h"
#include "../simd/exponents.h"
#include "coefficients/arcs.h"
#include "pass.h"
#include "polynomial.h"

// What arcsin and arccos share. The arc of a = |x| is asin(a) up to a = 1/2. Beyond that ("steep")
// it is acos(a) = 2 asin(s), where s**2 = (1 - a) / 2 is exact. Either is chord (1 + z tail).
typedef struct {
    mask steep;
    vec chord, z, tail;
} uf_arc;

INLINE uf_arc arc_of(uf_pass *pass, vec a) {
    flag(pass, a > 1);
    vec square = v_fma(a, v_splat(-0.5), v_splat(0.5)), s = v_sqrt(square);
    // The tail of a small arc is too small to count, and its powers would underflow slowly.
    vec counted = UF_FLOAT64 ? v_keep(a > (lane)0x1p-28, a) : a,
        z = v_min(counted * counted, square);
    mask steep = a > (lane)0.5;
    return (uf_arc){steep, v_select(steep, s + s, a), z, SERIES(z, ASIN_TAIL)};
}

// Where steep, pi/2 less the arc. The head of pi/2 is so low that taking the chord from it is exact
// for every result below 1.
INLINE vec arcsine(uf_pass *pass, vec x) {
    uf_arc arc = arc_of(pass, v_abs(x));
    vec head = arc.chord - v_keep(arc.steep, v_splat(RIGHT_ANGLE_HEAD));
    vec rest = v_fma(arc.chord * arc.z, arc.tail, v_keep(arc.steep, v_splat(-RIGHT_ANGLE_REST)));
    return v_copysign(head + rest, x);
}

// For positive x, pi/2 less the arc or, where steep, the arc. For negative x, pi less that.
INLINE vec arccosine(uf_pass *pass, vec x) {
    uf_arc arc = arc_of(pass, v_abs(x));
    vec start =
        v_select(arc.steep, v_keep(x < 0, v_splat(4 * QUARTER_PI)), v_splat(2 * QUARTER_PI));
    vec chord = v_flip_sign(arc.chord, (vec)((mask)-x ^ arc.steep));
    return v_fma(chord * arc.z, arc.tail, start + chord);
}

// atan(y / x) for x, y >= 0 whose sum is normal, or of which just one is infinite.
//
// The point is turned back by 0, pi/4 or pi/2, which takes only exact differences and one sum, so
// there is one division. In float64, SHALLOW is tan(1/2): every result that includes the rounding
// of pi/4 is then at least 1/2, where an ULP is large enough to absorb it.
INLINE vec first_quadrant_angle(vec y, vec x) {
    mask shallow = y<x * SHALLOW, steep = y> x + x;
    vec t = (v_drop(steep, y) - v_drop(shallow, x)) / (v_drop(steep, x) + v_drop(shallow, y));
    vec turned = v_drop(shallow, v_splat(QUARTER_PI)) + v_keep(steep, v_splat(QUARTER_PI));
    vec z = t * t;
    return turned + v_fma(t * z, SERIES(z, ATAN_TAIL), t);
}

// atan2(y, x), with C99's values at zeros and infinities.
INLINE vec polar_angle(uf_pass *pass, vec y, vec x) {
    vec height = v_abs(y), width = v_abs(x);
    vec size = height + width, one = v_splat(1);
    if (carefully(pass, v_outside(size, SMALLEST_NORMAL, INFINITY))) {
        // Two infinities become equal numbers, and two zeros a point on the axis.
        mask infinite = v_isinf(height) & v_isinf(width);
        vec scale = v_select(size > LARGEST, v_splat(0.25), one);
        scale = v_select(size < SMALLEST_NORMAL, v_splat(ALL_WHOLE), scale);
        height = v_select(infinite, one, height * scale);
        width = v_select(infinite | (size == 0), one, width * scale);
    }
    vec angle = v_flip_sign(first_quadrant_angle(height, width), x);
    return v_flip_sign(v_keep(v_signbit(x), v_splat(4 * QUARTER_PI)) + angle, y);
}
