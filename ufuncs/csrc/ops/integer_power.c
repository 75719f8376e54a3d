// dtypes: integers
// Powers of integers.
#include "define.h"

// By repeated squaring. A negative exponent leaves x1, so that a failed `x1 **= -1` loses nothing.
FUNCTION(power, 1, x1, x2) {
    mask negative = v_is_negative(x2);
    report(pass, negative, UF_NEGATIVE_POWER);
    bits base = (bits)x1, exponent = (bits)v_select(negative, v_splat(1), x2);
    bits result = v_select_bits((exponent & 1) == 0, v_splat_bits(1), base);
    while (exponent = v_shift_right_all(exponent, 1), v_any(exponent != 0)) {
        base = v_multiply(base, base);
        result = v_select_bits((exponent & 1) == 0, result, v_multiply(result, base));
    }
    return (vec)result;
}

VARIANT(power_squared, 4, 0x2, x1, x2) { return (vec)v_multiply((bits)x1, (bits)x1); }

SPECIALIZER(power) {
    return is_scalar(inputs, 1) && load_lane(inputs->in[1]) == 2 ? &power_squared_kernel : NULL;
}

ORDERED_METHODS(power);
