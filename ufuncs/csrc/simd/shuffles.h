// The shuffles that make strided elements contiguous.
#pragma once

#include "memory.h"

// Every tier interleaves 16 bytes in one instruction, so squares of that width are transposed.
#define SQUARE (16 * 8 / UF_BITS)

INLINE void copy_transposed(char *to, ptrdiff_t to_stride, const char *from,
                            ptrdiff_t from_stride) {
#if UF_X86 || UF_NEON
    unsigned_lane __attribute__((vector_size(16))) rows[SQUARE], mixed[SQUARE];
    UNROLLED_FULLY
    for (int k = 0; k < SQUARE; k++)
        memcpy(&rows[k], from + k * from_stride, sizeof rows[k]);
    UNROLLED
    for (int round = 1; round < SQUARE; round *= 2) {
        UNROLLED
        for (int k = 0; k < SQUARE / 2; k++) {
#if UF_X86
            __m128i a = (__m128i)rows[k], b = (__m128i)rows[k + SQUARE / 2];
            mixed[2 * k] = (__typeof__(rows[0]))PASTE(_mm_unpacklo, _epi, UF_BITS)(a, b);
            mixed[2 * k + 1] = (__typeof__(rows[0]))PASTE(_mm_unpackhi, _epi, UF_BITS)(a, b);
#else
            mixed[2 * k] = NEON_BITS(vzip1q)(rows[k], rows[k + SQUARE / 2]);
            mixed[2 * k + 1] = NEON_BITS(vzip2q)(rows[k], rows[k + SQUARE / 2]);
#endif
        }
        UNROLLED_FULLY
        for (int k = 0; k < SQUARE; k++)
            rows[k] = mixed[k];
    }
    UNROLLED_FULLY
    for (int k = 0; k < SQUARE; k++)
        memcpy(to + k * to_stride, &rows[k], sizeof rows[k]);
#else
    for (int row = 0; row < SQUARE; row++) {
        for (int k = 0; k < SQUARE; k++)
            store_lane(to + row * to_stride + k * sizeof(lane),
                       load_lane(from + k * from_stride + row * sizeof(lane)));
    }
#endif
}

// Lanes 0, 2, 4 ... of `low`, then lanes 1, 3, 5 ... of `high`. With `high` loaded from one
// element before the end of `low`, that is every second element and nothing past the last.
INLINE vec v_every_second(vec low, vec high) {
#if UF_AVX2 && UF_BITS == 32
    return (vec)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps((__m256)low, (__m256)high, 0xd8),
                                      0xd8);
#elif UF_AVX2 && UF_BITS == 64
    return (vec)_mm256_permute4x64_pd(_mm256_blend_pd((__m256d)low, (__m256d)high, 0xa), 0xd8);
#elif defined(__clang__)
    vec picked;
    UNROLLED_FULLY
    EACH_LANE(i)
        picked[i] = i < LANES / 2 ? low[2 * i % LANES] : high[(2 * i + 1) % LANES];
    return picked;
#else
    mask source;
    UNROLLED_FULLY
    EACH_LANE(i)
        source[i] = (signed_lane)(2 * i + (i >= LANES / 2));
    return __builtin_shuffle(low, high, source);
#endif
}
