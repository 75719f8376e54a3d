// Written by `python -m tools.fit quantiles` from tools/fit/cores/quantiles.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define ROOT_TWO (0x1.6a09e6p+0f)
#define HALF_ROOT_PI (0x1.c5bf8ap-1f)
#define ROOT_TWO_PI (0x1.40d932p+1f)
#define TAIL_START (0x1p-12f)
// The lead of y / s in w = -log(1 - s**2)
static const lane QUANTILE_NEAR_LEAD[] = {0x1.c5bf8ap-1f, 0x1.ep-3f};
#define QUANTILE_NEAR_REACH (0x1.0a2b24p+3f)
// The numerator of the rest over the argument, on [0, 8.318], error 2**-26.9
static const lane QUANTILE_NEAR_ABOVE[] = {-0x1.358556p-9f, 0x1.753954p-7f, -0x1.a901e2p-10f,
                                           0x1.82b53ap-15f, -0x1.08e332p-16f};
// Its denominator
static const lane QUANTILE_NEAR_BELOW[] = {0x1p+0f, 0x1.16044p-4f, 0x1.d97ef4p-6f, 0x1.581812p-10f,
                                           0x1.b8de76p-14f};
// The lead of y in r = sqrt(-log(2 q))
static const lane QUANTILE_FAR_LEAD[] = {0x0p+0f, 0x1p+0f};
#define QUANTILE_FAR_REACH (0x1.48p+3f)
// The numerator of the rest over the argument, on [2.881, 10.25], error 2**-29.8
static const lane QUANTILE_FAR_ABOVE[] = {0x1.21bf34p-1f, -0x1.74551ap-1f, -0x1.94700ap-4f,
                                          -0x1.5d02cep-12f};
// Its denominator
static const lane QUANTILE_FAR_BELOW[] = {0x1p+0f, 0x1.a1b3f2p-2f, 0x1.ad009p+0f, 0x1.c38514p-1f,
                                          0x1.92b2e6p-5f};
// The lead of exp(-y**2) / (1 - s**2) in w
static const lane DENSITY_NEAR_LEAD[] = {0x1p+0f, 0x1.8p-3f};
#define DENSITY_NEAR_REACH (0x1.0a2b24p+3f)
// The numerator of the rest over the argument, on [0, 8.318], error 2**-27.7
static const lane DENSITY_NEAR_ABOVE[] = {0x1.bc08eep-6f, 0x1.ea02d8p-8f, -0x1.47916p-11f,
                                          0x1.6bd91p-17f, -0x1.88ff38p-17f};
// Its denominator
static const lane DENSITY_NEAR_BELOW[] = {0x1p+0f, 0x1.c2f2cap-4f, 0x1.e171bp-6f, 0x1.db45c8p-10f,
                                          0x1.9ca79ap-14f};
// The lead of exp(-y**2) / (2 q) in r
static const lane DENSITY_FAR_LEAD[] = {0x0p+0f, 0x1.cp-1f};
#define DENSITY_FAR_REACH (0x1.48p+3f)
// The numerator of the rest over the argument, on [2.881, 10.25], error 2**-27.9
static const lane DENSITY_FAR_ABOVE[] = {0x1.2ae382p+1f, -0x1.56a054p-1f, -0x1.08da64p-6f,
                                         0x1.003d3ep-6f};
// Its denominator
static const lane DENSITY_FAR_BELOW[] = {0x1p+0f, 0x1.7a9eb6p+0f, 0x1.8c0092p+1f, 0x1.4693ep+0f,
                                         0x1.edfd42p-10f};
#else
#define ROOT_TWO (0x1.6a09e667f3bcdp+0)
#define HALF_ROOT_PI (0x1.c5bf891b4ef6bp-1)
#define ROOT_TWO_PI (0x1.40d931ff62706p+1)
#define TAIL_START (0x1p-10)
// The lead of y / s in w = -log(1 - s**2)
static const lane QUANTILE_NEAR_LEAD[] = {0x1.c5bf891b4ef6bp-1, 0x1.ep-3};
#define QUANTILE_NEAR_REACH (0x1.bb9d3beb8c86bp+2)
// The numerator of the rest over the argument, on [0, 6.931], error 2**-55.6
static const lane QUANTILE_NEAR_ABOVE[] = {
    -0x1.3581340467c92p-9,  0x1.7391b2e970fb7p-7,   -0x1.785d8c99a8df2p-10,
    0x1.2471873fe2d6bp-12,  -0x1.9926ce182b162p-15, 0x1.59e1b8a464d6cp-21,
    -0x1.b01c12e6572cdp-22, -0x1.2c5ba5f746485p-27, -0x1.34d3abfbf78fdp-31};
// Its denominator
static const lane QUANTILE_NEAR_BELOW[] = {0x1p+0,
                                           0x1.6c2f7079b240ep-4,
                                           0x1.ba52482e4c522p-5,
                                           0x1.f5cb8644b5ba3p-9,
                                           0x1.d9f6658ccd44cp-11,
                                           0x1.7def730fd0924p-15,
                                           0x1.3672b3597e599p-18,
                                           0x1.04572a0febe89p-23,
                                           0x1.b52ac7ef07c88p-29};
// The lead of y in r = sqrt(-log(2 q))
static const lane QUANTILE_FAR_LEAD[] = {0x0p+0, 0x1p+0};
#define QUANTILE_FAR_REACH (0x1.b8p+4)
// The numerator of the rest over the argument, on [2.63, 27.5], error 2**-55.7
static const lane QUANTILE_FAR_ABOVE[] = {
    0x1.44b253b955a0dp+0,   0x1.611c86d25ed7ep+1,  0x1.afefad198c982p+0,  -0x1.977e043fd11e9p+2,
    -0x1.e4993ad16bcafp+1,  -0x1.39bc91d18dffap-1, -0x1.176f0cd54efe9p-5, -0x1.4b1ee6aec7c7ep-11,
    -0x1.89b70fa340229p-19, -0x1.37cba7ad111e2p-31};
// Its denominator
static const lane QUANTILE_FAR_BELOW[] = {0x1p+0,
                                          -0x1.59bfd5348d1e8p-1,
                                          0x1.0908ce4f8b207p+4,
                                          0x1.43bb3f507a3e5p+4,
                                          0x1.90b46afeb24a2p+4,
                                          0x1.0f74ffe44c3e7p+4,
                                          0x1.202b64d15e7adp+2,
                                          0x1.e18dbd948b9a7p-2,
                                          0x1.376b32f5986bp-6,
                                          0x1.15e869d677dd6p-12,
                                          0x1.dfa9df13bda0bp-21};
// The lead of exp(-y**2) / (1 - s**2) in w
static const lane DENSITY_NEAR_LEAD[] = {0x1p+0, 0x1.8p-3};
#define DENSITY_NEAR_REACH (0x1.bb9d3beb8c86bp+2)
// The numerator of the rest over the argument, on [0, 6.931], error 2**-56.6
static const lane DENSITY_NEAR_ABOVE[] = {
    0x1.bc095777a5db6p-6,   0x1.0cab983c38036p-7,   0x1.e9b30213c289cp-13,
    0x1.847ef735218bfp-13,  -0x1.546edf6dcda7cp-16, -0x1.1533e70e26d5cp-23,
    -0x1.200e0fc7189ffp-22, -0x1.70ef5da29c335p-27, -0x1.f253d3207d0b7p-32};
// Its denominator
static const lane DENSITY_NEAR_BELOW[] = {0x1p+0,
                                          0x1.18191d7be798bp-3,
                                          0x1.cf7acb1513e6fp-5,
                                          0x1.749d39600a502p-8,
                                          0x1.025c6140ea8f7p-10,
                                          0x1.12f0bb3eb66f4p-14,
                                          0x1.5f99ea192b473p-18,
                                          0x1.6debed16716eep-23,
                                          0x1.b6299378f29cp-29};
// The lead of exp(-y**2) / (2 q) in r
static const lane DENSITY_FAR_LEAD[] = {0x0p+0, 0x1.cp-1};
#define DENSITY_FAR_REACH (0x1.b8p+4)
// The numerator of the rest over the argument, on [2.63, 27.5], error 2**-59.7
static const lane DENSITY_FAR_ABOVE[] = {
    -0x1.12384566d3284p+2, 0x1.fb89a0ffb8f03p+5,  0x1.f83d76df25db3p+4,  0x1.954a64fdabb2dp+2,
    -0x1.4b65b0f41478ap-2, -0x1.f1859f7770d53p-1, -0x1.b613d5c83e75cp-7, 0x1.f47fb8566fda2p-6,
    0x1.7f2cc5b7d6c8ep-9,  0x1.5cb5390fdec71p-14, 0x1.5642e72339a55p-21};
// Its denominator
static const lane DENSITY_FAR_BELOW[] = {0x1p+0,
                                         -0x1.46030601423cap+3,
                                         0x1.5119f21faf2eap+6,
                                         0x1.b67e96c9746d6p+6,
                                         0x1.dbb39f5645ebap+6,
                                         0x1.c5375e52613f6p+5,
                                         0x1.3ab20d54fa411p+4,
                                         0x1.ce2287e1232a4p+1,
                                         0x1.153d772e649b3p-2,
                                         0x1.e5ee84b3d0f3p-8,
                                         0x1.dc2b7a4ddf3dfp-15,
                                         0x1.2d01ae9ab974p-35};
#endif
