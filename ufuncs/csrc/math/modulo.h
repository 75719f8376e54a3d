// Exact division with remainder of floats.
#pragma once

#include "pass.h"

typedef struct {
    vec quotient, remainder;
} uf_division;

// Below this, NumPy's way to a quotient, (a - remainder) / b made whole, gives the exact one.
#define SMALL_QUOTIENT (ALL_WHOLE / 4)

// For magnitudes whose ratio is below 2 * ALL_WHOLE. The ratio may have been rounded up to a whole
// number; the fused remainder is exact, and its sign shows that.
INLINE uf_division divide_short(vec a, vec b, vec ratio) {
    vec quotient = v_trunc(ratio), remainder = v_fma(-quotient, b, a);
    mask over = remainder < 0;
    return (uf_division){quotient - v_keep(over, v_splat(1)), remainder + v_keep(over, b)};
}

// a modulo b for finite a >= 0 and b > 0. Each round divides by b times a power of two.
static __attribute__((noinline, const, unused)) vec long_remainder(vec a, vec b) {
    vec normalized = v_select(b < 1, b * ALL_WHOLE, b);
    bits fraction = (bits)normalized & ~EXPONENT_MASK;
    while (v_any(a >= b)) {
        vec reach = v_max(a * (2 / ALL_WHOLE), v_splat(SMALLEST_NORMAL));
        vec multiple = (vec)(((bits)reach & EXPONENT_MASK) | fraction);
        vec divisor = v_max(v_keep(multiple <= a, multiple), b);
        a = divide_short(a, divisor, a / divisor).remainder;
    }
    return a;
}

// C's fmod and its truncated quotient. Both are NaN outside fmod's domain.
INLINE uf_division divide_toward_zero(uf_pass *pass, vec x1, vec x2) {
    vec a = v_abs(x1), b = v_abs(x2), ratio = a / b;
    uf_division result = divide_short(a, b, ratio);
    // An infinite divisor has made the remainder NaN.
    mask hard = v_not_less(ratio, v_splat(SMALL_QUOTIENT)) | v_isnan(result.remainder);
    if (rarely(pass, hard)) {
        mask defined = v_isfinite(a) & (b > 0), large = hard & defined & (a >= b);
        vec remainder = v_select(defined, a, v_splat(NAN));
        if (v_any(large))
            remainder = v_select(
                large, long_remainder(v_keep(large, a), v_select(large, b, v_splat(1))), remainder);
        result.remainder = v_select(hard, remainder, result.remainder);
        result.quotient = v_select(hard, (a - remainder) / b, result.quotient);
    }
    return (uf_division){v_flip_sign(v_copysign(result.quotient, x1), x2),
                         v_copysign(result.remainder, x1)};
}

// Python's divmod. A large quotient is inexact, and is made whole by NumPy's rule.
INLINE uf_division divide_downward(uf_pass *pass, vec x1, vec x2) {
    uf_division result = divide_toward_zero(pass, x1, x2);
    mask step = v_flip_sign(result.remainder, x2) < 0;
    // Subtracting a zero would give -0.0 for 0.0 when rounding downward.
    vec quotient = v_select(step, result.quotient - 1, result.quotient);
    if (pass->careful) {
        vec whole = v_floor(quotient);
        quotient = v_select(quotient - whole > (lane)0.5, whole + 1, whole);
    }
    return (uf_division){quotient, v_copysign(result.remainder + v_keep(step, x2), x2)};
}
