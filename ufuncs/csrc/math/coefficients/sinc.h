// Written by `python -m tools.fit sinc` from tools/fit/cores/sinc.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define SINC_LEAD (-0x1.a51a66p+0f)
// (sinc(r) - 1) / z - SINC_LEAD with z = r**2 on [0, 0.25], error 2**-27.3
static const lane SINC_TAIL[] = {0x1.746672p-21f, 0x1.9f994cp-1f, -0x1.86096cp-3f, 0x1.951b0ap-6f};
// sinc'(r) / r with z = r**2 on [0, 0.25], error 2**-27.5
static const lane SINC_SLOPE[] = {-0x1.a51a66p+1f, 0x1.9f9cap+1f, -0x1.24fb1cp+0f, 0x1.ab7ff4p-3f,
                                  -0x1.67f648p-6f};
// (cos(pi r) / (1 - 4 z) - 1) / z with z = r**2 on [0, 0.25], error 2**-29.6
static const lane COSPI_TAIL[] = {-0x1.de9e6p-1f, 0x1.472a74p-2f, -0x1.d477aap-5f, 0x1.8bc84ap-8f};
#else
#define SINC_LEAD (-0x1.a51a6625307d3p+0)
// (sinc(r) - 1) / z - SINC_LEAD with z = r**2 on [0, 0.25], error 2**-61.6
static const lane SINC_TAIL[] = {
    0x1.6711355ae733p-54,  0x1.9f9cb402bc3f2p-1,  -0x1.86a8e47208914p-3,  0x1.ac6805cbd7feep-6,
    -0x1.3381696bdb6c4p-9, 0x1.3746955b0ed74p-13, -0x1.d3e31772d565cp-18, 0x1.070d30c7af29p-22};
// sinc'(r) / r with z = r**2 on [0, 0.25], error 2**-55.6
static const lane SINC_SLOPE[] = {
    -0x1.a51a6625307d3p+1, 0x1.9f9cb402bc428p+1,  -0x1.24feab55878acp+0,
    0x1.ac6805cc82e6bp-3,  -0x1.8061c3ff26a1dp-6, 0x1.d2e9f68cf7904p-10,
    -0x1.996c4b1f16c1p-14, 0x1.07dad1a076f5bp-18, -0x1.a1bb36e320e7fp-27};
// (cos(pi r) / (1 - 4 z) - 1) / z with z = r**2 on [0, 0.25], error 2**-63.4
static const lane COSPI_TAIL[] = {
    -0x1.de9e64df22ef3p-1,  0x1.472be122434bfp-2, -0x1.d4fcd83117bcp-5,   0x1.9f05cb00bb9fp-8,
    -0x1.f309e813eb604p-12, 0x1.b2683aad7d1ep-16, -0x1.1e604ab846151p-20, 0x1.20d7b56f490cfp-25};
#endif
