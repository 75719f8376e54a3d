// Brings a tile into the totals' dtype, and into contiguous rows.
#include "strip.h"

enum { LONG_ROW = 64 }; // elements; shorter rows are joined before a cast

static const char *convert(uf_cast cast, size_t size, char *to, uf_staged from, size_t from_size,
                           size_t rows, size_t columns) {
    if (from.stride == (ptrdiff_t)(columns * from_size) || rows == 1) {
        cast(to, from.data, rows * columns);
        return to;
    }
    for (size_t row = 0; row < rows; row++, from.data += from.stride) {
        uf_prefetch(from.data + (ptrdiff_t)rows * from.stride, columns * from_size);
        cast(to + row * columns * size, from.data, columns);
    }
    return to;
}

const char *uf_stage(const uf_plan *plan, const uf_room *room, const uf_part *part) {
    const uf_reduction *call = plan->call;
    // A column becomes a row.
    const bool line = part->columns == 1;
    const uf_axis *inner = line ? &plan->down : &plan->across;
    const size_t rows = line ? 1 : part->rows, columns = line ? part->rows : part->columns,
                 size = call->x_size;
    const ptrdiff_t row_bytes = (ptrdiff_t)(columns * size);
    uf_staged x = {call->x + part->x, plan->down.x};

    const bool joined = rows == 1 || x.stride == row_bytes;
    if (inner->x != (ptrdiff_t)size ||
        !(joined || (columns >= LONG_ROW && (call->swap || call->cast)))) {
        uf_cpu.movers[size]->gather(room->staged[0], x.data, rows, x.stride, columns, inner->x);
        x = (uf_staged){room->staged[0], row_bytes};
    }
    if (call->swap)
        x = (uf_staged){convert(call->swap, size, uf_spare(room, x.data), x, size, rows, columns),
                        row_bytes};
    if (call->cast)
        x.data = convert(call->cast, plan->size, uf_spare(room, x.data), x, size, rows, columns);
    if (call->mask) {
        const char *mask = call->mask + part->mask;
        // x is overwritten if it lies in a buffer.
        char *to = room->staged[x.data == room->staged[1]];
        if (inner->mask != 1 || (rows > 1 && plan->down.mask != (ptrdiff_t)columns)) {
            uf_cpu.movers[1]->gather(uf_spare(room, to), mask, rows, plan->down.mask, columns,
                                     inner->mask);
            mask = uf_spare(room, to);
        }
        uf_inputs inputs = {.in = {mask, x.data, plan->neutral}, .scalars = 1 << 2};
        uf_run(call->where, &inputs, to, rows * columns, false);
        return to;
    }
    return x.data;
}
