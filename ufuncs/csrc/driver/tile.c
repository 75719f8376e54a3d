// Stages the operands of a tile, and runs the kernel on them.
#include "tile.h"

#include <string.h>

enum { LONG_RUN = 48 }; // of true elements in a mask; shorter runs are packed together

// The elements of a tile: all of them, or the `columns` that one row has at `positions`.
typedef struct {
    size_t rows, columns;
    const uint16_t *positions;
} selection;

INLINE void gather(const uf_tiling *tiling, int k, char *to, const char *from, selection tile) {
    const uf_movers *movers = uf_cpu.movers[tiling->loop->size[k]];
    const ptrdiff_t *strides = tiling->layout->operand[k].strides;
    if (tile.positions)
        movers->gather_at(to, from, strides[0], tile.positions, tile.columns);
    else
        movers->gather(to, from, tile.rows, strides[1], tile.columns, strides[0]);
}

INLINE void scatter(const uf_tiling *tiling, int k, char *to, const char *from, selection tile) {
    const uf_movers *movers = uf_cpu.movers[tiling->loop->size[k]];
    const ptrdiff_t *strides = tiling->layout->operand[k].strides;
    if (tile.positions)
        movers->scatter_at(to, from, strides[0], tile.positions, tile.columns);
    else
        movers->scatter(to, from, tile.rows, strides[1], tile.columns, strides[0]);
}

static uf_status compute_by_rows(const uf_tiling *tiling, char *const data[], uint64_t buffered,
                                 selection tile) {
    const uf_loop *loop = tiling->loop;
    char *in_row[UF_MAX_OPERANDS];
    ptrdiff_t steps[UF_MAX_OPERANDS];
    bool same_scalars = true;
    for (int k = 0; k < loop->operands; k++) {
        in_row[k] = data[k];
        steps[k] = HAS_BIT(buffered, k) ? (ptrdiff_t)tile.columns * loop->size[k]
                                        : tiling->layout->operand[k].strides[1];
        same_scalars &= !HAS_BIT(tiling->scalars, k) || steps[k] == 0;
    }
    if (loop->compute_rows && same_scalars)
        return loop->compute_rows(loop, data, steps, tiling->scalars, tile.rows, tile.columns,
                                  tiling->stream);
    if (!tiling->stream && !tiling->in_place && uf_runs_rows(loop, tile.columns))
        return uf_run_rows(loop, in_row, steps, tiling->scalars, tile.rows, tile.columns);
    uf_status status = 0;
    for (size_t row = 0; row < tile.rows; row++) {
        status |= loop->compute(loop, in_row, tiling->scalars, tile.columns, tiling->stream);
        for (int k = 0; k < loop->operands; k++)
            in_row[k] += steps[k];
    }
    return status;
}

static uf_status compute(const uf_tiling *tiling, uf_staging *staging, char *const at[],
                         selection tile) {
    const uf_loop *loop = tiling->loop;
    const size_t count = tile.rows * tile.columns;
    const uint64_t strided = tile.positions ? ~tiling->scalars : tiling->strided;
    const uint64_t buffered = strided | loop->halves;
    const bool same_shape =
        !tile.positions && staging->rows == tile.rows && staging->columns == tile.columns;
    staging->rows = tile.positions ? 0 : tile.rows;
    staging->columns = tile.columns;

    // The first slot is where float16 waits on its way to or from float32.
    char *data[UF_MAX_OPERANDS], *slot = staging->bytes + (loop->halves ? tiling->slot_bytes : 0);
    for (int k = 0; k < loop->operands; k++) {
        data[k] = HAS_BIT(buffered, k) ? slot : at[k];
        slot += HAS_BIT(buffered, k) * tiling->slot_bytes;
        if (k >= loop->inputs || !HAS_BIT(buffered, k) ||
            (same_shape && staging->source[k] == at[k]))
            continue;
        const char *from = staging->source[k] = at[k];
        if (HAS_BIT(strided, k)) {
            char *to = HAS_BIT(loop->halves, k) ? staging->bytes : data[k];
            gather(tiling, k, to, from, tile);
            from = to;
        }
        if (HAS_BIT(loop->halves, k))
            uf_cpu.halves->widen(data[k], from, HAS_BIT(tiling->scalars, k) ? 1 : count);
    }

    uf_status status = tiling->flat
                           ? loop->compute(loop, data, tiling->scalars, count, tiling->stream)
                           : compute_by_rows(tiling, data, buffered, tile);
    for (int k = loop->inputs; k < loop->operands; k++) {
        const char *from = data[k];
        if (HAS_BIT(loop->halves, k)) {
            char *to = HAS_BIT(strided, k) ? staging->bytes : at[k];
            status |= uf_narrow(loop, to, from, count);
            from = to;
        }
        if (HAS_BIT(strided, k))
            scatter(tiling, k, at[k], from, tile);
    }
    return status;
}

uf_status uf_compute_tile(const uf_tiling *tiling, uf_staging *staging, char *const at[],
                          size_t rows, size_t columns) {
    if (tiling->one_by_one) {
        const uf_strided *operand = tiling->layout->operand;
        const ptrdiff_t strides[] = {operand[0].strides[0], operand[1].strides[0],
                                     operand[2].strides[0]};
        return tiling->loop->methods->serial(at, strides, columns);
    }
    return compute(tiling, staging, at, (selection){rows, columns, NULL});
}

static size_t count_leading_false(const char *mask, size_t count) {
    size_t i = 0;
    for (uint64_t word;
         i + sizeof word <= count && (memcpy(&word, mask + i, sizeof word), word == 0);)
        i += sizeof word;
    while (i < count && !mask[i])
        i++;
    return i;
}

static void advance(const uf_tiling *tiling, char *at[], size_t columns) {
    for (int k = 0; k <= tiling->loop->operands; k++)
        at[k] += (ptrdiff_t)columns * tiling->layout->operand[k].strides[0];
}

// Elements that are masked out must not be computed at all, since they might raise flags.
uf_status uf_compute_masked(const uf_tiling *tiling, uf_staging *staging, char *at[],
                            size_t columns) {
    const int mask = tiling->loop->operands;
    const ptrdiff_t stride = tiling->layout->operand[mask].strides[0];
    if (stride == 0)
        return *at[mask] ? uf_compute_tile(tiling, staging, at, 1, columns) : 0;
    uf_status status = 0;
    for (int short_runs = 0; stride == 1;) {
        size_t skipped = count_leading_false(at[mask], columns);
        if (skipped == columns)
            return status;
        advance(tiling, at, skipped);
        columns -= skipped;
        const char *stop = memchr(at[mask], 0, columns);
        size_t run = stop ? (size_t)(stop - at[mask]) : columns;
        short_runs = run + skipped < LONG_RUN ? short_runs + 1 : 0;
        if (short_runs > 2)
            break;
        status |= uf_compute_tile(tiling, staging, at, 1, run);
        advance(tiling, at, run);
        columns -= run;
    }
    uint16_t positions[LONGEST_MASKED_TILE];
    const char *flags = at[mask];
    size_t count = 0;
    UNROLLED_BY_4
    for (size_t i = 0; i < columns; i++) {
        positions[count] = (uint16_t)i;
        count += flags[(ptrdiff_t)i * stride] != 0;
    }
    return status | (count ? compute(tiling, staging, at, (selection){1, count, positions}) : 0);
}
