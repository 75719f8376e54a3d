// The loops behind reduce, accumulate and at (see uf_methods).
#pragma once

#include "loops.h"

// An item fills every lane. As pairs it is only the first, and zeros follow it.
INLINE cvec load_item(uf_form form, const char *from) {
    const vec pair = v_load_pair(from);
    return form == AS_PAIRS ? (cvec){pair, pair}
                            : c_splat(load_lane(from), load_lane(from + sizeof(lane)));
}

INLINE void store_item(uf_form form, char *to, cvec z) {
    if (form == AS_PAIRS) {
        memcpy(to, &z.re, ITEM);
    } else {
        store_lane(to, z.re[0]);
        store_lane(to + sizeof(lane), z.im[0]);
    }
}

// A costly formula is not worth a quick copy in each loop.
INLINE cvec step(uf_recipe recipe, cvec a, cvec b, uf_status *status) {
    if (recipe.errors != DERIVED_ERRORS) {
        uf_pass pass = {.careful = false};
        const cvec result = recipe.formula(&pass, (cvec[]){a, b});
        if (is_settled(recipe, &pass, &result, 1))
            return (cvec){v_in_full(result.re), v_in_full(result.im)};
    }
    return recipe.carefully((cvec[]){a, b}, status);
}

INLINE uf_status complex_serial(uf_recipe recipe, char *const operands[3],
                                const ptrdiff_t strides[3], size_t count) {
    uf_status status = 0;
    char *a = operands[0], *b = operands[1], *out = operands[2];
    const ptrdiff_t a_stride = strides[0], b_stride = strides[1], out_stride = strides[2];
    for (; count > 0; count--, a += a_stride, b += b_stride, out += out_stride)
        store_item(recipe.result, out,
                   step(recipe, load_item(recipe.result, a), load_item(recipe.result, b), &status));
    return status;
}

INLINE uf_status complex_scan(uf_recipe recipe, const char *first, const char *x,
                              ptrdiff_t x_stride, char *out, ptrdiff_t out_stride, size_t count) {
    uf_status status = 0;
    for (cvec total = load_item(recipe.result, first); count > 0;
         count--, x += x_stride, out += out_stride)
        store_item(recipe.result, out,
                   total = step(recipe, total, load_item(recipe.result, x), &status));
    return status;
}

INLINE uf_status complex_scan_columns(uf_recipe recipe, const char *first, const char *x,
                                      ptrdiff_t x_stride, char *out, ptrdiff_t out_stride,
                                      size_t rows, size_t columns) {
    uf_status status = 0;
    size_t at = 0;
    for (; columns >= LANES; columns -= LANES, at += LANES * ITEM) {
        cvec total = load_as(recipe.result, first + at);
        for (ptrdiff_t row = 0; row < (ptrdiff_t)rows; row++) {
            total = step(recipe, total, load_as(recipe.result, x + row * x_stride + at), &status);
            store_as(recipe.result, out + row * out_stride + at, &total, 1, false);
        }
    }
    for (; columns > 0; columns--, at += ITEM)
        status |= complex_scan(recipe, first + at, x + at, x_stride, out + at, out_stride, rows);
    return status;
}

INLINE uf_status complex_indexed(uf_recipe recipe, char *const operands[3],
                                 const ptrdiff_t strides[4], size_t count) {
    uf_status status = 0;
    char *array = operands[0], *index = operands[1], *x = operands[2];
    const ptrdiff_t array_stride = strides[0], index_stride = strides[1], x_stride = strides[2],
                    length = strides[3];
    for (; count > 0; count--, index += index_stride, x += x_stride) {
        char *slot = slot_at(array, array_stride, length, index);
        store_item(
            recipe.result, slot,
            step(recipe, load_item(recipe.result, slot), load_item(recipe.result, x), &status));
    }
    return status;
}
