// The loops around a complex formula, inlined like those of ops/loops.h.
#pragma once

#include "../ops/methods.h"
#include "../simd/state.h"
#include "number.h"

// How an operand is stored, and how the formula sees it.
typedef enum {
    AS_COMPLEX,
    AS_PAIRS, // complex, but `re` and `im` are just two vectors of pairs, one after the other
    AS_REAL,  // in `re`
    AS_BOOL,  // in `re`, as a mask
} uf_form;

#define STORED_SIZE(form) ((form) == AS_BOOL ? 1 : (form) == AS_REAL ? sizeof(lane) : ITEM)

// Where a kernel's floating-point errors come from.
typedef enum {
    NO_ERRORS,
    HARDWARE_ERRORS,
    DERIVED_ERRORS, // from the operands and the result, in a careful pass
    MIXED_ERRORS,   // the same, but underflow is the hardware's
} uf_errors;

typedef struct {
    cvec (*formula)(uf_pass *pass, const cvec x[]);
    // The formula with its rare branches, compiled once for all the loops.
    cvec (*carefully)(const cvec x[], uf_status *status);
    // NULL, or a product's short cut to the same bits, which takes vectors of pairs.
    vec (*on_pairs)(vec first, vec last);
    int inputs, unroll;
    uf_form first, others, result;
    uf_errors errors;
} uf_recipe;

INLINE bool has_two_passes(uf_recipe recipe) { return recipe.errors >= DERIVED_ERRORS; }

INLINE cvec load_as(uf_form form, const char *from) {
    if (form == AS_REAL || form == AS_BOOL)
        return (cvec){
            .re = v_from_memory_order(form == AS_REAL ? v_load(from) : (vec)v_load_bools(from))};
    const vec low = v_load(from), high = v_load(from + UF_WIDTH);
    return form == AS_PAIRS ? (cvec){low, high}
                            : (cvec){v_separate(low, high, 0), v_separate(low, high, 1)};
}

INLINE void store_vector(char *to, vec v, bool stream) {
    if (stream)
        v_stream(to, v);
    else
        v_store(to, v);
}

INLINE void store_as(uf_form form, char *to, const cvec z[], int count, bool stream) {
    if (form == AS_BOOL) {
        mask answers[sizeof(lane)];
        UNROLLED
        for (int k = 0; k < (int)sizeof(lane); k++)
            answers[k] = (mask)v_to_memory_order(z[k % count].re);
        const bytes bools = v_pack_bools(answers);
        memcpy(to, &bools, count * LANES);
        return;
    }
    UNROLLED
    for (int u = 0; u < count; u++, to += LANES * STORED_SIZE(form)) {
        if (form == AS_REAL) {
            store_vector(to, v_to_memory_order(z[u].re), stream);
        } else {
            const bool joined = form == AS_PAIRS;
            store_vector(to, joined ? z[u].re : v_join(z[u].re, z[u].im, 0), stream);
            store_vector(to + UF_WIDTH, joined ? z[u].im : v_join(z[u].re, z[u].im, 1), stream);
        }
    }
}

// The vector-th vector of each input, in the group that starts at element i.
INLINE void load_inputs(uf_recipe recipe, const uf_block *block, size_t i, int vector, cvec x[]) {
    UNROLLED
    for (int k = 0; k < recipe.inputs; k++) {
        const uf_form form = k == 0 ? recipe.first : recipe.others;
        const size_t element = (i & block->moving[k]) + vector * LANES;
        x[k] = load_as(form, block->in[k] + element * STORED_SIZE(form));
    }
}

// Every result that is not finite is left to the careful pass. Real ones flag themselves.
INLINE bool is_settled(uf_recipe recipe, uf_pass *pass, const cvec results[], int count) {
    if (!has_two_passes(recipe))
        return true;
    vec sum = results[0].re + results[0].im;
    UNROLLED
    for (int u = 1; u < count; u++)
        sum += results[u].re + results[u].im;
    if (recipe.result != AS_REAL)
        flag(pass, v_not_less(v_abs(sum), v_splat(INFINITY)));
    return !UNLIKELY(v_any(pass->unusual));
}

// The errors follow from the values, part by part, as in evaluate_carefully.
INLINE cvec evaluate_with_errors(uf_recipe recipe, const cvec x[], uf_status *status) {
    uf_pass pass;
    pass.careful = true, pass.broad = pass.chained = false;
    pass.unusual = pass.laborious = pass.poles = (mask){0}, pass.status = 0;
    const cvec result = recipe.formula(&pass, x);
    *status |= pass.status;
    if (!v_any(~c_isfinite(result)))
        return result;
    mask invalid = c_isnan(result), infinite = c_isinf(result);
    UNROLLED
    for (int k = 0; k < recipe.inputs; k++) {
        invalid &= ~c_isnan(x[k]);
        infinite &= c_isfinite(x[k]);
    }
    *status |= status_of(&(uf_faults){invalid, infinite & pass.poles, infinite & ~pass.poles, 0});
    return result;
}

INLINE uf_recipe seen_as_pairs(uf_recipe recipe) {
    recipe.first = recipe.others = recipe.result = AS_PAIRS;
    return recipe;
}

INLINE cvec short_cut(uf_recipe recipe, const cvec x[]) {
    const cvec last = x[recipe.inputs - 1];
    return (cvec){recipe.on_pairs(x[0].re, last.re), recipe.on_pairs(x[0].im, last.im)};
}

// Input `uniform` is a scalar and is loaded once, unless that is -1.
INLINE size_t quick_groups(uf_recipe recipe, int uniform, const uf_block *shared, size_t i,
                           size_t end) {
    const uf_block block = *shared;
    const size_t size = STORED_SIZE(recipe.result);
    // An array that is aligned only to its parts has no element at the start of a vector.
    const bool stream = block.stream && (uintptr_t)(block.out + i * size) % UF_WIDTH == 0;
    const vec scalar = uniform < 0 ? v_splat(0) : v_load(block.in[uniform]);
    for (; i < end; i += recipe.unroll * LANES) {
        uf_pass pass = {.careful = false};
        cvec results[4], x[3];
        UNROLLED
        for (int u = 0; u < recipe.unroll; u++) {
            load_inputs(recipe, &block, i, u, x);
            if (uniform >= 0)
                x[uniform] = (cvec){scalar, scalar};
            results[u] = recipe.on_pairs ? short_cut(recipe, x) : recipe.formula(&pass, x);
        }
        if (!is_settled(recipe, &pass, results, recipe.unroll))
            break;
        if (UNLIKELY(stream))
            store_as(recipe.result, block.out + i * size, results, recipe.unroll, true);
        else
            store_as(recipe.result, block.out + i * size, results, recipe.unroll, false);
    }
    return i;
}

INLINE size_t complex_quick_loop(uf_recipe recipe, const uf_block *block, size_t i, size_t end) {
    if (!recipe.on_pairs)
        return quick_groups(recipe, -1, block, i, end);
    if (recipe.inputs == 2 && !block->moving[0])
        return quick_groups(seen_as_pairs(recipe), 0, block, i, end);
    if (recipe.inputs == 2 && !block->moving[1])
        return quick_groups(seen_as_pairs(recipe), 1, block, i, end);
    return quick_groups(seen_as_pairs(recipe), -1, block, i, end);
}

// A NaN among modest numbers, which is common in data, just passes through the short cut.
INLINE bool took_short_cut(uf_recipe recipe, const uf_block *block, size_t i) {
    const lane modest = BY_DTYPE(0x1p63f, 0x1p511);
    cvec x[3];
    load_inputs(seen_as_pairs(recipe), block, i, 0, x);
    mask large = {0};
    UNROLLED
    for (int k = 0; k < recipe.inputs; k++)
        large |= (v_abs(x[k].re) >= modest) | (v_abs(x[k].im) >= modest);
    if (v_any(large))
        return false;
    store_as(AS_PAIRS, block->out + i * ITEM, (cvec[]){short_cut(recipe, x)}, 1, false);
    return true;
}

INLINE uf_status complex_careful_loop(uf_recipe recipe, const uf_block *shared, size_t i,
                                      size_t end) {
    const uf_block block = *shared;
    uf_status status = 0;
    for (; has_two_passes(recipe) && i < end; i += LANES) {
        if (recipe.on_pairs && took_short_cut(recipe, &block, i))
            continue;
        cvec x[3];
        load_inputs(recipe, &block, i, 0, x);
        // The call would cost more than a few basic operations do.
        const cvec result = recipe.errors == MIXED_ERRORS ? evaluate_with_errors(recipe, x, &status)
                                                          : recipe.carefully(x, &status);
        store_as(recipe.result, block.out + i * STORED_SIZE(recipe.result), &result, 1, false);
    }
    return status;
}

// The floating-point state around a loop.
typedef struct {
    int mode;
    uf_status flags;
} uf_surroundings;

INLINE uf_surroundings enter_loop(uf_recipe recipe) {
    return (uf_surroundings){APPROXIMATING ? round_to_nearest() : TO_NEAREST,
                             recipe.errors == MIXED_ERRORS ? uf_get_flags() : 0};
}

INLINE void leave_loop(uf_recipe recipe, uf_surroundings before) {
    if (recipe.errors == MIXED_ERRORS) {
        const uf_status raised = uf_get_flags();
        if (UNLIKELY(raised & ~(before.flags | UF_UNDERFLOW)))
            uf_swap_flags(before.flags | (raised & UF_UNDERFLOW));
    }
    restore_rounding(before.mode);
}
