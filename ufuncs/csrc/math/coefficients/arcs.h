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
#endif
