// Primitives that work on a float's exponent, and hardware estimates.
#pragma once

#include "floats.h"

#define ONE_BITS ((unsigned_lane)EXPONENT_BIAS << FRACTION_BITS)
#define FRACTION_MASK (((unsigned_lane)1 << FRACTION_BITS) - 1)
// Adding this rounds a small number to a whole one, which the sum's low bits then hold.
#define ROUNDER ((lane)1.5 * ALL_WHOLE)

// 2**n for whole n in the normal range, and 0 for the n just below it.
INLINE vec v_power_of_two(vec n) {
    return (vec)((bits)(n + (ROUNDER + EXPONENT_BIAS)) << FRACTION_BITS);
}

// x * 2**n, rounded once, for any finite whole n and 2**-60 < |x| < 2**60. Zero and NaN
// pass through, and so does infinity unless n is so low that every other x vanishes.
INLINE vec v_scale(vec x, vec n) {
#if UF_AVX512
    return X86_LANES(scalef)(x, n);
#else
    const vec limit = v_splat(2 * EXPONENT_BIAS - 2);
    n = v_min(v_max(n, -limit), limit);
    vec half = v_fma(n, v_splat(0.5), v_splat(ROUNDER)) - ROUNDER;
    // A product that underflows is slow, and one with zero is not.
    mask survives = n > -(EXPONENT_BIAS + FRACTION_BITS + 60);
    return x * v_keep(survives, v_power_of_two(half)) * v_power_of_two(n - half);
#endif
}

// The field above the fraction as a number, less the bias: floor(log2(x)) for positive normal x.
INLINE vec v_exponent(vec x) {
    vec shifted = (vec)((bits)x >> FRACTION_BITS | (bits)v_splat(ALL_WHOLE));
    return shifted - (ALL_WHOLE + EXPONENT_BIAS);
}

typedef struct {
    vec count, rest;
} octaves;

// A positive normal x as 2**count * rest, where lowest <= rest < 2 * lowest, for lowest near 1.
INLINE octaves v_split_octaves(vec x, lane lowest) {
    bits start = (bits)v_splat(lowest);
#if UF_FLOAT32 || UF_AVX512 || UF_NEON
    bits moved = (bits)x - start;
    vec count = __builtin_convertvector((mask)moved >> FRACTION_BITS, vec);
#else
    bits moved = (bits)x + (ONE_BITS - start);
    vec count = v_exponent((vec)moved);
#endif
    return (octaves){count, (vec)((moved & FRACTION_MASK) + start)};
}

// The AVX-512 intrinsic `name` that answers with one bit per lane.
#if UF_FLOAT32
#define X86_MASK(name) X86(name##_ps_mask)
#else
#define X86_MASK(name) X86(name##_pd_mask)
#endif

// Where x is neither NaN nor a number that v_split_usual_octaves takes.
INLINE mask v_beyond_splitting(vec x) {
#if UF_AVX512
    enum { ZEROS = 0x06, INFINITIES = 0x18, NEGATIVE = 0x40 };
    return (mask)X86(PASTE(movm, _epi, UF_BITS))(
        X86_MASK(fpclass)(x, ZEROS | INFINITIES | NEGATIVE));
#else
    return (x < SMALLEST_NORMAL) | (x > LARGEST);
#endif
}

// v_split_octaves for lowest < 1, but a NaN stays in the count. AVX-512 takes subnormals too.
INLINE octaves v_split_usual_octaves(vec x, lane lowest) {
#if UF_AVX512
    vec count = X86_LANES(getexp)(x),
        rest = X86_LANES(getmant)(x, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero);
    uint16_t high = X86_MASK(cmp)(rest, v_splat(2 * lowest), _CMP_GE_OQ);
    return (octaves){X86_LANES(mask_add)(count, high, count, v_splat(1)),
                     X86_LANES(mask_mul)(rest, high, rest, v_splat(0.5))};
#else
    octaves split = v_split_octaves(x, lowest);
    return (octaves){v_fma(x, v_splat(0), split.count), split.rest};
#endif
}

// Where low <= x < high does not hold, for 0 <= low < high. NaN and -0.0 lie outside.
INLINE mask v_outside(vec x, lane low, lane high) {
    bits offset = SIGN_BIT - (bits)v_splat(low);
    return (mask)((bits)x + offset) > (mask)((bits)v_splat(high) + offset - 1);
}

// Where |x| < limit does not hold. Comparing as integers leaves the multipliers free.
INLINE mask v_magnitude_reaches(vec x, lane limit) {
    return (mask)v_abs(x) > (mask)v_splat(limit) - 1;
}

// x * 2**n for a result in the normal range, where `shifted` is n in the exponent's field.
INLINE vec v_scale_normal(vec x, __attribute__((unused)) vec n,
                          __attribute__((unused)) bits shifted) {
#if UF_AVX512
    return v_scale(x, n);
#else
    return (vec)((bits)x + shifted);
#endif
}

// Where |x| reaches the limit, or x is a NaN that v_scale_normal would turn into a number.
INLINE mask v_beyond_scaling(vec x, lane limit) {
#if UF_AVX512
    return v_abs(x) >= limit;
#else
    return v_magnitude_reaches(x, limit);
#endif
}

// A cheaper v_copysign, for an x that has no sign bit or the right one already.
INLINE vec v_with_sign_bit(vec x, vec sign) { return (vec)((bits)x | ((bits)sign & SIGN_BIT)); }

// 1 / sqrt(x) within 1.5 * 2**-12, for x in float32's normal range.
INLINE vec v_rsqrt_estimate(vec x) {
#if UF_AVX512
    return X86_LANES(rsqrt14)(x);
#elif UF_X86 && UF_FLOAT32
    return X86(rsqrt_ps)(x);
#elif UF_AVX2
    return _mm256_cvtps_pd(_mm_rsqrt_ps(_mm256_cvtpd_ps(x)));
#elif UF_NEON
    vec rough = NEON_LANES(vrsqrteq)(x);
    return rough * NEON_LANES(vrsqrtsq)(x * rough, rough);
#else
    return 1 / v_sqrt(x);
#endif
}
