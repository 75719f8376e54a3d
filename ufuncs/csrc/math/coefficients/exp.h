// Written by `python -m tools.fit exp` from tools/fit/cores/exp.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define LOG2_E (0x1.715476p+0f)
#define LN2_HI (0x1.62e43p-1f)
#define LN2_LO (-0x1.05c61p-29f)
// (exp(r) - 1 - r) / r**2 on [-0.3466, 0.3466], error 2**-28.3
static const lane EXP_TAIL[] = {0x1.fffffcp-2f, 0x1.555492p-3f, 0x1.5558aap-5f, 0x1.12396cp-7f,
                                0x1.6a5232p-10f};
#else
#define LOG2_E (0x1.71547652b82fep+0)
#define LN2_HI (0x1.62e42fefa39efp-1)
#define LN2_LO (0x1.abc9e3b39803fp-56)
// (exp(r) - 1 - r) / r**2 on [-0.3466, 0.3466], error 2**-57.9
static const lane EXP_TAIL[] = {0x1.000000000000ap-1,  0x1.555555555550cp-3,  0x1.5555555550799p-5,
                                0x1.111111112468bp-7,  0x1.6c16c18439cdap-10, 0x1.a01a013848a65p-13,
                                0x1.a0199a0c15effp-16, 0x1.71df0c5dbe549p-19, 0x1.28ad5f267d6fp-22,
                                0x1.ad9ff4a716f4ep-26};
#endif
