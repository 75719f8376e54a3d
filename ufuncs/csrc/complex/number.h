// A vector of complex numbers, as two real ones. The files of this folder are compiled with the
// vector layer of the parts' dtype.
#pragma once

#include "../math/pass.h"
#include "../simd/choices.h"
#include "../simd/exponents.h"
#include "../simd/pairs.h"

typedef struct {
    vec re, im;
} cvec;

enum { ITEM = 2 * sizeof(lane) }; // bytes

INLINE cvec c_splat(lane re, lane im) { return (cvec){v_splat(re), v_splat(im)}; }

INLINE cvec c_select(mask m, cvec yes, cvec no) {
    return (cvec){v_select(m, yes.re, no.re), v_select(m, yes.im, no.im)};
}

INLINE cvec c_times(cvec z, vec factor) { return (cvec){z.re * factor, z.im * factor}; }
INLINE cvec c_swapped(cvec z) { return (cvec){z.im, z.re}; }

// Between the magnitude and sqrt(2) times it.
INLINE vec c_size(cvec z) { return v_abs(z.re) + v_abs(z.im); }

// As in C99, a number with an infinite part is infinite even if the other is NaN.
INLINE mask c_isinf(cvec z) { return v_isinf(z.re) | v_isinf(z.im); }
INLINE mask c_isnan(cvec z) { return v_unordered(z.re, z.im); }
INLINE mask c_isfinite(cvec z) { return v_isfinite(z.re) & v_isfinite(z.im); }
INLINE mask c_iszero(cvec z) { return (z.re == 0) & (z.im == 0); }
