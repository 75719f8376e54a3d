// The sine, cosine and tangent, from polynomials in z = r**2 for the reduced angle r.
#pragma once

#include "coefficients/circular.h"
#include "quadrant.h"

// sin(x + advance pi/2), as lead (1 + z tail). The result never exceeds 1.
//
// float32 reduces by half turns, so that the sine's polynomial is the only one: below 2.5 ULP.
// float64 reduces by quarter turns, and in an odd quadrant a lane takes the cosine's coefficients
// and a lead of 1: below 1.5 ULP. The rounding of r is up to 1 of those, where r is just above a
// power of two and its sine just below.
INLINE vec sine(uf_pass *pass, vec x, int advance) {
    const int step = BY_DTYPE(2, 1);
    uf_angle angle = reduce_angle(pass, x, advance, step, false);
    vec z = angle.r * angle.r;
#if UF_FLOAT32
    vec tail = POLYNOMIAL(z, SIN_TAIL);
    vec lead = (vec)((bits)angle.r ^ angle.n << 31);
#else
    mask even = v_is_even(angle.n);
    const int top = COUNT_OF(SIN_TAIL) - 1;
    vec tail = v_select_constant(even, SIN_TAIL[top], COS_TAIL[top]);
    UNROLLED
    for (int k = top - 1; k >= 0; k--)
        tail = v_fma(tail, z, v_select_constant(even, SIN_TAIL[k], COS_TAIL[k]));
    vec lead = v_flip_sign(v_select(even, angle.r, v_splat(1)), (vec)(angle.n << 62));
#endif
    // Adding zero turns a product of -0.0 into +0.0, which keeps the sign of sin(-0.0).
    return v_fma(lead, v_fma(tail, z, v_splat(0)), lead);
}

// Without its sign, x and -x cannot break a tie in the reduction differently.
INLINE vec cosine(uf_pass *pass, vec x) { return sine(pass, v_abs(x), 1); }

// tan(x), as r / d in an even quadrant and -d / r in an odd one, where d = r cot(r) = 1 + z tail.
// The poles of d are twice as far away as the tangent's, so its polynomial is short. The quotient
// is corrected for the roundings of r, of d and of itself, which leaves less than 1.5 ULP.
INLINE vec tangent(uf_pass *pass, vec x) {
    uf_angle angle = reduce_angle(pass, x, 0, 1, true);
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
    uf_angle angle = reduce_angle(pass, x, 0, 1, true);
    vec z = angle.r * angle.r, d = v_fma(z, POLYNOMIAL(z, COT_TAIL), v_splat(1));
    vec above = d * d, below = v_fma(angle.r, angle.r, -((angle.r + angle.r) * angle.excess));
    v_swap(v_is_even(angle.n), &above, &below);
    return above / below;
}
