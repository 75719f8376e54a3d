// Written by `python -m tools.fit phase` from tools/fit/cores/phase.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
// ((cos(r) - 1) / z + 1 / 2) / z with z = r**2 on [0, 0.6292], error 2**-32.2
static const lane COSM1_TAIL[] = {0x1.55554cp-5f, -0x1.6c0d24p-10f, 0x1.9a22acp-16f};
#else
// ((cos(r) - 1) / z + 1 / 2) / z with z = r**2 on [0, 0.6169], error 2**-63.0
static const lane COSM1_TAIL[] = {0x1.555555555554fp-5,  -0x1.6c16c16c15829p-10,
                                  0x1.a01a019d4b968p-16, -0x1.27e4f870e09d2p-22,
                                  0x1.1eea2ce66b27ep-29, -0x1.8fcdf0b147755p-37};
#endif
