// The way through the strips and tiles of a plan, and the staging of their elements.
#pragma once

#include "plan.h"

// A position among some axes, and its distance from the first in each array.
typedef struct {
    size_t index[UF_MAX_DIMS + 1];
    ptrdiff_t x, out, mask;
} uf_cursor;

INLINE void uf_move(uf_cursor *cursor, const uf_axis *axis, ptrdiff_t steps) {
    cursor->x += steps * axis->x;
    cursor->out += steps * axis->out;
    cursor->mask += steps * axis->mask;
}

INLINE void uf_seek(uf_cursor *cursor, const uf_axes *axes, size_t position) {
    cursor->x = cursor->out = cursor->mask = 0;
    for (int k = 0; k < axes->count; k++) {
        const size_t length = axes->axis[k].length;
        cursor->index[k] = position < length ? position : position % length;
        position = position < length ? 0 : position / length;
        uf_move(cursor, &axes->axis[k], (ptrdiff_t)cursor->index[k]);
    }
}

// From the last position it goes to the first.
INLINE void uf_advance(uf_cursor *cursor, const uf_axes *axes) {
    for (int k = 0; k < axes->count; k++) {
        const uf_axis *axis = &axes->axis[k];
        if (++cursor->index[k] < axis->length) {
            uf_move(cursor, axis, 1);
            return;
        }
        uf_move(cursor, axis, 1 - (ptrdiff_t)axis->length);
        cursor->index[k] = 0;
    }
}

// A strip, a tile of it, or a column of that: where it begins in each array, and its shape.
typedef struct {
    ptrdiff_t x, out, mask;
    size_t rows, columns;
    size_t first_column; // along the plan's `across`
} uf_part;

INLINE uf_part uf_rows_of(const uf_plan *plan, uf_part part, size_t first, size_t rows) {
    part.x += (ptrdiff_t)first * plan->down.x;
    part.mask += (ptrdiff_t)first * plan->down.mask;
    part.out += plan->call->accumulates ? (ptrdiff_t)first * plan->down.out : 0;
    part.rows = rows;
    return part;
}

INLINE uf_part uf_segment_of(const uf_plan *plan, uf_part part, size_t segment) {
    // The starts were checked, but another thread may be writing to them.
    const uf_reduction *call = plan->call;
    const size_t length = plan->down.length, start = (size_t)call->starts[segment],
                 stop = segment + 1 < call->segments ? (size_t)call->starts[segment + 1] : length;
    const size_t first = MIN(start, length - 1);
    part.x += (ptrdiff_t)first * plan->down.x;
    part.rows = MAX(MIN(stop, length), first + 1) - first;
    return part;
}

INLINE uf_part uf_strip_at(const uf_plan *plan, const uf_cursor *at) {
    const size_t first = at->index[plan->across_at] * plan->columns;
    const uf_part strip = {at->x,
                           at->out,
                           at->mask,
                           plan->down.length,
                           MIN(plan->columns, plan->across.length - first),
                           first};
    return plan->segments_at < 0 || plan->segments_at == plan->across_at
               ? strip
               : uf_segment_of(plan, strip, at->index[plan->segments_at]);
}

INLINE size_t uf_tiles_in(const uf_plan *plan, const uf_part *strip) {
    return plan->segments_at < 0       ? plan->tiles
           : strip->rows <= plan->rows ? 1
                                       : (strip->rows - 1) / plan->rows + 1;
}

INLINE uf_part uf_tile_at(const uf_plan *plan, uf_part strip, const uf_cursor *at) {
    strip.x += at->x;
    strip.mask += at->mask;
    strip.out += plan->call->accumulates ? at->out : 0;
    strip.rows = MIN(plan->rows, strip.rows - at->index[plan->down_at] * plan->rows);
    return strip;
}

INLINE uf_part uf_column_of(const uf_plan *plan, uf_part tile, size_t column) {
    tile.x += (ptrdiff_t)column * plan->across.x;
    tile.out += (ptrdiff_t)column * plan->across.out;
    tile.mask += (ptrdiff_t)column * plan->across.mask;
    tile.columns = 1;
    return plan->segments_at == plan->across_at
               ? uf_segment_of(plan, tile, tile.first_column + column)
               : tile;
}

// One thread's buffers. A mover may write one vector past its last element.
typedef struct {
    char (*staged)[TILE_BYTES + UF_MAX_VECTOR_BYTES];  // two
    char (*totals)[STRIP_BYTES + UF_MAX_VECTOR_BYTES]; // MOST_PENDING, and two to spare
} uf_room;

// Rows of contiguous elements in the totals' dtype.
typedef struct {
    const char *data;
    ptrdiff_t stride;
} uf_staged;

// Copies no more than the plan's capacity into one of the buffers, with no gap between the rows.
const char *uf_stage(const uf_plan *plan, const uf_room *room, const uf_part *part);

INLINE const char *uf_stage_column(const uf_plan *plan, const uf_room *room, uf_part column) {
    if (plan->converts || plan->down.x != (ptrdiff_t)plan->size)
        return uf_stage(plan, room, &column);
    return plan->call->x + column.x;
}

INLINE uf_staged uf_stage_tile(const uf_plan *plan, const uf_room *room, uf_part tile) {
    if (plan->converts || plan->across.x != (ptrdiff_t)plan->size)
        return (uf_staged){uf_stage(plan, room, &tile), (ptrdiff_t)(tile.columns * plan->size)};
    return (uf_staged){plan->call->x + tile.x, plan->down.x};
}

// The buffer that does not hold `data`.
INLINE char *uf_spare(const uf_room *room, const char *data) {
    return room->staged[data == room->staged[0]];
}

// These two leave a strip's totals in the first row of the room's.

// Combines its tiles from `tile` up to `end`, without the initial value.
void uf_fold_strip(const uf_plan *plan, const uf_room *room, const uf_part *strip, size_t tile,
                   size_t end);

// Goes through it in order. An accumulation is written to the output instead.
uf_status uf_scan_strip(const uf_plan *plan, const uf_room *room, const uf_part *strip);
