// The distance of a point from the origin.
#pragma once

#include "../simd/exponents.h"
#include "pass.h"

// Brings the largest floats, or by its inverse the smallest, to where their squares are normal.
#define SHRINK BY_DTYPE(0x1p-96f, 0x1p-700)

// The squared distance from the origin, after scaling the point by a power of two.
typedef struct {
    vec squared, scale, unscale;
} uf_radius;

// Without fma, so that the order of the operands does not matter.
INLINE vec sum_of_squares(vec a, vec b) { return a * a + b * b; }

INLINE uf_radius radius_of(uf_pass *pass, vec a, vec b) {
    const lane least = 16 * SMALLEST_NORMAL;
    vec squared = sum_of_squares(a, b), one = v_splat(1);
    if (!carefully(pass, v_outside(squared, least, INFINITY)))
        return (uf_radius){squared, one, one};
    mask large = squared > LARGEST, small = squared < least;
    vec shrink = v_splat(SHRINK), grow = v_splat(1 / SHRINK);
    vec scale = v_select(large, shrink, v_select(small, grow, one));
    vec unscale = v_select(large, grow, v_select(small, shrink, one));
    // A negligible coordinate is raised a little, since a square that underflows is slow.
    vec floor = v_keep(large, v_splat(BY_DTYPE(0x1p-60f, 0x1p-500)));
    squared = sum_of_squares(v_max(floor, v_abs(a) * scale), v_max(floor, v_abs(b) * scale));
    return (uf_radius){squared, scale, unscale};
}

// hypot(a, b). It flags the lanes whose result is not finite.
INLINE vec distance(uf_pass *pass, vec a, vec b) {
    uf_radius radius = radius_of(pass, a, b);
    vec length = v_sqrt(radius.squared) * radius.unscale;
    if (!pass->careful)
        return length;
    return v_select(v_isinf(a) | v_isinf(b), v_splat(INFINITY), length);
}
