// dtypes: bool integers floats
// Logical and bitwise operators.
#include "define.h"

#if UF_INTEGER

INLINE mask within_width(vec count) { return (count & (lane)-UF_BITS) == 0; }

INLINE bool has_one_count(const uf_inputs *inputs) {
    return is_scalar(inputs, 1) && (unsigned_lane)load_lane(inputs->in[1]) < UF_BITS;
}

// A negative number shifts right as its complement does.
QUIET(right_shift, x1, x2) {
    vec sign = (vec)v_is_negative(x1);
    return sign ^ v_keep(within_width(x2), (vec)v_shift_each((bits)(x1 ^ sign), (bits)x2, false));
}

VARIANT(right_shift_by_scalar, 4, 0x2, x1, x2) {
    vec sign = (vec)v_is_negative(x1);
    return sign ^ (vec)v_shift_right_all((bits)(x1 ^ sign), x2[0]);
}

SPECIALIZER(right_shift) { return has_one_count(inputs) ? &right_shift_by_scalar_kernel : NULL; }
ORDERED_METHODS(right_shift);

#endif

#if !UF_SIGNED // the records of the rest are `signless`

PREDICATE(logical_not, x) { return x == 0; }

#if !UF_FLOAT

QUIET(bitwise_and, x1, x2) { return x1 & x2; }
REORDERABLE_METHODS(bitwise_and);

QUIET(bitwise_or, x1, x2) { return x1 | x2; }
REORDERABLE_METHODS(bitwise_or);

QUIET(bitwise_xor, x1, x2) { return x1 ^ x2; }
REORDERABLE_METHODS(bitwise_xor);

#endif

#if UF_BOOL

ALIAS(logical_and, bitwise_and);
ALIAS(logical_or, bitwise_or);
ALIAS(logical_xor, bitwise_xor);
ALIAS(invert, logical_not);

#else

PREDICATE(logical_and, x1, x2) { return (x1 != 0) & (x2 != 0); }
PREDICATE(logical_or, x1, x2) { return (x1 != 0) | (x2 != 0); }
PREDICATE(logical_xor, x1, x2) { return (x1 == 0) ^ (x2 == 0); }

#endif

#if UF_INTEGER

QUIET(invert, x) { return ~x; }

QUIET(left_shift, x1, x2) { return v_keep(within_width(x2), v_shift_each(x1, x2, true)); }
VARIANT(left_shift_by_scalar, 4, 0x2, x1, x2) { return v_shift_left_all(x1, x2[0]); }
SPECIALIZER(left_shift) { return has_one_count(inputs) ? &left_shift_by_scalar_kernel : NULL; }
ORDERED_METHODS(left_shift);

#endif

#endif
