// Written by `python -m tools.fit hyperbolic` from tools/fit/cores/hyperbolic.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
// (sinh(r) - r) / r**3 in z = r**2 on [0, 0.1201], error 2**-26.2
static const lane SINH_TAIL[] = {0x1.5554bp-3f, 0x1.12279cp-7f};
// (cosh(r) - 1) / r**2 in z = r**2 on [0, 0.1201], error 2**-33.2
static const lane COSH_TAIL[] = {0x1p-1f, 0x1.5554e6p-5f, 0x1.6d4f1p-10f};
#define TANH_LEAN (0x1.70a3d8p-4f)
// (tanh(r) - r) / r**3 in z = r**2 on [0, 0.06933], error 2**-27.8
static const lane TANH_TAIL[] = {-0x1.5555p-2f, 0x1.10d672p-3f, -0x1.a3140cp-5f};
#define ARCTANH_LEAN (0x1.c28f5cp-3f)
// (arctanh(r) - r) / r**3 in z = r**2 on [0, 0.08512], error 2**-23.9
static const lane ARCTANH_TAIL[] = {0x1.555932p-2f, 0x1.977e5ap-3f, 0x1.4dc46p-3f};
#else
// (sinh(r) - r) / r**3 in z = r**2 on [0, 0.1201], error 2**-61.7
static const lane SINH_TAIL[] = {0x1.5555555555559p-3, 0x1.111111110f62ap-7, 0x1.a01a01b020568p-13,
                                 0x1.71ddf7afa6c64p-19, 0x1.af5ff4306b2abp-26};
// (cosh(r) - 1) / r**2 in z = r**2 on [0, 0.1201], error 2**-58.0
static const lane COSH_TAIL[] = {0x1.000000000000cp-1, 0x1.555555554fd67p-5, 0x1.6c16c1863e11dp-10,
                                 0x1.a01994fff1f1fp-16, 0x1.28b1bd795a1c4p-22};
#define TANH_LEAN (0x1.70a3d70a3d70ap-4)
// (tanh(r) - r) / r**3 in z = r**2 on [0, 0.06933], error 2**-56.6
static const lane TANH_TAIL[] = {
    -0x1.5555555555493p-2, 0x1.11111110ee02cp-3, -0x1.ba1ba175a121ap-5, 0x1.664f28c480a5p-6,
    -0x1.2266529ce6d14p-7, 0x1.d4aa3628b4ce9p-9, -0x1.55dd4cfca5bbep-10};
#define ARCTANH_LEAN (0x1.c28f5c28f5c29p-3)
// (arctanh(r) - r) / r**3 in z = r**2 on [0, 0.08512], error 2**-58.2
static const lane ARCTANH_TAIL[] = {
    0x1.55555555555a5p-2, 0x1.999999998765fp-3, 0x1.24924930036b8p-3,
    0x1.c71c6abc9ea1fp-4, 0x1.745e5036910ddp-4, 0x1.3af30380e794fp-4,
    0x1.132752b221acdp-4, 0x1.b95d3bc786db6p-5, 0x1.40488c915aa3ep-4};
#endif
