// dtypes: bool integers floats
// Rounding.
#include "define.h"

#if UF_FLOAT

QUIET(ceil, x) { return v_ceil(x); }
QUIET(floor, x) { return v_floor(x); }
QUIET(trunc, x) { return v_trunc(x); }
QUIET(rint, x) { return v_rint(x); }

#else

QUIET(ceil, x) { return x; }
ALIAS(floor, ceil);
ALIAS(trunc, ceil);

#endif

#if !UF_BOOL

// `decimals` is stored as int64, and arrives as a mask's signed lanes.
#define ROUND_DECIMALS(x, decimals)                                                                \
    KERNEL(vec, round_decimals, 1, false, 0, 0x2, (.two_passes = true, .checked = true), x,        \
           decimals)

INLINE int64_t scalar_decimals(const uf_inputs *inputs) { return *(const int64_t *)inputs->in[1]; }

#endif

#if UF_FLOAT

#define MAX_DECIMALS BY_DTYPE(FLT_MAX_10_EXP, DBL_MAX_10_EXP)

// By repeated multiplication in float64, which gives the same inexact powers as NumPy has.
static lane power_of_ten(int64_t exponent) {
    double power = 1;
    for (int64_t left = MIN(exponent, MAX_DECIMALS); left > 0; left--)
        power *= 10;
    return (lane)power;
}

INLINE vec unless_whole(vec x, vec scaled, vec rounded) {
    return v_select(v_abs(scaled) < 2 * ALL_WHOLE, rounded, x);
}

// The scale comes in two factors, since it may lie beyond the dtype's range.
ROUND_DECIMALS(x, decimals) {
    vec scale, extra;
    EACH_LANE(i) {
        int64_t digits = __builtin_llabs(((mask)decimals)[i]);
        scale[i] = power_of_ten(digits);
        extra[i] = power_of_ten(digits - MAX_DECIMALS);
    }
    mask tens = (mask)decimals < 0;
    vec scaled = v_select(tens, x / scale / extra, x * scale * extra), whole = v_rint(scaled);
    return unless_whole(x, scaled, v_select(tens, whole * extra * scale, whole / extra / scale));
}

VARIANT(round_to_fraction, 4, 0x2, x, scale) {
    return unless_whole(x, x * scale, v_rint(x * scale) / scale);
}

VARIANT(round_to_tens, 4, 0x2, x, scale) {
    return unless_whole(x, x / scale, v_rint(x / scale) * scale);
}

SPECIALIZER(round_decimals) {
    int64_t decimals = scalar_decimals(inputs);
    if (!is_scalar(inputs, 1) || decimals < -MAX_DECIMALS || decimals > MAX_DECIMALS)
        return NULL;
    if (decimals == 0)
        return &rint_kernel;
    set_scalar(inputs, 1, power_of_ten(__builtin_llabs(decimals)));
    return decimals < 0 ? &round_to_tens_kernel : &round_to_fraction_kernel;
}

#elif UF_INTEGER
#include "../math/quotient.h"

// Half of 10**-decimals, or zero if that does not fit: every x then rounds to zero.
static unsigned_lane half_step(int64_t decimals) {
    unsigned_lane half = 5;
    for (; decimals < -1; decimals++) {
        if (__builtin_mul_overflow(half, 10, &half))
            return 0;
    }
    return half;
}

// Counts in half steps, since a whole step may not fit the dtype although x rounds up to it.
VARIANT(round_to_tens, 1, 0x2, x, half_steps) {
    mask negative = v_is_negative(x), fits = half_steps != 0;
    bits magnitude = v_magnitude(x), half = (bits)half_steps - (bits)~fits;
    bits halves = quotient(pass, magnitude, half),
         below = v_multiply(halves & (ALL_ONES - 1), half);
    mask tie = magnitude - below == half;
    mask up = fits & ((halves & 1) != 0) & ~(tie & ((halves & 2) == 0));
    bits limit = v_splat_bits(UF_SIGNED ? SIGN_BIT - 1 : ALL_ONES) - (bits)negative;
    report(pass, up & (v_shift_right_all(limit - below, 1) < half), UF_OVERFLOW);
    return v_keep(fits, (vec)v_negate_where(negative, below + ((half + half) & (bits)up)));
}

ROUND_DECIMALS(x, decimals) {
    vec half;
    EACH_LANE(i)
        half[i] = (lane)half_step(((mask)decimals)[i]);
    mask tens = (mask)decimals < 0;
    return v_select(tens, op_round_to_tens(pass, v_keep(tens, x), half), x);
}

SPECIALIZER(round_decimals) {
    int64_t decimals = scalar_decimals(inputs);
    if (!is_scalar(inputs, 1))
        return NULL;
    if (decimals >= 0)
        return &ceil_kernel;
    set_scalar(inputs, 1, (lane)half_step(decimals));
    return &round_to_tens_kernel;
}

#endif
