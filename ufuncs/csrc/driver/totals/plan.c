#include "plan.h"

#include <stdlib.h>

enum {
    TILE_BYTES = 32 << 10, // of one output's terms
    FEWEST_TILES = 4,
    LONGEST_CONDENSED = 32 << 10, // terms of a tile
    FEWEST_CONDENSED = 16,        // tiles, before they grow longer than the others
    PIECES = 64,                  // are enough for the threads to share evenly
    WIDEST_BAND = 1024,           // columns of a tile whose rows are folded onto each other
    LONGEST_JOIN = 128,  // elements of a row that costs less to copy than a call of the loop
    FEW_TOTALS = 8192,   // in all copies together
    TERMS_PER_FEW = 32,  // so few totals each have this many terms at the least,
    TERMS_PER_MANY = 256 // and more have this many, so that combining the copies costs little
};

INLINE size_t parts(size_t whole, size_t part) {
    return whole <= part ? 1 : (whole - 1) / part + 1;
}

// Positive if axis a lies closer in memory than b, and zero if no input runs along both. The later
// inputs have the first say, so that a gradient follows its operands rather than g.
static int compare_axes(const uf_loop *loop, const uf_layout *layout, int a, int b) {
    for (int k = loop->inputs - 1; k >= 0; k--) {
        const ptrdiff_t *strides = layout->operand[k].strides;
        if (strides[a] && strides[b])
            return labs(strides[a]) < labs(strides[b]) ? 1 : -1;
    }
    return 0;
}

void uf_order_axes(const uf_loop *loop, uf_layout *layout) {
    uf_prepare_axes(loop, layout);
    for (int axis = 1; axis < layout->ndim; axis++) {
        int place = axis;
        for (int other = axis - 1, order = 0; other >= 0 && order >= 0; other--) {
            order = compare_axes(loop, layout, axis, other);
            place = order > 0 ? other : place;
        }
        for (int at = axis; at > place; at--)
            uf_swap_axes(layout, loop->operands, at, at - 1);
    }
    if (layout->ndim > 1)
        uf_merge_axes(layout, loop->operands);
    uf_ensure_rows(layout, loop->operands);
    if (layout->ndim > 2 && layout->shape[0] * layout->shape[1] < LONGEST_JOIN)
        uf_swap_axes(layout, loop->operands, 1, uf_longest_outer_axis(layout));
}

static void find_totals(uf_totals_plan *plan, const uf_loop *loop, const uf_reducer reducers[]) {
    plan->count = 0;
    for (int k = loop->inputs; k < loop->operands; k++) {
        if (reducers[k - loop->inputs].loop)
            plan->total[plan->count++] = uf_total_at(plan->layout, k, &reducers[k - loop->inputs]);
    }
}

// Setting up a tile costs more than losing its terms to the second-level cache. But a small call
// needs several tiles for the threads to share, and some terms have to fit in a work buffer.
static size_t terms_in_tile(const uf_totals_plan *plan, const uf_loop *loop) {
    size_t terms = MIN(TILE_BYTES / sizeof(float), plan->elements / FEWEST_TILES + UF_TERM_GROUP);
    for (const uf_total *total = plan->total; total < plan->total + plan->count; total++) {
        const uf_reducer *reducer = total->reducer;
        if (reducer->cast || (!reducer->adds_floats && plan->layout->shape[0] < SHORT_ROW))
            return WORK_ITEMS;
        if (loop->size[total->operand] == sizeof(double))
            terms = MIN(terms, TILE_BYTES / sizeof(double));
    }
    return MAX(terms & -UF_TERM_GROUP, WORK_ITEMS);
}

static bool condenses(const uf_totals_plan *plan, const uf_loop *loop) {
    bool all = loop->compute_into && plan->layout->shape[0] > WORK_ITEMS;
    for (const uf_total *total = plan->total; total < plan->total + plan->count; total++)
        all &= HAS_BIT(total->axes, 0) && !total->reducer->cast;
    return all;
}

static void shape_tiles(uf_totals_plan *plan, const uf_loop *loop) {
    const size_t *shape = plan->layout->shape;
    plan->elements = 1;
    for (int axis = 0; axis < plan->layout->ndim; axis++)
        plan->elements *= shape[axis];
    const size_t terms = terms_in_tile(plan, loop);
    size_t widest = terms;
    for (const uf_total *total = plan->total; total < plan->total + plan->count; total++) {
        if ((total->axes & 3) == 2 && shape[1] > 1)
            widest = WIDEST_BAND;
    }
    plan->condenses = condenses(plan, loop);
    if (plan->condenses)
        widest = MAX(terms, MIN(plan->elements / FEWEST_CONDENSED, LONGEST_CONDENSED));
    // Of about one width, in whole groups.
    plan->columns = shape[0];
    if (shape[0] > widest)
        plan->columns =
            (parts(shape[0], parts(shape[0], widest)) + UF_TERM_GROUP - 1) & -UF_TERM_GROUP;
    plan->rows = shape[1];
    if (plan->condenses)
        plan->rows = 1;
    else if (plan->elements > WORK_ITEMS)
        plan->rows = parts(shape[1], parts(shape[1], MIN(terms / plan->columns, WORK_ITEMS)));
    for (int axis = 0; axis < plan->layout->ndim; axis++) {
        plan->tiles[axis] =
            axis > 1 ? shape[axis] : parts(shape[axis], axis ? plan->rows : plan->columns);
    }
}

// The outer axes are cut first, which leaves each piece long runs of memory.
static void cut_pieces(uf_totals_plan *plan, const uf_loop *loop) {
    const size_t most_totals =
        MAX(plan->elements / TERMS_PER_MANY, MIN(plan->elements / TERMS_PER_FEW, FEW_TOTALS));
    plan->pieces = 1;
    for (int axis = plan->layout->ndim - 1; axis >= 0; axis--) {
        size_t cuts = plan->tiles[axis] > 1 ? MIN(plan->tiles[axis], PIECES / plan->pieces) : 1;
        for (uf_total *total = plan->total; cuts > 1 && total < plan->total + plan->count;
             total++) {
            const size_t taken = total->bytes * total->sharers;
            if (HAS_BIT(total->axes, axis))
                cuts = MIN(cuts, MAX(most_totals * total->reducer->loop->size[0] / taken, 1));
        }
        for (uf_total *total = plan->total; total < plan->total + plan->count; total++)
            total->sharers *= HAS_BIT(total->axes, axis) ? cuts : 1;
        plan->cuts[axis] = cuts;
        plan->pieces *= cuts;
    }
    for (uf_total *total = plan->total; total < plan->total + plan->count; total++) {
        size_t tiles = 1;
        for (int axis = 0; axis < plan->layout->ndim; axis++)
            tiles *= HAS_BIT(total->axes, axis) ? plan->tiles[axis] : 1;
        total->narrows = total->reducer->singles && tiles == 1 && (total->axes & 3) == 1 &&
                         plan->layout->operand[total->operand].strides[1] == sizeof(double);
        total->compensated = total->reducer->adds_floats &&
                             loop->size[total->operand] == sizeof(double) &&
                             tiles > (size_t)LONGEST_CHAIN * total->sharers;
    }
}

static void lay_out_terms(uf_totals_plan *plan, const uf_loop *loop) {
    memcpy(&plan->terms, plan->layout,
           offsetof(uf_layout, operand) + loop->operands * sizeof(uf_strided));
    size_t widest = 1;
    for (const uf_total *total = plan->total; total < plan->total + plan->count; total++) {
        const size_t size = loop->size[total->operand];
        plan->terms.operand[total->operand] = (uf_strided){NULL, {size, plan->columns * size}};
        widest = MAX(widest, size);
    }
    const uf_strided *first = plan->layout->operand;
    plan->copies_input =
        plan->count == 1 && uf_only_copies(loop) && first->strides[0] == loop->size[0];
    if (plan->copies_input)
        plan->terms.operand[loop->inputs] = *first;
    const size_t bytes =
        plan->condenses ? CONDENSED_AT + parts(plan->columns, UF_TERM_GROUP) * uf_cpu.vector_bytes
                        : plan->rows * plan->columns * widest;
    plan->terms_bytes = (bytes + UF_CACHE_LINE - 1) & -UF_CACHE_LINE;
}

// Whether an operand would have to be copied anew for each tile.
static bool copies_each_tile(const uf_tiling *tiling) {
    for (uint64_t left = tiling->strided; left; left &= left - 1) {
        if (tiling->layout->operand[__builtin_ctzll(left)].strides[1] != 0)
            return true;
    }
    return false;
}

// None of this moves a bit of the totals.
static void plan_staging(uf_totals_plan *plan, const uf_loop *loop) {
    uf_tiling *tiling = &plan->tiling;
    const uf_tiling by_rows = {loop, &plan->terms, .rows = plan->rows, .columns = plan->columns};
    *tiling = by_rows;
    tiling->flat = plan->rows == 1 || plan->columns == plan->layout->shape[0];
    uf_classify_operands(tiling);
    if (plan->rows > 1 && plan->columns > LONGEST_JOIN && copies_each_tile(tiling)) {
        *tiling = by_rows;
        uf_classify_operands(tiling);
    }
    const uint64_t buffered = tiling->strided | loop->halves;
    if (buffered) {
        const unsigned buffers = __builtin_popcountll(buffered) + !!loop->halves;
        tiling->slot_bytes = STAGING_BYTES / buffers & -UF_CACHE_LINE;
        const unsigned capacity =
            (tiling->slot_bytes - UF_MAX_VECTOR_BYTES) >> __builtin_ctz(uf_widest_item(loop));
        tiling->columns = parts(plan->columns, parts(plan->columns, capacity));
        const size_t fit = tiling->flat ? MAX(capacity / plan->columns, 1) : 1;
        tiling->rows = parts(plan->rows, parts(plan->rows, fit));
    }
}

void uf_plan_totals(uf_totals_plan *plan, const uf_loop *loop, const uf_layout *layout,
                    const uf_reducer reducers[]) {
    plan->layout = layout;
    find_totals(plan, loop, reducers);
    shape_tiles(plan, loop);
    cut_pieces(plan, loop);
    lay_out_terms(plan, loop);
    plan_staging(plan, loop);
}
