// Cuts a layout into tiles and shares them out over the pool.
#include "tile.h"

#include <stdlib.h>

enum {
    SHORT_ROW_BYTES = 1024, // shorter rows are joined, since a call of the kernel costs as much
    LONGEST_SLOT = 4096,    // bytes of a staged operand; more only pushes others out of the cache
    TRANSPOSED_BYTES = 64,  // of each column of a tile that is gathered down its columns
    UNBUFFERED_TILE = 8192, // elements
    MANY_ELEMENTS = 8 * UNBUFFERED_TILE,
    COLUMN_ROW_BYTES = 448, // a row of this length is worth a call of its own beside a column
    FEWEST_TILES = 16, // of a layout whose rows go to `compute_rows`, so that threads share evenly
    CONTIGUOUS_BLOCK = 256, // elements; threads part at multiples of it
    STREAMING_BYTES = 24
        << 20, // an output this large will have left the caches before its next use
};

// What gathering or scattering one element costs, in nanoseconds.
#define STAGING_COST 0.3
// The cost of an operator that takes little more than an addition, per byte of an element.
#define CHEAPEST 0.05f

typedef struct {
    const uf_loop *loop;
    size_t count;
    uint64_t scalars;
    bool stream;
    char *data[UF_MAX_OPERANDS];
} contiguous_call;

static uf_status compute_contiguous(void *context, size_t begin, size_t end) {
    const contiguous_call *call = context;
    const uf_loop *loop = call->loop;
    begin *= CONTIGUOUS_BLOCK;
    end = MIN(end * CONTIGUOUS_BLOCK, call->count);
    char *data[UF_MAX_OPERANDS];
    for (int k = 0; k < loop->operands; k++)
        data[k] = call->data[k] + (HAS_BIT(call->scalars, k) ? 0 : begin * loop->size[k]);
    uf_status status = loop->compute(loop, data, call->scalars, end - begin, call->stream);
    if (call->stream)
        uf_finish_streaming();
    return status;
}

// A fresh output is not streamed: the system has just brought its pages into the cache to zero
// them.
static bool streams(const uf_loop *loop, const uf_layout *layout, size_t count) {
    return !layout->fresh && count * loop->size[loop->inputs] >= STREAMING_BYTES;
}

INLINE float cost_of(const uf_loop *loop, uint64_t scalars) {
    return scalars && loop->cost_with_scalars ? loop->cost_with_scalars(loop, scalars) : loop->cost;
}

static bool describe_contiguous(const uf_loop *loop, const uf_layout *layout,
                                contiguous_call *call) {
    if (layout->ndim > 1 || layout->masked || layout->in_order || loop->halves)
        return false;
    call->loop = loop;
    call->count = layout->shape[0];
    call->stream = streams(loop, layout, call->count);
    call->scalars = 0;
    for (int k = 0; k < loop->operands; k++) {
        ptrdiff_t stride = layout->operand[k].strides[0];
        call->data[k] = layout->operand[k].data;
        if (stride == 0 && k < loop->inputs)
            call->scalars |= (uint64_t)1 << k;
        else if (stride != loop->size[k] && call->count > 1)
            return false;
    }
    return true;
}

static uf_status compute_tiles(void *context, size_t tile, size_t end) {
    const uf_tiling *tiling = context;
    const uf_layout *layout = tiling->layout;
    const int operands = tiling->loop->operands + layout->masked;
    const bool unbuffered = !(tiling->strided | tiling->loop->halves | layout->masked);
    size_t step[UF_MAX_DIMS], index[UF_MAX_DIMS], rest = tile;
    for (int axis = 0; axis < layout->ndim; axis++) {
        step[axis] = axis == 0 ? tiling->columns : axis == 1 ? tiling->rows : 1;
        size_t steps = (layout->shape[axis] + step[axis] - 1) / step[axis];
        index[axis] = rest % steps * step[axis];
        rest /= steps;
    }

    _Static_assert(sizeof(uf_staging) <= UF_SCRATCH_BYTES, "the buffers fit");
    uf_staging *staging = uf_scratch(UF_FOR_TASK);
    if (staging == NULL)
        return UF_NO_MEMORY;
    staging->rows = 0;
    uf_status status = 0;
    while (tile < end) {
        char *at[UF_MAX_OPERANDS + 1];
        for (int k = 0; k < operands; k++) {
            at[k] = layout->operand[k].data;
            for (int axis = 0; axis < layout->ndim; axis++)
                at[k] += (ptrdiff_t)index[axis] * layout->operand[k].strides[axis];
        }
        // Without buffers to fit, neighbours in a row go together.
        size_t rows = MIN(step[1], layout->shape[1] - index[1]);
        size_t columns = MIN(step[0] * (unbuffered ? end - tile : 1), layout->shape[0] - index[0]);
        status |= layout->masked ? uf_compute_masked(tiling, staging, at, columns)
                                 : uf_compute_tile(tiling, staging, at, rows, columns);
        tile += columns <= step[0] ? 1 : (columns + step[0] - 1) / step[0];
        index[0] += columns;
        for (int axis = 0; axis + 1 < layout->ndim && index[axis] >= layout->shape[axis]; axis++) {
            index[axis] = 0;
            index[axis + 1] += step[axis + 1];
        }
    }
    if (tiling->stream)
        uf_finish_streaming();
    return status;
}

// An axis along which some input lies closer in memory than along the rows, or zero.
static int transposed_axis(const uf_loop *loop, const uf_layout *layout) {
    for (int k = 0; k < loop->inputs; k++) {
        const ptrdiff_t *strides = layout->operand[k].strides;
        for (int axis = 1; axis < layout->ndim && labs(strides[0]) >= UF_CACHE_LINE; axis++) {
            if (strides[axis] != 0 && labs(strides[axis]) < UF_CACHE_LINE)
                return axis;
        }
    }
    return 0;
}

int uf_longest_outer_axis(const uf_layout *layout) {
    int longest = 1;
    for (int axis = 2; axis < layout->ndim; axis++)
        longest = layout->shape[axis] > layout->shape[longest] ? axis : longest;
    return longest;
}

static bool has_only_a_column_to_stage(const uf_loop *loop, const uf_layout *layout) {
    bool column = false;
    for (int k = 0; k < loop->operands; k++) {
        const ptrdiff_t *strides = layout->operand[k].strides;
        if (strides[0] != 0 && strides[0] != loop->size[k])
            return false;
        column |= strides[0] == 0 && strides[1] != 0;
    }
    return column;
}

// Whether it is quicker to go row by row than to spread a broadcast column over joined rows.
static bool spares_a_column(const uf_tiling *tiling, size_t widest) {
    const uf_loop *loop = tiling->loop;
    const uf_layout *layout = tiling->layout;
    const size_t length = layout->shape[0];
    return length * widest >= COLUMN_ROW_BYTES && length * layout->shape[1] >= MANY_ELEMENTS &&
           !tiling->in_place && !layout->in_order && uf_runs_rows(loop, length) &&
           has_only_a_column_to_stage(loop, layout);
}

// Whether the loop should take many rows at a time where they lie. Short ones are still joined if
// that takes no more than keeping a broadcast row in a buffer.
static bool takes_rows_in_place(const uf_loop *loop, const uf_layout *layout) {
    if (!loop->compute_rows || loop->halves || layout->masked || layout->in_order)
        return false;
    size_t row_bytes = 0;
    bool gaps = false;
    for (int k = 0; k < loop->operands; k++) {
        const ptrdiff_t *strides = layout->operand[k].strides;
        const ptrdiff_t length = strides[0] * (ptrdiff_t)layout->shape[0];
        if (strides[0] != loop->size[k] && (k >= loop->inputs || strides[0] || strides[1]))
            return false;
        row_bytes = MAX(row_bytes, (size_t)length);
        gaps |= strides[1] != 0 && strides[1] != length;
    }
    return row_bytes > SHORT_ROW_BYTES || (gaps && row_bytes >= 2 * uf_cpu.vector_bytes);
}

// Chooses the shape of a tile, and the axis that runs down it.
static void shape_tiles(const uf_loop *loop, uf_layout *layout, uf_tiling *tiling) {
    const size_t widest = uf_widest_item(loop);
    const int transposed = layout->masked ? 0 : transposed_axis(loop, layout);
    int buffers = loop->operands + !!loop->halves;
    if (transposed && !loop->halves && layout->shape[0] * widest > SHORT_ROW_BYTES) {
        // The rows are not joined, so an operand that is contiguous along them needs no buffer.
        for (int k = 0; k < loop->operands; k++)
            buffers -= layout->operand[k].strides[0] == loop->size[k];
    }
    // A mover may write one vector past its last element.
    size_t room = STAGING_BYTES / buffers / UF_CACHE_LINE * UF_CACHE_LINE - UF_MAX_VECTOR_BYTES;
    if (!transposed && !loop->halves && !has_only_a_column_to_stage(loop, layout))
        room = MIN(room, LONGEST_SLOT);
    tiling->slot_bytes = room + UF_MAX_VECTOR_BYTES;
    const size_t capacity = room / widest, length = layout->shape[0];
    const bool short_rows =
        length * widest <= MIN(SHORT_ROW_BYTES, room / 2) && !spares_a_column(tiling, widest);

    tiling->rows = 1;
    tiling->columns = MIN(length, capacity);
    if (layout->masked) {
        tiling->columns = MIN(tiling->columns, LONGEST_MASKED_TILE);
    } else if (transposed) {
        uf_swap_axes(layout, loop->operands, 1, transposed);
        size_t rows = MIN(MIN(layout->shape[1], TRANSPOSED_BYTES / widest), capacity);
        tiling->columns = MIN(length, capacity / rows);
        tiling->rows = capacity / tiling->columns;
    } else if (short_rows) {
        if (length * layout->shape[1] < UF_CACHE_LINE)
            uf_swap_axes(layout, loop->operands, 1, uf_longest_outer_axis(layout));
        tiling->rows = capacity / length;
    }
    tiling->rows = MIN(tiling->rows, layout->shape[1]);
    tiling->flat = tiling->rows == 1 || loop->halves || (short_rows && tiling->columns == length);
}

void uf_classify_operands(uf_tiling *tiling) {
    const uf_loop *loop = tiling->loop;
    const uf_layout *layout = tiling->layout;
    const bool across_rows = tiling->flat && tiling->rows > 1;
    for (int k = 0; k < loop->operands; k++) {
        const ptrdiff_t *strides = layout->operand[k].strides;
        const bool input = k < loop->inputs;
        bool even = !across_rows || strides[1] == strides[0] * (ptrdiff_t)layout->shape[0];
        bool whole_rows = !across_rows || tiling->columns == layout->shape[0];
        if (input && strides[0] == 0 && even)
            tiling->scalars |= (uint64_t)1 << k;
        else if (strides[0] != loop->size[k] || !even || !whole_rows || (input && layout->in_order))
            tiling->strided |= (uint64_t)1 << k;
    }
}

double uf_tiling_cost(const uf_tiling *tiling) {
    return cost_of(tiling->loop, tiling->scalars) +
           STAGING_COST * (__builtin_popcountll(tiling->strided) + tiling->layout->masked);
}

// Gathering wide elements one by one costs more than a cheap operator takes to use them in place.
static bool goes_one_by_one(const uf_tiling *tiling) {
    const uf_loop *loop = tiling->loop;
    const uf_layout *layout = tiling->layout;
    if (!loop->methods || !loop->true_flags || loop->halves || layout->masked || tiling->rows > 1 ||
        loop->cost > CHEAPEST * loop->size[0])
        return false;
    int bytes = 0;
    for (int k = 0; k < loop->operands; k++)
        bytes += HAS_BIT(tiling->strided, k) * loop->size[k];
    return bytes >= 8;
}

static __attribute__((noinline)) uf_status walk_tiles(const uf_loop *loop, uf_layout *layout) {
    uf_ensure_rows(layout, loop->operands + layout->masked);
    uf_tiling tiling = {.loop = loop, .layout = layout};
    for (int k = 0; k < loop->inputs; k++)
        tiling.in_place |= layout->operand[k].data == layout->operand[loop->inputs].data;
    const bool as_they_lie = takes_rows_in_place(loop, layout);
    if (as_they_lie) {
        size_t tile = 1; // too few elements for two rows that are cut into columns
        for (int axis = 0; axis < layout->ndim; axis++)
            tile *= layout->shape[axis];
        tile = MAX(UNBUFFERED_TILE / 2, MIN(tile / FEWEST_TILES, 2 * UNBUFFERED_TILE - 1));
        tiling.columns = MIN(layout->shape[0], UNBUFFERED_TILE);
        tiling.rows = MIN(layout->shape[1], MAX(tile / tiling.columns, 1));
    } else {
        shape_tiles(loop, layout, &tiling);
    }
    uf_classify_operands(&tiling);
    tiling.one_by_one = goes_one_by_one(&tiling);
    if (!as_they_lie && tiling.rows == 1 && !(tiling.strided | loop->halves | layout->masked)) {
        tiling.columns = MIN(layout->shape[0], UNBUFFERED_TILE);
        tiling.rows = layout->shape[0] * layout->shape[1] < MANY_ELEMENTS
                          ? 1
                          : UNBUFFERED_TILE / tiling.columns;
        tiling.flat = tiling.rows == 1;
    }

    size_t count = layout->shape[0] * layout->shape[1];
    size_t tiles = ((layout->shape[0] + tiling.columns - 1) / tiling.columns) *
                   ((layout->shape[1] + tiling.rows - 1) / tiling.rows);
    for (int axis = 2; axis < layout->ndim; axis++) {
        count *= layout->shape[axis];
        tiles *= layout->shape[axis];
    }
    tiling.stream = streams(loop, layout, count) && !layout->masked &&
                    !((tiling.strided | loop->halves) >> loop->inputs);
    const double cost = uf_tiling_cost(&tiling);
    return uf_parallel(compute_tiles, &tiling, tiles, layout->in_order ? 0 : cost * count);
}

static __attribute__((noinline)) uf_status walk_halves(const uf_loop *loop, uf_layout *layout) {
    uf_loop stored = *loop;
    stored.kernel = loop->on_halves;
    stored.on_halves = NULL;
    stored.methods = NULL;
    stored.halves = 0;
    stored.cost /= 2;
    return uf_walk(&stored, layout);
}

uf_status uf_walk(const uf_loop *loop, uf_layout *layout) {
    if (loop->on_halves)
        return walk_halves(loop, layout);
    contiguous_call call;
    if (!describe_contiguous(loop, layout, &call) &&
        !(uf_turn_forward(loop, layout) && describe_contiguous(loop, layout, &call)))
        return walk_tiles(loop, layout);
    float nanoseconds = cost_of(loop, call.scalars) * (ptrdiff_t)call.count;
    if (nanoseconds < UF_SHARING_PAYS)
        return loop->compute(loop, call.data, call.scalars, call.count, false);
    size_t blocks = (call.count + CONTIGUOUS_BLOCK - 1) / CONTIGUOUS_BLOCK;
    return uf_parallel(compute_contiguous, &call, blocks, nanoseconds);
}

uf_status uf_call(const uf_loop *loop, uf_layout *layout) {
    uf_status before = uf_take_flags(loop);
    return uf_return_flags(loop, before, uf_walk(loop, layout));
}

uf_status uf_call_once(const uf_loop *loop, char *const data[]) {
    uf_status before = uf_take_flags(loop);
    return uf_return_flags(loop, before, loop->compute(loop, data, 0, 1, false));
}
