// Written by `python -m tools.fit digamma` from tools/fit/cores/digamma.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define DIGAMMA_ROOT_HI (0x1.762d86p+0f)
#define DIGAMMA_ROOT_LO (0x1.ab5f2p-27f)
#define DIGAMMA_INVERSE_ROOT_HI (0x1.5e4b18p-1f)
#define DIGAMMA_INVERSE_ROOT_LO (0x1.0ad60ep-29f)
#define DIGAMMA_SLOPE (0x1.ff940ep-2f)
// The numerator of ((digamma(x + 1) - 1 / root) / d - DIGAMMA_SLOPE) / d with d = x - root on [0,
// 4], error 2**-26.6
static const lane DIGAMMA_BEND_ABOVE[] = {-0x1.fd3244p-3f, -0x1.88421ap-3f, -0x1.b82caep-6f,
                                          -0x1.6179fep-15f};
// Its denominator
static const lane DIGAMMA_BEND_BELOW[] = {0x1p+0f, 0x1.8eeab8p+0f, 0x1.3d0ae4p-1f, 0x1.e13f62p-5f};
// (log(x) - 1 / (2 x) - digamma(x)) / z in z = 1 / x**2 on [0, 0.0625], error 2**-31.0
static const lane DIGAMMA_SERIES[] = {0x1.55552ep-4f, -0x1.1094cap-7f, 0x1.cf6b82p-9f};
// The numerator of (trigamma(1 / v) - v) / v**2 on [0, 1], error 2**-25.0
static const lane TRIGAMMA_ABOVE[] = {0x1.000072p-1f, 0x1.85fbdap-2f, 0x1.e9c9cep-3f,
                                      0x1.07f89ap-6f};
// Its denominator
static const lane TRIGAMMA_BELOW[] = {0x1p+0f, 0x1.b6de1p-2f, 0x1.54f704p-2f};
#else
#define DIGAMMA_ROOT_HI (0x1.762d86356be3fp+0)
#define DIGAMMA_ROOT_LO (0x1.b86a722197829p-54)
#define DIGAMMA_INVERSE_ROOT_HI (0x1.5e4b1810ad60ep-1)
#define DIGAMMA_INVERSE_ROOT_LO (-0x1.87b98f5e9d49fp-55)
#define DIGAMMA_SLOPE (0x1.ff940d4910f7fp-2)
// The numerator of ((digamma(x + 1) - 1 / root) / d - DIGAMMA_SLOPE) / d with d = x - root on [0,
// 4], error 2**-56.5
static const lane DIGAMMA_BEND_ABOVE[] = {
    -0x1.fd326c40123d9p-3, -0x1.73f188ef54998p-2,  -0x1.837399c36faebp-3, -0x1.6893eaeca0d5dp-5,
    -0x1.2fc8624e46b41p-8, -0x1.9990e2c8e44a1p-13, -0x1.2e9933b186e8ap-19};
// Its denominator
static const lane DIGAMMA_BEND_BELOW[] = {0x1p+0,
                                          0x1.1fda31d5a238ep+1,
                                          0x1.d0eac21f08067p+0,
                                          0x1.5e3bce578e48p-1,
                                          0x1.05d53b4e0f9acp-3,
                                          0x1.776ef66980f69p-7,
                                          0x1.c0bdcb1cc1028p-12,
                                          0x1.31abca6a9606p-18};
// (log(x) - 1 / (2 x) - digamma(x)) / z in z = 1 / x**2 on [0, 0.0625], error 2**-57.7
static const lane DIGAMMA_SERIES[] = {
    0x1.55555555552c1p-4,  -0x1.1111110db2312p-7, 0x1.04103aeb9e20ap-8,
    -0x1.110e570bd63e2p-8, 0x1.efc8b0c801df8p-8,  -0x1.526ca67e19d69p-6,
    0x1.25e06637ddf7ep-4,  -0x1.e616224ec2467p-3, 0x1.dcb6f1ec0986p-2};
// The numerator of (trigamma(1 / v) - v) / v**2 on [0, 1], error 2**-55.5
static const lane TRIGAMMA_ABOVE[] = {
    0x1.ffffffffffed6p-2, 0x1.15a2686eda8adp+2, 0x1.23bb0181cd6b6p+4, 0x1.6d734654469f2p+5,
    0x1.21e3a66e8b3dp+6,  0x1.21c85be95a1f9p+6, 0x1.550ea662a5d0fp+5, 0x1.77f14ec119c64p+3};
// Its denominator
static const lane TRIGAMMA_BELOW[] = {0x1p+0,
                                      0x1.0af7bdc42eb32p+3,
                                      0x1.0d7bb1b18e69dp+5,
                                      0x1.40cd97a351d6dp+6,
                                      0x1.db11a289f81e9p+6,
                                      0x1.ae00515cf2739p+6,
                                      0x1.b30b4aafe1383p+5,
                                      0x1.77f12bc71e073p+3};
#endif
