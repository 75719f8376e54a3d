// dtypes: floats
// The polar coordinates of a point.
#define APPROXIMATING true
#include "define.h"

#include "../math/arcs.h"
#include "../math/radius.h"

FUNCTION(hypot, 2, x1, x2) { return distance(pass, x1, x2); }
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
