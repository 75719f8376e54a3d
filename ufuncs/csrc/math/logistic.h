// The logistic function 1 / (1 + exp(-x)) and its slope. Both start from decay = exp(-|x|), which
// cannot overflow and keeps its relative accuracy in either tail.
#pragma once

#include "exp.h"

INLINE vec logistic(vec x, vec decay) {
    return v_select(v_signbit(x), decay, v_splat(1)) / (1 + decay);
}

INLINE vec logistic_slope(vec decay) { return decay / v_fma(decay, decay + 2, v_splat(1)); }
