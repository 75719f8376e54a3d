// dtypes: f32
// The conversions with which the driver takes float16 through float32 (see uf_halves).
#include "../simd/totals.h"

enum { HALF = 2, SINGLE = 4 };

static void widen(char *to, const char *from, size_t count) {
    size_t i = 0;
    UNROLLED_BY_4
    for (; i < count / LANES * LANES; i += LANES)
        v_store(to + i * SINGLE, v_load_half(from + i * HALF));
    for (; i < count; i++)
        store_lane(to + i * SINGLE, v_splat_half(((const stored_half *)from)[i])[0]);
}

static void narrow(char *to, const char *from, size_t count) {
    size_t i = 0;
    UNROLLED_BY_4
    for (; i < count / LANES * LANES; i += LANES)
        v_store_half(to + i * HALF, v_load(from + i * SINGLE));
    for (; i < count; i++)
        ((stored_half *)to)[i] = half_of(v_splat(load_lane(from + i * SINGLE)));
}

static void widen_twice(char *to, const char *from, size_t count) {
    size_t i = 0;
    UNROLLED_BY_4
    for (; i < count / TOTALS * TOTALS; i += TOTALS)
        *(stored_totals *)(to + i * sizeof(double)) = v_load_totals(from + i * HALF, true);
    for (; i < count; i++)
        ((double *)to)[i] = load_total(from + i * HALF, true);
}

const uf_cast UF_SYMBOL(cast_half_to_f64) = widen_twice;

const uf_halves *const UF_SYMBOL(halves) = &(const uf_halves){widen, narrow};
