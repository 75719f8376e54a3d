#include "plan.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORT_LINE = 64,        // elements; a tile that is gathered down its columns has no more rows
    FEW_COLUMNS = 4,        // fewer fill no vector
    SHARES = 64,            // strips or pieces, which are enough for the threads to share evenly
    PIECE_BYTES = 64 << 10, // at the least
    PIECE_ROWS = 64,        // at the least, so that combining the pieces costs next to nothing
};

// Estimates in nanoseconds: for a tile, for each of its columns or rows, for an element that is
// gathered alone or in a square, for a line of the cache, and for a step that waits for the last.
#define TILE_COST 30.0f
#define COLUMN_COST 5.0f
#define ROW_COST 1.0f
#define GATHER_COST 0.3f
#define TRANSPOSE_COST 0.025f // per byte
#define LINE_COST 0.7f
#define STEP_COST 0.8f

INLINE size_t parts(size_t whole, size_t part) {
    return whole <= part ? 1 : (whole - 1) / part + 1;
}

static void turn_forward(uf_reduction *call, uf_axes *axes) {
    for (uf_axis *axis = axes->axis; axis < axes->axis + axes->count; axis++) {
        if (axis->x < 0) {
            const ptrdiff_t last = (ptrdiff_t)axis->length - 1;
            call->x += last * axis->x;
            call->out += last * axis->out;
            if (call->mask)
                call->mask += last * axis->mask;
            *axis = (uf_axis){axis->length, -axis->x, -axis->out, -axis->mask};
        }
    }
}

// Sorts the axes, innermost first, and merges those that it can. One always remains.
static void simplify(uf_axes *axes) {
    uf_axis *axis = axes->axis;
    if (axes->count == 0)
        axis[0] = (uf_axis){.length = 1};
    for (int k = 1; k < axes->count; k++) {
        for (int at = k; at > 0 && labs(axis[at].x) < labs(axis[at - 1].x); at--) {
            const uf_axis inner = axis[at];
            axis[at] = axis[at - 1];
            axis[at - 1] = inner;
        }
    }
    uf_axis *last = axis;
    for (int k = 1; k < axes->count; k++) {
        const ptrdiff_t length = (ptrdiff_t)last->length;
        if (axis[k].x == last->x * length && axis[k].out == last->out * length &&
            axis[k].mask == last->mask * length)
            last->length *= axis[k].length;
        else
            *++last = axis[k];
    }
    axes->count = (int)(last - axis) + 1;
}

// Makes the segments a kept axis, and returns its place.
static int add_segments(uf_reduction *call) {
    const uf_axis *cut = call->reduced.axis;
    const ptrdiff_t reach = labs(cut->x) * (ptrdiff_t)(cut->length / call->segments);
    int at = call->kept.count++;
    for (; at > 0 && labs(call->kept.axis[at - 1].x) > reach; at--)
        call->kept.axis[at] = call->kept.axis[at - 1];
    call->kept.axis[at] = (uf_axis){.length = call->segments, .out = cut->out};
    return at;
}

// What an element costs to reach, at this distance from its neighbour.
INLINE float fetch_cost(ptrdiff_t stride) {
    return MIN(labs(stride), UF_CACHE_LINE) * (LINE_COST / UF_CACHE_LINE);
}

// A step that waits for the last. Those of integers are quicker, and go in pairs.
INLINE float step_cost(const uf_reduction *call) {
    const bool integers = call->may_guess && call->loop->true_flags;
    return MAX(integers ? STEP_COST / 2 : STEP_COST,
               call->loop->cost * (integers ? 1 : UF_TREE_ROWS));
}

// This and the next give the time for one element. They ignore its byte order, which must not
// change the result.
static float cost_by_lines(const uf_plan *plan, uf_axis down, uf_axis across) {
    const float rows = (ptrdiff_t)down.length, columns = (ptrdiff_t)across.length;
    const float cost = plan->call->loop->cost;
    float each = plan->folds ? cost / 3 : step_cost(plan->call);
    if (plan->folds && down.x != (ptrdiff_t)plan->call->x_size)
        each += GATHER_COST;
    if (plan->folds && down.length * plan->size < UF_MAX_VECTOR_BYTES)
        each += GATHER_COST;
    return each + fetch_cost(down.x) + (COLUMN_COST + TILE_COST / columns) / rows;
}

static float cost_by_rows(const uf_plan *plan, uf_axis down, uf_axis across) {
    const float rows = (ptrdiff_t)down.length, columns = (ptrdiff_t)across.length;
    const float cost = plan->call->loop->cost;
    const ptrdiff_t size = (ptrdiff_t)plan->call->x_size;
    float each = plan->folds
                     ? cost / 3
                     : MAX(cost, step_cost(plan->call) / (columns < FEW_COLUMNS ? 1 : columns));
    if (across.x != size && down.x == size && down.length * size >= 16)
        each += TRANSPOSE_COST * size;
    else if (across.x != size)
        each += GATHER_COST;
    else if (down.x != size * (ptrdiff_t)across.length)
        each += ROW_COST / columns;
    if (plan->call->accumulates && across.out != (ptrdiff_t)plan->size)
        each += 2 * GATHER_COST;
    // A transposed tile takes a little from each of many rows, which the hardware cannot foresee.
    if (labs(down.x) < labs(across.x) && down.length > SHORT_LINE)
        each += GATHER_COST;
    // Few CPUs can load a part of a vector of narrow elements at once.
    const bool ragged = plan->size < sizeof(float) && across.length * plan->size < 32;
    return each + fetch_cost(MIN(labs(down.x), labs(across.x))) +
           (ragged ? 4 : 1) * TILE_COST / (rows * columns);
}

// Takes the cheapest pair of axes, and returns its time for one element.
static float choose_axes(uf_plan *plan) {
    const uf_reduction *call = plan->call;
    float least = __builtin_inff();
    for (int r = 0; r < (plan->folds ? call->reduced.count : 1); r++) {
        uf_axis down = call->reduced.axis[r];
        if (call->starts)
            down.length = parts(down.length, call->segments);
        for (int k = 0; k < call->kept.count; k++) {
            const uf_axis across = call->kept.axis[k];
            const float by_lines = cost_by_lines(plan, down, across),
                        by_rows = k == plan->segments_at || across.length == 1
                                      ? by_lines
                                      : cost_by_rows(plan, down, across);
            if (MIN(by_lines, by_rows) < least) {
                least = MIN(by_lines, by_rows);
                plan->by_lines = uf_is_small_matrix(call) ? down.x == (ptrdiff_t)call->x_size
                                                          : by_lines <= by_rows;
                plan->down = down, plan->across = across;
                plan->down_at = r, plan->across_at = k;
            }
        }
    }
    return least;
}

static void shape_tiles(uf_plan *plan) {
    const size_t length = plan->down.length, widest = plan->capacity / UF_TREE_ROWS;
    if (plan->by_lines) {
        const bool cuts = plan->folds && !plan->call->starts;
        plan->rows =
            cuts ? plan->capacity * (PIECE_BYTES / TILE_BYTES) : plan->call->reduced.axis[0].length;
        plan->columns = MIN(plan->across.length, MIN(widest, parts(plan->capacity, length)));
        return;
    }
    size_t most = widest;
    if (labs(plan->down.x) < labs(plan->across.x))
        most = MIN(widest, plan->capacity / MIN(length, SHORT_LINE)) & -16;
    // Strips of about one width, in whole vectors.
    plan->columns = plan->across.length;
    if (plan->columns > most)
        plan->columns = (parts(plan->columns, parts(plan->columns, most)) + 15) & -16;
    plan->rows = plan->capacity / plan->columns;
    if (plan->rows < length)
        plan->rows &= -UF_TREE_ROWS;
}

// Makes the axis count tiles of `step` elements, and returns the number of all tiles.
static size_t count_tiles(uf_axes *axes, int at, size_t step) {
    uf_axis *axis = &axes->axis[at];
    const ptrdiff_t times = (ptrdiff_t)step;
    *axis = (uf_axis){parts(axis->length, step), axis->x * times, axis->out * times,
                      axis->mask * times};
    size_t count = 1;
    for (int k = 0; k < axes->count; k++)
        count *= axes->axis[k].length;
    return count;
}

static size_t count_pieces(const uf_plan *plan, double elements) {
    if (!plan->folds || plan->call->starts || plan->tiles == 1 || plan->strips >= SHARES / 2)
        return 1;
    const double least = MAX(PIECE_BYTES / plan->size, PIECE_ROWS * plan->columns);
    const size_t possible = (size_t)MIN(elements / (plan->strips * least), SHARES / plan->strips);
    // A power of two, which makes a balanced tree.
    return (size_t)1 << (63 - __builtin_clzll(MIN(possible, plan->tiles) | 1));
}

static void keep_as_total(const uf_plan *plan, char *to, const char *value) {
    if (value && plan->size != plan->call->loop->size[0])
        uf_cpu.halves->widen(to, value, 1);
    else if (value)
        uf_copy_item(to, value, plan->size);
}

void uf_plan_reduction(uf_plan *plan, uf_reduction *call) {
    const uf_loop *loop = call->loop;
    plan->call = call;
    plan->folds = loop->methods->fold && !call->accumulates;
    plan->methods = plan->folds ? loop->kernel->methods : loop->methods;
    plan->size = plan->folds ? loop->kernel->out_size : loop->size[0];
    plan->converts = call->swap || call->cast || call->mask;
    plan->capacity = TILE_BYTES >> __builtin_ctzll(MAX(plan->size, call->x_size));
    keep_as_total(plan, plan->initial, call->initial);
    keep_as_total(plan, plan->neutral, call->mask ? call->neutral : NULL);

    if (!call->accumulates)
        turn_forward(call, &call->kept);
    if (plan->folds && !call->starts)
        turn_forward(call, &call->reduced);
    simplify(&call->kept);
    simplify(&call->reduced);
    double elements = 1;
    for (int k = 0; k < call->kept.count; k++)
        elements *= (ptrdiff_t)call->kept.axis[k].length;
    for (int k = 0; k < call->reduced.count; k++)
        elements *= (ptrdiff_t)call->reduced.axis[k].length;
    plan->segments_at = call->starts ? add_segments(call) : -1;

    // The estimate is of an array that comes from afar; one in the caches takes about half.
    plan->nanoseconds = elements * (choose_axes(plan) / 2 + plan->converts * loop->cost / 2);
    shape_tiles(plan);
    plan->down = call->reduced.axis[plan->down_at];
    plan->strips = count_tiles(&call->kept, plan->across_at, plan->columns);
    plan->tiles = count_tiles(&call->reduced, plan->down_at, plan->rows);
    plan->pieces = count_pieces(plan, elements);
}
