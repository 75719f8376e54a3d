// dtypes: f32
// The conversions with which the driver takes float16 through float32 (see uf_halves).
#include "../simd/half.h"

enum { HALF = 2, SINGLE = 4 };

static void widen(char *to, const char *from, size_t count) {
    size_t i = 0;
    UNROLLED_BY_4
    for (; i < count / LANES * LANES; i += LANES)
        v_store(to + i * SINGLE, v_load_half(from + i * HALF));
    for (; i < count; i++) {
        uint16_t half, repeated[LANES];
        memcpy(&half, from + i * HALF, HALF);
        EACH_LANE(k)
            repeated[k] = half;
        store_lane(to + i * SINGLE, v_load_half((const char *)repeated)[0]);
    }
}

static void narrow(char *to, const char *from, size_t count) {
    size_t i = 0;
    UNROLLED_BY_4
    for (; i < count / LANES * LANES; i += LANES)
        v_store_half(to + i * HALF, v_load(from + i * SINGLE));
    for (; i < count; i++) {
        char repeated[LANES * HALF];
        v_store_half(repeated, v_splat(load_lane(from + i * SINGLE)));
        memcpy(to + i * HALF, repeated, HALF);
    }
}

EXPORTED const uf_halves *const UF_SYMBOL(halves) = &(const uf_halves){widen, narrow};
