// Reduces or accumulates a strip in order.
#include "strip.h"

#include <string.h>

#define COSTLY 0.5f // nanoseconds per element

enum { SHORTEST_STRETCH = 16, LONGEST_GUESS = 1024 }; // elements

// `kept` holds a reduction's total. `starts`: it is yet to be taken from the first element.
INLINE uf_status scan_stretch(const uf_plan *plan, const uf_room *room, uf_part part, char *kept,
                              bool starts) {
    const bool accumulates = plan->call->accumulates;
    const ptrdiff_t stride = plan->converts ? (ptrdiff_t)plan->size : plan->down.x,
                    out_stride = accumulates ? plan->down.out : 0;
    const char *x = plan->converts ? uf_stage_column(plan, room, part) : plan->call->x + part.x;
    char *out = accumulates ? plan->call->out + part.out : kept;
    if (starts) {
        uf_copy_item(out, x, plan->size);
        x += stride, out += out_stride;
    }
    return plan->methods->scan(out - out_stride, x, stride, out, out_stride, part.rows - starts);
}

// Does a stretch with whole vectors, if it turns out that none of its elements changes the total.
static bool guess_stretch(const uf_plan *plan, const uf_room *room, uf_part part, char *total,
                          uf_status *status) {
    const uf_loop *loop = plan->call->loop;
    const char *x = uf_stage_column(plan, room, part);
    char *results = uf_spare(room, x);
    const uf_status found =
        loop->compute(loop, (char *[]){total, (char *)x, results}, 1, part.rows, false);
    if (memcmp(results, total, plan->size) ||
        memcmp(results, results + plan->size, (part.rows - 1) * plan->size))
        return false;
    if (plan->call->accumulates)
        uf_cpu.movers[plan->size]->scatter(plan->call->out + part.out, results, 1, 0, part.rows,
                                           plan->down.out);
    *status |= found;
    return true;
}

// Each step waits for the last, unless the total has come to rest, as a running maximum or a
// remainder soon does.
static uf_status scan_long_column(const uf_plan *plan, const uf_room *room, uf_part column,
                                  char *kept, bool starts) {
    const uf_reduction *call = plan->call;
    char total[UF_MAX_ITEM] = {0};
    bool rests = false;
    uf_status status = 0;
    for (size_t done = 0, rows = SHORTEST_STRETCH; done < column.rows; starts = false) {
        const size_t most = rests ? LONGEST_GUESS : plan->capacity;
        const uf_part part =
            uf_rows_of(plan, column, done, MIN(rows, MIN(most, column.rows - done)));
        if (!rests || !guess_stretch(plan, room, part, total, &status)) {
            status |= scan_stretch(plan, room, part, kept, starts);
            const char *last =
                call->accumulates ? call->out + uf_rows_of(plan, part, part.rows - 1, 1).out : kept;
            rests = call->may_guess && done > 0 && !memcmp(total, last, plan->size);
            uf_copy_item(total, last, plan->size);
        }
        done += part.rows;
        rows = MIN(2 * rows, plan->capacity);
    }
    return status;
}

INLINE uf_status scan_column(const uf_plan *plan, const uf_room *room, uf_part column, char *kept,
                             bool starts) {
    return column.rows <= LONGEST_GUESS ? scan_stretch(plan, room, column, kept, starts)
                                        : scan_long_column(plan, room, column, kept, starts);
}

// From the row at `first`. A costly step takes one row at a time, so that the hardware always has
// other columns to work on.
static uf_status scan_rows(const uf_plan *plan, const char *first, uf_staged x, char *out,
                           ptrdiff_t out_stride, size_t rows, size_t columns) {
    const bool wide = columns * plan->size > UF_MAX_VECTOR_BYTES || plan->call->loop->halves;
    const size_t most = !wide ? rows : plan->call->loop->cost > COSTLY ? 1 : UF_TREE_ROWS;
    uf_status status = 0;
    for (ptrdiff_t now; rows > 0; rows -= now, x.data += now * x.stride) {
        now = (ptrdiff_t)MIN(most, rows);
        status |=
            plan->methods->scan_columns(first, x.data, x.stride, out, out_stride, now, columns);
        out += now * out_stride;
        first = out - out_stride;
    }
    return status;
}

static uf_status scan_by_rows(const uf_plan *plan, const uf_room *room, uf_part tile, char *totals,
                              bool starts) {
    const bool accumulates = plan->call->accumulates,
               scatters = accumulates && plan->across.out != (ptrdiff_t)plan->size;
    const size_t row_bytes = tile.columns * plan->size;
    uf_staged x = uf_stage_tile(plan, room, tile);
    char *const out = scatters      ? uf_spare(room, x.data)
                      : accumulates ? plan->call->out + tile.out
                                    : totals;
    const ptrdiff_t out_stride = scatters ? (ptrdiff_t)row_bytes : accumulates ? plan->down.out : 0;
    const char *first = scatters ? totals : out - out_stride;
    if (starts) {
        first = memcpy(out, x.data, row_bytes);
        x.data += x.stride;
    }
    const uf_status status = scan_rows(plan, first, x, out + starts * out_stride, out_stride,
                                       tile.rows - starts, tile.columns);
    if (scatters) {
        uf_cpu.movers[plan->size]->scatter(plan->call->out + tile.out, out, tile.rows,
                                           plan->down.out, tile.columns, plan->across.out);
        memcpy(totals, out + (tile.rows - 1) * row_bytes, row_bytes);
    }
    return status;
}

uf_status uf_scan_strip(const uf_plan *plan, const uf_room *room, const uf_part *strip) {
    char *totals = room->totals[0];
    bool starts = plan->call->initial == NULL;
    if (!starts)
        uf_cpu.movers[plan->size]->fill(totals, plan->initial, strip->columns * plan->size);
    uf_status status = 0;
    uf_cursor at;
    uf_seek(&at, &plan->call->reduced, 0);
    for (size_t left = uf_tiles_in(plan, strip); left > 0; left--, starts = false) {
        const uf_part tile = uf_tile_at(plan, *strip, &at);
        for (size_t k = 0; plan->by_lines && k < tile.columns; k++)
            status |= scan_column(plan, room, uf_column_of(plan, tile, k), totals + k * plan->size,
                                  starts);
        if (!plan->by_lines)
            status |= scan_by_rows(plan, room, tile, totals, starts);
        uf_advance(&at, &plan->call->reduced);
    }
    return status;
}
