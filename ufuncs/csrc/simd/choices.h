// Choosing each lane's value from a few.
#pragma once

#include "masks.h"

// Zero where m holds, and x elsewhere. GCC would turn the portable form into a slower blend.
INLINE vec v_drop(mask m, vec x) {
#if UF_AVX2 && UF_FLOAT
    return X86_LANES(andnot)((vec)m, x);
#else
    return v_keep(~m, x);
#endif
}

// The lanes in which n is even.
INLINE mask v_is_even(bits n) { return (n & 1) == 0; }

// v_select between two constants, for when one mask chooses many. On AVX2 a byte shuffle leaves
// the multipliers free, where a blend would not.
INLINE vec v_select_constant(mask m, lane yes, lane no) {
#if UF_AVX2 && UF_FLOAT64
    bits source = ((bits)m & 0x0808080808080808) ^ 0x0706050403020100;
    return (vec)_mm256_shuffle_epi8((native_int)(vec){no, yes, no, yes}, (native_int)source);
#else
    return v_select(m, v_splat(yes), v_splat(no));
#endif
}

// Exchanges *a and *b where m holds.
INLINE void v_swap(mask m, vec *a, vec *b) {
    vec was_a = *a;
    *a = v_select(m, *b, *a);
    *b = (vec)((bits)was_a ^ (bits)*a ^ (bits)*b);
}

// table[index % count], for a constant power of two `count`.
INLINE vec v_table_entry(const lane *table, int count, bits index) {
#if UF_AVX2 && UF_FLOAT32
    if (count == 8)
        return _mm256_permutevar8x32_ps(_mm256_loadu_ps(table), (native_int)index);
#elif UF_AVX512 && UF_FLOAT32
    if (count == 8)
        return _mm512_permutexvar_ps((native_int)index,
                                     _mm512_broadcast_f32x8(_mm256_loadu_ps(table)));
#endif
    vec entries;
    index &= (unsigned_lane)(count - 1);
    UNROLLED_FULLY
    EACH_LANE(i)
        entries[i] = table[index[i]];
    return entries;
}
