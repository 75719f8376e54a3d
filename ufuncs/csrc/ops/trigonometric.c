// dtypes: floats
// The circular functions and their inverses.
#define APPROXIMATING true
#include "define.h"

#include "../math/arcs.h"
#include "../math/circular.h"
#include "../math/rsqrt.h"

// Without its sign, x and -x cannot break a tie in the cosine's reduction differently.
#if UF_FLOAT64
#include "../math/rounded.h"

// With only 16 registers, four vectors in flight would spill.
#define SINES_IN_FLIGHT (UF_WIDTH == 32 ? 2 : 4)

FUNCTION(sin, SINES_IN_FLIGHT, x) { return v_flip_sign(rounded_sine(pass, v_abs(x), 0), x); }
FUNCTION(cos, SINES_IN_FLIGHT, x) { return rounded_sine(pass, v_abs(x), 1); }
FUNCTION(arctan, 4, x) { return v_flip_sign(rounded_arctangent(v_abs(x)), x); }
#else
FUNCTION(sin, 4, x) { return sine(pass, x, 0); }
FUNCTION(cos, 4, x) { return sine(pass, v_abs(x), 1); }
FUNCTION(arctan, 4, x) { return v_flip_sign(first_quadrant_angle(v_abs(x), v_splat(1)), x); }
#endif

FUNCTION(sin_grad, 4, g, x) { return g * sine(pass, v_abs(x), 1); }
CHECKED(cos_grad, 4, g, x) { return g * sine(pass, x, 2); }

FUNCTION(tan, 4, x) { return tangent(pass, x); }
CHECKED(tan_grad, 4, g, x) { return g * (1 + squared_tangent(pass, x)); }

FUNCTION(arcsin, 2, x) { return arcsine(pass, x); }

CHECKED(arcsin_grad, 4, g, x) { return g * inverse_root(pass, v_fma(-x, x, v_splat(1))); }

FUNCTION(arccos, 2, x) { return arccosine(pass, x); }
CHECKED(arccos_grad, 4, g, x) { return op_arcsin_grad(pass, -g, x); }

FUNCTION(arctan_grad, 4, g, x) {
    vec below = v_fma(x, x, v_splat(1)), result = g / below;
    mask overflowed = below > LARGEST;
    return rarely(pass, overflowed) ? v_select(overflowed, g / x / x, result) : result;
}
