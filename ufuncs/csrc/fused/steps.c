// dtypes: floats i32 u32 i64 u64
// The code of the steps, made from the operators' own formulas. Each step ends by jumping to the
// next with the strip as its arguments: eight vectors are what the calling
// conventions of both x86-64 and Arm pass in registers.
#include "steps.h"

#include "../ops/define.h"

// With nothing exported, the compiler keeps only the formulas of these files.
#undef ALIAS
#define ALIAS(name, existing) enum { name##_is_not_exported }
#undef APPROXIMATING
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#pragma GCC diagnostic ignored "-Wunused-variable"
#include "../ops/arithmetic.c"
#include "../ops/bits.c"
#include "../ops/comparison.c"
#include "../ops/order.c"
#if UF_FLOAT
#include "../ops/division.c"
#include "../ops/rounding.c"
#undef APPROXIMATING
#include "../ops/roots.c"
#endif

#define UNUSED __attribute__((unused))

INLINE vec count_formula(UNUSED uf_pass *pass, const vec x[]) {
    return v_keep((mask)x[0], v_splat(1));
}

#if UF_FLOAT
// Logic on masks, which integers have as operators.
#define LOGIC(name, result)                                                                        \
    INLINE vec name##_formula(UNUSED uf_pass *pass, const vec x[]) { return (vec)(result); }
LOGIC(bitwise_and, (mask)x[0] & (mask)x[1])
LOGIC(bitwise_or, (mask)x[0] | (mask)x[1])
LOGIC(bitwise_xor, (mask)x[0] ^ (mask)x[1])
LOGIC(invert, ~(mask)x[0])
#endif

// These convert as they store and load.
INLINE vec pack_formula(UNUSED uf_pass *pass, const vec x[]) { return x[0]; }
#define unpack_formula pack_formula
#define none_formula pack_formula

enum { PAIRS = UF_STRIP_VECTORS / UF_PAIR_VECTORS, PAIR_BYTES = UF_PAIR_VECTORS * UF_WIDTH };

// The offset of each pair in bytes, and the held vectors. Their type is one for all dtypes.
#define STEP_PARAMETERS                                                                            \
    const uf_link *link, size_t at0, size_t at1, size_t at2, size_t at3, bytes v0, bytes v1,       \
        bytes v2, bytes v3, bytes v4, bytes v5, bytes v6, bytes v7
#define STEP_ARGUMENTS link, at0, at1, at2, at3, v0, v1, v2, v3, v4, v5, v6, v7

typedef void (*step_code)(STEP_PARAMETERS);

#define EACH_VECTOR(u)                                                                             \
    UNROLLED                                                                                       \
    for (int u = 0; u < UF_STRIP_VECTORS; u++)

INLINE size_t offset_of(const size_t at[], int u, size_t size) {
    return at[u / UF_PAIR_VECTORS] / (sizeof(lane) / size) + u % UF_PAIR_VECTORS * LANES * size;
}

INLINE vec fetch(uf_source source, const uf_slot *slot, const size_t at[], int u) {
    return source == SCALAR  ? v_splat(load_lane(slot))
           : source == BOOLS ? (vec)v_load_bools(slot->at + offset_of(at, u, 1))
                             : v_load(slot->at + offset_of(at, u, sizeof(lane)));
}

INLINE void store_bools(char *to, const size_t at[], const vec masks[]) {
    bytes packed[UF_STRIP_VECTORS / sizeof(lane)];
    UNROLLED
    for (size_t k = 0; k < UF_STRIP_VECTORS / sizeof(lane); k++) {
        mask some[sizeof(lane)];
        UNROLLED
        for (size_t u = 0; u < sizeof(lane); u++)
            some[u] = (mask)masks[k * sizeof(lane) + u];
        packed[k] = v_pack_bools(some);
    }
    UNROLLED
    for (int u = 0; u < UF_STRIP_VECTORS; u += UF_PAIR_VECTORS)
        memcpy(to + offset_of(at, u, 1), (char *)packed + u * LANES, UF_PAIR_VECTORS * LANES);
}

// One operator of a step.
typedef struct {
    uf_formula formula;
    uf_source a, b, c;
} stage;

// One vector on its way through a step.
typedef struct {
    const uf_slot *next;
    const size_t *at;
    int u;
    vec held, again, result;
} passage;

INLINE vec take(uf_source source, passage *p) {
    if (!has_slot(source))
        return source == HELD ? p->held : source == AGAIN ? p->again : p->result;
    const vec x = fetch(source, p->next++, p->at, p->u);
    if (source == MEMORY)
        p->again = x;
    return x;
}

INLINE void apply(stage how, passage *p) {
    uf_pass pass = {.careful = false};
    const vec a = take(how.a, p), b = take(how.b, p), c = take(how.c, p);
    if (how.a != NOWHERE)
        p->result = how.formula(&pass, (const vec[]){a, b, c});
}

// Loading and storing are branches, since each as a form of every step would double the code.
INLINE void run_step(stage first, stage second, bool packs, STEP_PARAMETERS) {
    const size_t at[PAIRS] = {at0, at1, at2, at3};
    vec v[] = {(vec)v0, (vec)v1, (vec)v2, (vec)v3, (vec)v4, (vec)v5, (vec)v6, (vec)v7};
    if (UNLIKELY(link->load.at)) {
        EACH_VECTOR(u)
            v[u] = fetch(MEMORY, &link->load, at, u);
    }
    EACH_VECTOR(u) {
        passage p = {link->in, at, u, v[u], v[u], v[u]};
        apply(first, &p);
        apply(second, &p);
        v[u] = p.result;
    }
    char *to = link->store.at;
    const step_code next = (step_code)link[1].code;
    if (UNLIKELY(to)) {
        if (packs) {
            store_bools(to, at, v);
        } else {
            EACH_VECTOR(u)
                v_store(to + offset_of(at, u, sizeof(lane)), v[u]);
        }
        if (!next)
            return;
    }
    next(link + 1, at0, at1, at2, at3, (bytes)v[0], (bytes)v[1], (bytes)v[2], (bytes)v[3],
         (bytes)v[4], (bytes)v[5], (bytes)v[6], (bytes)v[7]);
}

// Whether the operator's specializer has a variant for these scalars, which follow the held value.
INLINE bool is_special(uf_specializer specialize, const uf_link *link) {
    uf_inputs inputs = {.scalars = ~1u};
    inputs.in[1] = (const char *)&link->in[0];
    inputs.in[2] = (const char *)&link->in[1];
    return specialize(&inputs) != NULL;
}

// The letters of step_list.h.
#define FROM_H HELD
#define FROM_M MEMORY
#define FROM_S SCALAR
#define FROM_B BOOLS
#define FROM_A AGAIN
#define FROM_R RESULT
#define FROM__ NOWHERE

#define SOURCES(a, b, c) FROM_##a, FROM_##b, FROM_##c
#define STAGE(name, a, b, c) ((stage){name##_formula, SOURCES(a, b, c)})
#define ONE(...) TWO(__VA_ARGS__, none, _, _, _)

#define TWO(first, a, b, c, second, d, e, f)                                                       \
    static void first##_##a##b##c##_##second##_##d##e##f(STEP_PARAMETERS) {                        \
        run_step(STAGE(first, a, b, c), STAGE(second, d, e, f), OP_##first == OP_pack,             \
                 STEP_ARGUMENTS);                                                                  \
    }
#define SPECIAL(name, variant, a, b, c)                                                            \
    static void name##_##a##b##c##_none____(STEP_PARAMETERS) {                                     \
        if (is_special(name##_specialize, link))                                                   \
            run_step(STAGE(variant, a, b, c), STAGE(none, _, _, _), false, STEP_ARGUMENTS);        \
        else                                                                                       \
            run_step(STAGE(name, a, b, c), STAGE(none, _, _, _), false, STEP_ARGUMENTS);           \
    }
#include "step_list.h"
#undef TWO
#undef SPECIAL

#define TWO(first, a, b, c, second, d, e, f)                                                       \
    {(uf_step_code)first##_##a##b##c##_##second##_##d##e##f,                                       \
     {OP_##first, OP_##second},                                                                    \
     {{SOURCES(a, b, c)}, {SOURCES(d, e, f)}}},
#define SPECIAL(name, variant, a, b, c) ONE(name, a, b, c)
static const uf_chain_step all_steps[] = {
#include "step_list.h"
};

static void run(const uf_link *links, size_t count) {
    const step_code start = (step_code)links->code;
    const size_t end = count * sizeof(lane), last = end - PAIR_BYTES;
    const bytes none = {0};
    size_t at = 0;
    for (; at + PAIRS * PAIR_BYTES <= end; at += PAIRS * PAIR_BYTES)
        start(links, at, at + PAIR_BYTES, at + 2 * PAIR_BYTES, at + 3 * PAIR_BYTES, none, none,
              none, none, none, none, none, none);
    if (at < end)
        start(links, MIN(at, last), MIN(at + PAIR_BYTES, last), MIN(at + 2 * PAIR_BYTES, last),
              last, none, none, none, none, none, none, none, none);
}

const uf_steps *const UF_SYMBOL(steps) = &(const uf_steps){
    run, sizeof(lane), sizeof all_steps / sizeof *all_steps, all_steps};
