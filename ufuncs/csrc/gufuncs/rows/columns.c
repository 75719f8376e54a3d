// dtypes: floats
// Sums over all rows, for the gradients in a weight and a bias. Each band of tiles has sums of its
// own, and the bands depend on the layout alone, so the number of threads does not show.
#include "tile.h"

INLINE extended load_sum(const lane *hi, size_t pitch) {
    return (extended){v_load(hi), v_load(hi + pitch)};
}

INLINE void store_sum(lane *hi, size_t pitch, extended sum) {
    v_store(hi, sum.hi);
    v_store(hi + pitch, sum.lo);
}

// Adds the wanted lanes of a vector from each of 1 or GROUP lines.
INLINE void add_vectors(lane *sums, size_t pitch, const char *at, ptrdiff_t stride, int count,
                        mask wanted) {
    vec terms[GROUP];
    UNROLLED
    for (int i = 0; i < count; i++)
        terms[i] = v_keep(wanted, v_load(at + i * stride));
    extended sum = load_sum(sums, pitch);
    store_sum(
        sums, pitch,
        add_term(SUMMED_EXACTLY, sum, count == 1 ? terms[0] : subtotal(SUMMED, terms, NULL).hi));
}

INLINE void add_lines(lane *sums, size_t pitch, const char *at, ptrdiff_t stride, int count,
                      size_t columns) {
    size_t i = 0;
    for (; i + LANES <= columns; i += LANES)
        add_vectors(sums + i, pitch, at + i * SIZE, stride, count, ~(mask){0});
    const size_t last = columns - LANES;
    if (i < columns)
        add_vectors(sums + last, pitch, at + last * SIZE, stride, count, ~v_first_lanes(i - last));
}

// In every lane.
INLINE vec sum_of_line(const char *at, size_t count) {
    extended sum = empty_sum(SUMMED);
    for (; count >= GROUP * LANES; count -= GROUP * LANES, at += GROUP * UF_WIDTH)
        sum = add_term(SUMMED, sum,
                       (v_load(at) + v_load(at + UF_WIDTH)) +
                           (v_load(at + 2 * UF_WIDTH) + v_load(at + 3 * UF_WIDTH)));
    for (; count > 0; count -= MIN(count, LANES), at += UF_WIDTH)
        sum = add_term(SUMMED, sum, v_keep(v_first_lanes(MIN(count, LANES)), v_load(at)));
    vec total = rounded(sum);
    UNROLLED
    for (int distance = 1; distance < LANES; distance *= 2)
        total += v_exchange(total, distance);
    return total;
}

static void add_block(const tile *t, const block *b, int k, lane *sums) {
    const size_t pitch = column_pitch(t->plan->call);
    const ptrdiff_t stride = b->stride[k];
    const char *at = b->data[k];
    size_t left = b->lines;
    if (t->plan->across) {
        for (; left > 0; left--, at += stride, sums++) {
            extended sum = {v_splat(sums[0]), v_splat(sums[pitch])};
            sum = add_term(SUMMED, sum, sum_of_line(at, t->rows));
            sums[0] = sum.hi[0], sums[pitch] = sum.lo[0];
        }
        return;
    }
    for (; left >= GROUP; left -= GROUP, at += GROUP * stride)
        add_lines(sums, pitch, at, stride, GROUP, b->columns);
    for (; left > 0; left--, at += stride)
        add_lines(sums, pitch, at, stride, 1, b->columns);
}

void add_columns(const tile *t, const block *b, size_t first_element, unsigned streams) {
    const uf_rows *call = t->plan->call;
    lane *sums = t->column_sums + first_element;
    if (streams & OUT && call->column_sums[0])
        add_block(t, b, UF_OUT, sums);
    if (streams & G && call->column_sums[1])
        add_block(t, b, UF_G, sums + 2 * column_pitch(call));
}

// For a range of vectors of columns.
static uf_status finish_range(void *context, size_t begin, size_t end) {
    const plan *p = context;
    const uf_rows *call = p->call;
    const size_t pitch = column_pitch(call), first = begin * LANES;
    const ptrdiff_t size = call->half ? 2 : SIZE;
    uf_status status = 0;
    for (int which = 0; which < 2; which++) {
        if (call->column_sums[which] == NULL)
            continue;
        lane *sums = p->column_sums + 2 * which * pitch;
        mask infinite = {0}, nan = {0};
        for (size_t i = first; i < end * LANES; i += LANES) {
            extended sum = load_sum(sums + i, pitch);
            for (size_t band = 1; band < p->bands; band++)
                sum = add_sums(SUMMED, sum, load_sum(sums + band * band_size(call) + i, pitch));
            vec total = rounded(sum);
            infinite |= v_isinf(total), nan |= v_isnan(total);
            v_store(sums + i, total);
        }
        uf_swap_flags(0);
        stage_out((region){call->column_sums[which] + first * size, call->half, 1,
                           MIN(end * LANES, call->length) - first, 0, size},
                  (const char *)(sums + first), 0);
        status |= (uf_get_flags() & UF_OVERFLOW) | (v_any(infinite) ? SAW_INFINITY : 0) |
                  (v_any(nan) ? SAW_NAN : 0);
    }
    return status;
}

uf_status finish_columns(const plan *p) {
    return uf_parallel(finish_range, (void *)p, WHOLE_VECTORS(p->call->length),
                       0.03 * SIZE * band_size(p->call) * p->bands);
}
