// Numbers of twice the precision, held as an unevaluated sum.
#pragma once

#include "../simd/simd.h"

typedef struct {
    vec hi, lo;
} extended;

// a + b exactly, for |a| >= |b| or a = 0.
INLINE extended ordered_sum(vec a, vec b) {
    vec hi = a + b;
    return (extended){hi, (a - hi) + b};
}

// a + b exactly.
INLINE extended exact_sum(vec a, vec b) {
    vec hi = a + b, from_b = hi - a;
    return (extended){hi, (a - (hi - from_b)) + (b - from_b)};
}

// a * b exactly, unless it underflows.
INLINE extended exact_product(vec a, vec b) {
    vec hi = a * b;
    return (extended){hi, v_fma(a, b, -hi)};
}

INLINE extended extended_product(extended a, vec b) {
    extended product = exact_product(a.hi, b);
    return (extended){product.hi, v_fma(a.lo, b, product.lo)};
}
