// dtypes: floats
// Sums in float64 (see uf_summation).
#include "../summation.h"
#include "../simd/totals.h"

INLINE totals load_terms(const char *x, size_t i) {
    return v_load_totals(x + i * sizeof(lane), false);
}

INLINE double load_term(const char *x, size_t i) { return load_lane(x + i * sizeof(lane)); }

// Adds the terms from i on, the lanes, and last the odd terms.
INLINE double finish_sum(totals lanes, const char *x, size_t i, size_t count) {
    for (; i + TOTALS <= count; i += TOTALS)
        lanes += load_terms(x, i);
    double sum = lanes[0] + lanes[TOTALS / 2];
    UNROLLED
    for (int k = 1; k < TOTALS / 2; k++)
        sum += lanes[k] + lanes[k + TOTALS / 2];
    for (; i < count; i++)
        sum += load_term(x, i);
    return sum;
}

INLINE void sum_few(const char *x, ptrdiff_t stride, size_t rows, size_t columns, double *out) {
    UNROLLED_BY_4
    for (size_t row = 0; row < rows; row++, x += stride) {
        double sum = load_term(x, 0);
        UNROLLED
        for (size_t i = 1; i < columns; i++)
            sum += load_term(x, i);
        out[row] = sum + 0.0;
    }
}

// Term i of a vector of rows that lie without gaps in `block`.
INLINE totals column_of(const totals block[], size_t columns, size_t i) {
    totals column = {0};
    UNROLLED_FULLY
    for (size_t row = 0; row < TOTALS; row++)
        column[row] = block[(row * columns + i) / TOTALS][(row * columns + i) % TOTALS];
    return column;
}

// As sum_few, for at most four columns, a vector of rows at a time.
INLINE void sum_fewest(const char *x, ptrdiff_t stride, size_t rows, size_t columns, double *out) {
    const bool dense = stride == (ptrdiff_t)(columns * sizeof(lane));
    for (; dense && rows >= TOTALS; rows -= TOTALS, x += TOTALS * stride, out += TOTALS) {
        totals block[4];
        UNROLLED
        for (size_t i = 0; i < columns; i++)
            block[i] = load_terms(x, i * TOTALS);
        totals sum = column_of(block, columns, 0);
        UNROLLED
        for (size_t i = 1; i < columns; i++)
            sum += column_of(block, columns, i);
        *(stored_totals *)out = sum + 0.0;
    }
    sum_few(x, stride, rows, columns, out);
}

static void sum_rows(const char *x, ptrdiff_t stride, size_t rows, size_t columns, char *out) {
    double *sums = (double *)out;
    if (columns == 2) {
        sum_fewest(x, stride, rows, 2, sums);
    } else if (columns == 3) {
        sum_fewest(x, stride, rows, 3, sums);
    } else if (columns == 4) {
        sum_fewest(x, stride, rows, 4, sums);
    } else if (columns < 2 * TOTALS) {
        sum_few(x, stride, rows, columns, sums);
    } else {
        for (size_t row = 0; row < rows; row++, x += stride) {
            totals even = load_terms(x, 0), odd = load_terms(x, TOTALS);
            size_t i = 2 * TOTALS;
            for (; i + 2 * TOTALS <= columns; i += 2 * TOTALS)
                even += load_terms(x, i), odd += load_terms(x, i + TOTALS);
            sums[row] = finish_sum(even + odd, x, i, columns) + 0.0;
        }
    }
}

INLINE void add_some(const char *x, ptrdiff_t stride, size_t rows, size_t columns, double *to,
                     bool fresh) {
    size_t i = 0;
    UNROLLED_BY_4
    for (; i < columns / TOTALS * TOTALS; i += TOTALS) {
        totals sum = load_terms(x, i);
        UNROLLED
        for (ptrdiff_t row = 1; row < (ptrdiff_t)rows; row++)
            sum += load_terms(x + row * stride, i);
        totals before = {0};
        if (!fresh)
            before = *(stored_totals *)(to + i);
        *(stored_totals *)(to + i) = before + sum;
    }
    for (; i < columns; i++) {
        double sum = load_term(x, i);
        for (ptrdiff_t row = 1; row < (ptrdiff_t)rows; row++)
            sum += load_term(x + row * stride, i);
        to[i] = sum + (fresh ? 0 : to[i]);
    }
}

static void add_rows(const char *x, ptrdiff_t stride, size_t rows, size_t columns, char *to,
                     bool fresh) {
    UNROLLED
    for (size_t constant = 1; constant <= UF_TREE_ROWS; constant++) {
        if (rows == constant && fresh)
            add_some(x, stride, constant, columns, (double *)to, true);
        else if (rows == constant)
            add_some(x, stride, constant, columns, (double *)to, false);
    }
}

INLINE totals sum_four(const char *x, size_t i) {
    return (load_terms(x, i) + load_terms(x, i + TOTALS)) +
           (load_terms(x, i + 2 * TOTALS) + load_terms(x, i + 3 * TOTALS));
}

INLINE totals sum_sixteen(const char *x, size_t i) {
    const totals low = sum_four(x, i) + sum_four(x, i + 4 * TOTALS);
    return low + (sum_four(x, i + 8 * TOTALS) + sum_four(x, i + 12 * TOTALS));
}

static void condense(const char *x, size_t count, char *out) {
    for (; count >= UF_TERM_GROUP; count -= UF_TERM_GROUP) {
        totals sum = sum_sixteen(x, 0);
        UNROLLED
        for (size_t i = 16 * TOTALS; i < UF_TERM_GROUP; i += 16 * TOTALS)
            sum += sum_sixteen(x, i);
        *(stored_totals *)out = sum;
        x += UF_TERM_GROUP * sizeof(lane), out += sizeof sum;
    }
    if (count > 0) {
        lane padded[UF_TERM_GROUP] = {0};
        memcpy(padded, x, count * sizeof(lane));
        condense((const char *)padded, UF_TERM_GROUP, out);
    }
}

#if UF_FLOAT32

// Float64 has digits to spare for these terms, so they need no tree.
enum { CHAINS = 8 };

static void fold(const char *first, const char *x, size_t count, char *out) {
    totals sums[CHAINS] = {0};
    size_t i = 0;
    for (; i + CHAINS * TOTALS <= count; i += CHAINS * TOTALS) {
        UNROLLED
        for (int k = 0; k < CHAINS; k++)
            sums[k] += load_terms(x, i + k * TOTALS);
    }
    const totals low = (sums[0] + sums[1]) + (sums[2] + sums[3]),
                 high = (sums[4] + sums[5]) + (sums[6] + sums[7]);
    *(double *)out = finish_sum(low + high, x, i, count) + (first ? *(const double *)first : 0);
}

static void fold_columns(const char *x, ptrdiff_t stride, size_t rows, size_t columns, char *out) {
    add_rows(x, stride, rows, columns, out, true);
}

const uf_summation *const UF_SYMBOL(summation) = &(const uf_summation){
    fold, fold_columns, sum_rows, add_rows, condense, NULL};

#else

// What rounding took from a sum. One that is not finite has lost nothing, and raises no more flags.
INLINE vec error_of(vec a, vec b, vec sum) {
    const mask finite = ~(v_isnan(sum) | v_isinf(sum));
    a = v_keep(finite, a), b = v_keep(finite, b), sum = v_keep(finite, sum);
    const mask a_leads = v_abs(a) >= v_abs(b);
    return v_select(a_leads, b, a) - (sum - v_select(a_leads, a, b));
}

static void carry(char *high, char *low, size_t count) {
    for (; count >= LANES; count -= LANES, high += UF_WIDTH, low += UF_WIDTH) {
        const vec a = v_load(high), b = v_load(low), sum = a + b;
        v_store(high, sum);
        v_store(low, error_of(a, b, sum));
    }
    for (; count > 0; count--, high += sizeof(lane), low += sizeof(lane)) {
        const vec a = v_splat(load_lane(high)), b = v_splat(load_lane(low)), sum = v_in_full(a + b);
        store_lane(high, sum[0]);
        store_lane(low, error_of(a, b, sum)[0]);
    }
}

const uf_summation *const UF_SYMBOL(summation) = &(const uf_summation){NULL,     NULL,     sum_rows,
                                                                       add_rows, condense, carry};

#endif
