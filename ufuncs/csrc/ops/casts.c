// dtypes: bool integers f32
// The casts that promotion and byte order ask for (see uf_cast). An unsigned result has a signed
// one's bits.
#include "../simd/types.h"

enum { STEP = 64 }; // a constant count, which compilers vectorise without being asked

#define CAST(name, type) CONVERSION(name, type, UF_BOOL ? (type)MIN(from[i], 1) : (type)from[i])

#define CONVERSION(name, type, value)                                                              \
    INLINE void name##_some(type *restrict to, const lane *restrict from, size_t count) {          \
        for (size_t i = 0; i < count; i++)                                                         \
            to[i] = value;                                                                         \
    }                                                                                              \
    static void name(char *to, const char *from, size_t count) {                                   \
        size_t i = 0;                                                                              \
        for (; i + STEP <= count; i += STEP)                                                       \
            name##_some((type *)to + i, (const lane *)from + i, STEP);                             \
        name##_some((type *)to + i, (const lane *)from + i, count - i);                            \
    }                                                                                              \
    const uf_cast UF_SYMBOL(name) = name

#if UF_UNSIGNED && UF_BITS > 8
CONVERSION(swap_bytes, lane, PASTE(__builtin_bswap, UF_BITS, )(from[i]));
#endif

CAST(cast_to_f64, double);
#if UF_BITS < 64 && !UF_FLOAT
CAST(cast_to_i64, int64_t);
#endif
#if UF_BITS < 32
CAST(cast_to_f32, float);
CAST(cast_to_i32, int32_t);
#endif
#if UF_BITS < 16
CAST(cast_to_i16, int16_t);
#endif
#if UF_BOOL
CAST(cast_to_i8, int8_t);
#endif
