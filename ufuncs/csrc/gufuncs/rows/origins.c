// dtypes: floats
// Tells whether an infinity or NaN was given or has arisen. The hardware's flags cannot: they are
// also raised by the maximum of a quiet NaN, and by the rounding error of an infinite sum.
#include "../../simd/simd.h"

typedef struct {
    vec unused;
} row;

#include "define.h"

INLINE vec class_of(vec x) {
    return v_select(v_isnan(x), v_splat(HAS_NAN), v_keep(v_isinf(x), v_splat(HAS_INFINITY)));
}

SWEEP(classes_of_x, .reads = X, .sums = {LARGEST_TERM}, .cost = 2) { e->term[0] = class_of(e->x); }

SWEEP(classes_with_g, .reads = X | G, .sums = {LARGEST_TERM}, .cost = 3) {
    e->term[0] = v_max(class_of(e->x), class_of(e->g));
}

SWEEP(classes_with_weight, .reads = X | G | WEIGHT, .sums = {LARGEST_TERM}, .cost = 4) {
    classes_with_g_formula(r, e);
    e->term[0] = v_max(e->term[0], class_of(e->weight));
}

void classify_rows(tile *t, unsigned streams) {
    run_sweep(t,
              streams & WEIGHT ? &classes_with_weight
              : streams & G    ? &classes_with_g
                               : &classes_of_x,
              ANY_ROWS);
}

void report_origins(tile *t, unsigned streams, const vec values[]) {
    mask finite = ~(mask){0};
    EACH_VECTOR(v, t)
        finite &= v_isfinite(values[v]);
    if (!v_any(~finite))
        return;
    classify_rows(t, streams);
    EACH_VECTOR(v, t) {
        vec given = t->sums[v].of[0].hi;
        t->status |= v_any(v_isnan(values[v]) & (given != HAS_NAN)) ? UF_INVALID : 0;
        t->status |= v_any(v_isinf(values[v]) & (given == ALL_FINITE)) ? UF_OVERFLOW : 0;
    }
}

void survey(tile *t) {
    classify_rows(t, X | G);
    for (size_t i = 0; i < t->rows; i++) {
        lane given = isnan(eps_of(t, i)) ? HAS_NAN : t->sums[i / LANES].of[0].hi[i % LANES];
        t->status |= given == HAS_NAN ? SAW_NAN : given == HAS_INFINITY ? SAW_INFINITY : 0;
    }
}
