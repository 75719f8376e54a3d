// A chain is a run of basic arithmetic that is computed in the CPU's registers.
//
// As a kernel of its own, an addition takes two loads and a store, and those are all that it costs.
// A chain instead holds a strip of eight vectors while its links work on it one after another. A
// link loads only what is not held, and stores only what a later instruction will have to load.
// Every link rounds as its operator does, and leaves only true flags in the hardware.
#pragma once

#include "../kernel.h"

enum { UF_STRIP_VECTORS = 8 };

// `x` is the held value, or operand a if the link loads it.
#define EACH_LINK(APPLY)                                                                           \
    APPLY(add, x + b)                                                                              \
    APPLY(subtract, x - b)                                                                         \
    APPLY(subtract_from, b - x)                                                                    \
    APPLY(multiply, (x * b))                                                                       \
    APPLY(divide, x / b)                                                                           \
    APPLY(divide_into, b / x)                                                                      \
    APPLY(negative, -x)                                                                            \
    APPLY(absolute, v_abs(x))                                                                      \
    APPLY(square, (x * x))                                                                         \
    APPLY(sqrt, v_sqrt(x))                                                                         \
    APPLY(add_product, held + x * b)                                                               \
    APPLY(subtract_product, held - x * b)                                                          \
    APPLY(subtract_from_product, (x * b) - held)

#define LINK_KIND(name, formula) LINK_##name,
typedef enum { LINK_none, EACH_LINK(LINK_KIND) LINK_end, LINK_KINDS } uf_link_kind;

// The bits of a link's form.
enum { LINK_LOADS = 1, LINK_SCALAR_B = 2, LINK_STORES = 4, LINK_FORMS = 8 };

typedef void (*uf_link_code)(void); // its real type depends on the dtype and the CPU tier

typedef struct {
    uf_link_code code;
    uint32_t a, b, out; // values, by their number
    uint8_t kind, form;
} uf_link;

typedef struct {
    // Runs the links up to a LINK_end over whole strips. at[v] is where value v lies.
    void (*run)(const uf_link *links, char *const at[], size_t count);
    uf_link_code code[LINK_KINDS][LINK_FORMS];
} uf_chains;
