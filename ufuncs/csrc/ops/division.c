// dtypes: integers floats
// Quotients and remainders.
#include "define.h"

#if UF_FLOAT
#include "../math/modulo.h"

IEEE(divide, x1, x2) { return x1 / x2; }
ORDERED_METHODS(divide);
IEEE(divide_grad_x1, g, x1, x2) { return g / x2; }

CHECKED(divide_grad_x2, 4, g, x1, x2) {
    vec square = x2 * x2, slope = x1 / square;
    // Rounded downward, an overflow gives the largest float.
    mask out_of_range = (square < SMALLEST_NORMAL) | (square >= LARGEST);
    if (rarely(pass, out_of_range))
        slope = v_select(out_of_range, x1 / x2 / x2, slope);
    mark_poles(pass, x2 == 0);
    return -g * slope;
}

IEEE(reciprocal, x) { return 1 / x; }
CHECKED(reciprocal_grad, 4, g, x) { return op_divide_grad_x2(pass, g, v_splat(1), x); }

FUNCTION(floor_divide, 2, x1, x2) {
    mark_poles(pass, x2 == 0);
    if (wholly(pass, x2 == 0))
        return x1 / x2;
    vec whole = divide_downward(pass, x1, x2).quotient;
    return pass->careful ? v_select(x2 == 0, x1 / x2, whole) : whole;
}

FUNCTION(remainder, 2, x1, x2) { return divide_downward(pass, x1, x2).remainder; }

CHECKED(remainder_grad_x1, 4, g, x1, x2) {
    return v_select(v_isfinite(x1) & (v_abs(x2) > 0), g, v_splat(NAN));
}

CHECKED(remainder_grad_x2, 2, g, x1, x2) { return -g * divide_downward(pass, x1, x2).quotient; }

FUNCTION(fmod, 2, x1, x2) { return divide_toward_zero(pass, x1, x2).remainder; }
ALIAS(fmod_grad_x1, remainder_grad_x1);

CHECKED(fmod_grad_x2, 2, g, x1, x2) {
    vec whole = divide_toward_zero(pass, x1, x2).quotient;
    return -g * (pass->careful ? v_rint(whole) : whole);
}

#else
#include "../math/quotient.h"

// A negative quotient rounds down as the complement of (|x1| - 1) / |x2|.
INLINE mask rounds_down(vec x1, vec x2) { return v_is_negative(x1 ^ x2) & (x1 != 0); }
INLINE bits lowered(vec x1, vec x2) { return v_magnitude(x1) + (bits)rounds_down(x1, x2); }
INLINE vec floored(bits whole, vec x1, vec x2) { return (vec)(whole ^ (bits)rounds_down(x1, x2)); }

INLINE vec left_over(vec whole, vec x1, vec x2) {
    return x1 - (vec)v_multiply((bits)whole, (bits)x2);
}

INLINE vec signed_like(vec x1, bits whole, vec x2) {
    return (vec)v_negate_where(v_is_negative(x1),
                               v_magnitude(x1) - v_multiply(whole, v_magnitude(x2)));
}

// Reports a zero divisor and replaces it by one, which leaves no remainder.
INLINE vec nonzero(uf_pass *pass, vec x2) {
    report(pass, x2 == 0, UF_DIVIDE);
    return pass->careful ? x2 - (vec)(x2 == 0) : x2;
}

INLINE vec floor_quotient(uf_pass *pass, vec x1, vec x2) {
    return floored(quotient(pass, lowered(x1, x2), v_magnitude(x2)), x1, x2);
}

FUNCTION(floor_divide, 1, x1, x2) {
    if (UF_SIGNED)
        report(pass, ((bits)x1 == SIGN_BIT) & ((bits)x2 == ALL_ONES), UF_OVERFLOW);
    return v_keep(x2 != 0, floor_quotient(pass, x1, nonzero(pass, x2)));
}

FUNCTION(remainder, 1, x1, x2) {
    x2 = nonzero(pass, x2);
    return left_over(floor_quotient(pass, x1, x2), x1, x2);
}

FUNCTION(fmod, 1, x1, x2) {
    x2 = nonzero(pass, x2);
    return signed_like(x1, quotient(pass, v_magnitude(x1), v_magnitude(x2)), x2);
}

VARIANT(floor_divide_by_scalar, 2, 0xe, x1, x2, multiplier, shift) {
    return floored(quotient_by_inverse(lowered(x1, x2), (bits)multiplier, shift[0]), x1, x2);
}

VARIANT(remainder_by_scalar, 2, 0xe, x1, x2, multiplier, shift) {
    return left_over(op_floor_divide_by_scalar(pass, x1, x2, multiplier, shift), x1, x2);
}

VARIANT(fmod_by_scalar, 2, 0xe, x1, x2, multiplier, shift) {
    return signed_like(x1, quotient_by_inverse(v_magnitude(x1), (bits)multiplier, shift[0]), x2);
}

static const uf_kernel *with_inverse(uf_inputs *inputs, const uf_kernel *variant) {
    unsigned_lane divisor = v_magnitude(load_one(inputs->in[1]))[0];
    if (!is_scalar(inputs, 1) || divisor < 2)
        return NULL;
    uf_inverse inverse = inverse_of(divisor);
    set_scalar(inputs, 2, (lane)inverse.multiplier);
    set_scalar(inputs, 3, (lane)inverse.shift);
    return variant;
}

SPECIALIZER(floor_divide) { return with_inverse(inputs, &floor_divide_by_scalar_kernel); }
SPECIALIZER(remainder) { return with_inverse(inputs, &remainder_by_scalar_kernel); }
SPECIALIZER(fmod) { return with_inverse(inputs, &fmod_by_scalar_kernel); }

FUNCTION(reciprocal, 4, x) {
    report(pass, x == 0, UF_DIVIDE);
    return v_keep(v_magnitude(x) == 1, x);
}

#endif

ORDERED_METHODS(floor_divide);
ORDERED_METHODS(remainder);
ORDERED_METHODS(fmod);
