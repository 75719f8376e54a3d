// dtypes: f32
// Kernels that take float16 as it is stored, for the operators that cost less than staging it.
#include "../simd/half.h"

enum { HALF = 2, GROUP = 4 * UF_WIDTH / HALF };

typedef uint16_t __attribute__((vector_size(UF_WIDTH), aligned(1), may_alias)) half_bits;
#define HALF_SIGN ((uint16_t)0x8000)
#define HALF_MAGNITUDE ((uint16_t)0x7fff)

// `statement` computes the `step` elements at `out` from those at `x1` and `x2`.
#define ON_HALVES(name, arity, step, statement)                                                    \
    static size_t name##_quick(const uf_block *shared, size_t i, size_t end) {                     \
        const uf_block block = *shared;                                                            \
        for (; i < end; i += GROUP) {                                                              \
            UNROLLED                                                                               \
            for (size_t k = 0; k < GROUP; k += (step)) {                                           \
                __attribute__((unused)) const char *x1 = input(&block, 0, i, k),                   \
                                                   *x2 = input(&block, (arity) - 1, i, k);         \
                char *out = block.out + (i + k) * HALF;                                            \
                statement;                                                                         \
            }                                                                                      \
        }                                                                                          \
        return i;                                                                                  \
    }                                                                                              \
    const uf_kernel *const UF_SYMBOL(name##_on_halves) = &(const uf_kernel) {                      \
        .quick = name##_quick, .specializer = &no_specializer, .group = GROUP, .inputs = (arity),  \
        .in_size = {HALF, HALF}, .out_size = HALF                                                  \
    }

static const uf_specializer no_specializer = NULL;

INLINE const char *input(const uf_block *block, int k, size_t group, size_t element) {
    return block->in[k] + ((group & block->moving[k]) + element) * HALF;
}

#define ARITHMETIC(name, op)                                                                       \
    ON_HALVES(name, 2, LANES, v_store_half(out, v_load_half(x1) op v_load_half(x2)))

ARITHMETIC(add, +);
ARITHMETIC(subtract, -);
ARITHMETIC(multiply, *);
ARITHMETIC(divide, /);

#define SELECTION(name)                                                                            \
    ON_HALVES(name, 2, LANES, v_store_half(out, v_##name(v_load_half(x1), v_load_half(x2))))

SELECTION(maximum);
SELECTION(minimum);

#define BITS(x) (*(const half_bits *)(x))
#define SIGNS(name, arity, value)                                                                  \
    ON_HALVES(name, arity, UF_WIDTH / HALF, *(half_bits *)out = (value))

SIGNS(negative, 1, BITS(x1) ^ HALF_SIGN);
SIGNS(absolute, 1, BITS(x1) & HALF_MAGNITUDE);
SIGNS(fabs, 1, BITS(x1) & HALF_MAGNITUDE);
SIGNS(positive, 1, BITS(x1));
SIGNS(conjugate, 1, BITS(x1));
SIGNS(copysign, 2, (BITS(x1) & HALF_MAGNITUDE) | (BITS(x2) & HALF_SIGN));
