// Written by `python -m tools.fit quadrant` from tools/fit/cores/quadrant.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define TWO_OVER_PI (0x1.45f306p-1f)
#define HALF_PI_1 (0x1.921fb4p+0f)
#define HALF_PI_2 (0x1.4442dp-24f)
#define HALF_PI_3 (0x1.846988p-48f)
#define TURN_HI (0x1.921fb6p+2f)
#define TURN_LO (-0x1.777a5cp-23f)
#define HUGE_ANGLE (0x1p+17f)
#define BINADES_PER_ROW (0x1p+4f)
// Per row, digit 1 of the fraction of 2**(-6 + 16 row) / (2 pi)
static const lane TURNS_1[] = {0x1.45f4p-9f,   -0x1.9f248p-6f, 0x1.b9391p-2f,   0x1.1054a8p-2f,
                               0x1.4fe138p-3f, 0x1.3abe9p-3f,  -0x1.705658p-3f, 0x1.a6ee08p-3f};
// Per row, digit 2 of the fraction of 2**(-6 + 16 row) / (2 pi)
static const lane TURNS_2[] = {-0x1.f246c8p-26f, 0x1.391054p-26f, 0x1.529fcp-28f,
                               -0x1.ec54p-31f,   0x1.5f47d4p-26f, -0x1.59644p-29f,
                               -0x1.11f928p-27f, -0x1.24eb5p-27f};
// Per row, digit 3 of the fraction of 2**(-6 + 16 row) / (2 pi)
static const lane TURNS_3[] = {0x1.1054a8p-50f, 0x1.4fe138p-51f,  0x1.3abe9p-51f,  -0x1.705658p-51f,
                               0x1.a6ee08p-51f, -0x1.f924e8p-51f, 0x1.8a5664p-50f, -0x1.9b0efp-50f};
// Per row, digit 4 of the fraction of 2**(-6 + 16 row) / (2 pi)
static const lane TURNS_4[] = {-0x1.ec54p-79f,  0x1.5f47d4p-74f, -0x1.59644p-77f, -0x1.11f928p-75f,
                               -0x1.24eb5p-75f, -0x1.a99b1p-74f, 0x1.e21c8p-75f,  -0x1.bef808p-74f};
#else
#define TWO_OVER_PI (0x1.45f306dc9c883p-1)
#define HALF_PI_1 (0x1.921fb54442d18p+0)
#define HALF_PI_2 (0x1.1a62633145c06p-54)
#define HALF_PI_3 (0x1.c1cd129024e08p-107)
#define TURN_HI (0x1.921fb54442d18p+2)
#define TURN_LO (0x1.1a62633145c07p-52)
#define HUGE_ANGLE (0x1p+20)
#define BINADES_PER_ROW (0x1p+5)
// Per row, digit 1 of the fraction of 2**(-32 + 32 row) / (2 pi)
static const lane TURNS_1[] = {
    0x1.45f3p-35,          0x1.45f306dc9c884p-3,  -0x1.b1bbead603d8ap-2, 0x1.fc2757d1f534ep-2,
    0x1.f534ddc0db62ap-2,  0x1.b6c52b3278874p-3,  0x1.3c439041fe516p-2,  0x1.fe5163abdebbcp-2,
    -0x1.0a21d4f246ddp-5,  0x1.b7246e3a424dep-2,  -0x1.bdb22d1ff9b6ep-2, 0x1.924bba827468p-8,
    -0x1.f62e6de301e22p-2, 0x1.fc3bd63962534p-3,  0x1.62534e7dd1048p-3,  -0x1.177dca0ad144cp-2,
    0x1.2ebb4484e99c8p-2,  0x1.d338e04d68bfp-3,   -0x1.4ba081bec66e2p-2, 0x1.3991d63983534p-2,
    0x1.835339f49c846p-2,  0x1.3908bf177bf24p-3,  -0x1.081b5f13801d8p-4, -0x1.c00ed00043f4cp-3,
    -0x1.0fd33f808687p-5,  -0x1.0d0ee74a5f5ap-6,  -0x1.4beb25c12593p-3,  -0x1.25930261b06ap-3,
    -0x1.b069ec9161738p-3, -0x1.61738132c3404p-3, -0x1.61a015d28ad84p-2, 0x1.7527bac7ebe6p-2};
// Per row, digit 2 of the fraction of 2**(-32 + 32 row) / (2 pi)
static const lane TURNS_2[] = {
    0x1.b727220a94fep-57,   -0x1.5ac07b1505c16p-55, -0x1.05c1596447e4ap-55, -0x1.1f924eb53362p-57,
    -0x1.4cd8778df7c04p-55, -0x1.f7c035d38a842p-55, 0x1.d5ef5de2b0db8p-57,  0x1.586dc91b8e908p-56,
    0x1.c74849ba5c00cp-55,  -0x1.a3ff36da22becp-55, 0x1.dd413a32439fcp-55,  -0x1.bc603c429c69ep-55,
    0x1.63962534e7dd2p-55,  0x1.cfba208d7d4bcp-56,  -0x1.415a28976f62cp-55, 0x1.213a671c09adp-56,
    -0x1.fb29741037d8cp-55, -0x1.bec66e29c67dp-58,  -0x1.38cf9598c16c6p-55, -0x1.82d8dee81d108p-56,
    -0x1.d1081b5f138p-60,   0x1.0763ff12fffbcp-55,  -0x1.00043f4cfe022p-55, -0x1.fc04343b9d298p-56,
    -0x1.ce94beb25c126p-55, 0x1.a3eda6cfd9e5p-55,   -0x1.30d834f648b1p-58,  0x1.36e9e8c7ecd3cp-55,
    -0x1.32c3402ba516p-59,  0x1.45aea4f758fd8p-55,  -0x1.4e050683a130cp-56, -0x1.d0985f18c10ecp-55};
// Per row, digit 3 of the fraction of 2**(-32 + 32 row) / (2 pi)
static const lane TURNS_3[] = {
    0x1.3abe8fa9a6eep-109,   0x1.a6ee06db14accp-109,  0x1.8a5664f10e41p-108,
    0x1.0e4107f9458eap-108,  0x1.458eaf7aef158p-108,  -0x1.10ea79236e472p-108,
    0x1.2371d2126e97p-109,   0x1.374b801924bbap-108,  0x1.24bba82746488p-108,
    -0x1.736f180f10a7p-109,  0x1.deb1cb129a74p-110,   0x1.4d39f74411afcp-109,
    -0x1.f7282b4512edep-108, -0x1.12edec598e3f6p-108, -0x1.8e3f652e8207p-108,
    0x1.7df904e64758ep-108,  -0x1.b8a719f2b3182p-108, 0x1.4ce7d272117e2p-108,
    -0x1.ee81d1081b5f2p-108, -0x1.b5f13801dap-112,    -0x1.da00087e99fcp-112,
    0x1.6603fbcbc462p-112,   0x1.788c5ad05369p-109,   0x1.4da3eda6cfdap-111,
    0x1.b3f6793e584dcp-109,  -0x1.a7b24585ce04cp-109, 0x1.18fd9a797fa8cp-108,
    0x1.7fa8b5d49eeb2p-108,  0x1.3dd63f5f2f8bcp-109,  -0x1.a0e84c2f8c608p-110,
    0x1.ce7de294a4bap-112,   0x1.4a4ba9afed7ecp-108};
// Per row, digit 4 of the fraction of 2**(-32 + 32 row) / (2 pi)
static const lane TURNS_4[] = {
    0x1.b6c52b327887p-163,   0x1.3c439041fe518p-162,  0x1.fe5163abdebbcp-162,
    0x1.ef5de2b0db924p-161,  0x1.b7246e3a424dcp-162,  0x1.2126e9700324ap-161,
    0x1.924bba82746p-168,    0x1.04e8c90e7f0fp-161,   -0x1.80f10a71a76b2p-161,
    -0x1.a76b2c608bbeep-161, -0x1.177dca0ad144cp-162, -0x1.68a25dbd8b31cp-161,
    -0x1.8b31c7eca5d04p-161, -0x1.4ba081bec66e4p-162, 0x1.3991d63983534p-162,
    0x1.835339f49c844p-162,  -0x1.b1bdd03a21036p-161, 0x1.defc941d8ffc4p-161,
    0x1.8ffc4bffef02cp-161,  -0x1.0fd33f808688p-165,  -0x1.0d0ee74a5f58p-166,
    0x1.ad05368fb69b4p-161,  -0x1.25930261b06ap-163,  -0x1.b069ec9161738p-163,
    -0x1.61738132c34p-163,   -0x1.61a015d28ad84p-162, -0x1.456c229c0a0dp-161,
    -0x1.41a0e84c2f8cp-166,  0x1.9e839cfbc5294p-161,  -0x1.d6b5b4565013p-164,
    0x1.35fdafd88fc6ap-161,  0x1.1f8d5d0856034p-162};
#endif
