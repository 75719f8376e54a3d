// dtypes: floats
// Sums over all rows, for the gradients in a weight and a bias. Each band of tiles has sums of its
// own, and the bands depend on the layout alone, so the number of threads does not show.
#include "../../simd/totals.h"
#include "tile.h"

// A vector of sums. Only float64 terms have a low part: the others have digits to spare.
typedef struct {
    totals hi, lo;
} column_sum;

typedef VECTOR_OF(int64_t) total_mask;

// The stream that holds the terms of each of a call's column_sums.
static const int TERMS[2] = {UF_OUT, UF_G};

INLINE column_sum plus(column_sum sum, totals term) {
#if UF_FLOAT64
    const extended next = add_term(SUMMED_EXACTLY, (extended){sum.hi, sum.lo}, term);
    return (column_sum){next.hi, next.lo};
#else
    return (column_sum){.hi = sum.hi + term};
#endif
}

INLINE totals total_of(column_sum sum) {
#if UF_FLOAT64
    return rounded((extended){sum.hi, sum.lo});
#else
    return sum.hi;
#endif
}

INLINE column_sum load_sum(const double *at, size_t pitch) {
    column_sum sum = {.hi = *(const stored_totals *)at};
    if (UF_FLOAT64)
        sum.lo = *(const stored_totals *)(at + pitch);
    return sum;
}

INLINE void store_sum(double *at, size_t pitch, column_sum sum) {
    *(stored_totals *)at = sum.hi;
    if (UF_FLOAT64)
        *(stored_totals *)(at + pitch) = sum.lo;
}

INLINE total_mask first_totals(size_t count) {
    total_mask index;
    UNROLLED
    for (int i = 0; i < TOTALS; i++)
        index[i] = i;
    return index < (int64_t)count;
}

INLINE totals keep_totals(total_mask wanted, totals x) { return (totals)((total_mask)x & wanted); }

// Of 1 or GROUP vectors of terms.
INLINE totals sum_of_terms(const char *at, ptrdiff_t stride, int count) {
    totals t[GROUP];
    UNROLLED
    for (int i = 0; i < count; i++)
        t[i] = v_load_totals(at + i * stride, false);
    return count == 1 ? t[0] : (t[0] + t[1]) + (t[2] + t[3]);
}

INLINE void add_to(double *sums, size_t pitch, totals terms) {
    store_sum(sums, pitch, plus(load_sum(sums, pitch), terms));
}

INLINE void add_lines(double *sums, size_t pitch, const char *at, ptrdiff_t stride, int count,
                      size_t columns) {
    size_t i = 0;
    for (; i + TOTALS <= columns; i += TOTALS)
        add_to(sums + i, pitch, sum_of_terms(at + i * SIZE, stride, count));
    const size_t last = columns - TOTALS;
    if (i < columns)
        add_to(sums + last, pitch,
               keep_totals(~first_totals(i - last), sum_of_terms(at + last * SIZE, stride, count)));
}

// In every lane.
INLINE totals sum_of_line(const char *at, size_t count) {
    const ptrdiff_t step = TOTALS * SIZE;
    column_sum sum = {0};
    for (; count >= GROUP * TOTALS; count -= GROUP * TOTALS, at += GROUP * step)
        sum = plus(sum, sum_of_terms(at, step, GROUP));
    for (; count > 0; count -= MIN(count, TOTALS), at += step)
        sum = plus(sum, keep_totals(first_totals(count), sum_of_terms(at, step, 1)));
    totals total = total_of(sum);
    UNROLLED
    for (int distance = 1; distance < TOTALS; distance *= 2)
        total += (totals)v_exchange((vec)total, distance * LANES / TOTALS);
    return total;
}

static void add_block(const tile *t, const block *b, int k, double *sums, size_t pitch) {
    const ptrdiff_t stride = b->stride[k];
    const char *at = b->data[k];
    size_t left = b->lines;
    if (t->plan->across) {
        for (; left > 0; left--, at += stride, sums++) {
            column_sum sum = {.hi = {sums[0]}, .lo = {UF_FLOAT64 ? sums[pitch] : 0}};
            sum = plus(sum, sum_of_line(at, t->rows));
            sums[0] = sum.hi[0];
            if (UF_FLOAT64)
                sums[pitch] = sum.lo[0];
        }
        return;
    }
    for (; left >= GROUP; left -= GROUP, at += GROUP * stride)
        add_lines(sums, pitch, at, stride, GROUP, b->columns);
    for (; left > 0; left--, at += stride)
        add_lines(sums, pitch, at, stride, 1, b->columns);
}

// Adds the other bands to the first, and returns what the totals are that is not finite.
static uf_status add_bands(const plan *p, double *sums, size_t pitch, size_t count) {
    total_mask infinite = {0}, nan = {0};
    for (size_t i = 0; i < count; i += TOTALS) {
        column_sum sum = load_sum(sums + i, pitch);
        for (size_t band = 1; band < p->bands; band++) {
            const column_sum more = load_sum(sums + band * band_size(p->call) + i, pitch);
            sum = plus(sum, more.hi);
            sum.lo += more.lo;
        }
        const totals total = total_of(sum);
        infinite |= (total == INFINITY) | (total == -INFINITY), nan |= total != total;
        *(stored_totals *)(sums + i) = total;
    }
    return (v_any((mask)infinite) ? SAW_INFINITY : 0) | (v_any((mask)nan) ? SAW_NAN : 0);
}

INLINE void store_totals(char *to, const double *sums, size_t count, bool half) {
    size_t i = 0;
    for (; i + TOTALS <= count; i += TOTALS)
        v_store_totals(to + i * stored_size(half), *(const stored_totals *)(sums + i), half);
    for (; i < count; i++)
        store_total(to + i * stored_size(half), sums[i], half);
}

// `sums` are those of the columns from `first` on.
static uf_status finish_sums(const plan *p, int which, double *sums, size_t pitch, size_t first,
                             size_t count) {
    const uf_status status = add_bands(p, sums, pitch, count);
    char *to = p->call->column_sums[which] + first * stored_size(p->call->half);
    uf_swap_flags(0);
    if (UF_FLOAT32 && p->call->half)
        store_totals(to, sums, count, true);
    else
        store_totals(to, sums, count, false);
    return status | (uf_get_flags() & UF_OVERFLOW);
}

static uf_status sum_whole_columns(const tile *t, const block *b, int which, size_t first) {
    const size_t count = t->plan->across ? b->lines : b->columns;
    const size_t pitch = WHOLE_VECTORS(count) * LANES;
    double *sums = uf_scratch(UF_FOR_COMPUTE);
    _Static_assert(COLUMN_PARTS * (SEGMENT + LANES) * sizeof *sums <= UF_SCRATCH_BYTES, "they fit");
    if (sums == NULL)
        return UF_NO_MEMORY;
    memset(sums, 0, COLUMN_PARTS * pitch * sizeof *sums);
    add_block(t, b, TERMS[which], sums, pitch);
    return finish_sums(t->plan, which, sums, pitch, first, count);
}

uf_status add_columns(const tile *t, const block *b, size_t first_element, unsigned streams) {
    const size_t pitch = column_pitch(t->plan->call);
    uf_status status = 0;
    for (int which = 0; which < 2; which++) {
        if (!(streams & BIT(TERMS[which])) || t->plan->call->column_sums[which] == NULL)
            continue;
        if (t->column_sums)
            add_block(t, b, TERMS[which],
                      t->column_sums + which * COLUMN_PARTS * pitch + first_element, pitch);
        else
            status |= sum_whole_columns(t, b, which, first_element);
    }
    return status;
}

// For a range of vectors of columns.
static uf_status finish_range(void *context, size_t begin, size_t end) {
    const plan *p = context;
    const size_t pitch = column_pitch(p->call), first = begin * LANES;
    uf_status status = 0;
    for (int which = 0; which < 2; which++) {
        if (p->call->column_sums[which])
            status |= finish_sums(p, which, p->column_sums + which * COLUMN_PARTS * pitch + first,
                                  pitch, first, MIN(end * LANES, p->call->length) - first);
    }
    return status;
}

uf_status finish_columns(const plan *p) {
    return uf_parallel(finish_range, (void *)p, WHOLE_VECTORS(p->call->length),
                       0.03 * sizeof(double) * band_size(p->call) * p->bands);
}
