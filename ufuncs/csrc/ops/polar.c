// dtypes: floats
// The polar coordinates of a point.
#define APPROXIMATING true
#include "define.h"

#include "../math/arcs.h"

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

FUNCTION(hypot, 2, x1, x2) {
    uf_radius radius = radius_of(pass, x1, x2);
    vec length = v_sqrt(radius.squared) * radius.unscale;
    if (!pass->careful)
        return length;
    return v_select(v_isinf(x1) | v_isinf(x2), v_splat(INFINITY), length);
}
ORDERED_METHODS(hypot);

CHECKED(hypot_grad_x1, 2, g, x1, x2) {
    uf_radius radius = radius_of(pass, x1, x2);
    vec length = v_sqrt(radius.squared), one = v_splat(1);
    if (!pass->careful)
        return g * (x1 / length);
    // Growing before the division and shrinking after it, nothing underflows early.
    vec slope = x1 * v_max(radius.scale, one) / length * v_min(radius.scale, one);
    slope = v_select(v_isinf(x1) & v_isfinite(x2), v_copysign(one, x1), slope);
    return g * v_keep(length != 0, slope);
}

CHECKED(hypot_grad_x2, 2, g, x1, x2) { return op_hypot_grad_x1(pass, g, x2, x1); }

FUNCTION(arctan2, 4, x1, x2) { return polar_angle(pass, x1, x2); }
ORDERED_METHODS(arctan2);

CHECKED(arctan2_grad_x1, 2, g, x1, x2) {
    uf_radius radius = radius_of(pass, x1, x2);
    vec slope = x2 * radius.scale / radius.squared * radius.scale;
    if (pass->careful)
        slope = v_keep((radius.squared != 0) & (radius.squared != (lane)INFINITY), slope);
    return g * slope;
}

CHECKED(arctan2_grad_x2, 2, g, x1, x2) { return op_arctan2_grad_x1(pass, -g, x2, x1); }
