// dtypes: floats
// sin(pi x) / (pi x). With x = n + r for whole n and |r| <= 1/2, which is exact, it is
// (-1)**n r sinc(r) / x. So the zeros are exact, and the accuracy is relative next to them.
#define APPROXIMATING true
#include "define.h"

#include "../math/coefficients/sinc.h"
#include "../math/polynomial.h"
#include "../simd/exponents.h"

typedef struct {
    vec r;    // NaN for an infinite x
    vec sign; // has the sign bit of (-1)**n
} half_turns;

INLINE half_turns in_half_turns(vec x) {
    vec within_turn = v_fma(v_rint(x * (lane)0.5), v_splat(-2), x);
    vec rounded = within_turn + ROUNDER;
    return (half_turns){within_turn - (rounded - ROUNDER), (vec)((bits)rounded << (UF_BITS - 1))};
}

// sinc(r) - 1 for |r| <= 1/2. The leading term is not rounded on its own.
INLINE vec sinc_less_one(vec r) {
    vec z = r * r;
    return v_fma(z, v_splat(SINC_LEAD), z * POLYNOMIAL(z, SINC_TAIL));
}

// The quotient is corrected for its own rounding and for that of its numerator.
FUNCTION(sinc, 4, x) {
    vec size = v_abs(x);
    flag(pass, size > LARGEST);
    half_turns angle = in_half_turns(size);
    vec excess = sinc_less_one(angle.r);
    mask central = size < (lane)0.5;
    vec r = v_select(central, v_splat(1), v_flip_sign(angle.r, angle.sign));
    vec below = v_select(central, r, v_min(v_splat(ALL_WHOLE), size)), inverse = 1 / below;
    vec above = v_fma(r, excess, r), lost = v_fma(r, excess, r - above), rough = above * inverse;
    return v_fma(v_fma(-rough, below, above) + lost, inverse, rough);
}

// (cos(pi x) - sinc(x)) / x, which cancels near 0, where a polynomial takes over.
CHECKED(sinc_grad, 2, g, x) {
    half_turns angle = in_half_turns(x);
    vec z = angle.r * angle.r, inverse = 1 / x, zeros = v_fma(angle.r * -4, angle.r, v_splat(1));
    vec cosine = v_fma(zeros * z, POLYNOMIAL(z, COSPI_TAIL), zeros);
    vec sine = v_fma(angle.r, sinc_less_one(angle.r), angle.r);
    vec outer = v_flip_sign(v_fma(-sine, inverse, cosine), angle.sign) / x;
    return g * v_select(v_abs(x) <= (lane)0.5, x * POLYNOMIAL(z, SINC_SLOPE), outer);
}
