// Transposition of floats, in pieces of 16 bytes: within those, every tier shuffles quickly.
#pragma once

#include "memory.h"

#define PIECE (128 / UF_BITS) // lanes
#define PIECES (UF_WIDTH / 16)

// Within each piece, the lanes of the lower or upper halves of `a` and `b` in turn.
INLINE vec v_interleave(vec a, vec b, bool upper) {
#if UF_X86
    return upper ? X86_LANES(unpackhi)(a, b) : X86_LANES(unpacklo)(a, b);
#elif UF_NEON
    return upper ? NEON_LANES(vzip2q)(a, b) : NEON_LANES(vzip1q)(a, b);
#else
    vec mixed;
    EACH_LANE(i)
        mixed[i] = (i % 2 ? b : a)[i / 2 + upper * LANES / 2];
    return mixed;
#endif
}

INLINE void v_transpose_pieces(vec v[PIECE]) {
    UNROLLED
    for (int round = 1; round < PIECE; round *= 2) {
        vec before[PIECE];
        UNROLLED
        for (int k = 0; k < PIECE; k++)
            before[k] = v[k];
        UNROLLED
        for (int k = 0; k < PIECE; k++)
            v[k] = v_interleave(before[k / 2], before[(k + PIECE) / 2], k % 2);
    }
}

INLINE vec v_load_pieces(const char *from, ptrdiff_t stride) {
#if UF_AVX2 || UF_AVX512
    __m256 low = _mm256_loadu2_m128((const float *)(from + stride), (const float *)from);
#if UF_AVX512
    from += 2 * stride;
    __m256 high = _mm256_loadu2_m128((const float *)(from + stride), (const float *)from);
    return (vec)_mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
#else
    return (vec)low;
#endif
#else
    (void)stride;
    return v_load(from);
#endif
}

INLINE void v_store_piece(char *to, vec v, int piece) {
#if UF_AVX512
    __m256 half =
        piece < 2 ? _mm512_castps512_ps256((__m512)v) : _mm512_extractf32x8_ps((__m512)v, 1);
#elif UF_AVX2
    __m256 half = (__m256)v;
#endif
#if UF_AVX2 || UF_AVX512
    _mm_storeu_ps((float *)to,
                  piece % 2 ? _mm256_extractf128_ps(half, 1) : _mm256_castps256_ps128(half));
#else
    (void)piece;
    v_store(to, v);
#endif
}

// Lane i of v[k] is element k of the piece at from + i * stride.
INLINE void v_load_transposed(vec v[PIECE], const char *from, ptrdiff_t stride) {
    UNROLLED
    for (int k = 0; k < PIECE; k++)
        v[k] = v_load_pieces(from + k * stride, PIECE * stride);
    v_transpose_pieces(v);
}

// The reverse, which spoils `v`. Where pieces overlap, the later one stays.
INLINE void v_store_transposed(char *to, ptrdiff_t stride, vec v[PIECE]) {
    v_transpose_pieces(v);
    UNROLLED_FULLY
    EACH_LANE(i)
        v_store_piece(to + i * stride, v[i % PIECE], i / PIECE);
}
