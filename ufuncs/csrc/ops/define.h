// Turns a formula into a kernel:
//
//     IEEE(multiply, x1, x2) { return x1 * x2; }
//
// The body gets its operands as `vec` and a `uf_pass *pass` (math/pass.h). Other formulas can call
// it as `op_multiply(pass, a, b)`. The first line of each file in this folder lists the dtypes for
// which it is compiled; float16 needs no kernels, since the driver takes it through float32.
#pragma once

#include "methods.h"

// Only IEEE basic operations, so the flags that the hardware raises are the right ones.
#define IEEE(name, ...) KERNEL(vec, name, 4, true, 0, 0, (.ieee = true), __VA_ARGS__)

// Never has anything to report.
#define QUIET(name, ...) KERNEL(vec, name, 4, !UF_FLOAT, 0, 0, (.two_passes = false), __VA_ARGS__)

// Returns a mask, stored as bool.
#define PREDICATE(name, ...)                                                                       \
    KERNEL(mask, name, MAX(4, UF_BITS / 8), !UF_FLOAT, 0, 0, (.predicate = true), __VA_ARGS__)

// Has rare branches, and flags every lane whose result may not be finite. `unroll` is the number
// of vectors in flight: 1, 2, 4 or 8.
#define FUNCTION(name, unroll, ...)                                                                \
    KERNEL(vec, name, unroll, false, 0, 0, (.two_passes = true), __VA_ARGS__)

// A FUNCTION with unusual input that is common all the same. For `pass->broad` its formula takes
// that input too, still without a branch.
#define BROADENING(name, unroll, ...)                                                              \
    KERNEL(vec, name, unroll, false, 0, 0, (.two_passes = true, .broadens = true), __VA_ARGS__)

// A QUIET kernel with a short cut for vectors that hold nothing but easy lanes (see `none_of`).
#define SKIPPING(name, ...)                                                                        \
    KERNEL(vec, name, 4, false, 0, 0, (.two_passes = true, .skips = true), __VA_ARGS__)

// A FUNCTION whose results are checked for it, at two more instructions per vector.
#define CHECKED(name, unroll, ...)                                                                 \
    KERNEL(vec, name, unroll, false, 0, 0, (.two_passes = true, .checked = true), __VA_ARGS__)

// A CHECKED kernel for a SPECIALIZER to return. Bit k of `scalars` promises that operand k is one.
#define VARIANT(name, unroll, scalars, ...)                                                        \
    KERNEL(vec, name, unroll, false, 0, 0,                                                         \
           (.two_passes = true, .checked = true, .uniform = (scalars)), __VA_ARGS__)

// Picks a faster kernel for a call with scalar operands, or returns NULL. The body gets
// `uf_inputs *inputs`, and may pass derived scalars on with set_scalar. The kernel that it picks
// must give the same bits and the same status, and must not be an IEEE one.
#define SPECIALIZER(name)                                                                          \
    static const uf_kernel *name##_specialize(uf_inputs *inputs);                                  \
    static const uf_specializer name##_specializer = name##_specialize;                            \
    static const uf_kernel *name##_specialize(uf_inputs *inputs)

INLINE bool is_scalar(const uf_inputs *inputs, int k) { return inputs->scalars >> k & 1; }

INLINE void set_scalar(uf_inputs *inputs, int k, lane value) {
    store_lane(&inputs->derived[k], value);
    inputs->in[k] = (const char *)&inputs->derived[k];
    inputs->scalars |= 1u << k;
}

// Serves `name` with the kernel of `existing`.
#define ALIAS(name, existing) const uf_kernel *const UF_SYMBOL(name) = &existing##_kernel

// Gives a binary kernel its own loops for reduce, accumulate and at, which keep NumPy's order.
#define ORDERED_METHODS(name) METHODS(name, (.fold = NULL), false)

// The same for an associative and commutative operator, whose reduce may go in any order.
#define REORDERABLE_METHODS(name) FOLDING_METHODS(name, !UF_FLOAT)

// The same for one that never rounds, even in floating point.
#define SELECTING_METHODS(name) FOLDING_METHODS(name, true)

// A fold sets the rounding mode once, so that its steps can be interleaved.
#define FOLDING_METHODS(name, exact)                                                               \
    static inline vec name##_join(vec a, vec b, __attribute__((unused)) uf_status *status) {       \
        uf_faults none = {0};                                                                      \
        return v_in_full(                                                                          \
            evaluate_carefully(name##_shape(), name##_formula, (vec[]){a, b}, true, &none));       \
    }                                                                                              \
    static __attribute__((noinline)) vec name##_fold_vectors(const char *x, size_t count) {        \
        return fold_vectors(name##_join, name##_fold_vectors, x, count);                           \
    }                                                                                              \
    static void name##_fold(const char *first, const char *x, size_t count, char *out) {           \
        const int mode = set_rounding_for(name##_shape());                                         \
        fold_loop(name##_join, name##_fold_vectors, first, x, count, out);                         \
        restore_rounding(mode);                                                                    \
    }                                                                                              \
    static void name##_fold_columns(const char *x, ptrdiff_t stride, size_t rows, size_t columns,  \
                                    char *out) {                                                   \
        const int mode = set_rounding_for(name##_shape());                                         \
        fold_columns_loop(name##_join, x, stride, rows, columns, out);                             \
        restore_rounding(mode);                                                                    \
    }                                                                                              \
    METHODS(name, (.fold = name##_fold, .fold_columns = name##_fold_columns), exact)

#define METHODS(name, folds, exact)                                                                \
    static inline vec name##_step(vec a, vec b, uf_status *status) {                               \
        return evaluate_step(name##_shape(), name##_formula, a, b, status);                        \
    }                                                                                              \
    HALF_METHODS(name, folds, exact)                                                               \
    METHOD_LOOPS(name##_methods, ((uf_stepper){name##_step, exact, false}), folds,                 \
                 HALF_METHODS_OF(name))

#define METHOD_LOOPS(table, how, folds, half_table)                                                \
    static uf_status table##_serial(char *const operands[3], const ptrdiff_t strides[3],           \
                                    size_t count) {                                                \
        return serial_loop(how, operands, strides, count);                                         \
    }                                                                                              \
    static uf_status table##_scan(const char *first, const char *x, ptrdiff_t x_stride, char *out, \
                                  ptrdiff_t out_stride, size_t count) {                            \
        return scan_loop(how, first, x, x_stride, out, out_stride, count);                         \
    }                                                                                              \
    static uf_status table##_indexed(char *const operands[3], const ptrdiff_t strides[4],          \
                                     size_t count) {                                               \
        return indexed_loop(how, operands, strides, count);                                        \
    }                                                                                              \
    static uf_status table##_scan_columns(const char *first, const char *x, ptrdiff_t x_stride,    \
                                          char *out, ptrdiff_t out_stride, size_t rows,            \
                                          size_t columns) {                                        \
        return scan_columns_loop(how, table##_scan, first, x, x_stride, out, out_stride, rows,     \
                                 columns);                                                         \
    }                                                                                              \
    static const uf_methods table = {.serial = table##_serial,                                     \
                                     .scan = table##_scan,                                         \
                                     .scan_columns = table##_scan_columns,                         \
                                     .indexed = table##_indexed,                                   \
                                     .halves = half_table,                                         \
                                     UNPACK folds}

#if UF_FLOAT32
#define HALF_METHODS(name, folds, exact)                                                           \
    METHOD_LOOPS(name##_half_methods, ((uf_stepper){name##_step, exact, true}), folds, NULL);
#define HALF_METHODS_OF(name) &name##_half_methods
#else
#define HALF_METHODS(...)
#define HALF_METHODS_OF(name) NULL
#endif

// The general form. `options` sets further members of uf_shape. The methods and the specializer
// are tentative definitions: they stay zero unless one of the macros above completes them.
#define KERNEL(result, name, vectors, flags_are_true, bool_inputs, int64_inputs, options, ...)     \
    INLINE result op_##name(PASS_PARAMETER, FOR_ARITY(PARAMETERS_, __VA_ARGS__)(__VA_ARGS__));     \
    INLINE vec name##_formula(uf_pass *pass, const vec x[]) {                                      \
        return (vec)op_##name(pass, FOR_ARITY(ARGUMENTS_, __VA_ARGS__));                           \
    }                                                                                              \
    INLINE uf_shape name##_shape(void) {                                                           \
        return (uf_shape){.inputs = ARITY(__VA_ARGS__),                                            \
                          .unroll = (vectors),                                                     \
                          .bools = (bool_inputs),                                                  \
                          .int64s = (int64_inputs),                                                \
                          UNPACK options};                                                         \
    }                                                                                              \
    PASS(size_t, name##_quick, name##_shape(),                                                     \
         quick_loop(name##_shape(), name##_formula, false, block, begin, end))                     \
    PASS(uf_status, name##_careful, name##_shape(),                                                \
         careful_loop(name##_shape(), name##_formula, block, begin, end))                          \
    static const uf_methods name##_methods;                                                        \
    static const uf_specializer name##_specializer;                                                \
    static const uf_kernel name##_kernel = {                                                       \
        .quick = name##_quick,                                                                     \
        .careful = name##_careful,                                                                 \
        .methods = &name##_methods,                                                                \
        .specializer = &name##_specializer,                                                        \
        .group = (vectors) * LANES,                                                                \
        .inputs = ARITY(__VA_ARGS__),                                                              \
        .in_size = INPUT_SIZES(bool_inputs, int64_inputs),                                         \
        .out_size = OUTPUT_SIZE_##result,                                                          \
        .true_flags = (flags_are_true),                                                            \
    };                                                                                             \
    ALIAS(name, name);                                                                             \
    INLINE result op_##name(PASS_PARAMETER, FOR_ARITY(PARAMETERS_, __VA_ARGS__)(__VA_ARGS__))

// A loop in the rounding mode that it needs. Next to a change of mode it would lose registers.
#if APPROXIMATING
#define OWN_FUNCTION static __attribute__((noinline))
#else
#define OWN_FUNCTION INLINE
#endif
#define PASS(result, function, shape, loop)                                                        \
    OWN_FUNCTION result function##_loop(const uf_block *block, size_t begin, size_t end) {         \
        return loop;                                                                               \
    }                                                                                              \
    static result function(const uf_block *block, size_t begin, size_t end) {                      \
        const int mode = set_rounding_for(shape);                                                  \
        const result outcome = function##_loop(block, begin, end);                                 \
        restore_rounding(mode);                                                                    \
        return outcome;                                                                            \
    }

#define UNPACK(...) __VA_ARGS__
#define OUTPUT_SIZE_vec sizeof(lane)
#define OUTPUT_SIZE_mask 1
#define INPUT_SIZES(b, q)                                                                          \
    {INPUT_SIZE(b, q, 0), INPUT_SIZE(b, q, 1), INPUT_SIZE(b, q, 2),                                \
     INPUT_SIZE(b, q, 3), INPUT_SIZE(b, q, 4), INPUT_SIZE(b, q, 5)}

#define SEVENTH(a, b, c, d, e, f, seventh, ...) seventh
#define ARITY(...) SEVENTH(__VA_ARGS__, 6, 5, 4, 3, 2, 1, 0)
#define FOR_ARITY(prefix, ...) PASTE(prefix, ARITY(__VA_ARGS__), )

// A gradient takes every operand, whether or not its formula reads it.
#define PASS_PARAMETER __attribute__((unused)) uf_pass *pass
#define PARAMETERS_1(a) __attribute__((unused)) vec a
#define PARAMETERS_2(a, ...) PARAMETERS_1(a), PARAMETERS_1(__VA_ARGS__)
#define PARAMETERS_3(a, ...) PARAMETERS_1(a), PARAMETERS_2(__VA_ARGS__)
#define PARAMETERS_4(a, ...) PARAMETERS_1(a), PARAMETERS_3(__VA_ARGS__)
#define PARAMETERS_5(a, ...) PARAMETERS_1(a), PARAMETERS_4(__VA_ARGS__)
#define PARAMETERS_6(a, ...) PARAMETERS_1(a), PARAMETERS_5(__VA_ARGS__)
#define ARGUMENTS_1 x[0]
#define ARGUMENTS_2 ARGUMENTS_1, x[1]
#define ARGUMENTS_3 ARGUMENTS_2, x[2]
#define ARGUMENTS_4 ARGUMENTS_3, x[3]
#define ARGUMENTS_5 ARGUMENTS_4, x[4]
#define ARGUMENTS_6 ARGUMENTS_5, x[5]
