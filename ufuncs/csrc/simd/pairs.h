// Pairs of floats that lie side by side, as the parts of a complex number do.
//
// x86 shuffles within 16 bytes at less cost than across them. So the pairs of two vectors are
// separated into an order of their own, which joining undoes. Only a vector that meets memory
// unpaired needs to change its order.
#pragma once

#include "simd.h"

#if !UF_X86 && !UF_NEON
// The index-th lane of two vectors.
INLINE lane lane_of_two(vec low, vec high, int index) {
    return index < LANES ? low[index] : high[index - LANES];
}
#endif

// The first (0) or the second (1) of each pair in two vectors.
INLINE vec v_separate(vec low, vec high, int which) {
#if UF_X86 && UF_FLOAT32
    return which ? X86(shuffle_ps)(low, high, 0xdd) : X86(shuffle_ps)(low, high, 0x88);
#elif UF_X86
    return which ? X86(unpackhi_pd)(low, high) : X86(unpacklo_pd)(low, high);
#elif UF_NEON
    return which ? NEON_LANES(vuzp2q)(low, high) : NEON_LANES(vuzp1q)(low, high);
#else
    vec picked;
    EACH_LANE(i)
        picked[i] = lane_of_two(low, high, 2 * i + which);
    return picked;
#endif
}

// The low (0) or the high (1) vector of pairs.
INLINE vec v_join(vec firsts, vec seconds, int which) {
#if UF_X86
    return which ? X86_LANES(unpackhi)(firsts, seconds) : X86_LANES(unpacklo)(firsts, seconds);
#elif UF_NEON
    return which ? NEON_LANES(vzip2q)(firsts, seconds) : NEON_LANES(vzip1q)(firsts, seconds);
#else
    vec pairs;
    EACH_LANE(i)
        pairs[i] = lane_of_two(firsts, seconds, i % 2 * LANES + (which * LANES + i) / 2);
    return pairs;
#endif
}

// One pair, and zeros after it.
INLINE vec v_load_pair(const char *from) {
#if UF_FLOAT32
    double pair;
    memcpy(&pair, from, sizeof pair);
    return (vec)(VECTOR_OF(double)){pair};
#elif UF_AVX2
    return _mm256_zextpd128_pd256(_mm_loadu_pd((const double *)from));
#else
    return (vec){load_lane(from), load_lane(from + sizeof(lane))};
#endif
}

#if UF_AVX2 || UF_AVX512
// (a, b) and (c, d) give (fma(a, c, -b d), fma(a, d, b c)), for which x86 has an instruction.
INLINE vec v_multiply_pairs(vec x, vec y) {
#if UF_FLOAT32
    const vec firsts = X86(moveldup_ps)(x), seconds = X86(movehdup_ps)(x);
#else
    const vec firsts = X86(movedup_pd)(x), seconds = X86(unpackhi_pd)(x, x);
#endif
    return X86_LANES(fmaddsub)(firsts, y, seconds * v_exchange(y, 1));
}
#endif

INLINE vec v_to_memory_order(vec x) {
#if UF_AVX512
    return (vec)_mm512_permutexvar_pd(_mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0), (__m512d)x);
#elif UF_AVX2
    return (vec)_mm256_permute4x64_pd((__m256d)x, 0xd8);
#else
    return x;
#endif
}

INLINE vec v_from_memory_order(vec x) {
#if UF_AVX512
    return (vec)_mm512_permutexvar_pd(_mm512_set_epi64(7, 3, 6, 2, 5, 1, 4, 0), (__m512d)x);
#else
    return v_to_memory_order(x);
#endif
}
