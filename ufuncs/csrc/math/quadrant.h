// Reduces an angle by a whole number of right angles.
//
// Below HUGE_ANGLE, a multiple of three parts of pi/2 is subtracted (Cody and Waite). From there
// on, x is multiplied by only those digits of 1/(2 pi) that give neither whole turns nor negligible
// ones (Payne and Hanek). Both keep the remainder's relative accuracy next to every multiple.
#pragma once

#include "../simd/choices.h"
#include "../simd/exponents.h"
#include "coefficients/quadrant.h"
#include "extended.h"
#include "pass.h"
#include "polynomial.h"

// x + advance pi/2 = n pi/2 + r - excess, with |r| at most a little over pi/4.
typedef struct {
    bits n; // only its lowest bits count
    vec r;  // NaN for an infinite x
    vec excess;
} uf_angle;

INLINE vec less_whole_turns(vec turns) { return turns - v_rint(turns); }

// For finite |x| >= HUGE_ANGLE. The turns are good to 2**-58 in float32 and 2**-129 in float64;
// no float comes closer to a quarter turn than 2**-32 and 2**-64.
static __attribute__((noinline, unused)) uf_angle reduce_huge_angle(vec x, lane advance) {
    // x is a whole number y times the power of two for which its row of digits was made.
    const unsigned_lane row_span = (unsigned_lane)BINADES_PER_ROW << FRACTION_BITS;
    bits above = (bits)v_abs(x) - (bits)v_splat(HUGE_ANGLE), row = above / row_span;
    vec y = v_flip_sign((vec)(above % row_span + (bits)v_splat(ALL_WHOLE)), x);
    const int rows = COUNT_OF(TURNS_1);
    extended p1 = exact_product(y, v_table_entry(TURNS_1, rows, row));
    extended p2 = exact_product(y, v_table_entry(TURNS_2, rows, row));
    extended p3 = exact_product(y, v_table_entry(TURNS_3, rows, row));

    // Four terms of falling size, all exact but the last.
    vec first = less_whole_turns(less_whole_turns(p1.hi) + less_whole_turns(p1.lo));
    vec second = less_whole_turns(p2.hi);
    extended third = exact_sum(p2.lo, p3.hi);
    vec fourth = third.lo + v_fma(y, v_table_entry(TURNS_4, rows, row), p3.lo);

    vec rounded = v_fma(first + second + third.hi, v_splat(4), v_splat(advance)) + ROUNDER;
    first = v_fma(rounded - ROUNDER - advance, v_splat(-0.25), first);
    extended partial = exact_sum(first, second), turns = exact_sum(partial.hi, third.hi);

    vec small = v_fma(turns.hi, v_splat(TURN_LO), (partial.lo + turns.lo + fourth) * TURN_HI);
    vec r = v_fma(turns.hi, v_splat(TURN_HI), small);
    return (uf_angle){(bits)rounded, r, v_fma(turns.hi, v_splat(-TURN_HI), r) - small};
}

// Unless `precise`, r has only a float's accuracy and there is no excess.
INLINE uf_angle reduce_angle(uf_pass *pass, vec x, int advance, bool precise) {
    const lane rounder = ROUNDER + advance;
    vec rounded = v_fma(x, v_splat(TWO_OVER_PI), v_splat(rounder)), multiple = rounded - rounder;
    vec r = v_fma(multiple, v_splat(-HALF_PI_1), x);
    uf_angle angle = {.n = (bits)rounded};
    if (precise) {
        vec near = r - multiple * HALF_PI_2;
        vec excess = v_fma(multiple, v_splat(HALF_PI_2), near - r);
        excess = v_fma(multiple, v_splat(HALF_PI_3), excess);
        // In float32 that excess can be as large as a tiny remainder.
        angle.r = BY_DTYPE(near - excess, near);
        angle.excess = BY_DTYPE((angle.r - near) + excess, excess);
    } else {
        angle.r = v_fma(multiple, v_splat(-HALF_PI_3), v_fma(multiple, v_splat(-HALF_PI_2), r));
    }

    mask huge = v_abs(x) >= HUGE_ANGLE;
    if (carefully(pass, huge) && v_any(huge &= v_isfinite(x))) {
        uf_angle far = reduce_huge_angle(x, (lane)advance);
        angle.n = v_select_bits(huge, far.n, angle.n);
        angle.r = v_select(huge, far.r, angle.r);
        angle.excess = v_select(huge, far.excess, angle.excess);
    }
    return angle;
}
