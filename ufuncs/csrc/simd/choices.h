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

// One value where n is even, and another where it is odd.
INLINE vec v_by_parity(bits n, vec even, vec odd) {
#if UF_AVX2 && UF_FLOAT
    return X86_LANES(blendv)(even, odd, (vec)(n << (UF_BITS - 1)));
#else
    return v_select(v_is_even(n), even, odd);
#endif
}

// The same for two constants. On AVX2 a shuffle leaves the multipliers free, where a blend would
// not.
INLINE vec v_constant_by_parity(bits n, lane even, lane odd) {
#if UF_AVX2 && UF_FLOAT64
    return _mm256_permutevar_pd((vec){even, odd, even, odd}, (native_int)(n << 1));
#elif UF_AVX2 && UF_FLOAT32
    return _mm256_permutevar_ps((vec){even, odd, even, odd, even, odd, even, odd}, (native_int)n);
#else
    return v_by_parity(n, v_splat(even), v_splat(odd));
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
