// Written by `python -m tools.fit gamma` from tools/fit/cores/gamma.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define STIRLING_FROM (0x1p+2f)
#define LOG_ROOT_TWO_PI (0x1.d67f1cp-1f)
#define STIRLING_CONSTANT (0x1.acfe3ap-2f)
#define LOG_GAMMA_LEVEL (0x1.8p-2f)
// The numerator of log(gamma(1 + t)) / (t (t - 1)) - LOG_GAMMA_LEVEL in y = t + 1/2 on [0, 3.5],
// error 2**-27.1
static const lane LOG_GAMMA_ABOVE[] = {0x1.8d780cp-2f, 0x1.889c26p-1f, 0x1.2d5664p-3f,
                                       -0x1.a91b6p-3f, -0x1.5ed2ep-5f};
// Its denominator
static const lane LOG_GAMMA_BELOW[] = {0x1p+0f,        0x1.bd1a9p+1f,  0x1.e04754p+1f,
                                       0x1.5e9f86p+0f, 0x1.053c58p-3f, -0x1.2adda8p-12f};
// x times what Stirling's formula misses of log(gamma(x)), in z = 1 / x**2 on [0, 0.0625], error
// 2**-24.4
static const lane STIRLING_SERIES[] = {0x1.555462p-4f, -0x1.64573p-9f};
// 0!, 1!, 2! ...
static const lane FACTORIALS[] = {
    0x1p+0f,          0x1p+0f,         0x1p+1f,         0x1.8p+2f,       0x1.8p+4f,
    0x1.ep+6f,        0x1.68p+9f,      0x1.3bp+12f,     0x1.3bp+15f,     0x1.626p+18f,
    0x1.baf8p+21f,    0x1.308a8p+25f,  0x1.c8cfcp+28f,  0x1.7328ccp+32f, 0x1.44c3b2p+36f,
    0x1.307778p+40f,  0x1.307778p+44f, 0x1.437eeep+48f, 0x1.6beeccp+52f, 0x1.b02b94p+56f,
    0x1.0e1b3cp+61f,  0x1.6283bep+65f, 0x1.e77526p+69f, 0x1.5e5c34p+74f, 0x1.06c526p+79f,
    0x1.9a940cp+83f,  0x1.4d984ap+88f, 0x1.19787ep+93f, 0x1.ec92dep+97f, 0x1.be6518p+102f,
    0x1.a27ec6p+107f, 0x1.956adp+112f};
#else
#define STIRLING_FROM (0x1p+2)
#define LOG_ROOT_TWO_PI (0x1.d67f1c864beb5p-1)
#define STIRLING_CONSTANT (0x1.acfe390c97d69p-2)
#define LOG_GAMMA_LEVEL (0x1.8p-2)
// The numerator of log(gamma(1 + t)) / (t (t - 1)) - LOG_GAMMA_LEVEL in y = t + 1/2 on [0, 3.5],
// error 2**-54.7
static const lane LOG_GAMMA_ABOVE[] = {
    0x1.8d780c269af4dp-2,  0x1.20168c4d46ee1p+1,  0x1.38459813e2219p+2,  0x1.2c2696074a682p+2,
    0x1.7c0fcebdfb4a8p+0,  -0x1.41d6288fdd143p-1, -0x1.2413286e762e3p-1, -0x1.1da26a08b6ba3p-3,
    -0x1.99a833d06cc64p-7, -0x1.4ce8099654fcep-12};
// Its denominator
static const lane LOG_GAMMA_BELOW[] = {0x1p+0,
                                       0x1.d337bb329f853p+2,
                                       0x1.5af4f51dd0343p+4,
                                       0x1.0ecb2236ce118p+5,
                                       0x1.dffb5b2ba2b1cp+4,
                                       0x1.e8e9335e29ebap+3,
                                       0x1.15d0793851da3p+2,
                                       0x1.47272c3e7f98bp-1,
                                       0x1.5862ab2279b46p-5,
                                       0x1.c97e7feffd52ap-11,
                                       -0x1.32ea3f28345f8p-23};
// x times what Stirling's formula misses of log(gamma(x)), in z = 1 / x**2 on [0, 0.0625], error
// 2**-54.9
static const lane STIRLING_SERIES[] = {
    0x1.55555555554bcp-4,  -0x1.6c16c1685b208p-9,  0x1.a019f4001d13cp-11, -0x1.380ddf90cebb3p-11,
    0x1.b8108d7a78bb6p-11, -0x1.e1b034a230188p-10, 0x1.3943530aafe85p-8,  -0x1.1f72a5022367ap-7};
// 0!, 1!, 2! ...
static const lane FACTORIALS[] = {0x1p+0,
                                  0x1p+0,
                                  0x1p+1,
                                  0x1.8p+2,
                                  0x1.8p+4,
                                  0x1.ep+6,
                                  0x1.68p+9,
                                  0x1.3bp+12,
                                  0x1.3bp+15,
                                  0x1.626p+18,
                                  0x1.baf8p+21,
                                  0x1.308a8p+25,
                                  0x1.c8cfcp+28,
                                  0x1.7328ccp+32,
                                  0x1.44c3b28p+36,
                                  0x1.30777758p+40,
                                  0x1.30777758p+44,
                                  0x1.437eeecd8p+48,
                                  0x1.6beecca73p+52,
                                  0x1.b02b930689p+56,
                                  0x1.0e1b3be415ap+61,
                                  0x1.6283be9b5c62p+65,
                                  0x1.e77526159f06cp+69,
                                  0x1.5e5c335f8a4cep+74,
                                  0x1.06c52687a7b9ap+79,
                                  0x1.9a940c33f6121p+83,
                                  0x1.4d9849ea37eebp+88,
                                  0x1.19787e5d9f316p+93,
                                  0x1.ec92dd23d6967p+97,
                                  0x1.be6518687a785p+102,
                                  0x1.a27ec6e1f2d0dp+107,
                                  0x1.956ad0aae33a4p+112};
#endif
