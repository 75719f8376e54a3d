// A thread's floating-point state, and the other hardware odds and ends that the driver needs.
// On x86 this goes to the SSE register directly: <fenv.h> also rewrites the slow x87 state.
#pragma once

#include "../kernel.h"

#include <fenv.h>
#include <stdatomic.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

INLINE uf_status uf_get_flags(void) {
#if defined(__x86_64__)
    unsigned raised = _mm_getcsr();
    return (raised >> 2 & (UF_DIVIDE | UF_OVERFLOW | UF_UNDERFLOW)) | (raised & 1) * UF_INVALID;
#else
    int raised = fetestexcept(FE_ALL_EXCEPT);
    return (raised & FE_DIVBYZERO ? UF_DIVIDE : 0) | (raised & FE_OVERFLOW ? UF_OVERFLOW : 0) |
           (raised & FE_UNDERFLOW ? UF_UNDERFLOW : 0) | (raised & FE_INVALID ? UF_INVALID : 0);
#endif
}

// Leaves exactly the floating-point flags of `status` raised, and returns those that were.
INLINE uf_status uf_swap_flags(uf_status status) {
    uf_status before = uf_get_flags();
    if (UNLIKELY(before != (status & UF_FLOATING_POINT))) {
#if defined(__x86_64__)
        unsigned raised =
            (status & (UF_DIVIDE | UF_OVERFLOW | UF_UNDERFLOW)) << 2 | !!(status & UF_INVALID);
        _mm_setcsr((_mm_getcsr() & ~0x1du) | raised);
#else
        feclearexcept(FE_ALL_EXCEPT);
        feraiseexcept(
            (status & UF_DIVIDE ? FE_DIVBYZERO : 0) | (status & UF_OVERFLOW ? FE_OVERFLOW : 0) |
            (status & UF_UNDERFLOW ? FE_UNDERFLOW : 0) | (status & UF_INVALID ? FE_INVALID : 0));
#endif
    }
    return before;
}

// The rounding mode and its like, which a worker takes over from the caller.
#if defined(__x86_64__)
typedef unsigned uf_modes;
INLINE void uf_get_modes(uf_modes *modes) { *modes = _mm_getcsr(); }
INLINE void uf_set_modes(const uf_modes *modes) { _mm_setcsr(*modes); }
#else
typedef fenv_t uf_modes;
INLINE void uf_get_modes(uf_modes *modes) { fegetenv(modes); }
INLINE void uf_set_modes(const uf_modes *modes) { fesetenv(modes); }
#endif

// Orders streaming stores before whatever this thread does next.
INLINE void uf_finish_streaming(void) {
#if defined(__x86_64__)
    _mm_sfence();
#endif
}

// One turn of a spin loop.
INLINE void uf_relax(void) {
#if defined(__x86_64__)
    _mm_pause();
#else
    atomic_signal_fence(memory_order_seq_cst);
#endif
}
