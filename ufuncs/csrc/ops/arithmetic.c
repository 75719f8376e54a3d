// dtypes: bool integers floats
// The basic operations of arithmetic, and those on signs.
#include "define.h"

// These two also serve every gradient that is just g, or zero.
#if !UF_SIGNED
QUIET(copy, x) { return x; }
#endif
#if !UF_INTEGER
QUIET(zero, x) { return v_splat(0); }
#endif

#if UF_BOOL

QUIET(add, x1, x2) { return x1 | x2; }
REORDERABLE_METHODS(add);
QUIET(multiply, x1, x2) { return x1 & x2; }
REORDERABLE_METHODS(multiply);
ALIAS(absolute, copy);

#elif !UF_SIGNED // the records of these are `signless`

IEEE(add, x1, x2) { return x1 + x2; }
REORDERABLE_METHODS(add);
IEEE(subtract, x1, x2) { return x1 - x2; }
ORDERED_METHODS(subtract);
QUIET(negative, x) { return -x; }
ALIAS(positive, copy);
ALIAS(conjugate, copy);

#endif

#if UF_UNSIGNED

QUIET(multiply, x1, x2) { return v_multiply(x1, x2); }
REORDERABLE_METHODS(multiply);
QUIET(square, x) { return op_multiply(pass, x, x); }

#endif

#if UF_INTEGER

QUIET(absolute, x) { return (vec)v_magnitude(x); }
QUIET(sign, x) { return (vec)(v_is_negative(x) - (x > 0)); }

#elif UF_FLOAT

ALIAS(subtract_grad_x2, negative);
ALIAS(negative_grad, negative);

IEEE(multiply, x1, x2) { return x1 * x2; }
ORDERED_METHODS(multiply);
IEEE(multiply_grad_x1, g, x1, x2) { return g * x2; }
ALIAS(multiply_grad_x2, multiply);

IEEE(fma, x1, x2, x3) {
#if UF_NEON
    // Arm calls infinity times zero invalid even where a quiet NaN is added.
    x1 = v_select(v_isnan(x3), x3, x1);
#endif
    return v_fma(x1, x2, x3);
}
ALIAS(fma_grad_x1, multiply_grad_x1);
ALIAS(fma_grad_x2, multiply);

#if UF_FLOAT32
// The product of two float16 is exact. The sum is rounded to odd (toward zero, with the last bit
// set if that loses anything), so that narrowing it gives what a single rounding would.
CHECKED(fma_half, 2, x1, x2, x3) {
    vec product = x1 * x2, sum = product + x3, added = sum - product;
    vec lost = v_flip_sign((product - (sum - added)) + (x3 - added), sum);
    return (vec)(((mask)sum + (lost < 0)) | ((v_abs(lost) > 0) & 1));
}
#endif

// For NumPy's bits, the values' factors are worked out in the dtype.
#define HALF_TURN 3.14159265358979323846
IEEE(deg2rad, x) { return x * ((lane)HALF_TURN / 180); }
ALIAS(deg2rad_grad, deg2rad);
IEEE(rad2deg, x) { return x * (180 / (lane)HALF_TURN); }
IEEE(rad2deg_grad, g, x) { return g * (lane)(180 / HALF_TURN); }

IEEE(square, x) { return x * x; }
IEEE(square_grad, g, x) { return g * (x + x); }

QUIET(sign, x) { return v_select(v_isnan(x), x, v_keep(x != 0, v_copysign(v_splat(1), x))); }

QUIET(absolute, x) { return v_abs(x); }
QUIET(absolute_grad, g, x) { return v_select(v_isnan(x), x, v_keep(x != 0, v_flip_sign(g, x))); }
ALIAS(fabs, absolute);
ALIAS(fabs_grad, absolute_grad);

QUIET(heaviside, x1, x2) {
    return v_select(x1 == 0, x2, v_select(v_isnan(x1), x1, v_keep(x1 > 0, v_splat(1))));
}
ORDERED_METHODS(heaviside);
QUIET(heaviside_grad_x2, g, x1, x2) {
    return v_select(x1 == 0, v_select(v_isnan(x2), x2, g), v_keep(v_isnan(x1), x1));
}

QUIET(copysign, x1, x2) { return v_copysign(x1, x2); }
ORDERED_METHODS(copysign);
QUIET(copysign_grad_x1, g, x1, x2) { return op_absolute_grad(pass, v_flip_sign(g, x2), x1); }

#endif
