// Reduces a strip as a tree: first each tile, then the tiles' totals in pairs.
#include "strip.h"
#include "tree.h"

// In elements.
enum { FIRST_LOOK = 64, WORTH_GATHERING = 16 };

INLINE void fold_short_column(const uf_plan *plan, const uf_room *room, const char *first,
                              uf_part column, char *total) {
    plan->methods->fold(first, uf_stage_column(plan, room, column), column.rows, total);
}

// A few elements that lie apart go in order.
INLINE void fold_scattered(const uf_plan *plan, const uf_room *room, uf_part column, char *total) {
    const char *x = plan->converts ? uf_stage(plan, room, &column) : plan->call->x + column.x;
    const ptrdiff_t stride = plan->converts ? (ptrdiff_t)plan->size : plan->down.x;
    plan->methods->scan(x, x + stride, stride, total, 0, column.rows - 1);
}

static void fold_long_column(const uf_plan *plan, const uf_room *room, const uf_part *column,
                             char *total) {
    if (column->rows <= plan->capacity) {
        fold_short_column(plan, room, NULL, *column, total);
        return;
    }
    const size_t half = (column->rows + plan->capacity) / 2 & -plan->capacity;
    const uf_part low = uf_rows_of(plan, *column, 0, half),
                  high = uf_rows_of(plan, *column, half, column->rows - half);
    char second[UF_MAX_ITEM];
    fold_long_column(plan, room, &low, total);
    fold_long_column(plan, room, &high, second);
    plan->methods->fold(total, second, 1, total);
}

// Looks at ever longer stretches, so that it stops soon after the answer is known.
INLINE void fold_until_decided(const uf_plan *plan, const uf_room *room, uf_part column,
                               char *total) {
    const size_t most = plan->converts || plan->down.x != 1 ? plan->capacity : plan->rows;
    for (size_t done = 0, rows = FIRST_LOOK / 4; done < column.rows; done += rows) {
        rows = MIN(4 * rows, MIN(most, column.rows - done));
        fold_short_column(plan, room, done ? total : NULL, uf_rows_of(plan, column, done, rows),
                          total);
        if (*total == plan->call->loop->deciding)
            return;
    }
}

static void fold_by_lines(const uf_plan *plan, const uf_room *room, uf_part tile, char *totals) {
    const bool decides = plan->call->loop->deciding >= 0,
               scattered = plan->down.x != (ptrdiff_t)plan->call->x_size;
    for (size_t k = 0; k < tile.columns; k++, totals += plan->size) {
        const uf_part column = uf_column_of(plan, tile, k);
        if (scattered && column.rows > 1 && column.rows < WORTH_GATHERING)
            fold_scattered(plan, room, column, totals);
        else if (decides && column.rows > 2 * FIRST_LOOK)
            fold_until_decided(plan, room, column, totals);
        else if (column.rows <= plan->capacity)
            fold_short_column(plan, room, NULL, column, totals);
        else
            fold_long_column(plan, room, &column, totals);
    }
}

static void fold_by_rows(const uf_plan *plan, const uf_room *room, uf_part tile, char *totals) {
    const uf_fold_columns fold = plan->methods->fold_columns;
    const uf_staged x = uf_stage_tile(plan, room, tile);
    uf_fold_rows(fold, fold, x.data, x.stride, plan->size, tile.rows, tile.columns, plan->size,
                 room->totals[MOST_PENDING], totals);
}

void uf_fold_strip(const uf_plan *plan, const uf_room *room, const uf_part *strip, size_t tile,
                   size_t end) {
    const int deciding = strip->columns == 1 ? plan->call->loop->deciding : -1;
    uf_cursor at;
    uf_seek(&at, &plan->call->reduced, tile);
    for (size_t done = 1, pending = 0;; done++, uf_advance(&at, &plan->call->reduced)) {
        char *totals = room->totals[pending++];
        if (plan->by_lines)
            fold_by_lines(plan, room, uf_tile_at(plan, *strip, &at), totals);
        else
            fold_by_rows(plan, room, uf_tile_at(plan, *strip, &at), totals);
        // As a binary counter carries, so only totals of as many tiles meet.
        const bool last = tile + done == end || (deciding >= 0 && *totals == deciding);
        for (size_t carry = done;
             pending > 1 && (carry % 2 == 0 || last || pending == MOST_PENDING); carry /= 2) {
            totals = room->totals[--pending - 1];
            plan->methods->fold_columns(totals, sizeof *room->totals, 2, strip->columns, totals);
        }
        if (last)
            return;
    }
}
