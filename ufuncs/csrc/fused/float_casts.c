// dtypes: floats
// The casts from floats that only a program makes (see uf_cast): toward zero to an integer, and to
// the nearest float16, which is held as a float32. The hardware's flags tell their errors.
#include "../cpu.h"
#include "../simd/simd.h"

#define LANES_OF(type) type __attribute__((vector_size(LANES * sizeof(type))))
#define CONVERTED(x, type) __builtin_convertvector(x, LANES_OF(type))

#define CAST_FUNCTION(name, type, value)                                                           \
    INLINE void name##_vector(char *to, vec x, size_t count) {                                     \
        const LANES_OF(type) result = value;                                                       \
        memcpy(to, &result, count * sizeof(type));                                                 \
    }                                                                                              \
    static void name(char *to, const char *from, size_t count) {                                   \
        for (; count >= LANES; count -= LANES, from += UF_WIDTH, to += LANES * sizeof(type))       \
            name##_vector(to, v_load(from), LANES);                                                \
        if (count > 0)                                                                             \
            name##_vector(to, v_load_partial(from, count, v_splat(0)), count);                     \
    }

#define TO_INTEGER(name, type, value)                                                              \
    CAST_FUNCTION(name, type, value)                                                               \
    const uf_cast UF_SYMBOL(name) = name

// Out of range, NumPy gives what C's cast does on the platform. On x86 that is a conversion to a
// signed integer of 32 bits or more, before which an unsigned one has its top bit taken off.
#if UF_X86
#define HAS_TOP(x, bits) (x >= (lane)((uint64_t)1 << (bits - 1)))
#define TOP(x, bits) v_keep(HAS_TOP(x, bits), v_splat((lane)((uint64_t)1 << (bits - 1))))
#define UNSIGNED(x, bits)                                                                          \
    (LANES_OF(uint##bits##_t)) CONVERTED(x - TOP(x, bits), int##bits##_t) ^                        \
        CONVERTED(HAS_TOP(x, bits), uint##bits##_t) << (bits - 1)
#define NARROW_UNSIGNED int32_t
#else
#define UNSIGNED(x, bits) CONVERTED(x, uint##bits##_t)
#define NARROW_UNSIGNED uint32_t
#endif

TO_INTEGER(round_to_i8, int8_t, CONVERTED(CONVERTED(CONVERTED(x, int32_t), int16_t), int8_t));
TO_INTEGER(round_to_u8, int8_t,
           CONVERTED(CONVERTED(CONVERTED(x, NARROW_UNSIGNED), int16_t), int8_t));
TO_INTEGER(round_to_i16, int16_t, CONVERTED(CONVERTED(x, int32_t), int16_t));
TO_INTEGER(round_to_u16, int16_t, CONVERTED(CONVERTED(x, NARROW_UNSIGNED), int16_t));
TO_INTEGER(round_to_i32, int32_t, CONVERTED(x, int32_t));
TO_INTEGER(round_to_u32, uint32_t, UNSIGNED(x, 32));
TO_INTEGER(round_to_i64, int64_t, CONVERTED(x, int64_t));
TO_INTEGER(round_to_u64, uint64_t, UNSIGNED(x, 64));

#if UF_FLOAT64
// Rounded to odd: a float32 that rounds to the same float16 as x itself.
#define DROPPED (((uint64_t)1 << 29) - 1)
CAST_FUNCTION(to_odd, float,
              CONVERTED((vec)(((bits)x | (((bits)x & DROPPED) + DROPPED)) & ~DROPPED), float))
#endif

static void round_to_f16(char *to, const char *from, size_t count) {
    enum { PIECE = 256 };
    uint16_t stored[PIECE];
#if UF_FLOAT64
    to_odd(to, from, count);
    from = to;
#endif
    for (size_t i = 0; i < count; i += PIECE) {
        uf_cpu.halves->narrow((char *)stored, from + i * sizeof(float), MIN(count - i, PIECE));
        uf_cpu.halves->widen(to + i * sizeof(float), (char *)stored, MIN(count - i, PIECE));
    }
}

const uf_cast UF_SYMBOL(round_to_f16) = round_to_f16;
