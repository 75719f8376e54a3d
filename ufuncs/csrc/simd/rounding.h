// Approximations are designed for rounding to nearest, so they set a caller's other mode aside.
// Their reductions would otherwise leave the polynomials' ranges, and their exact sums be inexact.
#pragma once

#include "../kernel.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#define TO_NEAREST _MM_ROUND_NEAREST
#else
#include <fenv.h>
#define TO_NEAREST FE_TONEAREST
#endif

// Returns the mode from before. No load or store moves past it.
static __attribute__((noinline, cold, unused)) int swap_rounding(int mode) {
    __asm__ volatile("" ::: "memory");
#if defined(__x86_64__)
    // A worker gets only the SSE register from its caller, and <fenv.h> may ask the x87 one.
    const int before = (int)_MM_GET_ROUNDING_MODE();
    _MM_SET_ROUNDING_MODE((unsigned)mode);
#else
    const int before = fegetround();
    fesetround(mode);
#endif
    return before;
}

// Two additions tell sooner than the control register does.
INLINE bool rounds_to_nearest(void) {
    static const volatile float stored = 0x1p-30f;
    const float tiny = stored;
    return 1 + tiny == 1 - tiny;
}

// Returns what restore_rounding needs.
INLINE int round_to_nearest(void) {
    return UNLIKELY(!rounds_to_nearest()) ? swap_rounding(TO_NEAREST) : TO_NEAREST;
}

INLINE void restore_rounding(int mode) {
    if (UNLIKELY(mode != TO_NEAREST))
        swap_rounding(mode);
}
