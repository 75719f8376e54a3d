// Floats in memory, float64 in registers: for sums that must not drift. `half` is a constant that
// says the memory holds float16, and is for float32 files alone.
#pragma once

#include "simd.h"
#if UF_FLOAT32
#include "half.h"
#endif

typedef VECTOR_OF(double) totals;
typedef totals __attribute__((aligned(1), may_alias)) stored_totals;
enum { TOTALS = UF_WIDTH / sizeof(double) };

INLINE ptrdiff_t stored_size(bool half) { return half ? 2 : sizeof(lane); }

#if UF_FLOAT32
typedef float __attribute__((vector_size(UF_WIDTH / 2), aligned(1), may_alias)) singles;
typedef VECTOR_OF(uint16_t) shorts;

INLINE totals widen_singles(singles x) {
#if UF_AVX2 || UF_AVX512
    return X86(cvtps_pd)(x);
#elif UF_NEON
    return vcvt_f64_f32(x);
#else
    return __builtin_convertvector(x, totals);
#endif
}

INLINE double load_total(const char *from, bool half) {
    if (!half)
        return load_lane(from);
    uint16_t stored;
    memcpy(&stored, from, sizeof stored);
    shorts padded = {stored};
    return v_load_half((const char *)&padded)[0];
}

// Cuts to float32's digits, and keeps in the last of them whether anything was cut. Rounding that
// to float16 is then as good as rounding once.
INLINE totals rounded_to_odd(totals x) {
    const uint64_t cut = ((uint64_t)1 << 29) - 1;
    const VECTOR_OF(uint64_t) bits = (VECTOR_OF(uint64_t))x;
    return (totals)((bits | ((bits & cut) + cut)) & ~cut);
}

INLINE void store_total(char *to, double x, bool half) {
    char narrowed[2 * LANES];
    if (half) {
        v_store_half(narrowed, v_splat((float)rounded_to_odd((totals){x})[0]));
        memcpy(to, narrowed, 2);
    } else {
        store_lane(to, (float)x);
    }
}

INLINE totals v_load_totals(const char *from, bool half) {
    if (!half)
        return widen_singles(*(const singles *)from);
#if UF_AVX2
    return widen_singles(_mm_cvtph_ps(_mm_loadl_epi64((const __m128i *)from)));
#elif UF_AVX512
    return widen_singles(_mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)from)));
#else
    char padded[2 * LANES] = {0};
    memcpy(padded, from, 2 * TOTALS);
    vec x = v_load_half(padded);
    return widen_singles(*(const singles *)&x);
#endif
}

INLINE void v_store_totals(char *to, totals x, bool half) {
    singles narrow = __builtin_convertvector(half ? rounded_to_odd(x) : x, singles);
    if (!half) {
        *(singles *)to = narrow;
        return;
    }
#if UF_AVX2
    _mm_storel_epi64((__m128i *)to, _mm_cvtps_ph(narrow, _MM_FROUND_TO_NEAREST_INT));
#elif UF_AVX512
    _mm_storeu_si128((__m128i *)to, _mm256_cvtps_ph(narrow, _MM_FROUND_TO_NEAREST_INT));
#else
    char narrowed[2 * LANES];
    v_store_half(narrowed, v_load_partial(&narrow, TOTALS, (vec){0}));
    memcpy(to, narrowed, 2 * TOTALS);
#endif
}
#else
#define NEVER_HALF __attribute__((unused)) bool half
INLINE double load_total(const char *from, NEVER_HALF) { return load_lane(from); }
INLINE void store_total(char *to, double x, NEVER_HALF) { store_lane(to, x); }
INLINE totals v_load_totals(const char *from, NEVER_HALF) { return v_load(from); }
INLINE void v_store_totals(char *to, totals x, NEVER_HALF) { v_store(to, x); }
#endif
