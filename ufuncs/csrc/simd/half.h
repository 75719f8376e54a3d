// float16 in memory, float32 in registers. Narrowing raises overflow and underflow as due.
#pragma once

#include "simd.h"

#if !(UF_AVX512 || UF_AVX2 || UF_NEON)
typedef uint16_t __attribute__((vector_size(2 * LANES))) halves;
#endif

INLINE vec v_load_half(const char *from) {
#if UF_AVX512
    return _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)from));
#elif UF_AVX2
    return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)from));
#elif UF_NEON
    return vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8((const uint8_t *)from)));
#else
    halves stored;
    memcpy(&stored, from, sizeof stored);
    bits half = __builtin_convertvector(stored, bits), magnitude = half & 0x7fff;
    vec normal = (vec)((magnitude << 13) + ((127 - 15) << 23));
    vec subnormal = __builtin_convertvector((mask)magnitude, vec) * 0x1p-24f;
    bits wide = (bits)v_select((mask)magnitude < 0x400, subnormal, normal);
    wide |= (bits)((mask)magnitude >= 0x7c00) & EXPONENT_MASK;
    return (vec)(wide | (half ^ magnitude) << 16);
#endif
}

INLINE void v_store_half(char *to, vec x) {
#if UF_AVX512
    _mm256_storeu_si256((__m256i *)to, _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
#elif UF_AVX2
    _mm_storeu_si128((__m128i *)to, _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
#elif UF_NEON
    vst1_u8((uint8_t *)to, vreinterpret_u8_f16(vcvt_f16_f32(x)));
#else
    bits magnitude = (bits)v_abs(x);
    mask tiny = (mask)magnitude < (127 - 14) << 23,
         finite = (mask)magnitude < (int32_t)EXPONENT_MASK;
    // Adding a half leaves the multiples of 2**-24 in the low bits.
    vec small = v_keep(tiny, (vec)magnitude), offset = small + 0.5f;
    bits normal = (magnitude - ((127 - 15) << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    mask huge = ~tiny & ((mask)normal >= 0x7c00);
    bits half = v_select_bits(tiny, (bits)offset & 0x7ff, normal);
    half = v_select_bits(huge, v_splat_bits(0x7c00), half);
    half |= (bits)((mask)magnitude > (int32_t)EXPONENT_MASK) & (0x200 | (magnitude >> 13 & 0x3ff));
    halves stored = __builtin_convertvector(half | ((bits)x ^ magnitude) >> 16, halves);
    memcpy(to, &stored, sizeof stored);
    // Squaring these raises the flags that the hardware's conversion would.
    volatile vec extreme = v_select(huge & finite, v_splat(LARGEST),
                                    v_keep(offset - 0.5f != small, v_splat(SMALLEST_NORMAL)));
    extreme = extreme * extreme;
#endif
}

typedef uint16_t __attribute__((aligned(1), may_alias)) stored_half;

// One float16, in every lane.
INLINE vec v_splat_half(uint16_t half) {
    const uint16_t __attribute__((vector_size(UF_WIDTH / 2))) zeros = {0}, repeated = zeros + half;
    return v_load_half((const char *)&repeated);
}

// The float16 of a vector whose lanes are all the same.
INLINE uint16_t half_of(vec x) {
    uint16_t __attribute__((vector_size(UF_WIDTH / 2))) repeated;
    v_store_half((char *)&repeated, x);
    return repeated[0];
}
