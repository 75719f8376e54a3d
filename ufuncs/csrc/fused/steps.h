// A chain is a run of cheap operators that is computed in the CPU's registers.
//
// As a kernel of its own, an addition takes two loads and a store, and those are all that it costs.
// A chain instead holds a strip of eight vectors while its links work on it one after another. Each
// link runs a step, which is the code for one operator or two with their operands in given places.
// It loads only what is not held, and stores only what will be loaded again.
//
// All values of a chain have lanes of one size, 4 or 8 bytes, and a bool is a mask of that size.
#pragma once

#include "../kernel.h"

// A strip is made of pairs of vectors, which overlap where the elements run out.
enum { UF_STRIP_VECTORS = 8, UF_PAIR_VECTORS = 2 };

enum {
    COMMUTES = 1,   // its first two operands do
    SILENT = 2,     // it leaves the hardware's flags alone
    TAKES_MASK = 4, // as its first operand
    GIVES_MASK = 8,
};

// The operators that steps know. After those of the package come the casts: of a mask to 0 or 1, of
// a mask to bools, of bools to a mask, and of numbers from the dtype named to that of the steps.
#define EACH_STEP_OPERATOR(APPLY)                                                                  \
    APPLY(add, COMMUTES)                                                                           \
    APPLY(subtract, 0)                                                                             \
    APPLY(multiply, COMMUTES)                                                                      \
    APPLY(divide, 0)                                                                               \
    APPLY(fma, COMMUTES)                                                                           \
    APPLY(square, 0)                                                                               \
    APPLY(sqrt, 0)                                                                                 \
    APPLY(reciprocal, 0)                                                                           \
    APPLY(copy, SILENT)                                                                            \
    APPLY(negative, SILENT)                                                                        \
    APPLY(absolute, SILENT)                                                                        \
    APPLY(copysign, SILENT)                                                                        \
    APPLY(sign, 0)                                                                                 \
    APPLY(floor, 0)                                                                                \
    APPLY(ceil, 0)                                                                                 \
    APPLY(trunc, 0)                                                                                \
    APPLY(rint, 0)                                                                                 \
    APPLY(maximum, 0)                                                                              \
    APPLY(minimum, 0)                                                                              \
    APPLY(clamp, 0)                                                                                \
    APPLY(relu, 0)                                                                                 \
    APPLY(less, GIVES_MASK)                                                                        \
    APPLY(less_equal, GIVES_MASK)                                                                  \
    APPLY(equal, GIVES_MASK | COMMUTES)                                                            \
    APPLY(not_equal, GIVES_MASK | COMMUTES)                                                        \
    APPLY(isnan, GIVES_MASK)                                                                       \
    APPLY(isinf, GIVES_MASK)                                                                       \
    APPLY(isfinite, GIVES_MASK)                                                                    \
    APPLY(where, SILENT | TAKES_MASK)                                                              \
    APPLY(bitwise_and, SILENT | COMMUTES)                                                          \
    APPLY(bitwise_or, SILENT | COMMUTES)                                                           \
    APPLY(bitwise_xor, SILENT | COMMUTES)                                                          \
    APPLY(invert, SILENT)                                                                          \
    APPLY(left_shift, SILENT)                                                                      \
    APPLY(right_shift, SILENT)                                                                     \
    APPLY(count, SILENT | TAKES_MASK)                                                              \
    APPLY(pack, SILENT)                                                                            \
    APPLY(unpack, SILENT)                                                                          \
    APPLY(from_u8, SILENT)                                                                         \
    APPLY(from_i16, SILENT)                                                                        \
    APPLY(from_u16, SILENT)                                                                        \
    APPLY(from_i32, SILENT)                                                                        \
    APPLY(from_f32, 0)                                                                             \
    APPLY(from_i64, SILENT)

#define STEP_OPERATOR(name, traits) OP_##name,
typedef enum { OP_none, EACH_STEP_OPERATOR(STEP_OPERATOR) } uf_step_operator;

INLINE unsigned traits_of(uf_step_operator op) {
#define STEP_TRAITS(name, traits) traits,
    static const uint8_t table[] = {0, EACH_STEP_OPERATOR(STEP_TRAITS)};
    return table[op];
}

// Where a step finds an operand.
typedef enum {
    NOWHERE,
    HELD,
    MEMORY,
    SCALAR,
    NARROW, // in memory, with the operator's own size of element
    AGAIN,  // the first operator's only one in memory
    RESULT, // of the step's first operator
} uf_source;

INLINE bool has_slot(uf_source source) {
    return source == MEMORY || source == NARROW || source == SCALAR;
}

enum { UF_STEP_OPERANDS = 3 }; // of each operator, and of both that have a slot

typedef void (*uf_step_code)(void); // its real type depends on the CPU tier

typedef struct {
    uf_step_code code;
    uint8_t op[2];                       // the second may be OP_none
    uint8_t source[2][UF_STEP_OPERANDS]; // of each one's operands
} uf_chain_step;

// A value as a chain has it: the value itself if it is uniform, and otherwise where it lies.
typedef union {
    char *at;
    uint64_t value; // in its first bytes
} uf_slot;

// A call fills in its own links from its slots: looking those up for each strip would take a
// quarter of the time. A link without code ends the chain, and the one before it stores.
typedef struct {
    uf_step_code code;
    uf_slot load, store; // what replaces the held value before the step, and takes it afterwards
    uf_slot in[UF_STEP_OPERANDS]; // the operands that have a slot, in order
} uf_link;

// The steps of one dtype.
typedef struct {
    // Runs a chain on a pair of vectors or more. Unless they are whole pairs, some elements are
    // computed twice, so the chain must not overwrite what it was given.
    void (*run)(const uf_link *links, size_t count);
    // The same on whole strips, each of which it then copies `from` a buffer, past the caches.
    void (*stream)(const uf_link *links, size_t count, const char *from, char *to);
    size_t lane, count;
    const uf_chain_step *step;
} uf_steps;
