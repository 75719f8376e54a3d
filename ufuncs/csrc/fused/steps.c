// dtypes: floats i32 u32 i64 u64
// The code of the steps, made from the operators' own formulas. Each step ends by jumping to the
// next with the strip as its arguments: eight vectors are what the calling
// conventions of both x86-64 and Arm pass in registers.
#include "steps.h"

#include "../ops/define.h"
#include "../simd/conversions.h"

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

#if !UF_SIGNED
INLINE vec count_formula(UNUSED uf_pass *pass, const vec x[]) {
    return v_keep((mask)x[0], v_splat(1));
}
#endif

#if !UF_UNSIGNED
// Logic on masks, for the dtypes that have no such operators of their own.
#define LOGIC(name, result)                                                                        \
    INLINE vec name##_formula(UNUSED uf_pass *pass, const vec x[]) { return (vec)(result); }
LOGIC(bitwise_and, (mask)x[0] & (mask)x[1])
LOGIC(bitwise_or, (mask)x[0] | (mask)x[1])
LOGIC(bitwise_xor, (mask)x[0] ^ (mask)x[1])
LOGIC(invert, ~(mask)x[0])
#endif

#if UF_FLOAT32
INLINE vec from_i32_formula(UNUSED uf_pass *pass, const vec x[]) {
    return __builtin_convertvector((mask)x[0], vec);
}
#else
#define from_i32_formula pack_formula
#endif

#if UF_FLOAT64
INLINE vec from_i64_formula(UNUSED uf_pass *pass, const vec x[]) {
    return v_from_signed((mask)x[0]);
}
#endif

// These convert as they store and load.
INLINE vec pack_formula(UNUSED uf_pass *pass, const vec x[]) { return x[0]; }
#define unpack_formula pack_formula
#define from_u8_formula pack_formula
#define from_i16_formula pack_formula
#define from_u16_formula pack_formula
#define from_f32_formula pack_formula
#define none_formula pack_formula

enum {
    PAIRS = UF_STRIP_VECTORS / UF_PAIR_VECTORS,
    PAIR_BYTES = UF_PAIR_VECTORS * UF_WIDTH,
    STRIP_BYTES = PAIRS * PAIR_BYTES,
};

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

// Integers go through 32 bits, for which every tier has a conversion.
#define WIDENED(type, through)                                                                     \
    ({                                                                                             \
        const char *from = array + offset_of(at, u, sizeof(type));                                 \
        through __attribute__((vector_size(LANES * sizeof(through)))) given;                       \
        vec wide;                                                                                  \
        UNROLLED_FULLY                                                                             \
        EACH_LANE(i)                                                                               \
            given[i] = ((const type *)from)[i];                                                    \
        UNROLLED_FULLY                                                                             \
        EACH_LANE(i)                                                                               \
            wide[i] = (lane)given[i];                                                              \
        wide;                                                                                      \
    })

INLINE vec load_narrow(uf_step_operator op, const char *array, const size_t at[], int u) {
    return op == OP_from_u8    ? WIDENED(uint8_t, int32_t)
           : op == OP_from_i16 ? WIDENED(int16_t, int32_t)
           : op == OP_from_u16 ? WIDENED(uint16_t, int32_t)
           : op == OP_from_i32 ? WIDENED(int32_t, int32_t)
           : op == OP_from_f32 ? WIDENED(float, float)
                               : (vec)v_load_bools(array + offset_of(at, u, 1));
}

INLINE vec load_whole(const char *array, const size_t at[], int u) {
    return v_load(array + offset_of(at, u, sizeof(lane)));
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
    uf_step_operator op;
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

INLINE vec take(uf_step_operator op, uf_source source, passage *p) {
    if (!has_slot(source))
        return source == HELD ? p->held : source == AGAIN ? p->again : p->result;
    const uf_slot *slot = p->next++;
    if (source == MEMORY)
        return p->again = load_whole(slot->at, p->at, p->u);
    return source == SCALAR ? v_splat(load_lane(slot)) : load_narrow(op, slot->at, p->at, p->u);
}

INLINE void apply(stage how, passage *p) {
    uf_pass pass = {.careful = false};
    const vec a = take(how.op, how.a, p), b = take(how.op, how.b, p), c = take(how.op, how.c, p);
    if (how.a != NOWHERE)
        p->result = how.formula(&pass, (const vec[]){a, b, c});
}

// Loading and storing are branches, since each as a form of every step would double the code.
INLINE void run_step(stage first, stage second, STEP_PARAMETERS) {
    const size_t at[PAIRS] = {at0, at1, at2, at3};
    vec v[] = {(vec)v0, (vec)v1, (vec)v2, (vec)v3, (vec)v4, (vec)v5, (vec)v6, (vec)v7};
    if (UNLIKELY(link->load.at)) {
        EACH_VECTOR(u)
            v[u] = load_whole(link->load.at, at, u);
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
        if (first.op == OP_pack) {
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
#define FROM_N NARROW
#define FROM_A AGAIN
#define FROM_R RESULT
#define FROM__ NOWHERE

#define SOURCES(a, b, c) FROM_##a, FROM_##b, FROM_##c
#define STAGE(name, a, b, c) ((stage){OP_##name, name##_formula, SOURCES(a, b, c)})
#define ONE(...) TWO(__VA_ARGS__, none, _, _, _)

#define TWO(first, a, b, c, second, d, e, f)                                                       \
    static void first##_##a##b##c##_##second##_##d##e##f(STEP_PARAMETERS) {                        \
        run_step(STAGE(first, a, b, c), STAGE(second, d, e, f), STEP_ARGUMENTS);                   \
    }
#define SPECIAL(name, variant, a, b, c)                                                            \
    static void name##_##a##b##c##_none____(STEP_PARAMETERS) {                                     \
        if (is_special(name##_specialize, link))                                                   \
            run_step((stage){OP_##name, variant##_formula, SOURCES(a, b, c)},                      \
                     STAGE(none, _, _, _), STEP_ARGUMENTS);                                        \
        else                                                                                       \
            run_step(STAGE(name, a, b, c), STAGE(none, _, _, _), STEP_ARGUMENTS);                  \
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

// No pair starts after `last`.
INLINE void run_strip(const uf_link *links, size_t at, size_t last) {
    const bytes none = {0};
    ((step_code)links->code)(links, MIN(at, last), MIN(at + PAIR_BYTES, last),
                             MIN(at + 2 * PAIR_BYTES, last), MIN(at + 3 * PAIR_BYTES, last), none,
                             none, none, none, none, none, none, none);
}

// The compiler counts on a function that it calls to clear the upper halves of the vectors, which a
// step cannot. Left in use, they stall the baseline's code that follows.
INLINE void leave_steps(void) {
#if UF_AVX2 || UF_AVX512
    _mm256_zeroupper();
#endif
}

static void run(const uf_link *links, size_t count) {
    const size_t end = count * sizeof(lane);
    size_t at = 0;
    for (; at + STRIP_BYTES <= end; at += STRIP_BYTES)
        run_strip(links, at, SIZE_MAX);
    if (at < end)
        run_strip(links, at, end - PAIR_BYTES);
    leave_steps();
}

static void stream(const uf_link *links, size_t count, const char *from, char *to) {
    for (size_t at = 0; at < count * sizeof(lane); at += STRIP_BYTES) {
        run_strip(links, at, SIZE_MAX);
        EACH_VECTOR(u)
            v_stream(to + at + u * UF_WIDTH, v_load(from + at + u * UF_WIDTH));
    }
}

const uf_steps *const UF_SYMBOL(steps) = &(const uf_steps){
    run, stream, sizeof(lane), sizeof all_steps / sizeof *all_steps, all_steps};
