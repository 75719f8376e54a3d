// Floating-point primitives. A plain `<` raises invalid on a quiet NaN, and so may these.
#pragma once

#include "masks.h"

#include <float.h>
#include <math.h>

#if UF_FLOAT32
#define BY_DTYPE(float32, float64) (float32)
#define LIBM(name) __builtin_##name##f
#else
#define BY_DTYPE(float32, float64) (float64)
#define LIBM(name) __builtin_##name
#endif

#define FRACTION_BITS BY_DTYPE(23, 52)
#define EXPONENT_BIAS BY_DTYPE(127, 1023)
#define LARGEST BY_DTYPE(FLT_MAX, DBL_MAX)
#define SMALLEST_NORMAL BY_DTYPE(FLT_MIN, DBL_MIN)
// From here on, every float is a whole number.
#define ALL_WHOLE BY_DTYPE(0x1p23f, 0x1p52)
#define EXPONENT_MASK ((unsigned_lane)(2 * EXPONENT_BIAS + 1) << FRACTION_BITS)

INLINE vec v_abs(vec x) {
#if UF_NEON
    return NEON_LANES(vabsq)(x);
#else
    return (vec)((bits)x & ~SIGN_BIT);
#endif
}

// x, negated where the sign bit of `sign` is set.
INLINE vec v_flip_sign(vec x, vec sign) { return (vec)((bits)x ^ ((bits)sign & SIGN_BIT)); }
INLINE vec v_copysign(vec x, vec sign) { return v_flip_sign(v_abs(x), sign); }
INLINE mask v_signbit(vec x) { return (mask)x < 0; }
INLINE mask v_isnan(vec x) { return x != x; }
INLINE mask v_isinf(vec x) { return v_abs(x) == (lane)INFINITY; }
INLINE mask v_isfinite(vec x) { return v_abs(x) < (lane)INFINITY; }

// Where either operand is NaN.
INLINE mask v_unordered(vec a, vec b) {
#if UF_AVX2
    return (mask)X86_LANES(cmp)(a, b, _CMP_UNORD_Q);
#else
    return v_isnan(a) | v_isnan(b);
#endif
}

// Where a < b does not hold, which includes NaN: the one-instruction test for "out of range".
INLINE mask v_not_less(vec a, vec b) {
#if UF_AVX2
    return (mask)X86_LANES(cmp)(a, b, _CMP_NLT_UQ);
#else
    return ~(a < b);
#endif
}

// a * b + c, rounded once.
#if UF_AVX2 || UF_AVX512
INLINE vec v_fma(vec a, vec b, vec c) { return X86_LANES(fmadd)(a, b, c); }
#elif UF_NEON
INLINE vec v_fma(vec a, vec b, vec c) { return NEON_LANES(vfmaq)(c, a, b); }
#else
static __attribute__((noinline, const, unused)) vec v_fma(vec a, vec b, vec c) {
    EACH_LANE(i)
        c[i] = LIBM(fma)(a[i], b[i], c[i]);
    return c;
}
#endif

INLINE vec v_sqrt(vec x) {
#if UF_X86
    return X86_LANES(sqrt)(x);
#elif UF_NEON
    return NEON_LANES(vsqrtq)(x);
#else
    EACH_LANE(i)
        x[i] = LIBM(sqrt)(x[i]);
    return x;
#endif
}

// a > b ? a : b, and a < b ? a : b. Both give b where either is NaN.
INLINE vec v_max(vec a, vec b) {
#if UF_X86
    return X86_LANES(max)(a, b);
#else
    return v_select(a > b, a, b);
#endif
}

INLINE vec v_min(vec a, vec b) {
#if UF_X86
    return X86_LANES(min)(a, b);
#else
    return v_select(a < b, a, b);
#endif
}

// IEEE 754's maximum and minimum: NaN propagates, and -0.0 lies below +0.0.
INLINE vec v_maximum(vec a, vec b) {
#if UF_NEON
    return NEON_LANES(vmaxq)(a, b);
#else
    // The larger one is negative only if both are.
    return v_select(v_isnan(a), a, (vec)((bits)v_max(a, b) & ((bits)a | ~SIGN_BIT)));
#endif
}

INLINE vec v_minimum(vec a, vec b) {
#if UF_NEON
    return NEON_LANES(vminq)(a, b);
#else
    // A NaN stays one whatever bits are added to it.
    return (vec)((bits)v_min(a, b) | (bits)v_min(b, a));
#endif
}

#if UF_AVX512
#define V_ROUND(x, mode, neon, libm) return X86_LANES(roundscale)(x, mode | _MM_FROUND_NO_EXC)
#elif UF_AVX2
#define V_ROUND(x, mode, neon, libm) return X86_LANES(round)(x, mode | _MM_FROUND_NO_EXC)
#elif UF_NEON
#define V_ROUND(x, mode, neon, libm) return NEON_LANES(neon)(x)
#else
#define V_ROUND(x, mode, neon, libm)                                                               \
    EACH_LANE(i)                                                                                   \
        x[i] = LIBM(libm)(x[i]);                                                                   \
    return x
#endif

INLINE vec v_floor(vec x) { V_ROUND(x, _MM_FROUND_TO_NEG_INF, vrndmq, floor); }
INLINE vec v_ceil(vec x) { V_ROUND(x, _MM_FROUND_TO_POS_INF, vrndpq, ceil); }
INLINE vec v_trunc(vec x) { V_ROUND(x, _MM_FROUND_TO_ZERO, vrndq, trunc); }
INLINE vec v_rint(vec x) { V_ROUND(x, _MM_FROUND_TO_NEAREST_INT, vrndnq, rint); }
