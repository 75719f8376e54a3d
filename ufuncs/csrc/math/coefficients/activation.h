// Written by `python -m tools.fit activation` from tools/fit/cores/activation.py.
#pragma once

#include "../../simd/types.h"

#if UF_FLOAT32
#define GELU_LINEAR_HI (0x1.988454p+0f)
#define GELU_LINEAR_LO (-0x1.857936p-25f)
#define GELU_CUBIC (0x1.2444f2p-4f)
#else
#define GELU_LINEAR_HI (0x1.9884533d43651p+0)
#define GELU_LINEAR_LO (-0x1.cbc0d30ebfd15p-54)
#define GELU_CUBIC (0x1.2444f2a4d8b4bp-4)
#endif
