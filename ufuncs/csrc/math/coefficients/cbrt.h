// Written by `python -m tools.fit cbrt` from tools/fit/cores/cbrt.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
// (1 / cbrt(1 - d) - 1) / d on [-0.1, 0.1], error 2**-27.8
static const lane CBRT_STEP[] = {0x1.555556p-2f, 0x1.c719eep-3f, 0x1.61f48ap-3f, 0x1.2a29bap-3f,
                                 0x1.0386dcp-3f};
#else
// (1 / cbrt(1 - d) - 1) / d on [-0.1, 0.1], error 2**-23.6
static const lane CBRT_STEP[] = {0x1.55545424f8aabp-2, 0x1.c7189bb716933p-3, 0x1.652bb4db37e3dp-3,
                                 0x1.2ac4f51cd2e43p-3};
#endif
