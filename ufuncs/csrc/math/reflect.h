// For functions with f(x) + f(-x) = whole, which are computed on the side where they are small.
#pragma once

#include "../simd/choices.h"
#include "../simd/simd.h"

// f(x), given f(-|x|) as a product, which is rounded once even if it is subnormal.
INLINE vec reflected(vec x, vec factor, vec scale, lane whole) {
    return v_fma(-v_flip_sign(factor, x), scale, v_drop(v_signbit(x), v_splat(whole)));
}
