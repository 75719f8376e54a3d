// For a unary formula with two costly branches that data may mix. It sorts the elements by branch,
// so that each vector takes only one.
#pragma once

#include "define.h"

// Sorting costs as much for each element, so it pays only where vectors are short.
enum { SORTING_PAYS = LANES <= 4, FEWEST_SORTED = 64, MOST_SORTED = 256 };

typedef size_t (*uf_quick)(const uf_block *block, size_t begin, size_t end);

// In place, on count elements that have a group's room after them.
INLINE uf_status run_sorted(const uf_kernel *mixed, uf_quick quick, lane *x, size_t count) {
    for (; count % mixed->group; count++)
        x[count] = x[0];
    const uf_block block = {.in = {(const char *)x}, .moving = {SIZE_MAX}, .out = (char *)x};
    const size_t stop = quick(&block, 0, count);
    return stop < count ? mixed->careful(&block, stop, count) : 0;
}

// `others` is the quick pass for the elements that the quick pass of `formula` flags.
INLINE uf_status sorting_loop(const uf_kernel *mixed, uf_formula formula, uf_quick others,
                              const uf_block *block, size_t i, size_t end) {
    enum { ROOM = MOST_SORTED + UF_MAX_GROUP_BYTES / sizeof(lane) };
    uf_status status = 0;
    while (SORTING_PAYS && block->moving[0] && end - i >= FEWEST_SORTED) {
        const size_t count = MIN(end - i, (size_t)MOST_SORTED);
        const char *in = block->in[0] + i * sizeof(lane);
        char *out = block->out + i * sizeof(lane);
        signed_lane flagged[MOST_SORTED];
        for (size_t k = 0; k < count; k += LANES) {
            uf_pass pass = {.careful = false};
            formula(&pass, (vec[]){v_load(in + k * sizeof(lane))});
            v_store(flagged + k, (vec)pass.unusual);
        }
        lane sorted[2 * ROOM];
        uint32_t places[MOST_SORTED];
        size_t usual = 0, other = ROOM;
        UNROLLED_BY_4
        for (size_t k = 0; k < count; k++) {
            const size_t all = (size_t)flagged[k], place = usual ^ ((usual ^ other) & all);
            sorted[place] = load_lane(in + k * sizeof(lane));
            places[k] = (uint32_t)place;
            usual += 1 + all, other -= all;
        }
        status |= run_sorted(mixed, mixed->quick, sorted, usual);
        status |= run_sorted(mixed, others, sorted + ROOM, other - ROOM);
        UNROLLED_BY_4
        for (size_t k = 0; k < count; k++)
            store_lane(out + k * sizeof(lane), sorted[places[k]]);
        i += count;
    }
    return i < end ? status | mixed->careful(block, i, end) : status;
}

// Makes the kernel `name` of the kernel `mixed`, which has `unroll` vectors in flight, and of a
// uf_formula that gives the same bits for the lanes that it does not flag.
#define SORTING(name, unroll, mixed, others)                                                       \
    PASS(size_t, others##_quick, mixed##_shape(),                                                  \
         quick_loop(mixed##_shape(), others, false, block, begin, end))                            \
    PASS(uf_status, name##_careful, mixed##_shape(),                                               \
         sorting_loop(&mixed##_kernel, mixed##_formula, others##_quick, block, begin, end))        \
    static const uf_kernel name##_kernel = {                                                       \
        .quick = mixed##_quick,                                                                    \
        .careful = name##_careful,                                                                 \
        .methods = &mixed##_methods,                                                               \
        .specializer = &mixed##_specializer,                                                       \
        .group = (unroll) * LANES,                                                                 \
        .inputs = 1,                                                                               \
        .in_size = INPUT_SIZES(0, 0),                                                              \
        .out_size = sizeof(lane),                                                                  \
    };                                                                                             \
    ALIAS(name, name)
