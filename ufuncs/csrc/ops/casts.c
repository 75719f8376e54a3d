// dtypes: bool integers floats
// The casts that promotion, byte order and the `dtype` of a reduction ask for (see uf_cast). An
// unsigned result has a signed one's bits. The source need not be aligned.
#include "../simd/memory.h"

// Constant counts, which compilers vectorise without being asked.
enum { LONG_STEP = 64, SHORT_STEP = 8 };

#define CAST(name, type) CONVERSION(name, type, UF_BOOL ? (type)MIN(from[i], 1) : (type)from[i])

#define CONVERSION(name, type, value)                                                              \
    INLINE void name##_some(type *restrict to, const stored_lane *restrict from, size_t count) {   \
        for (size_t i = 0; i < count; i++)                                                         \
            to[i] = value;                                                                         \
    }                                                                                              \
    static void name(char *to, const char *from, size_t count) {                                   \
        size_t i = 0;                                                                              \
        for (; i + LONG_STEP <= count; i += LONG_STEP)                                             \
            name##_some((type *)to + i, (const stored_lane *)from + i, LONG_STEP);                 \
        for (; i + SHORT_STEP <= count; i += SHORT_STEP)                                           \
            name##_some((type *)to + i, (const stored_lane *)from + i, SHORT_STEP);                \
        name##_some((type *)to + i, (const stored_lane *)from + i, count - i);                     \
    }                                                                                              \
    const uf_cast UF_SYMBOL(name) = name

#if UF_UNSIGNED && UF_BITS > 8
CONVERSION(swap_bytes, lane, PASTE(__builtin_bswap, UF_BITS, )(from[i]));
#endif

#if !UF_BOOL
CONVERSION(cast_to_b8, uint8_t, from[i] != 0);
#endif
#if !UF_FLOAT32
CAST(cast_to_f32, float);
#endif
#if !UF_FLOAT64
CAST(cast_to_f64, double);
#endif
#if !UF_FLOAT
CAST(cast_to_i8, int8_t);
CAST(cast_to_i16, int16_t);
CAST(cast_to_i32, int32_t);
CAST(cast_to_i64, int64_t);
#endif
