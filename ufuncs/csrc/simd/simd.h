// The vector layer: the only place with intrinsics.
//
// A file that includes it is compiled once per dtype and CPU tier by the build, so there is one
// vector type and no names need mangling. Arithmetic, bit operations and comparisons are C's own
// operators; the rest are the v_ functions. Each has a portable form, and faster ones beside it.
#pragma once

#include "types.h"

#include "masks.h"
#include "memory.h"

#if UF_FLOAT
#include "floats.h"
#else
#include "integers.h"
#endif
