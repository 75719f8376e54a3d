// The reciprocal square root, without the divider.
#pragma once

#include "../simd/exponents.h"
#include "pass.h"

// The hardware's estimate y, times the series of 1 / sqrt(1 - e) for e = 1 - x y**2.
INLINE vec inverse_root(uf_pass *pass, vec x) {
    vec y = v_rsqrt_estimate(x), e = v_fma(-(x * y), y, v_splat(1));
    vec series = v_splat(0.375);
    if (UF_FLOAT64)
        series = v_fma(v_fma(e, v_splat(35.0 / 128), v_splat(5.0 / 16)), e, series);
    y = v_fma(y * e, v_fma(series, e, v_splat(0.5)), y);
    mask beyond_estimate = v_outside(x, FLT_MIN, FLT_MAX);
    mark_poles(pass, x == 0);
    return carefully(pass, beyond_estimate) ? v_select(beyond_estimate, 1 / v_sqrt(x), y) : y;
}
