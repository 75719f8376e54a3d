// Written by `python -m tools.fit tails` from tools/fit/cores/tails.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define INVERSE_ROOT_PI (0x1.20dd76p-1f)
// The lead of 1 / erfcx(a)
static const lane OVER_ERFCX_LEAD[] = {0x1p+0f, 0x1.c5bf8ap+0f};
#define OVER_ERFCX_REACH (0x1p+14f)
// The numerator of the rest over the argument, on [0, 1.638e+04], error 2**-28.7
static const lane OVER_ERFCX_ABOVE[] = {-0x1.49c42cp-1f, -0x1.7507b6p-1f, -0x1.8f2afep-2f,
                                        -0x1.cbab56p-4f, -0x1.f0c9acp-7f};
// Its denominator
static const lane OVER_ERFCX_BELOW[] = {0x1p+0f,        0x1.8e30f6p+0f, 0x1.28e882p+0f,
                                        0x1.0095e8p-1f, 0x1.015a78p-3f, 0x1.f0c99p-7f};
// The lead of -1 / erfcx'(a)
static const lane OVER_ERFCX_FALL_LEAD[] = {0x1.c5bf8ap-1f, 0x0p+0f, 0x1.c5bf8ap+0f};
#define OVER_ERFCX_FALL_REACH (0x1p+8f)
// The numerator of the rest over the argument, on [0, 256], error 2**-28.3
static const lane OVER_ERFCX_FALL_ABOVE[] = {0x1.921fb8p+0f, 0x1.40a738p+0f, 0x1.0fbc9cp-1f,
                                             0x1.023282p-3f, 0x1.ddf5f2p-7f};
// Its denominator
static const lane OVER_ERFCX_FALL_BELOW[] = {0x1p+0f,        0x1.481ddep+0f, 0x1.a24e68p-1f,
                                             0x1.3ef906p-2f, 0x1.2364aep-4f, 0x1.0da764p-7f};
// The lead of the normal density over its tail
static const lane HAZARD_LEAD[] = {0x1.988454p-1f, 0x1p+0f};
#define HAZARD_REACH (0x1p+14f)
// The numerator of the rest over the argument, on [0, 1.638e+04], error 2**-28.4
static const lane HAZARD_ABOVE[] = {-0x1.7419f6p-2f, -0x1.29a512p-2f, -0x1.c271aap-4f,
                                    -0x1.6ece64p-6f, -0x1.1857d2p-9f};
// Its denominator
static const lane HAZARD_BELOW[] = {0x1p+0f,       0x1.19920cp+0f, 0x1.28ec4ap-1f,
                                    0x1.6ae59p-3f, 0x1.0162eap-5f, 0x1.5f5b8cp-9f};
#else
#define INVERSE_ROOT_PI (0x1.20dd750429b6dp-1)
// The lead of 1 / erfcx(a)
static const lane OVER_ERFCX_LEAD[] = {0x1p+0, 0x1.c5bf891b4ef6bp+0};
#define OVER_ERFCX_REACH (0x1p+28)
// The numerator of the rest over the argument, on [0, 2.684e+08], error 2**-56.2
static const lane OVER_ERFCX_ABOVE[] = {
    -0x1.49c4282e4a7e8p-1,  -0x1.4a8078f235f33p+0, -0x1.47eb3beca6ac5p+0, -0x1.9f39e6f103bd3p-1,
    -0x1.6e9a08e892e34p-2,  -0x1.d26e53d786429p-4, -0x1.abad31e76a9ebp-6, -0x1.118aac61292e7p-8,
    -0x1.beabab5c1d40cp-12, -0x1.6898b38faec0cp-16};
// Its denominator
static const lane OVER_ERFCX_BELOW[] = {0x1p+0,
                                        0x1.36df8cbab2056p+1,
                                        0x1.74f9390c68fadp+1,
                                        0x1.1e7cb783f3f94p+1,
                                        0x1.3587c6763e9c9p+0,
                                        0x1.e9b8d45b0b7eep-2,
                                        0x1.1f193e36b1001p-3,
                                        0x1.edb2300dee189p-6,
                                        0x1.2b6382575ae85p-8,
                                        0x1.d2a4cb6277768p-12,
                                        0x1.6898b38faec9bp-16};
// The lead of -1 / erfcx'(a)
static const lane OVER_ERFCX_FALL_LEAD[] = {0x1.c5bf891b4ef6bp-1, 0x0p+0, 0x1.c5bf891b4ef6bp+0};
#define OVER_ERFCX_FALL_REACH (0x1p+15)
// The numerator of the rest over the argument, on [0, 3.277e+04], error 2**-55.2
static const lane OVER_ERFCX_FALL_ABOVE[] = {
    0x1.921fb54442d06p+0,  0x1.3ccd16c276182p+1, 0x1.01fcfc6a2d758p+1, 0x1.13b9e7d2abb49p+0,
    0x1.a4081ab5c29fdp-2,  0x1.d57be4239c302p-4, 0x1.8029bce376b6cp-6, 0x1.bccad8a12d2fdp-9,
    0x1.4d1f34be925e5p-12, 0x1.f44ec94738d0bp-17};
// Its denominator
static const lane OVER_ERFCX_FALL_BELOW[] = {0x1p+0,
                                             0x1.07ac3efe27a61p+1,
                                             0x1.11d081f6a89aep+1,
                                             0x1.726e5568bf13dp+0,
                                             0x1.65e7fdbb9e00ap-1,
                                             0x1.00bf0ac50e992p-2,
                                             0x1.1489a9a3f689cp-4,
                                             0x1.ba4a9bac47981p-7,
                                             0x1.f933c84db134fp-10,
                                             0x1.77e3478b40bdep-13,
                                             0x1.1a44b79208e74p-17};
// The lead of the normal density over its tail
static const lane HAZARD_LEAD[] = {0x1.9884533d43651p-1, 0x1p+0};
#define HAZARD_REACH (0x1p+28)
// The numerator of the rest over the argument, on [0, 2.684e+08], error 2**-56.2
static const lane HAZARD_ABOVE[] = {
    -0x1.7419f246c6ee5p-2,  -0x1.07c316c2c8d9ep-1, -0x1.722cf51abe7cbp-2,  -0x1.4b82b232d117cp-3,
    -0x1.9e027d4e3e8fp-5,   -0x1.748c451188448p-7, -0x1.e333437c95bbbp-10, -0x1.b52f1d157141ep-13,
    -0x1.f8f24fdf089f7p-17, -0x1.205b0e830f3e5p-21};
// Its denominator
static const lane HAZARD_BELOW[] = {0x1p+0,
                                    0x1.b7b92e4c73651p+0,
                                    0x1.751b8036d0acep+0,
                                    0x1.955e6a4ffeb64p-1,
                                    0x1.35bfcb3019881p-2,
                                    0x1.5a98723693bd1p-4,
                                    0x1.1f69e55c5a10dp-6,
                                    0x1.5d8e96f2a32fap-9,
                                    0x1.2bdc178e5d91ep-12,
                                    0x1.4a953b8d3bbcdp-16,
                                    0x1.696677a4378bdp-21};
#endif
