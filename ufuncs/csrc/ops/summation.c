// dtypes: floats
// What a float64 sum needs beside the methods of `add` (see uf_summation).
#include "../simd/totals.h"

#if UF_FLOAT32

// Float64 has digits to spare for these terms, so they need no tree.
enum { CHAINS = 8 };

INLINE totals load_terms(const char *x, size_t i) {
    return v_load_totals(x + i * sizeof(lane), false);
}

static void fold(const char *first, const char *x, size_t count, char *out) {
    totals sums[CHAINS] = {0};
    size_t i = 0;
    for (; i + CHAINS * TOTALS <= count; i += CHAINS * TOTALS) {
        UNROLLED
        for (int k = 0; k < CHAINS; k++)
            sums[k] += load_terms(x, i + k * TOTALS);
    }
    totals lanes = sums[0];
    if (i > 0)
        lanes = ((sums[0] + sums[1]) + (sums[2] + sums[3])) +
                ((sums[4] + sums[5]) + (sums[6] + sums[7]));
    for (; i + TOTALS <= count; i += TOTALS)
        lanes += load_terms(x, i);
    double sum = first ? *(const double *)first : 0;
    for (; i < count; i++)
        sum += load_lane(x + i * sizeof(lane));
    double pairs = lanes[0] + lanes[TOTALS / 2];
    UNROLLED
    for (int k = 1; k < TOTALS / 2; k++)
        pairs += lanes[k] + lanes[k + TOTALS / 2];
    *(double *)out = sum + pairs;
}

INLINE void fold_rows(const char *x, ptrdiff_t stride, size_t rows, size_t columns, char *out) {
    size_t i = 0;
    for (; i + TOTALS <= columns; i += TOTALS) {
        totals sum = load_terms(x, i);
        UNROLLED
        for (ptrdiff_t row = 1; row < (ptrdiff_t)rows; row++)
            sum += load_terms(x + row * stride, i);
        *(stored_totals *)(out + i * sizeof(double)) = sum;
    }
    for (; i < columns; i++) {
        double sum = load_lane(x + i * sizeof(lane));
        for (ptrdiff_t row = 1; row < (ptrdiff_t)rows; row++)
            sum += load_lane(x + row * stride + i * sizeof(lane));
        ((double *)out)[i] = sum;
    }
}

// The usual heights of a tile are unrolled.
static void fold_columns(const char *x, ptrdiff_t stride, size_t rows, size_t columns, char *out) {
    if (rows == UF_TREE_ROWS)
        fold_rows(x, stride, UF_TREE_ROWS, columns, out);
    else if (rows == UF_TREE_ROWS / 2)
        fold_rows(x, stride, UF_TREE_ROWS / 2, columns, out);
    else
        fold_rows(x, stride, rows, columns, out);
}

const uf_summation *const UF_SYMBOL(summation) = &(const uf_summation){
    .fold = fold, .fold_columns = fold_columns};

#else

// What rounding took from a sum. One that is not finite has lost nothing, and raises no more flags.
INLINE vec error_of(vec a, vec b, vec sum) {
    const mask finite = ~(v_isnan(sum) | v_isinf(sum));
    a = v_keep(finite, a), b = v_keep(finite, b), sum = v_keep(finite, sum);
    const mask a_leads = v_abs(a) >= v_abs(b);
    return v_select(a_leads, b, a) - (sum - v_select(a_leads, a, b));
}

static void add_exactly(char *sums, char *errors, const char *x, size_t count) {
    size_t at = 0;
    for (; count >= LANES; count -= LANES, at += UF_WIDTH) {
        const vec a = v_load(sums + at), b = v_load(x + at), sum = a + b;
        v_store(sums + at, sum);
        v_store(errors + at, v_load(errors + at) + error_of(a, b, sum));
    }
    for (; count > 0; count--, at += sizeof(lane)) {
        const vec a = v_splat(load_lane(sums + at)), b = v_splat(load_lane(x + at)),
                  sum = v_in_full(a + b);
        store_lane(sums + at, sum[0]);
        store_lane(errors + at, load_lane(errors + at) + error_of(a, b, sum)[0]);
    }
}

const uf_summation *const UF_SYMBOL(summation) = &(const uf_summation){.add_exactly = add_exactly};

#endif
