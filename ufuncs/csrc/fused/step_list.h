// The steps of a dtype, for steps.c to define and to list. Each names an operator or two, and where
// their operands are: Held, in Memory, a Scalar, Narrow, the one in memory Again, or the Result
// of the first operator.
//
// An operation whose scalars fit no step of ONE operator is left to its kernel. A step of TWO only
// saves a jump, which takes as long as the arithmetic.

// clang-format off
#define ANY_ORDER(name) ONE(name, H, M, _) ONE(name, H, S, _)
#define EACH_ORDER(name) ANY_ORDER(name) ONE(name, M, H, _) ONE(name, S, H, _)

// Arithmetic on the held value, and then more.
#define THEN_ARITHMETIC(...)                                                                       \
    TWO(__VA_ARGS__, add, R, M, _) TWO(__VA_ARGS__, add, R, S, _)                                  \
    TWO(__VA_ARGS__, subtract, R, M, _) TWO(__VA_ARGS__, subtract, R, S, _)                        \
    TWO(__VA_ARGS__, subtract, M, R, _) TWO(__VA_ARGS__, subtract, S, R, _)                        \
    TWO(__VA_ARGS__, multiply, R, M, _) TWO(__VA_ARGS__, multiply, R, S, _)
#define THEN_DIVIDE(...) TWO(__VA_ARGS__, divide, R, M, _) TWO(__VA_ARGS__, divide, R, S, _)
#define THEN_SIZE(...) TWO(__VA_ARGS__, square, R, _, _) TWO(__VA_ARGS__, absolute, R, _, _)

// Arithmetic on the side, which spares storing the held value meanwhile.
#define INTO_HELD(...)                                                                             \
    TWO(__VA_ARGS__, add, H, R, _) TWO(__VA_ARGS__, multiply, H, R, _)                             \
    TWO(__VA_ARGS__, subtract, H, R, _) TWO(__VA_ARGS__, subtract, R, H, _)

// A condition that is never stored.
#define CHOOSING(...)                                                                              \
    TWO(__VA_ARGS__, where, R, H, M) TWO(__VA_ARGS__, where, R, M, H)                              \
    TWO(__VA_ARGS__, where, R, H, S) TWO(__VA_ARGS__, where, R, S, H)
#define CONDITION(...)                                                                             \
    CHOOSING(__VA_ARGS__)                                                                          \
    TWO(__VA_ARGS__, bitwise_and, H, R, _) TWO(__VA_ARGS__, bitwise_or, H, R, _)
#define THRESHOLD(...)                                                                             \
    CONDITION(__VA_ARGS__) TWO(__VA_ARGS__, where, R, H, A) TWO(__VA_ARGS__, where, R, A, H)

#define WIDENING(name) ONE(name, N, _, _) TWO(name, N, _, _, multiply, R, S, _)

ONE(pack, H, _, _) ONE(unpack, N, _, _)
EACH_ORDER(less) EACH_ORDER(less_equal) ANY_ORDER(equal) ANY_ORDER(not_equal)
EACH_ORDER(maximum) EACH_ORDER(minimum)
ONE(clamp, H, M, M) ONE(clamp, H, M, S) ONE(clamp, H, S, M)
ONE(absolute, H, _, _)
ONE(invert, H, _, _)
ONE(bitwise_and, H, M, _) ONE(bitwise_or, H, M, _) ONE(bitwise_xor, H, M, _)
ONE(where, H, M, M) ONE(where, H, M, S) ONE(where, H, S, M) ONE(where, H, S, S)
ONE(where, M, H, M) ONE(where, M, H, S) ONE(where, M, M, H) ONE(where, M, S, H)

#if UF_INTEGER
ONE(clamp, H, S, S)
ONE(bitwise_and, H, S, _) ONE(bitwise_or, H, S, _) ONE(bitwise_xor, H, S, _)
SPECIAL(right_shift, right_shift_by_scalar, H, S, _)
#endif

#if !UF_UNSIGNED
CONDITION(less, M, M, _) CONDITION(less_equal, M, M, _) CONDITION(equal, M, S, _)
THRESHOLD(less, M, S, _) THRESHOLD(less_equal, M, S, _)
THRESHOLD(less, S, M, _) THRESHOLD(less_equal, S, M, _)
#endif

// Signed integers take the rest from the unsigned ones.
#if !UF_SIGNED
ONE(copy, H, _, _) ONE(count, H, _, _) ONE(negative, H, _, _) ONE(square, H, _, _)
ANY_ORDER(add) ANY_ORDER(multiply) EACH_ORDER(subtract)
THEN_ARITHMETIC(add, H, M, _) THEN_ARITHMETIC(multiply, H, S, _)
INTO_HELD(subtract, M, M, _) INTO_HELD(multiply, M, S, _)
WIDENING(from_u8) WIDENING(from_i16) WIDENING(from_u16)
#if UF_BITS == 64
WIDENING(from_i32)
#endif
#endif

#if UF_UNSIGNED
SPECIAL(left_shift, left_shift_by_scalar, H, S, _)
TWO(multiply, M, M, _, add, H, R, _) TWO(bitwise_and, M, S, _, add, H, R, _)
#endif

#if UF_FLOAT
EACH_ORDER(divide) EACH_ORDER(copysign)
ONE(sqrt, H, _, _) ONE(reciprocal, H, _, _) ONE(sign, H, _, _) ONE(relu, H, _, _)
ONE(floor, H, _, _) ONE(ceil, H, _, _) ONE(trunc, H, _, _) ONE(rint, H, _, _)
ONE(isnan, H, _, _) ONE(isinf, H, _, _) ONE(isfinite, H, _, _)
ONE(fma, H, M, M) ONE(fma, H, M, S) ONE(fma, H, S, M) ONE(fma, H, S, S)
ONE(fma, M, M, H) ONE(fma, M, S, H)
SPECIAL(clamp, clamp_between_numbers, H, S, S)
THEN_ARITHMETIC(add, H, S, _) THEN_ARITHMETIC(subtract, S, H, _)
THEN_ARITHMETIC(subtract, H, M, _) THEN_SIZE(subtract, H, M, _)
THEN_ARITHMETIC(subtract, H, S, _) THEN_SIZE(subtract, H, S, _)
THEN_ARITHMETIC(multiply, H, M, _) THEN_ARITHMETIC(square, H, _, _)
THEN_DIVIDE(subtract, H, M, _) THEN_DIVIDE(subtract, H, S, _) THEN_DIVIDE(multiply, H, S, _)
INTO_HELD(add, M, M, _) INTO_HELD(add, M, S, _)
INTO_HELD(subtract, M, S, _) INTO_HELD(subtract, S, M, _)
INTO_HELD(multiply, M, M, _) INTO_HELD(square, M, _, _)
CHOOSING(unpack, N, _, _)
#endif

#if UF_FLOAT32
ONE(from_i32, H, _, _)
#elif UF_FLOAT64
ONE(from_i64, H, _, _) WIDENING(from_f32)
#endif
    // clang-format on
