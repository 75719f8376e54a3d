// dtypes: complex
// Taking numbers apart and putting them together, and the casts from a complex dtype.
#include "../ops/conversion.h"
#include "define.h"

COMPLEX_KERNEL(real, NO_ERRORS, 2, AS_COMPLEX, AS_COMPLEX, AS_REAL, x) { return x; }
COMPLEX_KERNEL(imag, NO_ERRORS, 2, AS_COMPLEX, AS_COMPLEX, AS_REAL, x) { return c_swapped(x); }

COMPLEX_KERNEL(from_parts, NO_ERRORS, 2, AS_REAL, AS_REAL, AS_COMPLEX, x1, x2) {
    return (cvec){x1.re, x2.re};
}

typedef unsigned_lane __attribute__((aligned(1), may_alias)) stored_bits;

CONVERSION(swap_bytes, unsigned_lane, 2, 2,
           PASTE(__builtin_bswap, UF_BITS, )(((const stored_bits *)from)[2 * i + part]));
CONVERSION(cast_to_b8, uint8_t, 2, 1, (from[2 * i] != 0) | (from[2 * i + 1] != 0));
CONVERSION(cast_to_f32, float, 2, 1, (float)from[2 * i]);
CONVERSION(cast_to_f64, double, 2, 1, (double)from[2 * i]);
#if UF_FLOAT32
CONVERSION(cast_to_c128, double, 2, 2, (double)from[2 * i + part]);
#else
CONVERSION(cast_to_c64, float, 2, 2, (float)from[2 * i + part]);
#endif
