// Written by `python -m tools.fit arcs` from tools/fit/cores/arcs.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define QUARTER_PI (0x1.921fb6p-1f)
#define RIGHT_ANGLE_HEAD (0x1.9p+0f)
#define RIGHT_ANGLE_REST (0x1.0fdaa2p-7f)
// (asin(s) / s - 1) / z with z = s**2 on [0, 0.25], error 2**-27.6
static const lane ASIN_TAIL[] = {0x1.5555cap-3f, 0x1.33016ap-4f, 0x1.748a2cp-5f, 0x1.8bb536p-6f,
                                 0x1.59cc94p-5f};
#define SHALLOW (0x1p-1f)
// (atan(t) / t - 1) / z with z = t**2 on [0, 0.25], error 2**-26.7
static const lane ATAN_TAIL[] = {-0x1.55552cp-2f, 0x1.9983eep-3f, -0x1.22bdc4p-3f, 0x1.a48234p-4f,
                                 -0x1.b32c4ep-5f};
#else
#define QUARTER_PI (0x1.921fb54442d18p-1)
#define RIGHT_ANGLE_HEAD (0x1.9p+0)
#define RIGHT_ANGLE_REST (0x1.0fdaa22168c23p-7)
// (asin(s) / s - 1) / z with z = s**2 on [0, 0.25], error 2**-55.9
static const lane ASIN_TAIL[] = {0x1.5555555555387p-3, 0x1.333333336f882p-4,  0x1.6db6db41d40e4p-5,
                                 0x1.f1c72c6d3b5fap-6, 0x1.6e89ef7c2f879p-6,  0x1.1c6c2792b0377p-6,
                                 0x1.c6f881b6b023ap-7, 0x1.8ee4890d9de99p-7,  0x1.aab4c314a494ep-8,
                                 0x1.40b115dda9acep-6, -0x1.0af3866781071p-6, 0x1.05cde33b214fap-5};
#define SHALLOW (0x1.17c5fad91e2b1p-1)
// (atan(t) / t - 1) / z with z = t**2 on [0, 0.2986], error 2**-54.2
static const lane ATAN_TAIL[] = {
    -0x1.5555555555471p-2, 0x1.999999997daa2p-3, -0x1.2492491b0c3a2p-3, 0x1.c71c6e86eeb47p-4,
    -0x1.745cc4320f072p-4, 0x1.3b0e6a9dd6e6ap-4, -0x1.10d7c814aed42p-4, 0x1.de8bd7f5dfa32p-5,
    -0x1.9ddf9444801c9p-5, 0x1.47db19da87ce8p-5, -0x1.93eea6ab5523fp-6, 0x1.0fa058382b793p-7};
// The arctangents of 2, 3, 4, 6 ... 16, of 0, and of 1/8, 3/16 ... 3/2, in two parts
static const lane SLOPE_ANGLES[][2] = {
    {0x1.1b6e192ebbe44p+0, 0x1.b1b466a88828ep-54},  {0x1.3fc176b7a856p+0, -0x1.441a3bd3f1083p-59},
    {0x1.5368c951e9cfdp+0, -0x1.96f47948a99f1p-54}, {0x1.67d8863bc99bdp+0, -0x1.9b7bd2e1e8c9cp-54},
    {0x1.7249faa996a21p+0, 0x1.a8cc1e7480c68p-54},  {0x1.7cd6f6dc59db4p+0, 0x1.69c1fed612cfcp-54},
    {0x1.82250768ac529p+0, -0x1.e78c96d05afcbp-58}, {0x0p+0, 0x0p+0},
    {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59}, {0x1.7b97b4bce5b02p-3, 0x1.347b0b4f881cap-58},
    {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},  {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
    {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},  {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},  {0x1.f730bd281f69bp-1, 0x1.007887af0cbbdp-56}};
// (atan(t) / t - 1) / z with z = t**2 on [0, 0.01235], error 2**-61.2
static const lane ATAN_STEP_TAIL[] = {-0x1.5555555555534p-2, 0x1.999999997fc54p-3,
                                      -0x1.249248ef65c95p-3, 0x1.c71c0d2e2d793p-4,
                                      -0x1.742cf10e4537ap-4, 0x1.2fb393beaeb4fp-4};
#endif
