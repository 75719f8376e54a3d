// Turns a complex formula into a kernel, as ops/define.h does a real one:
//
//     ARITHMETIC(reciprocal, 2, x) { return inverse(pass, x); }
//
// The body gets its operands as `cvec`, and a `uf_pass *pass` (math/pass.h). `unroll` is the number
// of those in flight: 1, 2 or 4.
#pragma once

#include "../ops/define.h"
#include "methods.h"

// Does the same to both parts, so they need not be separated.
#define PARTWISE(name, errors, ...)                                                                \
    COMPLEX_KERNEL(name, errors, 2, AS_PAIRS, AS_PAIRS, AS_PAIRS, __VA_ARGS__)

// A few basic operations, with rare branches. It follows the caller's rounding mode.
#define ARITHMETIC(name, unroll, ...)                                                              \
    COMPLEX_KERNEL(name, MIXED_ERRORS, unroll, AS_COMPLEX, AS_COMPLEX, AS_COMPLEX, __VA_ARGS__)

// The same, with the short cut `on_pairs` of uf_recipe.
#define ARITHMETIC_ON_PAIRS(name, on_pairs, ...)                                                   \
    KERNEL_ON_PAIRS(name, on_pairs, MIXED_ERRORS, 4, AS_COMPLEX, AS_COMPLEX, AS_COMPLEX,           \
                    __VA_ARGS__)

// Has rare branches. Its results are checked for it, as those of a CHECKED kernel are.
#define ANALYTIC(name, unroll, ...)                                                                \
    COMPLEX_KERNEL(name, DERIVED_ERRORS, unroll, AS_COMPLEX, AS_COMPLEX, AS_COMPLEX, __VA_ARGS__)

// Returns `answer` of a mask.
#define QUESTION(name, ...)                                                                        \
    COMPLEX_KERNEL(name, NO_ERRORS, 4, AS_COMPLEX, AS_COMPLEX, AS_BOOL, __VA_ARGS__)

INLINE cvec answer(mask truth) { return (cvec){.re = (vec)truth}; }

// The general form, with the uf_form of the first input, of the others and of the result.
#define COMPLEX_KERNEL(name, ...) KERNEL_ON_PAIRS(name, NULL, __VA_ARGS__)

#define KERNEL_ON_PAIRS(name, on_pairs, errors, unroll, first, others, result, ...)                \
    INLINE cvec op_##name(PASS_PARAMETER, FOR_ARITY(OPERANDS_, __VA_ARGS__)(__VA_ARGS__));         \
    INLINE uf_recipe name##_recipe(void);                                                          \
    INLINE cvec name##_formula(uf_pass *pass, const cvec x[]) {                                    \
        return op_##name(pass, FOR_ARITY(ARGUMENTS_, __VA_ARGS__));                                \
    }                                                                                              \
    static __attribute__((noinline)) cvec name##_carefully(const cvec x[], uf_status *status) {    \
        return evaluate_with_errors(name##_recipe(), x, status);                                   \
    }                                                                                              \
    INLINE uf_recipe name##_recipe(void) {                                                         \
        return (uf_recipe){                                                                        \
            name##_formula, name##_carefully, on_pairs, ARITY(__VA_ARGS__), unroll, first,         \
            others,         result,           errors};                                             \
    }                                                                                              \
    LOOP(size_t, name, quick, complex_quick_loop,                                                  \
         (const uf_block *block, size_t begin, size_t end), (block, begin, end))                   \
    LOOP(uf_status, name, careful, complex_careful_loop,                                           \
         (const uf_block *block, size_t begin, size_t end), (block, begin, end))                   \
    static const uf_methods name##_methods;                                                        \
    static const uf_specializer name##_specializer;                                                \
    static const uf_kernel name##_kernel = {                                                       \
        .quick = name##_quick,                                                                     \
        .careful = name##_careful,                                                                 \
        .methods = &name##_methods,                                                                \
        .specializer = &name##_specializer,                                                        \
        .group = (unroll) * LANES,                                                                 \
        .inputs = ARITY(__VA_ARGS__),                                                              \
        .in_size = {STORED_SIZE(first), STORED_SIZE(others), STORED_SIZE(others)},                 \
        .out_size = STORED_SIZE(result),                                                           \
        .true_flags = (errors) == HARDWARE_ERRORS || (errors) == MIXED_ERRORS,                     \
    };                                                                                             \
    ALIAS(name, name);                                                                             \
    INLINE cvec op_##name(PASS_PARAMETER, FOR_ARITY(OPERANDS_, __VA_ARGS__)(__VA_ARGS__))

// Gives a binary kernel its own loops for reduce, accumulate and at. `folds` sets those members.
#define COMPLEX_METHODS(name, folds)                                                               \
    LOOP(uf_status, name, serial, complex_serial,                                                  \
         (char *const operands[3], const ptrdiff_t strides[3], size_t count),                      \
         (operands, strides, count))                                                               \
    LOOP(uf_status, name, scan, complex_scan,                                                      \
         (const char *first, const char *x, ptrdiff_t x_stride, char *out, ptrdiff_t out_stride,   \
          size_t count),                                                                           \
         (first, x, x_stride, out, out_stride, count))                                             \
    LOOP(uf_status, name, scan_columns, complex_scan_columns,                                      \
         (const char *first, const char *x, ptrdiff_t x_stride, char *out, ptrdiff_t out_stride,   \
          size_t rows, size_t columns),                                                            \
         (first, x, x_stride, out, out_stride, rows, columns))                                     \
    LOOP(uf_status, name, indexed, complex_indexed,                                                \
         (char *const operands[3], const ptrdiff_t strides[4], size_t count),                      \
         (operands, strides, count))                                                               \
    static const uf_methods name##_methods = {.serial = name##_serial,                             \
                                              .scan = name##_scan,                                 \
                                              .scan_columns = name##_scan_columns,                 \
                                              .indexed = name##_indexed,                           \
                                              UNPACK folds}

#define IN_ORDER (.fold = NULL)

// A loop is a function of its own, so that no arithmetic moves past a change of the state.
#define LOOP(result, name, job, loop, parameters, arguments)                                       \
    static __attribute__((noinline)) result name##_##job##_loop parameters {                       \
        return loop(name##_recipe(), UNPACK arguments);                                            \
    }                                                                                              \
    static result name##_##job parameters {                                                        \
        const uf_surroundings before = enter_loop(name##_recipe());                                \
        const result outcome = name##_##job##_loop arguments;                                      \
        leave_loop(name##_recipe(), before);                                                       \
        return outcome;                                                                            \
    }

#define OPERANDS_1(a) cvec a
#define OPERANDS_2(a, b) cvec a, cvec b
#define OPERANDS_3(a, b, c) cvec a, cvec b, cvec c
