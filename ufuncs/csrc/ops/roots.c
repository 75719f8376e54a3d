// dtypes: floats
// Square and cube roots.
#define APPROXIMATING true
#include "define.h"

#include "../math/coefficients/cbrt.h"
#include "../math/polynomial.h"
#include "../math/rsqrt.h"

IEEE(sqrt, x) { return v_sqrt(x); }
IEEE(sqrt_grad, g, x) { return g / (2 * v_abs(v_sqrt(x))); }

FUNCTION(rsqrt, 4, x) { return inverse_root(pass, x); }
CHECKED(rsqrt_grad, 4, g, x) { return g * ((lane)-0.5 * inverse_root(pass, x) / x); }

// Within 3.3%: a third of the bits, which are nearly a logarithm. Only 12 digits are kept, so the
// square is exact.
INLINE vec cbrt_estimate(vec magnitude) {
    const int dropped = FRACTION_BITS - 11;
    const lane third = 1.0 / 3, bias = (EXPONENT_BIAS * 2.0 / 3 - 0.0335) * (1 << 11);
    vec leading = (vec)((bits)magnitude >> dropped | (bits)v_splat(ALL_WHOLE));
    return (vec)((bits)v_fma(leading, v_splat(third), v_splat(ALL_WHOLE - ALL_WHOLE * third + bias))
                 << dropped);
}

// With d = 1 - c**3 / x, the root is c / cbrt(1 - d). Within 0.9 ULP, and exact for perfect cubes.
INLINE vec cbrt_normal(vec x) {
    vec c = v_with_sign_bit(cbrt_estimate(v_abs(x)), x), inverse = 1 / x;
    vec d = v_fma(-(c * c), c, x) * inverse;
    c = v_fma(c * d, POLYNOMIAL(d, CBRT_STEP), c);
    if (UF_FLOAT32)
        return c;
    d = v_fma(-(c * c), c, x) * inverse;
    return v_fma(c * d, v_fma(d, v_splat(2.0 / 9), v_splat(1.0 / 3)), c);
}

FUNCTION(cbrt, 4, x) {
    // Below this, the residual x - c**3 would underflow.
    const lane smallest = SMALLEST_NORMAL * ALL_WHOLE, lift = 0x1p36;
    // A zero stays out of the arithmetic, where its estimate would underflow slowly.
    mask own_root = (x == 0) | v_isinf(x);
    vec y = v_select(own_root, v_splat(1), x);
    mask tiny = v_abs(y) < smallest;
    vec root = cbrt_normal(y);
    if (rarely(pass, tiny))
        root = v_select(tiny, cbrt_normal(y * (lift * lift * lift)) / lift, root);
    return v_select(own_root, x, root);
}

CHECKED(cbrt_grad, 4, g, x) {
    vec root = op_cbrt(pass, x);
    mark_poles(pass, x == 0);
    return g * ((lane)(1.0 / 3) / (root * root));
}
