// dtypes: bool integers floats
// The operators that return one of their operands.
#include "define.h"

QUIET(maximum, x1, x2) { return v_maximum(x1, x2); }
SELECTING_METHODS(maximum);

QUIET(minimum, x1, x2) { return v_minimum(x1, x2); }
SELECTING_METHODS(minimum);

QUIET(clamp, x, lo, hi) { return v_minimum(v_maximum(x, lo), hi); }

QUIET(relu, x) { return v_keep(~(x <= 0), x); }

// Bit k of `bools`: operand k is stored as bool, and arrives as a mask.
#define CONDITIONAL(name, bools, ...)                                                              \
    KERNEL(vec, name, 4, !UF_FLOAT, bools, 0, (.two_passes = false), __VA_ARGS__)

CONDITIONAL(where, 0x1, condition, x, y) { return v_select((mask)condition, x, y); }

#if UF_FLOAT

// v_max and v_min pass over a NaN in their first operand. Equal operands differ at most in the
// sign of a zero, which combining their bits settles.
QUIET(fmax, x1, x2) {
    vec number = v_select(v_isnan(x1), x2, x1);
    return v_keep((mask)x2 | (x2 != number), v_max(x2, number));
}
SELECTING_METHODS(fmax);

QUIET(fmin, x1, x2) {
    vec number = v_select(v_isnan(x1), x2, x1);
    return (vec)((bits)v_keep(x2 == number, x2) | (bits)v_min(x2, number));
}
SELECTING_METHODS(fmin);

// Known bounds spare the tests for NaN, which passes through as the second operand. So does -0.0
// at a bound of +0.0, and loses its sign here.
KERNEL(vec, clamp_between_numbers, 4, false, 0, 0, (.uniform = 0x6), x, lo, hi) {
    return v_min(hi, (vec)((bits)v_max(lo, x) & ((bits)lo | ~SIGN_BIT)));
}

SPECIALIZER(clamp) {
    if (!is_scalar(inputs, 1) || !is_scalar(inputs, 2))
        return NULL;
    const lane lo = load_lane(inputs->in[1]), hi = load_lane(inputs->in[2]);
    return lo <= hi && hi != 0 ? &clamp_between_numbers_kernel : NULL;
}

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

// Where one operand is NaN the other is chosen. Only where both are does the NaN stay.
INLINE vec if_chosen_over_nan(vec g, vec operand, vec other, mask wins) {
    vec against_nan = v_select(v_isnan(operand), operand, g);
    return v_select(v_isnan(other), against_nan, v_keep(wins, halved_at_tie(g, operand, other)));
}

QUIET(fmax_grad_x1, g, x1, x2) { return if_chosen_over_nan(g, x1, x2, x1 >= x2); }
QUIET(fmax_grad_x2, g, x1, x2) { return op_fmax_grad_x1(pass, g, x2, x1); }

QUIET(fmin_grad_x1, g, x1, x2) { return if_chosen_over_nan(g, x1, x2, x1 <= x2); }
QUIET(fmin_grad_x2, g, x1, x2) { return op_fmin_grad_x1(pass, g, x2, x1); }

QUIET(relu_grad, g, x) { return if_chosen(x, x > 0, g); }

CONDITIONAL(where_grad_x, 0x2, g, condition) { return v_keep((mask)condition, g); }
CONDITIONAL(where_grad_y, 0x2, g, condition) { return v_keep(~(mask)condition, g); }

#else

ALIAS(fmax, maximum);
ALIAS(fmin, minimum);

#endif
