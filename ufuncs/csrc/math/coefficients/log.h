// Written by `python -m tools.fit log` from tools/fit/cores/log.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define SQRT_HALF (0x1.6a09e6p-1f)
#define LN2_SHORT_HI (0x1.62e4p-1f)
#define LN2_SHORT_LO (0x1.7f7d1cp-20f)
#define LOG2_OF_E_HI (0x1.715476p+0f)
#define LOG2_OF_E_LO (0x1.4ae0cp-26f)
#define LOG10_OF_E_HI (0x1.bcb7b2p-2f)
#define LOG10_OF_E_LO (-0x1.5b235ep-27f)
#define LOG10_OF_2_HI (0x1.344134p-2f)
#define LOG10_OF_2_LO (0x1.09f7ap-26f)
#define TWELFTH_HI (0x1.555556p-4f)
#define TWELFTH_LO (-0x1.555556p-29f)
// (2 atanh(s) / s - 2) / z in z = s**2 on [0, 0.02944], error 2**-30.2
static const lane LOG_SERIES[] = {0x1.55557ap-1f, 0x1.995ed4p-2f, 0x1.31e0dap-2f};
// (2 atanh(s) / s - 2) / z in z = s**2 on [0, 0.04], error 2**-28.4
static const lane LOG1P_SERIES[] = {0x1.5555b4p-1f, 0x1.992aa8p-2f, 0x1.36eccp-2f};
// (2 atanh(s) / s - 2) / z in z = s**2 on [0, 0.1111], error 2**-27.7
static const lane LOG1P_UNREDUCED_SERIES[] = {0x1.5555p-1f, 0x1.99d29ep-2f, 0x1.1eb3a2p-2f,
                                              0x1.1f0576p-2f};
// (2 atanh(t / 2) - t - t**3 / 12) / t**5 in z = t**2 on [0, 0.1178], error 2**-36.8
static const lane LOG_EXTENDED_SERIES[] = {0x1.999ap-7f, 0x1.24527cp-9f, 0x1.dfa252p-12f};
#else
#define SQRT_HALF (0x1.6a09e667f3bcdp-1)
#define LN2_SHORT_HI (0x1.62e42fefa38p-1)
#define LN2_SHORT_LO (0x1.ef35793c7673p-45)
#define LOG2_OF_E_HI (0x1.71547652b82fep+0)
#define LOG2_OF_E_LO (0x1.777d0ffda0d24p-56)
#define LOG10_OF_E_HI (0x1.bcb7b1526e50ep-2)
#define LOG10_OF_E_LO (0x1.95355baaafad3p-57)
#define LOG10_OF_2_SHORT_HI (0x1.34413509f78p-2)
#define LOG10_OF_2_SHORT_LO (0x1.fef311f12b358p-46)
#define TWELFTH_HI (0x1.5555555555555p-4)
#define TWELFTH_LO (0x1.5555555555555p-58)
// (2 atanh(s) / s - 2) / z in z = s**2 on [0, 0.02944], error 2**-59.5
static const lane LOG_SERIES[] = {0x1.5555555555592p-1, 0x1.999999997feedp-2, 0x1.24924941e5446p-2,
                                  0x1.c71c521039beep-3, 0x1.74663dea37e8cp-3, 0x1.39a1cc0adf905p-3,
                                  0x1.2f04f8e604fe6p-3};
// (2 atanh(s) / s - 2) / z in z = s**2 on [0, 0.04], error 2**-55.9
static const lane LOG1P_SERIES[] = {
    0x1.5555555555776p-1, 0x1.99999998f0b73p-2, 0x1.249249b2298f8p-2, 0x1.c71c01602c5e8p-3,
    0x1.7474e3561aa2ap-3, 0x1.3852cc15c180cp-3, 0x1.3abe745bacc79p-3};
// (2 atanh(s) / s - 2) / z in z = s**2 on [0, 0.1111], error 2**-59.4
static const lane LOG1P_UNREDUCED_SERIES[] = {
    0x1.5555555555535p-1, 0x1.99999999a0787p-2, 0x1.2492492089fc7p-2, 0x1.c71c741db6455p-3,
    0x1.745cb3d368d03p-3, 0x1.3b1ddf031c2abp-3, 0x1.1067997a27193p-3, 0x1.efdac0c75b67p-4,
    0x1.55a770e0524dbp-4, 0x1.5c80bdc92430dp-3};
// (2 atanh(s) / s - 2) / z in z = s**2 on [0, 0.02944], error 2**-66.6
static const lane LOG_ROUNDED_SERIES[] = {
    0x1.5555555555555p-1, 0x1.9999999999d11p-2, 0x1.24924924397edp-2, 0x1.c71c724b6887cp-3,
    0x1.745ce1c814319p-3, 0x1.3b2024a5c9826p-3, 0x1.0f67407ca826ep-3, 0x1.0f0df80ba11cbp-3};
// (2 atanh(t / 2) - t - t**3 / 12) / t**5 in z = t**2 on [0, 0.1178], error 2**-66.3
static const lane LOG_EXTENDED_SERIES[] = {
    0x1.9999999999b3p-7,   0x1.2492492457d3cp-9,  0x1.c71c722d6c061p-12, 0x1.745ce9e0a6eacp-14,
    0x1.3b1eeca596569p-16, 0x1.0f7fd931908e4p-18, 0x1.0e4357c9464a3p-20};
#endif
