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
// The same, for the relative error of exp(r) - 1, on [-0.3466, 0.3466], error 2**-26.1
static const lane EXPM1_TAIL[] = {0x1.fffffep-2f, 0x1.5554b4p-3f, 0x1.5556f6p-5f, 0x1.12253ep-7f,
                                  0x1.6b9712p-10f};
// (exp(r) - 1) / r on [-0.3466, 0.3466], error 2**-23.9
static const lane EXP_ROUGH[] = {0x1.ffffeep-1f, 0x1.fffdc2p-2f, 0x1.555d42p-3f, 0x1.573b8ep-5f,
                                 0x1.0ebbdap-7f};
// r coth(r / 2) in z = r**2 on [0, 0.1201], error 2**-28.8
static const lane EXP_COTH[] = {0x1p+1f, 0x1.55551ep-3f, -0x1.6aa362p-9f};
// (2**r - 1) / r on [-0.5, 0.5], error 2**-23.9
static const lane EXP2_SLOPE[] = {0x1.62e424p-1f, 0x1.ebf9b6p-3f, 0x1.c6babap-5f, 0x1.3cec46p-7f,
                                  0x1.5aac76p-10f};
#else
#define LOG2_E (0x1.71547652b82fep+0)
#define LN2_HI (0x1.62e42fefa39efp-1)
#define LN2_LO (0x1.abc9e3b39803fp-56)
// (exp(r) - 1 - r) / r**2 on [-0.3466, 0.3466], error 2**-57.9
static const lane EXP_TAIL[] = {0x1.000000000000ap-1,  0x1.555555555550cp-3,  0x1.5555555550799p-5,
                                0x1.111111112468bp-7,  0x1.6c16c18439cdap-10, 0x1.a01a013848a65p-13,
                                0x1.a0199a0c15effp-16, 0x1.71df0c5dbe549p-19, 0x1.28ad5f267d6fp-22,
                                0x1.ad9ff4a716f4ep-26};
// The same, for the relative error of exp(r) - 1, on [-0.3466, 0.3466], error 2**-61.6
static const lane EXPM1_TAIL[] = {0x1p-1,
                                  0x1.5555555555559p-3,
                                  0x1.5555555555559p-5,
                                  0x1.111111110f70ap-7,
                                  0x1.6c16c16c16842p-10,
                                  0x1.a01a01af9c3c6p-13,
                                  0x1.a01a019e39b06p-16,
                                  0x1.71ddf93970e88p-19,
                                  0x1.27e4f90478a84p-22,
                                  0x1.af5d04987773ap-26,
                                  0x1.1f38549df60b9p-29};
// (exp(r) - 1) / r on [-0.3466, 0.3466], error 2**-58.3
static const lane EXP_ROUGH[] = {0x1p+0,
                                 0x1.0000000000007p-1,
                                 0x1.55555555554d2p-3,
                                 0x1.5555555551307p-5,
                                 0x1.1111111130ae6p-7,
                                 0x1.6c16c1825ce1dp-10,
                                 0x1.a01a00fe10e5bp-13,
                                 0x1.a0199e15f13dap-16,
                                 0x1.71df810c8d0e5p-19,
                                 0x1.28aa40cd97969p-22,
                                 0x1.acf74f0c4b4d5p-26};
// r coth(r / 2) in z = r**2 on [0, 0.1201], error 2**-60.0
static const lane EXP_COTH[] = {0x1p+1,
                                0x1.555555555553ep-3,
                                -0x1.6c16c16bebb95p-9,
                                0x1.1566aaf1eb665p-14,
                                -0x1.bbd41b11606d8p-20,
                                0x1.6375f28e107e8p-25};
// (2**r - 1 - r ln 2) / r**2 on [-0.5, 0.5], error 2**-63.5
static const lane EXP2_TAIL[] = {
    0x1.ebfbdff82c58fp-3,  0x1.c6b08d704a0c3p-5,  0x1.3b2ab6fba4d81p-7,  0x1.5d87fe78a48dbp-10,
    0x1.430912f8a9b2p-13,  0x1.ffcbfc6b38679p-17, 0x1.62c0215da8d8fp-20, 0x1.b524f03aecbe8p-24,
    0x1.e4d2241501544p-28, 0x1.e9e64c888369ap-32, 0x1.c0a2e710814fep-36};
#endif
