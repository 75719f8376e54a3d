// A function of a >= 0 as a short polynomial that takes the lead, and a rational rest:
//
//     f(a) = LEAD(a) + a ABOVE(a) / BELOW(a).
//
// The rest is a small part of f, so the roundings of its long polynomials count for little. It is
// held beyond REACH, where it no longer shows. `Bent` in tools/fit/items.py writes the constants.
#pragma once

#include "polynomial.h"

typedef struct {
    vec lead, above, below;
} bent;

#define BENT(name, a) BENT_HELD(name, a, v_min(v_splat(name##_REACH), a))

// For an `a` that is known to be within reach.
#define BENT_WITHIN(name, a) BENT_HELD(name, a, a)

#define BENT_HELD(name, a, held)                                                                   \
    ((bent){POLYNOMIAL(a, name##_LEAD), POLYNOMIAL(held, name##_ABOVE) * (held),                   \
            POLYNOMIAL(held, name##_BELOW)})

INLINE bent bent_select(mask m, bent yes, bent no) {
    return (bent){v_select(m, yes.lead, no.lead), v_select(m, yes.above, no.above),
                  v_select(m, yes.below, no.below)};
}

INLINE vec bent_value(bent f) { return f.lead + f.above / f.below; }

// With a rounding fewer than the product of the value.
INLINE vec bent_times(bent f, vec factor) {
    return v_fma(factor, f.lead, factor * (f.above / f.below));
}

// 1 / f in one division. It overflows on the way long before f would.
INLINE vec bent_reciprocal(bent f) { return f.below / v_fma(f.lead, f.below, f.above); }

// From here on, a function with an expansion in 1 / a equals its first term.
#define ASYMPTOTIC BY_DTYPE(0x1p26f, 0x1p56)
