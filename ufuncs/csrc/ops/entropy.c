// dtypes: floats
// The terms of the entropy and of the Kullback-Leibler divergence. Zero probabilities are common,
// so the values take them in the quick pass. Outside its domain each term is infinite.
#define APPROXIMATING true
#include "define.h"

#include "../math/log.h"

CHECKED(entr, 4, x) {
    // Any negative logarithm gives the zeros their sign.
    vec usual = -v_abs(x) * log_anywhere(pass, v_select(x == 0, v_splat(0.5), x));
    mark_poles(pass, x < 0);
    return pass->careful ? v_select(x < 0, v_splat(-INFINITY), usual) : usual;
}

CHECKED(entr_grad, 4, g, x) { return g * (-1 - log_anywhere(pass, x)); }

// log(x / y) + shift * log(2) for normal x and y that may be doubled, as a sum whose second term is
// below a fiftieth of it. The quotient is never formed: x / y = 2**k (1 + s) / (1 - s) is solved
// for s, whose numerator is exact. The difference of the bits gives k closely enough for |s| <=
// 1/5.
INLINE extended log_ratio_normal(vec x, vec y, vec shift) {
    bits step = ((bits)x - (bits)y + (FRACTION_MASK + 1) / 2) & ~FRACTION_MASK;
    vec k = v_exponent((vec)(step ^ SIGN_BIT)) + (shift - (EXPONENT_BIAS + 2));
    vec moved = (vec)((bits)y + step), s = (x - moved) / (x + moved), z = s * s;
    return (extended){v_fma(k, v_splat(LN2_HI), s + s),
                      v_fma(s * z, POLYNOMIAL(z, LOG1P_SERIES), k * LN2_LO)};
}

// For every x and y. Where either logarithm is not finite, the first term is their difference.
INLINE extended log_ratio(uf_pass *pass, vec x, vec y) {
    const lane low = 2 * SMALLEST_NORMAL, high = LARGEST / 4;
    if (!carefully(pass, v_outside(x, low, high) | v_outside(y, low, high)))
        return log_ratio_normal(x, y, v_splat(0));
    octaves above = split_finite(x), below = split_finite(y);
    extended sum = log_ratio_normal(above.rest, below.rest, above.count - below.count);
    sum.hi = with_log_limits(pass, x, sum.hi) - with_log_limits(pass, y, v_splat(0));
    return sum;
}

CHECKED(rel_entr, 4, x1, x2) {
    mask vanishes = (x1 == 0) & (x2 >= 0);
    vec x = v_select(vanishes, v_splat(1), x1), y = v_select(vanishes, v_splat(1), x2);
    extended ratio = log_ratio(pass, x, y);
    if (!pass->careful)
        return v_fma(x, ratio.hi, x * ratio.lo);
    mask outside = ((x < 0) | (y <= 0)) & ~v_unordered(x, y);
    mark_poles(pass, outside);
    vec usual = v_fma(x, ratio.hi, v_min(v_splat(LARGEST), x) * ratio.lo);
    return v_select(outside, v_splat(INFINITY), usual);
}

CHECKED(rel_entr_grad_x1, 4, g, x1, x2) {
    extended ratio = log_ratio(pass, x1, x2);
    return g * ((1 + ratio.hi) + ratio.lo);
}

CHECKED(rel_entr_grad_x2, 4, g, x1, x2) {
    vec divisor = v_select((x1 == 0) & (x2 == 0), v_splat(1), x2);
    return g * (vec)((mask)log_slope(pass, -x1, divisor) | (x1 < 0));
}
