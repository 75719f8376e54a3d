// Written by `python -m tools.fit polygamma` from tools/fit/cores/polygamma.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define INVERSE_E_HI (0x1.78b564p-2f)
#define INVERSE_E_LO (-0x1.3a621ap-27f)
// The Bernoulli numbers B(2 j) over (2 j)!, from j = 1
static const lane EULER_MACLAURIN[] = {0x1.555556p-4f, -0x1.6c16c2p-10f, 0x1.1566acp-15f,
                                       -0x1.bbd77ap-21f};
#else
#define INVERSE_E_HI (0x1.78b56362cef38p-2)
#define INVERSE_E_LO (-0x1.ca8a4270fadf5p-57)
// The Bernoulli numbers B(2 j) over (2 j)!, from j = 1
static const lane EULER_MACLAURIN[] = {
    0x1.5555555555555p-4,   -0x1.6c16c16c16c17p-10, 0x1.1566abc011567p-15,
    -0x1.bbd779334ef0bp-21, 0x1.66a8f2bf70ebep-26,  -0x1.22805d644267fp-31,
    0x1.d6db2c4e09162p-37,  -0x1.7da4e1f79955cp-42, 0x1.355871d652e9ep-47};
#endif
