// Written by `python -m tools.fit erf` from tools/fit/cores/erf.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define ERF_SPLIT (0x1.28p+0f)
#define ERF_LIMIT (0x1p+2f)
// erf(a) / a - 1 in t = a**2 on [0, 1.337], error 2**-26.0
static const lane ERF_NEAR[] = {0x1.06eba6p-3f, -0x1.8127p-2f,    0x1.ce231ep-4f, -0x1.b7664ep-6f,
                                0x1.50265cp-8f, -0x1.8bbd68p-11f, 0x1.10424ep-14f};
// erfc(a) ** (1 / 8) on [1.156, 4], error 2**-27.5
static const lane ERF_FAR[] = {0x1.005124p+0f, -0x1.2c1ae2p-3f, -0x1.e5207cp-5f, -0x1.ad4acap-7f,
                               0x1.bffc6cp-7f, -0x1.59bfdp-9f,  0x1.5ab02ap-13f};
#else
#define ERF_SPLIT (0x1.68p+0)
#define ERF_LIMIT (0x1.8p+2)
// erf(a) / a - 1 in t = a**2 on [0, 1.978], error 2**-55.3
static const lane ERF_NEAR[] = {
    0x1.06eba8214db68p-3,  -0x1.812746b03799cp-2,  0x1.ce2f21a040436p-4,  -0x1.b82ce31207c2cp-6,
    0x1.565bcd00d4e61p-8,  -0x1.c02db249aa5adp-11, 0x1.f9a30314d3944p-14, -0x1.f4d05c3eb2d25p-17,
    0x1.b9d2d151cb4cep-20, -0x1.5ee6c1a8094cbp-23, 0x1.f7390078fd527p-27, -0x1.3e5affeb06d9fp-30,
    0x1.41b763e6f5d79p-34, -0x1.7c3c100636eb8p-39};
// erfc(a) ** (1 / 8) on [1.406, 6], error 2**-53.6
static const lane ERF_FAR[] = {
    0x1.ffff9c3531293p-1,   -0x1.20d235048eacap-3, -0x1.1d807e682cc01p-4,  -0x1.fc32ff18121cfp-10,
    0x1.a1b207bb5b04fp-8,   0x1.af56353d0054fp-12, -0x1.687f79c1fcb7ep-11, 0x1.8f659f40c6751p-13,
    -0x1.939d477a3c09ep-15, 0x1.b67e2284f839cp-17, -0x1.659b6bb07b619p-19, 0x1.7723d5e49d849p-22,
    -0x1.e06705cc08bf3p-26, 0x1.567c471043fa6p-30, -0x1.9d9bc8f122bf9p-36};
#endif
