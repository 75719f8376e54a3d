// dtypes: bool integers floats
// The casts that promotion, byte order and the `dtype` of a reduction ask for (see uf_cast). An
// unsigned result has a signed one's bits.
#include "conversion.h"

#define AS(type) (UF_BOOL ? (type)MIN(from[i], 1) : (type)from[i])
#define CAST(name, type) CONVERSION(name, type, 1, 1, AS(type))

#if UF_UNSIGNED && UF_BITS > 8
CONVERSION(swap_bytes, lane, 1, 1, PASTE(__builtin_bswap, UF_BITS, )(from[i]));
#endif

#if !UF_BOOL
CONVERSION(cast_to_b8, uint8_t, 1, 1, from[i] != 0);
#endif
#if !UF_FLOAT32
CAST(cast_to_f32, float);
#endif
#if !UF_FLOAT64
CAST(cast_to_f64, double);
#endif
CONVERSION(cast_to_c64, float, 1, 2, part ? 0 : AS(float));
CONVERSION(cast_to_c128, double, 1, 2, part ? 0 : AS(double));
#if !UF_FLOAT
CAST(cast_to_i8, int8_t);
CAST(cast_to_i16, int16_t);
CAST(cast_to_i32, int32_t);
CAST(cast_to_i64, int64_t);
#endif
