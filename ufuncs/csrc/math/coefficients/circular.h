// Written by `python -m tools.fit circular` from tools/fit/cores/circular.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
// (sin(r) / r - 1) / z with z = r**2 on [0, 0.6292], error 2**-27.8
static const lane SIN_TAIL[] = {-0x1.555544p-3f, 0x1.1106c6p-7f, -0x1.991c28p-13f};
// (cos(r) - 1) / z with z = r**2 on [0, 0.6292], error 2**-24.8
static const lane COS_TAIL[] = {-0x1.ffffb6p-2f, 0x1.553ed6p-5f, -0x1.64530ap-10f};
// (r cot(r) - 1) / z with z = r**2 on [0, 0.6292], error 2**-27.2
static const lane COT_TAIL[] = {-0x1.555542p-2f, -0x1.6c291p-6f, -0x1.12bb5p-9f, -0x1.048adep-12f};
#else
// (sin(r) / r - 1) / z with z = r**2 on [0, 0.6169], error 2**-63.2
static const lane SIN_TAIL[] = {
    -0x1.5555555555555p-3,  0x1.1111111111068p-7,  -0x1.a01a019ffe08bp-13, 0x1.71de3a332c201p-19,
    -0x1.ae642b99172edp-26, 0x1.610939f49e08ap-33, -0x1.9fb6659f4ccdep-41};
// (cos(r) - 1) / z with z = r**2 on [0, 0.6169], error 2**-64.2
static const lane COS_TAIL[] = {-0x1p-1,
                                0x1.555555555554cp-5,
                                -0x1.6c16c16c1521fp-10,
                                0x1.a01a019cbf62bp-16,
                                -0x1.27e4f812b68e2p-22,
                                0x1.1ee9f152a8418p-29,
                                -0x1.8fb131069a656p-37};
// (r cot(r) - 1) / z with z = r**2 on [0, 0.6169], error 2**-57.2
static const lane COT_TAIL[] = {
    -0x1.555555555556bp-2,  -0x1.6c16c16c1164fp-6,  -0x1.1566abc3bafcfp-9,
    -0x1.bbd776be8eb41p-13, -0x1.66a969f8a526fp-16, -0x1.2272bcbe03fep-19,
    -0x1.d8c42568b1cbdp-23, -0x1.6938a1f28d26fp-26, -0x1.aa85886e4bbdp-29};
#endif
