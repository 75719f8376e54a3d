// Written by `python -m tools.fit gaussian` from tools/fit/cores/gaussian.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define ERF_PEAK_SLOPE (0x1.20dd76p+0f)
#define NORMAL_PEAK (0x1.988454p-2f)
#define ERFC_RISE (0x1.c5bf8ap+0f)
// The numerator of (D(a) - D(0)) / a - ERFC_RISE on [0, 10.18], error 2**-25.6
static const lane ERFC_BEND_ABOVE[] = {-0x1.49c406p-1f, -0x1.1e36bap-1f, -0x1.c7c9cap-3f,
                                       -0x1.3c79c4p-5f};
// Its denominator
static const lane ERFC_BEND_BELOW[] = {0x1p+0f, 0x1.4ac98p+0f, 0x1.93c13p-1f, 0x1.06cc12p-2f,
                                       0x1.3c83dep-5f};
#define NORMAL_RISE (0x1.40d932p+1f)
// The numerator of (D(a) - D(0)) / a - NORMAL_RISE on [0, 14.4], error 2**-25.6
static const lane NORMAL_BEND_ABOVE[] = {-0x1.d25bfp-1f, -0x1.1e425p-1f, -0x1.4262b6p-3f,
                                         -0x1.3ca38p-6f};
// Its denominator
static const lane NORMAL_BEND_BELOW[] = {0x1p+0f, 0x1.d3da72p-1f, 0x1.93d63ep-2f, 0x1.73c57ap-4f,
                                         0x1.3cadb6p-7f};
#else
#define ERF_PEAK_SLOPE (0x1.20dd750429b6dp+0)
#define NORMAL_PEAK (0x1.9884533d43651p-2)
#define ERFC_RISE (0x1.c5bf891b4ef6bp+0)
// The numerator of (D(a) - D(0)) / a - ERFC_RISE on [0, 27.37], error 2**-57.7
static const lane ERFC_BEND_ABOVE[] = {
    -0x1.49c4282e4a7f8p-1,  -0x1.40ebd0487c504p+0, -0x1.3650103adc9ffp+0, -0x1.7f3e60d8d2d47p-1,
    -0x1.49e7524a10f67p-2,  -0x1.98c3a52c91b88p-4, -0x1.6c4bb5bbed75p-6,  -0x1.c3a7289f45ab9p-9,
    -0x1.63e2077fe87f2p-12, -0x1.1350899353c87p-16};
// Its denominator
static const lane ERFC_BEND_BELOW[] = {0x1p+0,
                                       0x1.2f6f8844d720ap+1,
                                       0x1.64268526bc545p+1,
                                       0x1.0bb818f2647e5p+1,
                                       0x1.1aece7740b18bp+0,
                                       0x1.b55bed1d499fbp-2,
                                       0x1.f43baeef0477p-4,
                                       0x1.a2a53408b8d1ep-6,
                                       0x1.ecc432eb029f4p-9,
                                       0x1.7321e37f8f9e8p-12,
                                       0x1.1350899359b97p-16};
#define NORMAL_RISE (0x1.40d931ff62706p+1)
// The numerator of (D(a) - D(0)) / a - NORMAL_RISE on [0, 38.7], error 2**-58.4
static const lane NORMAL_BEND_ABOVE[] = {
    -0x1.d25c218302f71p-1,  -0x1.40f252d4a7e09p+0, -0x1.b6e99b095e3bap-1, -0x1.7f52d5fee0699p-2,
    -0x1.d2ae1a7bf18fbp-4,  -0x1.98e65e52ccdc4p-6, -0x1.01b2a26ea11e6p-8, -0x1.c3dc737ef71a5p-12,
    -0x1.f78fa1b4c4af1p-16, -0x1.137af773e46f7p-20};
// Its denominator
static const lane NORMAL_BEND_BELOW[] = {0x1p+0,
                                         0x1.ad26985b4b08bp+0,
                                         0x1.6431a9517c9f1p+0,
                                         0x1.7aadd71a3347fp-1,
                                         0x1.1afdb08018ea8p-2,
                                         0x1.35593491bbdb6p-4,
                                         0x1.f467d5a53a9d5p-7,
                                         0x1.28258c375e837p-9,
                                         0x1.ecff190bfcd3dp-13,
                                         0x1.0691ec4d0b533p-16,
                                         0x1.137af773ea4f1p-21};
#endif
