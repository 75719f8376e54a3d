// Integers as floats, where a tier has no instruction for it.
#pragma once

#include "simd.h"

#if UF_FLOAT64
INLINE vec v_from_signed(mask x) {
#if UF_AVX2 || UF_SSE2
    // Each half is exact in the low bits of a large float, so only their sum rounds. Rounding
    // downward would make that -0.0 for zero, but for the sign taken from x.
    const vec high = (vec)(((bits)x ^ SIGN_BIT) >> 32 | (bits)v_splat(0x1p84));
    const vec low = (vec)(((bits)x & UINT32_MAX) | (bits)v_splat(0x1p52));
    return (vec)((bits)(high - (0x1p84 + 0x1p63 + 0x1p52) + low) & ((bits)x | ~SIGN_BIT));
#else
    return __builtin_convertvector(x, vec);
#endif
}
#endif
