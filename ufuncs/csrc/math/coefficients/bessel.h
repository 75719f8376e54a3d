// Written by `python -m tools.fit bessel` from tools/fit/cores/bessel.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define BESSEL_FAR_FACTOR (0x1.988454p-2f)
// The lead of 1 / i0e(a)**2
static const lane OVER_I0E_SQUARED_LEAD[] = {0x1p+0f, 0x1.921fb6p+2f};
#define OVER_I0E_SQUARED_REACH (0x1p+12f)
// The numerator of the rest over the argument, on [0, 4096], error 2**-23.4
static const lane OVER_I0E_SQUARED_ABOVE[] = {-0x1.121fd2p+2f, 0x1.70e96ep-3f,  -0x1.aace22p-2f,
                                              -0x1.e0444ap-5f, -0x1.41297cp-6f, -0x1.10af5ep-9f,
                                              -0x1.6a50e2p-11f};
// Its denominator
static const lane OVER_I0E_SQUARED_BELOW[] = {0x1p+0f,         0x1.3b9554p-2f, 0x1.2196eep-2f,
                                              0x1.8a4416p-4f,  0x1.a1a80ap-6f, 0x1.d73556p-8f,
                                              0x1.8a0606p-11f, 0x1.19d81ep-12f};
// The lead of (a / i1e(a))**2
static const lane OVER_I1E_SQUARED_LEAD[] = {0x1p+2f, 0x1.07e4cep+2f, 0x1.2d97c8p+2f,
                                             0x1.921fb6p+2f};
#define OVER_I1E_SQUARED_REACH (0x1p+7f)
// The numerator of the rest over the argument, on [0, 128], error 2**-26.0
static const lane OVER_I1E_SQUARED_ABOVE[] = {0x1.f0363ap+1f, 0x1.fd9a14p+1f,  -0x1.30182cp+0f,
                                              0x1.dcf3a2p-3f, -0x1.a8e82ep-7f, 0x1.748f46p-10f,
                                              0x1.1d3002p-15f};
// Its denominator
static const lane OVER_I1E_SQUARED_BELOW[] = {0x1p+0f,         0x1.bf5622p-2f, 0x1.9377acp-3f,
                                              0x1.0c535p-4f,   0x1.989358p-7f, 0x1.2497b2p-8f,
                                              0x1.93833ep-22f, 0x1.47ce14p-13f};
// The lead of 1 / i0e'(a)**2
static const lane OVER_I0E_SLOPE_SQUARED_LEAD[] = {0x1p+0f, 0x1.cp+2f, -0x1.2d97c8p+4f,
                                                   0x1.921fb6p+4f};
#define OVER_I0E_SLOPE_SQUARED_REACH (0x1p+13f)
// The numerator of the rest over the argument, on [0, 8192], error 2**-23.7
static const lane OVER_I0E_SLOPE_SQUARED_ABOVE[] = {
    -0x1.ffffc4p+1f, 0x1.758c44p+4f,  -0x1.736142p+4f, 0x1.5f3224p+2f,  -0x1.bd75b4p-1f,
    0x1.975862p-5f,  -0x1.bd1f56p-8f, 0x1.deda8cp-15f, -0x1.72b72ep-14f};
// Its denominator
static const lane OVER_I0E_SLOPE_SQUARED_BELOW[] = {
    0x1p+0f,         -0x1.faac2ep-5f, 0x1.70ccf6p-4f,   0x1.08a88cp-6f, 0x1.6ede3p-8f,
    0x1.23f522p-12f, 0x1.4407bcp-12f, -0x1.925c52p-18f, 0x1.a3be6ep-18f};
#define I1E_PEAK_HI (0x1.8b8d76p+0f)
#define I1E_PEAK_LO (-0x1.f61c6ap-27f)
#define I1E_SLOPE_UNIT (0x1p-10f)
// The lead of (I1E_SLOPE_UNIT (I1E_PEAK - a) / i1e'(a))**2
static const lane OVER_I1E_SLOPE_SQUARED_LEAD[] = {0x1.3196ecp-17f,  0x1.2p-15f,
                                                   0x1.bb8356p-16f,  0x1.44304ep-17f,
                                                   -0x1.51e2eap-16f, 0x1.921fb6p-16f};
#define OVER_I1E_SLOPE_SQUARED_REACH (0x1p+7f)
// The numerator of the rest over the argument, on [0, 128], error 2**-26.4
static const lane OVER_I1E_SLOPE_SQUARED_ABOVE[] = {
    -0x1.4531bp-17f, 0x1.f402ep-19f,   0x1.107d6cp-16f, 0x1.3b89a8p-15f, -0x1.6d4464p-17f,
    0x1.a0b36ep-20f, -0x1.78196ep-24f, 0x1.b75c18p-29f, 0x1.03624cp-32f};
// Its denominator
static const lane OVER_I1E_SLOPE_SQUARED_BELOW[] = {
    0x1p+0f,          0x1.5982acp-3f,  0x1.49612cp-4f,   0x1.f51132p-7f, 0x1.a656fep-8f,
    -0x1.54b558p-12f, 0x1.bd4494p-12f, -0x1.64b69ap-15f, 0x1.f88576p-18f};
#else
#define BESSEL_FAR_FACTOR (0x1.9884533d43651p-2)
// The lead of 1 / i0e(a)**2
static const lane OVER_I0E_SQUARED_LEAD[] = {0x1p+0, 0x1.921fb54442d18p+2};
#define OVER_I0E_SQUARED_REACH (0x1p+27)
// The numerator of the rest over the argument, on [0, 1.342e+08], error 2**-54.4
static const lane OVER_I0E_SQUARED_ABOVE[] = {
    -0x1.121fb54442d0fp+2,  -0x1.1b1b22b5a33f8p-2,  -0x1.2de851a275d16p+0,  -0x1.3e71ae4b92b85p-4,
    -0x1.c65f895baa205p-4,  -0x1.1fab347b2f47dp-6,  -0x1.544754dd292f8p-8,  -0x1.e63b2c4959b47p-11,
    -0x1.52ab668aaf68ap-13, -0x1.90175a2acbd5fp-16, -0x1.9fc4f0e3a84abp-19, -0x1.9b392a20785bbp-22,
    -0x1.0d83e32d6d9afp-25, -0x1.602e535f6e734p-28, 0x1.16a872ee77c75p-40,  -0x1.ffb0cb2a3ad49p-35,
    0x1.09a1c047c5635p-39,  -0x1.0e680f361df76p-42};
// Its denominator
static const lane OVER_I0E_SQUARED_BELOW[] = {0x1p+0,
                                              0x1.a8b56c5d36748p-2,
                                              0x1.fe5fbd5160af9p-2,
                                              0x1.78143f4d90f73p-3,
                                              0x1.76754b8e175abp-4,
                                              0x1.c901aac65f75fp-6,
                                              0x1.00e1221b62d89p-7,
                                              0x1.d484ea32ef5afp-10,
                                              0x1.71713188bdab4p-12,
                                              0x1.f7720a3ce3c69p-15,
                                              0x1.2d49522eb8911p-17,
                                              0x1.3962f1bd3d5c7p-20,
                                              0x1.390f2f8315a3ap-23,
                                              0x1.936d70511f147p-27,
                                              0x1.1169667583481p-29,
                                              -0x1.7fd7b53e0e99ep-38,
                                              0x1.90b79a4dcde02p-36,
                                              -0x1.a95b6de77c2eap-41,
                                              0x1.a4bc5a4f6fe9fp-44};
// The lead of (a / i1e(a))**2
static const lane OVER_I1E_SQUARED_LEAD[] = {0x1p+2, 0x1.07e4cef4cbd98p+2, 0x1.2d97c7f3321d2p+2,
                                             0x1.921fb54442d18p+2};
#define OVER_I1E_SQUARED_REACH (0x1p+15)
// The numerator of the rest over the argument, on [0, 3.277e+04], error 2**-54.8
static const lane OVER_I1E_SQUARED_ABOVE[] = {
    0x1.f036621668497p+1,   0x1.00b529afde817p+2,  -0x1.d22cd08f6af48p-1,  0x1.cc62f1461b87fp-2,
    -0x1.44729e92ddf81p-4,  0x1.2a5c9c35358ecp-6,  -0x1.6bfbbcbea0e23p-10, 0x1.b7e1a7514497ep-13,
    -0x1.cda6d807d79b7p-21, 0x1.6fb31c3a5477ep-20, 0x1.38413201ecf16p-24,  0x1.cec630fac343ap-27,
    0x1.110510f91495fp-32,  0x1.07bfdb697cdd5p-33, 0x1.be24e3de37677p-40,  0x1.c451e7e716256p-43,
    0x1.0094e5df56e78p-45};
// Its denominator
static const lane OVER_I1E_SQUARED_BELOW[] = {0x1p+0,
                                              0x1.c73d569205644p-2,
                                              0x1.0e0c7c52cf14ep-2,
                                              0x1.6cc1b683abcc2p-4,
                                              0x1.cbcbac60843d8p-6,
                                              0x1.ccb7a7ccbba96p-8,
                                              0x1.93426603d7723p-10,
                                              0x1.30ab3edbea8e9p-12,
                                              0x1.92b9390351b7cp-15,
                                              0x1.db4c5d10b1c8ep-18,
                                              0x1.e14fb244eb517p-21,
                                              0x1.03200f1bbb191p-23,
                                              0x1.b6a455a2fedabp-28,
                                              0x1.2fccef0c1a26p-29,
                                              -0x1.d75bfd3aaaa17p-34,
                                              0x1.0316677aa6406p-35,
                                              -0x1.7ca2babe415eap-40,
                                              0x1.da17e090aaf4bp-44};
// The lead of 1 / i0e'(a)**2
static const lane OVER_I0E_SLOPE_SQUARED_LEAD[] = {0x1p+0, 0x1.cp+2, -0x1.2d97c7f3321d2p+4,
                                                   0x1.921fb54442d18p+4};
#define OVER_I0E_SLOPE_SQUARED_REACH (0x1p+28)
// The numerator of the rest over the argument, on [0, 2.684e+08], error 2**-54.2
static const lane OVER_I0E_SLOPE_SQUARED_ABOVE[] = {
    -0x1.0000000000009p+2,  0x1.840b89f00630cp+4,   -0x1.cf73fb7534224p+4,  0x1.afa092461cc42p+3,
    -0x1.3cbd62fface27p+2,  0x1.082d10219ec11p+0,   -0x1.56a45e5f8c505p-3,  0x1.f5ef7159c2e3dp-7,
    -0x1.98464a26ae22cp-10, 0x1.2452c7e7d5935p-15,  -0x1.239e1e56c386ep-17, -0x1.372014c05e7c7p-21,
    -0x1.2c538401ebe18p-24, -0x1.4d4e4b65b5572p-27, -0x1.3aff25f3976cp-33,  -0x1.45a04a72677efp-33,
    0x1.1c05432bf738fp-37,  -0x1.957d7b0b16896p-40, 0x1.12bd8467a6e42p-44,  -0x1.116b502aa63bcp-48};
// Its denominator
static const lane OVER_I0E_SLOPE_SQUARED_BELOW[] = {0x1p+0,
                                                    -0x1.273c1fcd4083fp-2,
                                                    0x1.c34dc99a29c1ep-3,
                                                    -0x1.0985200a94b41p-6,
                                                    0x1.9eb917c1cd525p-7,
                                                    0x1.3a55f01e44bdfp-10,
                                                    0x1.f393ee2bec12bp-12,
                                                    0x1.5ff404515fd7fp-14,
                                                    0x1.057ae86dd099fp-16,
                                                    0x1.463fdaec459d4p-19,
                                                    0x1.69550f8e54361p-22,
                                                    0x1.798862ec479cp-25,
                                                    0x1.1c8f08b0f41d3p-28,
                                                    0x1.72c628fc4584p-31,
                                                    0x1.7faef97e2eebdp-40,
                                                    0x1.807d48bc3f688p-37,
                                                    -0x1.72de3ba89aa6dp-41,
                                                    0x1.dcd93b176a9a6p-44,
                                                    -0x1.494cee086618p-48,
                                                    0x1.36f4acb8a6dbcp-52};
#define I1E_PEAK_HI (0x1.8b8d75c13c72bp+0)
#define I1E_PEAK_LO (0x1.ea41d1af09efdp-54)
#define I1E_SLOPE_UNIT (0x1p-10)
// The lead of (I1E_SLOPE_UNIT (I1E_PEAK - a) / i1e'(a))**2
static const lane OVER_I1E_SLOPE_SQUARED_LEAD[] = {0x1.3196ebc69ec86p-17,  0x1.2p-15,
                                                   0x1.bb8355e62909dp-16,  0x1.44304ed43033fp-17,
                                                   -0x1.51e2ea64ca73bp-16, 0x1.921fb54442d18p-16};
#define OVER_I1E_SLOPE_SQUARED_REACH (0x1p+15)
// The numerator of the rest over the argument, on [0, 3.277e+04], error 2**-57.4
static const lane OVER_I1E_SLOPE_SQUARED_ABOVE[] = {
    -0x1.4531c6a6c1517p-17, 0x1.709454a58cc64p-18, 0x1.f5e7c8297b8e6p-17,  0x1.24d41b5393c61p-15,
    -0x1.19788dff013dfp-16, 0x1.915fb26713b9ap-18, -0x1.5510751537deep-20, 0x1.a28fde557f153p-23,
    -0x1.52f3454d1d8c6p-26, 0x1.b5de54682b1fp-30,  -0x1.68600104d1c7bp-34, 0x1.3826b80e56e09p-38,
    -0x1.24405c38ecfdap-44, 0x1.5b01b7a7fa16fp-47, 0x1.eba240d3b3ec4p-54,  0x1.93f3275cddf1bp-54,
    -0x1.6a96def6c7b22p-58, 0x1.dc13e7cb9c5b8p-61, -0x1.3efa4587dbbf9p-65, 0x1.1348e553b46d1p-69};
// Its denominator
static const lane OVER_I1E_SLOPE_SQUARED_BELOW[] = {0x1p+0,
                                                    -0x1.bc9d2e2b61cffp-7,
                                                    0x1.c9358f1100f6dp-4,
                                                    0x1.6dc7ac8712628p-7,
                                                    0x1.6132d74ed8b93p-8,
                                                    0x1.ed9e17387066dp-11,
                                                    0x1.9c3940d907953p-13,
                                                    0x1.1418823debb3ep-15,
                                                    0x1.53c90834bb255p-18,
                                                    0x1.79056c4434839p-21,
                                                    0x1.69df2b325d314p-24,
                                                    0x1.730c3c3621af6p-27,
                                                    0x1.6a533c53517ccp-31,
                                                    0x1.905a1d60f7b0bp-33,
                                                    -0x1.5647fb0927637p-37,
                                                    0x1.cd322ce8f0343p-39,
                                                    -0x1.2037f481242a9p-42,
                                                    0x1.e5b44c8346c6ap-46,
                                                    -0x1.4fb3dcc572b97p-50,
                                                    0x1.c438c3b1de6bbp-55};
#endif
