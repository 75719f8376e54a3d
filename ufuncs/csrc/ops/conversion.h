// Turns an expression into a uf_cast. The source need not be aligned.
#pragma once

#include "../simd/memory.h"

// Constant counts, which compilers vectorise without being asked.
enum { LONG_STEP = 64, SHORT_STEP = 8 };

// An element has `from_parts` lanes, and becomes `to_parts` of `type`. `value` gives one `part` of
// the i-th from the lanes at `from`.
#define CONVERSION(name, type, from_parts, to_parts, value)                                        \
    INLINE void name##_some(type *restrict to, const stored_lane *restrict from, size_t count) {   \
        for (size_t i = 0; i < count; i++) {                                                       \
            UNROLLED                                                                               \
            for (size_t part = 0; part < to_parts; part++)                                         \
                to[to_parts * i + part] = value;                                                   \
        }                                                                                          \
    }                                                                                              \
    static void name(char *target, const char *source, size_t count) {                             \
        type *to = (type *)target;                                                                 \
        const stored_lane *from = (const stored_lane *)source;                                     \
        size_t i = 0;                                                                              \
        for (; i + LONG_STEP <= count; i += LONG_STEP)                                             \
            name##_some(to + to_parts * i, from + from_parts * i, LONG_STEP);                      \
        for (; i + SHORT_STEP <= count; i += SHORT_STEP)                                           \
            name##_some(to + to_parts * i, from + from_parts * i, SHORT_STEP);                     \
        name##_some(to + to_parts * i, from + from_parts * i, count - i);                          \
    }                                                                                              \
    const uf_cast UF_SYMBOL(name) = name
