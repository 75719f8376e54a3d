// dtypes: floats
// Decides a call's direction, tiles and buffers, from its layout alone.
#include "tile.h"

enum {
    TILE_BYTES = 16384,    // of each stream, to stay in the nearest caches
    PANEL_BYTES = 131072,  // of a buffer across long rows
    ALIASING_BYTES = 1024, // lines that lie a multiple of this apart evict each other
    SHARED_CACHE_BYTES = 8 << 20,
    RESIDENT_BYTES = 1 << 20,
    FEW_ELEMENTS = 256, // for a tile, beside what it takes to start one
    FEW_ROWS = 8,
    MOST_BANDS = 64,
};

#define EACH_ROLE(k, call)                                                                         \
    for (int k = 0; k < UF_ROLES; k++)                                                             \
        if ((call)->roles & BIT(k))

// A broadcast axis counts as the furthest.
INLINE size_t distance(ptrdiff_t stride) { return (size_t)__builtin_labs(stride) - 1; }

static void swap_axes(uf_rows *call, int a, int b) {
    size_t size = call->shape[a];
    call->shape[a] = call->shape[b], call->shape[b] = size;
    EACH_ROLE(k, call) {
        ptrdiff_t *strides = call->operand[k].strides, stride = strides[a];
        strides[a] = strides[b], strides[b] = stride;
    }
}

// Sorts the axes by the strides of x, innermost first, and merges those that it can.
static void simplify(uf_rows *call) {
    const ptrdiff_t *strides = call->operand[UF_X].strides;
    for (int next = 1; next < call->ndim; next++) {
        for (int a = next; a > 0 && distance(strides[a]) < distance(strides[a - 1]); a--)
            swap_axes(call, a, a - 1);
    }
    int kept = 0;
    for (int a = 0; a < call->ndim; a++) {
        bool joins = kept > 0;
        EACH_ROLE(k, call) {
            const ptrdiff_t *own = call->operand[k].strides;
            joins = joins && own[a] == own[kept - 1] * (ptrdiff_t)call->shape[kept - 1];
        }
        if (joins)
            call->shape[kept - 1] *= call->shape[a];
        else if (call->shape[a] > 1)
            swap_axes(call, kept++, a);
    }
    if (kept == 0) {
        call->shape[kept++] = 1;
        EACH_ROLE(k, call)
            call->operand[k].strides[0] = 0;
    }
    call->ndim = kept;
}

// The innermost axis, unless its tiles would be too small.
static int choose_axis(const uf_rows *call) {
    const size_t rows = call->shape[0];
    int axis = 0;
    if (rows * call->length < FEW_ELEMENTS || (rows < LANES && call->length < SHORT_ROW)) {
        for (int a = 1; a < call->ndim; a++)
            axis = call->shape[a] > call->shape[axis] ? a : axis;
    }
    return axis;
}

static void choose_staging(plan *p) {
    const uf_rows *call = p->call;
    p->streams = (call->roles & ALL_STREAMS) | (sums_columns(call) ? OUT : 0);
    p->shared = 0;
    p->staged = p->streams & ~call->roles;
    EACH_STREAM(k, call->roles) {
        const uf_row_operand *operand = &call->operand[k];
        if (BIT(k) & (WEIGHT | BIAS) && operand->strides[p->axis] == 0)
            p->shared |= BIT(k);
        if (call->half || (p->across ? operand->strides[p->axis] : operand->step) != SIZE)
            p->staged |= BIT(k);
        if (k != UF_OUT && p->op->rereads && call->roles & OUT &&
            operand->data == call->operand[UF_OUT].data)
            p->staged |= OUT;
    }
}

static size_t choose_height(const plan *p, bool interleaved) {
    const size_t rows = p->call->shape[p->axis],
                 row_bytes = MAX(1, MIN(p->call->length, SEGMENT)) * SIZE;
    size_t height = TILE_BYTES / row_bytes;
    if (interleaved && rows >= LANES) {
        // Read in place, long runs of memory matter more than staying in the cache.
        height = p->staged & ~p->shared ? MAX(PANEL_BYTES / row_bytes, 64 / SIZE) : MOST_ROWS;
        height = MIN(height, MOST_ROWS);
        // Tiles of one size share out evenly.
        const size_t vectors = rows / LANES, most = height / LANES,
                     tiles = (vectors + most - 1) / most;
        height = (vectors + tiles - 1) / MAX(tiles, 1) * LANES;
    } else if (interleaved && !p->across) {
        height = rows; // less than a vector of them, which share their cache lines
    } else if (p->call->length >= LONG_ROW && p->shared && !(p->staged & ~p->shared)) {
        // A few rows share each segment of the weight, as long as the next sweep still finds them
        // in the cache. Column sums gain more from there being only one tile.
        const size_t cached = SHARED_CACHE_BYTES / SIZE / p->call->length;
        height = sums_columns(p->call) ? FEW_ROWS : MIN(FEW_ROWS, cached);
    } else if (sums_columns(p->call)) {
        height = MAX(height, GROUP);
    }
    if (p->across || height > LANES)
        height = MAX(height / LANES, 1) * LANES;
    return MIN(MIN(MAX(height, 1), MOST_ROWS), rows);
}

static void lay_out_buffers(plan *p) {
    const size_t length = p->call->length;
    const bool ragged = p->across && p->call->shape[p->axis] % LANES;
    size_t rows[UF_STREAMS] = {0}, all = 0;
    EACH_STREAM(k, ragged ? p->streams : p->staged) {
        // A stream that is staged only for a ragged tile has less than a vector of rows there.
        rows[k] = BIT(k) & p->staged & ~p->shared ? p->height : 1;
        rows[k] = p->across ? WHOLE_VECTORS(rows[k]) * LANES : rows[k];
        all += rows[k];
    }
    p->resident = p->segments == 1 || (double)all * length * SIZE <= RESIDENT_BYTES;
    p->extent = p->resident ? length : SEGMENT + LANES;
    p->extent = p->across ? p->extent : WHOLE_VECTORS(p->extent) * LANES;
    p->offset[0] = 0;
    EACH_STREAM(k, ALL_STREAMS)
        p->offset[k + 1] = p->offset[k] + ((rows[k] * p->extent * SIZE + UF_MAX_VECTOR_BYTES - 1) &
                                           -UF_MAX_VECTOR_BYTES);
}

// About half the root of the number of rows, so that their sums stay small beside x. Where a row
// has more segments than that, threads do better to share those.
static size_t choose_bands(const plan *p) {
    size_t bands = 1;
    while (2 * bands <= MIN(p->tiles, MOST_BANDS) && 16 * bands * bands <= p->rows)
        bands *= 2;
    return p->segments > bands ? 1 : bands;
}

void make_plan(plan *p, const uf_row_operator *op, uf_rows *call) {
    simplify(call);
    p->op = op;
    p->call = call;
    p->axis = choose_axis(call);
    const size_t rows = call->shape[p->axis], length = call->length;
    const uf_row_operand *x = &call->operand[UF_X];
    const bool interleaved = x->step != 0 && distance(x->strides[p->axis]) < distance(x->step);
    p->across = length < SHORT_ROW || (interleaved && rows >= LANES);
    p->segments = length < SEGMENT ? 1 : (length - LANES) / SEGMENT + 1;
    choose_staging(p);
    p->height = choose_height(p, interleaved);

    // A ragged tile goes through buffers, so it is kept small if the others need not.
    const bool ragged_apart = p->across && p->streams & ~p->staged;
    p->tiled_rows = ragged_apart ? rows / LANES * LANES : rows;
    p->tiles_on_axis = (p->tiled_rows + p->height - 1) / p->height + (p->tiled_rows < rows);
    p->tiles = p->tiles_on_axis, p->rows = rows;
    for (int a = 0; a < call->ndim; a++) {
        if (a != p->axis)
            p->tiles *= call->shape[a], p->rows *= call->shape[a];
    }
    lay_out_buffers(p);
    p->prefetches_lines = p->across && !(p->staged & ~p->shared) && x->step % ALIASING_BYTES != 0 &&
                          MIN(length, SEGMENT) * p->height * SIZE > 2 * PANEL_BYTES;
    p->bands = sums_columns(call) && p->tiles > 1 ? choose_bands(p) : 0;
    p->column_sums = NULL;
}
