// Written by `python -m tools.fit half_turns` from tools/fit/cores/half_turns.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
// (sin(pi r) / (pi r) - 1) / z with z = r**2 on [0, 0.25], error 2**-27.2
static const lane HALF_TURN_SINE[] = {-0x1.a51a5ap+0f, 0x1.9f9938p-1f, -0x1.86071ep-3f,
                                      0x1.94f394p-6f};
// The numerator of (pi r cot(pi r) / (1 - 4 z) - 1) / z on [0, 0.25], error 2**-29.2
static const lane HALF_TURN_COTANGENT_ABOVE[] = {0x1.6b9666p-1f, -0x1.6c397ep-3f};
// Its denominator
static const lane HALF_TURN_COTANGENT_BELOW[] = {0x1p+0f, -0x1.33c3fap+0f, 0x1.9e86ap-3f};
#define THIRD_OF_PI_SQUARED (0x1.a51a66p+1f)
// The numerator of ((pi / sin(pi r))**2 - 1 / z - pi**2 / 3) / z on [0, 0.25], error 2**-30.2
static const lane HALF_TURN_COSECANT_ABOVE[] = {0x1.9f9cc2p+2f, -0x1.86e3d2p+1f, 0x1.e1d542p-4f};
// Its denominator
static const lane HALF_TURN_COSECANT_BELOW[] = {0x1p+0f, -0x1.04b748p+1f, 0x1.0b4dc8p+0f};
#else
// (sin(pi r) / (pi r) - 1) / z with z = r**2 on [0, 0.25], error 2**-61.3
static const lane HALF_TURN_SINE[] = {
    -0x1.a51a6625307d3p+0, 0x1.9f9cb402bc429p-1,  -0x1.86a8e4720a1dbp-3,  0x1.ac6805cc89997p-6,
    -0x1.33816997b980fp-9, 0x1.3746a18410b72p-13, -0x1.d3e6a37118f92p-18, 0x1.07436e46210eap-22};
// The numerator of (pi r cot(pi r) / (1 - 4 z) - 1) / z on [0, 0.25], error 2**-60.5
static const lane HALF_TURN_COTANGENT_ABOVE[] = {0x1.6b96676b3e0b3p-1, -0x1.3bf16b1e2ecc3p-2,
                                                 0x1.0bd5bcfdd44fdp-5, -0x1.97f00728cad9cp-11};
// Its denominator
static const lane HALF_TURN_COTANGENT_BELOW[] = {0x1p+0, -0x1.62e12be494a81p+0,
                                                 0x1.b1be3f65cd768p-2, -0x1.3879d942ee799p-5,
                                                 0x1.ab56afe2f539fp-11};
#define THIRD_OF_PI_SQUARED (0x1.a51a6625307d3p+1)
// The numerator of ((pi / sin(pi r))**2 - 1 / z - pi**2 / 3) / z on [0, 0.25], error 2**-60.9
static const lane HALF_TURN_COSECANT_ABOVE[] = {0x1.9f9cb402bc47ap+2, -0x1.99c752df88f04p+2,
                                                0x1.22c45b23f14a1p+1, -0x1.07dd3144f48f6p-2,
                                                0x1.3f002489966b4p-13};
// Its denominator
static const lane HALF_TURN_COSECANT_BELOW[] = {0x1p+0, -0x1.46ba8ba696af3p+1, 0x1.178e08f37ce57p+1,
                                                -0x1.6bb1fcf8ea768p-1, 0x1.43207ee214b45p-4};
#endif
