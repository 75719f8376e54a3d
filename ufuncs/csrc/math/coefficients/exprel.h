// Written by `python -m tools.fit exprel` from tools/fit/cores/exprel.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define EXPREL_SLOPE_REACH (0x1p+1f)
// The slope of (exp(x) - 1) / x on [-2, 2], error 2**-26.8
static const lane EXPREL_SLOPE[] = {0x1p-1f,         0x1.555556p-2f,  0x1.fffffap-4f,
                                    0x1.1110f2p-5f,  0x1.c71d8ep-8f,  0x1.381a6ap-10f,
                                    0x1.6bfac4p-13f, 0x1.70b05ep-16f, 0x1.4ebd2cp-19f,
                                    0x1.225382p-22f, 0x1.811d0cp-26f};
#else
#define EXPREL_SLOPE_REACH (0x1p+1)
// The slope of (exp(x) - 1) / x on [-2, 2], error 2**-54.8
static const lane EXPREL_SLOPE[] = {0x1p-1,
                                    0x1.5555555555553p-2,
                                    0x1.ffffffffffff8p-4,
                                    0x1.11111111111ecp-5,
                                    0x1.c71c71c71ce4dp-8,
                                    0x1.381381380d4b1p-10,
                                    0x1.6c16c16be309dp-13,
                                    0x1.71de3a57f1b69p-16,
                                    0x1.4ce19afae4ca1p-19,
                                    0x1.0cfeb586e3af7p-22,
                                    0x1.8a869c1e4a7b5p-26,
                                    0x1.08db69083f2d7p-29,
                                    0x1.47ecee5ce306bp-33,
                                    0x1.78a7151bf5c8bp-37,
                                    0x1.930d5f91fea13p-41,
                                    0x1.96306f5140fd9p-45,
                                    0x1.923c2accdd8c1p-49,
                                    0x1.4e9429871f0e1p-53};
#endif
