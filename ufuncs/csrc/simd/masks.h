// Choosing by masks, and turning them into and out of NumPy's bools.
#pragma once

#include "types.h"

INLINE bits v_select_bits(mask m, bits yes, bits no) {
#if UF_AVX2 && UF_BITS == 32
    return (bits)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)m);
#elif UF_AVX2 && UF_BITS == 64
    return (bits)_mm256_blendv_pd((__m256d)no, (__m256d)yes, (__m256d)m);
#else
    return (yes & (bits)m) | (no & ~(bits)m);
#endif
}

INLINE vec v_select(mask m, vec yes, vec no) { return (vec)v_select_bits(m, (bits)yes, (bits)no); }

// x where m holds, and zero elsewhere.
INLINE vec v_keep(mask m, vec x) { return (vec)((mask)x & m); }

INLINE bool v_any(mask m) {
#if UF_AVX512
    return native_mask(m) != 0;
#elif UF_X86
    return X86(movemask_epi8)((native_int)m) != 0;
#elif UF_NEON
    return vmaxvq_u32((uint32x4_t)m) != 0;
#else
    signed_lane seen = 0;
    EACH_LANE(i)
        seen |= m[i];
    return seen != 0;
#endif
}

// One vector of bools from sizeof(lane) masks.
INLINE bytes v_pack_bools(const mask m[sizeof(lane)]) {
#if UF_AVX512
    uint64_t set = 0;
    UNROLLED
    for (size_t k = 0; k < sizeof(lane); k++)
        set |= native_mask(m[k]) << (k * LANES);
#if defined(__clang__) && UF_BITS == 64
    // Given a constant one, Clang 14 takes `set` itself for the first 64-bit lane of the result.
    static const volatile char one = 1;
#else
    const char one = 1;
#endif
    return (bytes)_mm512_maskz_set1_epi8(set, one);
#elif UF_X86 || UF_NEON
    // A mask survives narrowing, so each round halves the number of vectors.
    bytes packed[sizeof(lane)];
    UNROLLED
    for (size_t k = 0; k < sizeof(lane); k++)
        packed[k] = (bytes)m[k];
    UNROLLED
    for (size_t count = sizeof(lane) / 2; count > 0; count /= 2) {
        UNROLLED
        for (size_t k = 0; k < count; k++) {
#if UF_X86
            packed[k] =
                (bytes)X86(packs_epi16)((native_int)packed[2 * k], (native_int)packed[2 * k + 1]);
#else
            packed[k] = vuzp1q_u8(packed[2 * k], packed[2 * k + 1]);
#endif
        }
    }
    bytes bools = packed[0] & 1;
    // AVX2 has packed each 128-bit half by itself.
#if UF_AVX2 && UF_BITS == 32
    const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    bools = (bytes)_mm256_permutevar8x32_epi32((__m256i)bools, order);
#elif UF_AVX2 && UF_BITS > 8
    bools = (bytes)_mm256_permute4x64_epi64((__m256i)bools, 0xd8);
#endif
#if UF_AVX2 && UF_BITS == 64
    const __m128i order = _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
    bools = (bytes)_mm256_shuffle_epi8((__m256i)bools, _mm256_set_m128i(order, order));
#endif
    return bools;
#else
    bytes bools;
    for (int i = 0; i < UF_WIDTH; i++)
        bools[i] = m[i / LANES][i % LANES] & 1;
    return bools;
#endif
}

// The mask of LANES bools.
INLINE mask v_load_bools(const char *from) {
#if UF_AVX512 && UF_BITS > 8
    __m256i narrow = {0};
    memcpy(&narrow, from, LANES);
#if UF_BITS == 16
    return (mask)_mm512_cvtepu8_epi16(narrow) > 0;
#else
    return (mask)X86(PASTE(cvtepu8, _epi, UF_BITS))(_mm256_castsi256_si128(narrow)) > 0;
#endif
#elif UF_AVX2 && UF_BITS > 8
    __m128i narrow = UF_BITS == 16   ? _mm_loadu_si128((const __m128i *)from)
                     : UF_BITS == 32 ? _mm_loadu_si64(from)
                                     : _mm_loadu_si32(from);
    return (mask)X86(PASTE(cvtepu8, _epi, UF_BITS))(narrow) > 0;
#elif UF_NEON && UF_BITS > 8
    // GCC would widen the portable form lane by lane. This fills each lane with its own byte.
    uint64_t narrow = 0;
    memcpy(&narrow, from, LANES);
    const bytes source =
        (bytes){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} / (UF_BITS / 8);
    return (mask)vqtbl1q_u8((bytes)vdupq_n_u64(narrow), source) != 0;
#else
    uint8_t __attribute__((vector_size(LANES))) narrow;
    memcpy(&narrow, from, LANES);
    return __builtin_convertvector(narrow, mask) != 0;
#endif
}
