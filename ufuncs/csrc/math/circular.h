// The sine, cosine and tangent, from polynomials in z = r**2 for the reduced angle r.
#pragma once

#include "coefficients/circular.h"
#include "quadrant.h"

// The polynomial of SIN_TAIL where n is even and of COS_TAIL elsewhere, from the coefficient
// `first` on, and each times a constant.
INLINE vec sine_series(bits n, vec z, int first, lane sin_unit, lane cos_unit) {
    const int top = COUNT_OF(SIN_TAIL) - 1;
    vec sum = {0};
    UNROLLED
    for (int k = top; k >= first; k--) {
        vec coefficient = v_constant_by_parity(n, SIN_TAIL[k] * sin_unit, COS_TAIL[k] * cos_unit);
        sum = k == top ? coefficient : v_fma(sum, z, coefficient);
    }
    return sum;
}

// Negated in the third and fourth quadrants.
INLINE vec with_quadrants_sign(vec value, uf_angle angle) {
    return v_flip_sign(value, (vec)(angle.n << (UF_BITS - 2)));
}

// sin(x + advance pi/2), as lead (1 + z tail). In an odd quadrant a lane takes the cosine's
// coefficients and a lead of 1, so a peak is exactly 1.
//
// Below 2.1 ULP in float32 and 1.5 in float64. The rounding of r is up to 1 of those, where r is
// just above a power of two and its sine just below.
INLINE vec sine(uf_pass *pass, vec x, int advance) {
    uf_angle angle = reduce_angle(pass, x, advance, false);
    vec z = angle.r * angle.r, tail = sine_series(angle.n, z, 0, 1, 1);
    vec lead = with_quadrants_sign(v_by_parity(angle.n, angle.r, v_splat(1)), angle);
    // Adding zero turns a product of -0.0 into +0.0, which keeps the sign of sin(-0.0).
    return v_fma(lead, v_fma(tail, z, v_splat(0)), lead);
}

// tan(x), as r / d in an even quadrant and -d / r in an odd one, where d = r cot(r) = 1 + z tail.
// The poles of d are twice as far away as the tangent's, so its polynomial is short. The quotient
// is corrected for the roundings of r, of d and of itself, which leaves less than 1.5 ULP.
INLINE vec tangent(uf_pass *pass, vec x) {
    uf_angle angle = reduce_angle(pass, x, 0, true);
    vec z = angle.r * angle.r, tail = POLYNOMIAL(z, COT_TAIL);
    vec above = v_fma(z, tail, v_splat(1)), above_excess = v_fma(-z, tail, above - 1);
    vec below = angle.r, below_excess = angle.excess;
    v_swap(v_is_even(angle.n), &above, &below);
    v_swap(v_is_even(angle.n), &above_excess, &below_excess);

    vec inverse = 1 / below, rough = above * inverse;
    vec residual = v_fma(rough, below, -above) + v_fma(-rough, below_excess, above_excess);
    return (vec)((bits)v_fma(-residual, inverse, rough) ^ angle.n << (UF_BITS - 1));
}

// tan(x)**2 from the same quotient, for a looser bound: only r**2 is corrected.
INLINE vec squared_tangent(uf_pass *pass, vec x) {
    uf_angle angle = reduce_angle(pass, x, 0, true);
    vec z = angle.r * angle.r, d = v_fma(z, POLYNOMIAL(z, COT_TAIL), v_splat(1));
    vec above = d * d, below = v_fma(angle.r, angle.r, -((angle.r + angle.r) * angle.excess));
    v_swap(v_is_even(angle.n), &above, &below);
    return above / below;
}
