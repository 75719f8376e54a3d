// dtypes: floats
// The links of a chain. Each ends by jumping to the next with the strip as its arguments, and
// eight vectors is what the calling conventions of both x86-64 and Arm pass in registers.
#include "chain.h"

#include "../simd/simd.h"

#define LINK_PARAMETERS                                                                            \
    const uf_link *link, char *const at[], size_t offset, vec v0, vec v1, vec v2, vec v3, vec v4,  \
        vec v5, vec v6, vec v7

typedef void (*link_code)(LINK_PARAMETERS);
typedef vec (*link_formula)(vec held, vec x, vec b);

INLINE void run_link(link_formula formula, int form, LINK_PARAMETERS) {
    vec v[UF_STRIP_VECTORS] = {v0, v1, v2, v3, v4, v5, v6, v7};
    const char *a = at[link->a] + offset, *b = at[link->b];
    char *out = at[link->out] + offset;
    UNROLLED
    for (int u = 0; u < UF_STRIP_VECTORS; u++)
        v[u] = formula(v[u], form & LINK_LOADS ? v_load(a + u * UF_WIDTH) : v[u],
                       form & LINK_SCALAR_B ? v_splat(load_lane(b))
                                            : v_load(b + offset + u * UF_WIDTH));
    if (form & LINK_STORES) {
        UNROLLED
        for (int u = 0; u < UF_STRIP_VECTORS; u++)
            v_store(out + u * UF_WIDTH, v[u]);
    }
    link++;
    ((link_code)link->code)(link, at, offset, v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]);
}

// clang-format off
#define EACH_FORM(APPLY, name) APPLY(name, 0) APPLY(name, 1) APPLY(name, 2) APPLY(name, 3) \
                               APPLY(name, 4) APPLY(name, 5) APPLY(name, 6) APPLY(name, 7)
// clang-format on

#define DEFINE_FORM(name, form)                                                                    \
    static void name##_##form(LINK_PARAMETERS) {                                                   \
        run_link(name##_formula, form, link, at, offset, v0, v1, v2, v3, v4, v5, v6, v7);          \
    }
#define DEFINE(name, formula)                                                                      \
    INLINE vec name##_formula(vec held, vec x, vec b) { return formula; }                          \
    EACH_FORM(DEFINE_FORM, name)

#pragma GCC diagnostic ignored "-Wunused-parameter"
EACH_LINK(DEFINE)

static void end(LINK_PARAMETERS) {}

static void run(const uf_link *links, char *const at[], size_t count) {
    const vec none = {0};
    for (size_t offset = 0; offset < count * sizeof(lane); offset += UF_STRIP_VECTORS * UF_WIDTH)
        ((link_code)links->code)(links, at, offset, none, none, none, none, none, none, none, none);
}

#define LIST_FORM(name, form) (uf_link_code) name##_##form,
#define LIST(name, formula) [LINK_##name] = {EACH_FORM(LIST_FORM, name)},

const uf_chains *const UF_SYMBOL(chains) = &(const uf_chains){
    run, {[LINK_end] = {(uf_link_code)end}, EACH_LINK(LIST)}};
