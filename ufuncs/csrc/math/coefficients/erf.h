// Written by `python -m tools.fit erf` from tools/fit/cores/erf.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define ERF_SPLIT (0x1.2p+0f)
#define ERF_LIMIT (0x1p+2f)
// erf(a) / a - 1 in t = a**2 on [0, 1.266], error 2**-27.2
static const lane ERF_NEAR[] = {0x1.06eba8p-3f, -0x1.81272ep-2f,  0x1.ce2984p-4f, -0x1.b7bbdep-6f,
                                0x1.522eeep-8f, -0x1.972842p-11f, 0x1.284852p-14f};
// erfc(a) ** (1 / 8) in t = a * ERF_SPLIT on [1.266, 4.5], error 2**-27.1
static const lane ERF_FAR[] = {0x1.004b94p+0f, -0x1.0a36e2p-3f,  -0x1.821dbp-5f, -0x1.25f25ap-7f,
                               0x1.14dd4ep-7f, -0x1.7b5b64p-10f, 0x1.5074dcp-14f};
#else
#define ERF_SPLIT (0x1.68p+0)
#define ERF_LIMIT (0x1.8p+2)
// erf(a) / a - 1 in t = a**2 on [0, 1.978], error 2**-56.3
static const lane ERF_NEAR[] = {
    0x1.06eba8214db69p-3,  -0x1.812746b037a1p-2,   0x1.ce2f21a043fb7p-4,  -0x1.b82ce312c5065p-6,
    0x1.565bcd1467cd4p-8,  -0x1.c02db4b682b9cp-11, 0x1.f9a334f494335p-14, -0x1.f4d31521dfeb8p-17,
    0x1.b9ed5a001e7ebp-20, -0x1.5f9d1d90eb6a7p-23, 0x1.fe195e71fd9dep-27, -0x1.552a896bf355cp-30,
    0x1.a4c18ae993b59p-34, -0x1.bb80cdd25e7bcp-38, 0x1.219b4980bedd4p-42};
// erfc(a) ** (1 / 8) in t = a * ERF_SPLIT on [1.978, 8.438], error 2**-53.6
static const lane ERF_FAR[] = {
    0x1.ffff9c3531293p-1,   -0x1.9ac48fab7594dp-4, -0x1.20bea27b4f43dp-5,  -0x1.6d7da0b6a2922p-11,
    0x1.ab3cda3f4b0fap-10,  0x1.39bc4f0ecd1eap-14, -0x1.74ebf00bdacffp-14, 0x1.25cdb38159e4p-16,
    -0x1.a64425c275a2bp-19, 0x1.463a0b18745abp-21, -0x1.7a61dc087e542p-24, 0x1.1a4393649cb26p-27,
    -0x1.010ada0f1fa3dp-31, 0x1.049eefc8e9adfp-36, -0x1.bfa28a91c7039p-43};
#endif
