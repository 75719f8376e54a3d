// The loops around a formula. All are inlined with a constant `shape` and `formula`.
#pragma once

#include "../math/pass.h"
#include "../simd/rounding.h"

// A file of approximations defines this as true before its includes.
#ifndef APPROXIMATING
#define APPROXIMATING false
#endif

typedef vec (*uf_formula)(uf_pass *pass, const vec x[]);

typedef struct {
    int inputs;
    int unroll;
    unsigned bools;   // bit k: input k is stored as bool and reaches the formula as a mask
    unsigned int64s;  // bit k: input k is stored as int64 and reaches it saturated, as a mask
    unsigned uniform; // bit k: input k is known to be a scalar, so it is loaded once
    bool predicate;   // the formula returns a mask, to be stored as bool
    bool two_passes;  // the formula has rare branches or errors to report
    bool checked;     // a result that is not finite is itself a reason for the careful pass
    bool broadens;    // a broad quick pass is tried before the careful one
    bool skips;       // the second pass is only a short cut, and has nothing to report
    bool ieee;        // the formula is a basic operation or two
} uf_shape;

// Exact operators follow the caller's rounding mode, as NumPy's do.
INLINE int set_rounding_for(uf_shape shape) {
    return APPROXIMATING && !shape.ieee ? round_to_nearest() : TO_NEAREST;
}

#define INPUT_SIZE(bools, int64s, k)                                                               \
    ((bools) >> (k) & 1 ? 1 : (int64s) >> (k) & 1 ? 8 : sizeof(lane))

// Any non-zero byte is a true bool.
INLINE vec normalized(vec x) {
#if UF_BOOL
    return v_minimum(x, v_splat(1));
#else
    return x;
#endif
}

INLINE mask load_saturated(const char *from) {
    const int64_t limit = SIGN_BIT - 1;
    mask values;
    EACH_LANE(i) {
        int64_t value;
        memcpy(&value, from + i * sizeof value, sizeof value);
        values[i] = (signed_lane)MAX(-limit, MIN(value, limit));
    }
    return values;
}

// The vector-th vector of input k in the group that starts at element i.
INLINE vec load_input(uf_shape shape, const uf_block *block, int k, size_t i, int vector) {
    size_t element = (i & block->moving[k]) + vector * LANES;
    const char *from = block->in[k] + element * INPUT_SIZE(shape.bools, shape.int64s, k);
    if (shape.bools >> k & 1)
        return (vec)v_load_bools(from);
    return shape.int64s >> k & 1 ? (vec)load_saturated(from) : normalized(v_load(from));
}

INLINE size_t quick_loop(uf_shape shape, uf_formula formula, bool broad, const uf_block *shared,
                         size_t i, size_t end) {
    // A local copy, since a store to the output might alias anything in memory.
    uf_block block = {.out = shared->out, .stream = shared->stream};
    vec x[UF_MAX_INPUTS];
    UNROLLED
    for (int k = 0; k < shape.inputs; k++) {
        block.in[k] = shared->in[k];
        block.moving[k] = shared->moving[k];
        if (shape.uniform >> k & 1)
            x[k] = load_input(shape, &block, k, 0, 0);
    }
    for (; i < end; i += shape.unroll * LANES) {
        uf_pass pass = {.careful = false, .broad = broad};
        vec results[8];
        UNROLLED
        for (int u = 0; u < shape.unroll; u++) {
            UNROLLED
            for (int k = 0; k < shape.inputs; k++) {
                if (!(shape.uniform >> k & 1))
                    x[k] = load_input(shape, &block, k, i, u);
            }
            results[u] = formula(&pass, x);
#if UF_FLOAT
            if (shape.checked)
                pass.unusual |= v_not_less(v_abs(results[u]), v_splat(INFINITY));
#endif
        }
        if (shape.two_passes &&
            UNLIKELY(shape.skips ? !v_any(pass.laborious) : v_any(pass.unusual)))
            break;

        int vectors = shape.predicate ? shape.unroll / (int)sizeof(lane) : shape.unroll;
        char *out = block.out + i * (shape.predicate ? 1 : sizeof(lane));
        int packed = shape.predicate ? vectors : 0;
        UNROLLED
        for (int u = 0; u < packed; u++) {
            mask answers[sizeof(lane)];
            UNROLLED
            for (size_t k = 0; k < sizeof(lane); k++)
                answers[k] = (mask)results[u * sizeof(lane) + k];
            results[u] = (vec)v_pack_bools(answers);
        }
        if (UNLIKELY(block.stream)) {
            UNROLLED
            for (int u = 0; u < vectors; u++)
                v_stream(out + u * UF_WIDTH, results[u]);
        } else {
            UNROLLED
            for (int u = 0; u < vectors; u++)
                v_store(out + u * UF_WIDTH, results[u]);
        }
    }
    return i;
}

// What careful passes have had to report. The lanes are gathered, and only looked at in the end.
typedef struct {
    mask invalid, divide, overflow;
    uf_status status;
} uf_faults;

INLINE uf_status status_of(const uf_faults *faults) {
    return faults->status | v_any(faults->invalid) * UF_INVALID |
           v_any(faults->divide) * UF_DIVIDE | v_any(faults->overflow) * UF_OVERFLOW;
}

// Evaluates one vector with its rare branches. The floating-point errors follow from the values:
// a NaN from numbers is invalid, and an infinity from finite numbers is a pole or an overflow.
INLINE vec evaluate_carefully(uf_shape shape, uf_formula formula, const vec x[], bool chained,
                              uf_faults *faults) {
    // Member by member: where the pass lives in memory, GCC clears it with a slow string operation.
    uf_pass pass;
    pass.careful = true, pass.broad = false, pass.chained = chained;
    pass.unusual = pass.laborious = pass.poles = (mask){0}, pass.status = 0;
    vec result = formula(&pass, x);
#if UF_FLOAT
    if (shape.two_passes && !shape.skips) {
        mask invalid = v_isnan(result), infinite = v_isinf(result);
        UNROLLED
        for (int k = 0; k < shape.inputs; k++) {
            if (!((shape.bools | shape.int64s) >> k & 1)) {
                invalid &= ~v_isnan(x[k]);
                infinite &= v_isfinite(x[k]);
            }
        }
        faults->invalid |= invalid;
        faults->divide |= infinite & pass.poles;
        faults->overflow |= infinite & ~pass.poles;
    }
#else
    (void)shape;
#endif
    faults->status |= pass.status;
    return result;
}

// Passing a value through memory keeps its arithmetic on one side of a change of rounding mode.
INLINE vec pinned_if_switching(int mode, vec x) {
    if (UNLIKELY(mode != TO_NEAREST)) {
        volatile vec stored = x;
        return stored;
    }
    return x;
}

INLINE vec evaluate_step(uf_shape shape, uf_formula formula, vec a, vec b, uf_status *status) {
    const int mode = set_rounding_for(shape);
    const vec x[] = {pinned_if_switching(mode, a), pinned_if_switching(mode, b)};
    uf_faults faults = {0};
    vec result = pinned_if_switching(mode, evaluate_carefully(shape, formula, x, true, &faults));
    restore_rounding(mode);
    *status |= shape.two_passes && !shape.skips ? status_of(&faults) : faults.status;
    return v_in_full(result);
}

INLINE uf_status careful_loop(uf_shape shape, uf_formula formula, const uf_block *shared, size_t i,
                              size_t end) {
    if (!shape.two_passes)
        return 0;
    if (shape.broadens)
        i = quick_loop(shape, formula, true, shared, i, end);
    const uf_block block = *shared;
    uf_faults faults = {0};
    for (; i < end; i += LANES) {
        vec x[UF_MAX_INPUTS];
        UNROLLED
        for (int k = 0; k < shape.inputs; k++)
            x[k] = load_input(shape, &block, k, i, 0);
        v_store(block.out + i * sizeof(lane),
                evaluate_carefully(shape, formula, x, false, &faults));
    }
    return status_of(&faults);
}
