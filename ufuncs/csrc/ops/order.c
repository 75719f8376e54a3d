// dtypes: bool integers floats
// The operators that return one of their operands.
#include "define.h"

QUIET(maximum, x1, x2) { return v_maximum(x1, x2); }
REORDERABLE_METHODS(maximum);

QUIET(minimum, x1, x2) { return v_minimum(x1, x2); }
REORDERABLE_METHODS(minimum);

QUIET(clamp, x, lo, hi) { return v_minimum(v_maximum(x, lo), hi); }

#if UF_FLOAT

// The gradient in an operand: g where it was chosen and a true zero elsewhere, but NaN stays.
INLINE vec if_chosen(vec operand, mask chosen, vec g) {
    return v_select(v_isnan(operand), operand, v_keep(chosen, g));
}

INLINE vec halved_at_tie(vec g, vec x1, vec x2) { return v_select(x1 == x2, g * (lane)0.5, g); }

QUIET(maximum_grad_x1, g, x1, x2) { return if_chosen(x1, x1 >= x2, halved_at_tie(g, x1, x2)); }
QUIET(maximum_grad_x2, g, x1, x2) { return op_maximum_grad_x1(pass, g, x2, x1); }

QUIET(minimum_grad_x1, g, x1, x2) { return if_chosen(x1, x1 <= x2, halved_at_tie(g, x1, x2)); }
QUIET(minimum_grad_x2, g, x1, x2) { return op_minimum_grad_x1(pass, g, x2, x1); }

QUIET(clamp_grad_x, g, x, lo, hi) { return if_chosen(x, (lo <= x) & (x <= hi), g); }
QUIET(clamp_grad_lo, g, x, lo, hi) { return if_chosen(lo, (x < lo) & (lo <= hi), g); }

QUIET(clamp_grad_hi, g, x, lo, hi) {
    return if_chosen(hi, ((x > hi) | (lo > hi)) & ~v_unordered(x, lo), g);
}

#endif
