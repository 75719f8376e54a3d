// Loads, stores and moves between lanes. Nothing needs alignment unless it says so.
#pragma once

#include "masks.h"

typedef lane __attribute__((aligned(1), may_alias)) stored_lane;
typedef vec __attribute__((aligned(1), may_alias)) stored_vec;

INLINE lane load_lane(const void *from) { return *(const stored_lane *)from; }
INLINE void store_lane(void *to, lane value) { *(stored_lane *)to = value; }
INLINE vec v_load(const void *from) { return *(const stored_vec *)from; }
INLINE void v_store(void *to, vec v) { *(stored_vec *)to = v; }

// Stores to an aligned address past the caches. uf_finish_streaming() must follow.
INLINE void v_stream(void *to, vec v) {
#if UF_AVX512
    _mm512_stream_si512(to, (native_int)v);
#elif UF_AVX2
    _mm256_stream_si256(to, (native_int)v);
#elif UF_SSE2
    _mm_stream_si128(to, (native_int)v);
#else
    v_store(to, v);
#endif
}

// The mask of the first count <= LANES lanes.
INLINE mask v_first_lanes(size_t count) {
    mask index;
    UNROLLED_FULLY
    EACH_LANE(i)
        index[i] = (signed_lane)i;
    return index < (signed_lane)count;
}

// The first count <= LANES lanes from memory, and the others from `padding`.
INLINE vec v_load_partial(const void *from, size_t count, vec padding) {
#if UF_AVX512
    return (vec)X86(PASTE(mask_loadu, _epi, UF_BITS))((native_int)padding,
                                                      native_mask(v_first_lanes(count)), from);
#elif UF_AVX2 && UF_BITS >= 32
    mask wanted = v_first_lanes(count);
    return v_select(wanted, (vec)_mm256_maskload_epi32(from, (native_int)wanted), padding);
#else
    memcpy(&padding, from, count * sizeof(lane));
    return padding;
#endif
}

// Stores the first count <= LANES lanes.
INLINE void v_store_partial(void *to, size_t count, vec v) {
#if UF_AVX512
    X86(PASTE(mask_storeu, _epi, UF_BITS))(to, native_mask(v_first_lanes(count)), (native_int)v);
#else
    memcpy(to, &v, count * sizeof(lane));
#endif
}

// Has every lane of x computed. Clang would put anything into lanes that nobody reads, and the
// arithmetic on that can raise flags.
INLINE vec v_in_full(vec x) {
#if defined(__clang__) && UF_FLOAT && UF_X86
    __asm__("" : "+v"(x));
#elif defined(__clang__) && UF_FLOAT && UF_NEON
    __asm__("" : "+w"(x));
#endif
    return x;
}

// Exchanges the lanes that lie `distance` apart, a constant power of two.
INLINE vec v_exchange(vec v, int distance) {
    // Not every tier can shuffle narrower lanes across a vector.
#if UF_BITS == 64
    typedef VECTOR_OF(uint64_t) words;
#else
    typedef VECTOR_OF(uint32_t) words;
#endif
    const words given = (words)v;
    const int apart = distance * sizeof(lane), word = sizeof given[0];
    if (apart == 1)
        return (vec)((given & 0xff00ff) << 8 | (given >> 8 & 0xff00ff));
    if (apart == 2)
        return (vec)(given << 16 | given >> 16);
#if defined(__clang__)
    words exchanged;
    UNROLLED_FULLY
    for (int i = 0; i < UF_WIDTH / word; i++)
        exchanged[i] = given[i ^ apart / word];
    return (vec)exchanged;
#else
    // From a table, since GCC would fill in a loop's lanes at run time.
    static const __typeof__(given[0]) positions[] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                     8, 9, 10, 11, 12, 13, 14, 15};
    words own;
    memcpy(&own, positions, sizeof own);
    return (vec)__builtin_shuffle(given, own ^ (uint8_t)(apart / word));
#endif
}
