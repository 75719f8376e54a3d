// Quotients of unsigned integers.
#pragma once

#include "pass.h"

// a / b rounded down, for b > 0.
INLINE bits quotient(__attribute__((unused)) uf_pass *pass, bits a, bits b) {
#if UF_BITS > DIVISIBLE_BITS
    if (rarely(pass, (a | b) >> DIVISIBLE_BITS != 0)) {
        EACH_LANE(i)
            a[i] /= b[i];
        return a;
    }
#endif
    return v_divide(a, b);
}

// Division by a number known in advance is a multiplication and two shifts (Granlund and
// Montgomery, "Division by invariant integers using multiplication", 1994). For divisor >= 2.
typedef struct {
    unsigned_lane multiplier;
    int shift;
} uf_inverse;

INLINE uf_inverse inverse_of(unsigned_lane divisor) {
    int shift = 63 - __builtin_clzll(divisor - 1);
    unsigned __int128 excess = ((unsigned __int128)2 << shift) - divisor;
    return (uf_inverse){(unsigned_lane)((excess << UF_BITS) / divisor + 1), shift};
}

INLINE bits quotient_by_inverse(bits a, bits multiplier, int shift) {
    bits high = v_multiply_high(a, multiplier);
    return v_shift_right_all(high + v_shift_right_all(a - high, 1), shift);
}
