// Shares the pieces out over the pool, and combines their copies of the totals.
#include "../reduction/reduction.h"
#include "plan.h"

#include <stdlib.h>

// What folding costs, in nanoseconds for each term.
#define TERM_COST 0.08

// One thread's buffers.
typedef struct {
    uf_staging *staging;
    char (*work)[WORK_BYTES];
    char *terms; // of each output, and then a tile's totals if some are narrowed
} room;

// A piece, in tiles along each axis.
typedef struct {
    size_t begin[UF_MAX_DIMS], end[UF_MAX_DIMS];
    uint8_t copy[UF_MAX_OPERANDS]; // which one it has of each output's totals
    bool eventful;                 // a tile has had something to report, so the next may too
} box;

static void find_piece(const uf_totals_plan *plan, unsigned piece, box *found) {
    found->eventful = false;
    for (int i = 0; i < plan->count; i++)
        found->copy[i] = 0;
    for (int axis = 0; axis < plan->layout->ndim; axis++) {
        found->begin[axis] = 0;
        found->end[axis] = plan->tiles[axis];
        const unsigned cuts = (unsigned)plan->cuts[axis];
        if (cuts == 1)
            continue;
        const size_t cut = piece % cuts, tiles = plan->tiles[axis];
        piece /= cuts;
        found->begin[axis] = tiles * cut / cuts;
        found->end[axis] = tiles * (cut + 1) / cuts;
        for (int i = 0; i < plan->count; i++) {
            if (HAS_BIT(plan->total[i].axes, axis))
                found->copy[i] = (uint8_t)(found->copy[i] * cuts + cut);
        }
    }
}

static uf_status compute_terms(const uf_tiling *tiling, uf_staging *staging, char *const at[],
                               size_t rows, size_t columns) {
    if (rows <= tiling->rows && columns <= tiling->columns)
        return uf_compute_tile(tiling, staging, at, rows, columns);
    uf_status status = 0;
    for (size_t row = 0; row < rows; row += tiling->rows) {
        for (size_t column = 0; column < columns; column += tiling->columns) {
            char *part[UF_MAX_OPERANDS];
            for (int k = 0; k < tiling->loop->operands; k++) {
                const ptrdiff_t *strides = tiling->layout->operand[k].strides;
                part[k] = at[k] + (ptrdiff_t)column * strides[0] + (ptrdiff_t)row * strides[1];
            }
            status |= uf_compute_tile(tiling, staging, part, MIN(tiling->rows, rows - row),
                                      MIN(tiling->columns, columns - column));
        }
    }
    return status;
}

// Condenses the terms of each reduced output into its buffer.
typedef struct {
    uf_sink sink;
    const uf_totals_plan *plan;
    char *buffers;
} condenser;

static void condense(const uf_sink *sink, char *const block[], size_t first, size_t count) {
    const condenser *own = (const condenser *)sink;
    const uf_totals_plan *plan = own->plan;
    for (int i = 0; i < plan->count; i++) {
        const int k = plan->total[i].operand;
        uf_condense(plan->total[i].reducer, block[k], plan->tiling.loop->size[k], first, count,
                    own->buffers + i * plan->terms_bytes + CONDENSED_AT);
    }
}

// Straight from the loop if that is possible, and otherwise in parts, with the same outcome.
static uf_status compute_condensed(const uf_totals_plan *plan, const room *own, box *piece,
                                   char *const at[], size_t columns) {
    const uf_tiling *tiling = &plan->tiling;
    const uf_loop *loop = tiling->loop;
    condenser into = {{condense, 0}, plan, own->terms};
    for (int i = 0; i < plan->count; i++)
        into.sink.operands |= (uint64_t)1 << plan->total[i].operand;
    if (!piece->eventful && !tiling->strided && !loop->halves) {
        piece->eventful = !loop->compute_into(loop, at, tiling->scalars, columns, &into.sink);
        uf_swap_flags(0);
        if (!piece->eventful)
            return 0;
    }
    uf_status status = 0;
    for (size_t first = 0; first < columns; first += WORK_ITEMS) {
        const size_t count = MIN(WORK_ITEMS, columns - first);
        char *part[UF_MAX_OPERANDS];
        for (int k = 0; k < loop->operands; k++) {
            const ptrdiff_t stride = tiling->layout->operand[k].strides[0];
            part[k] = at[k] + (HAS_BIT(into.sink.operands, k) ? 0 : (ptrdiff_t)first * stride);
        }
        status |= uf_return_flags(loop, 0, compute_terms(tiling, own->staging, part, 1, count));
        condense(&into.sink, part, first, count);
        status |= uf_flags_of_folds(plan->sums, 0);
    }
    return status;
}

INLINE size_t copy_bytes(const uf_total *total) { return total->bytes << total->compensated; }

INLINE size_t turn_of(const uf_totals_plan *plan, const uf_total *total, const box *piece,
                      const size_t index[]) {
    size_t turn = 0;
    for (int axis = plan->layout->ndim - 1; axis >= 0; axis--) {
        if (HAS_BIT(total->axes, axis))
            turn =
                turn * (piece->end[axis] - piece->begin[axis]) + index[axis] - piece->begin[axis];
    }
    return turn;
}

// It finds the hardware's flags clear, and leaves them so.
static uf_status run_tile(const uf_totals_plan *plan, const room *own, box *piece,
                          const size_t index[]) {
    const uf_loop *loop = plan->tiling.loop;
    const uf_layout *layout = plan->layout;
    const size_t column = index[0] * plan->columns, row = index[1] * plan->rows,
                 columns = MIN(plan->columns, layout->shape[0] - column),
                 rows = MIN(plan->rows, layout->shape[1] - row);
    char *at[UF_MAX_OPERANDS];
    ptrdiff_t offset[UF_MAX_OPERANDS];
    for (int k = 0; k < loop->operands; k++) {
        const ptrdiff_t *strides = layout->operand[k].strides;
        offset[k] = (ptrdiff_t)column * strides[0] + (ptrdiff_t)row * strides[1];
        for (int axis = 2; axis < layout->ndim; axis++)
            offset[k] += (ptrdiff_t)index[axis] * strides[axis];
        at[k] = layout->operand[k].data + offset[k];
    }
    for (int i = 0; i < plan->count; i++)
        at[plan->total[i].operand] =
            plan->copies_input ? at[0] : own->terms + i * plan->terms_bytes;
    uf_status status = 0;
    if (plan->condenses)
        status = compute_condensed(plan, own, piece, at, columns);
    else if (!plan->copies_input)
        status =
            uf_return_flags(loop, 0, compute_terms(&plan->tiling, own->staging, at, rows, columns));

    for (int i = 0; i < plan->count; i++) {
        const uf_total *total = &plan->total[i];
        char *totals = total->copies + piece->copy[i] * copy_bytes(total) + offset[total->operand];
        const int k = total->operand;
        uf_terms terms = {at[k], plan->terms.operand[k].strides[1], rows, columns, loop->size[k]};
        if (plan->condenses) {
            terms.data += CONDENSED_AT;
            terms.columns = uf_count_condensed(total->reducer, columns);
            terms.size = total->reducer->loop->size[0];
        }
        if (total->narrows) {
            char *wide = own->terms + plan->count * plan->terms_bytes;
            uf_add_terms(layout, total, &terms, wide, 0, own->work);
            total->reducer->narrow((char *)(total->reducer->singles + offset[k] / sizeof(double)),
                                   wide, rows);
        } else {
            uf_add_terms(layout, total, &terms, totals, turn_of(plan, total, piece, index),
                         own->work);
        }
    }
    return status | uf_flags_of_folds(plan->sums, 0);
}

static uf_status run_piece(const uf_totals_plan *plan, const room *own, unsigned number) {
    box piece;
    find_piece(plan, number, &piece);
    size_t index[UF_MAX_DIMS];
    memcpy(index, piece.begin, sizeof index);
    uf_status status = 0;
    for (int axis = 0; axis < plan->layout->ndim;) {
        status |= run_tile(plan, own, &piece, index);
        for (axis = 0; axis < plan->layout->ndim; axis++) {
            if (++index[axis] < piece.end[axis])
                break;
            index[axis] = piece.begin[axis];
        }
    }
    return status;
}

static uf_status run_pieces(void *context, size_t piece, size_t end) {
    const uf_totals_plan *plan = context;
    bool narrows = false;
    for (int i = 0; i < plan->count; i++)
        narrows |= plan->total[i].narrows;
    const size_t terms_bytes =
        plan->count * plan->terms_bytes + narrows * plan->rows * sizeof(double);
    const room own = {uf_scratch(UF_FOR_TASK), uf_scratch(UF_FOR_FOLDS),
                      uf_borrow(UF_FOR_TERMS, terms_bytes)};
    _Static_assert(2 * sizeof *own.work <= UF_SCRATCH_BYTES, "the buffers fit");
    uf_status status = UF_NO_MEMORY;
    if (own.staging && own.work && own.terms) {
        own.staging->rows = 0;
        for (status = 0; piece < end; piece++)
            status |= run_piece(plan, &own, (unsigned)piece);
    }
    uf_give_back(own.terms, terms_bytes);
    return status;
}

INLINE size_t count_copies(const uf_total *total) {
    return (size_t)total->sharers << total->compensated;
}

static uf_status join_copies(const uf_totals_plan *plan, const uf_total *total) {
    const uf_loop *loop = total->reducer->loop;
    const ptrdiff_t size = loop->size[0];
    char *out = plan->layout->operand[total->operand].data;
    if (total->bytes == (size_t)size) {
        const uf_status before = uf_swap_flags(0);
        loop->methods->fold(NULL, total->copies, count_copies(total), out);
        return uf_flags_of_folds(plan->sums, before);
    }
    uf_reduction call = {
        .loop = loop,
        .x = total->copies,
        .x_size = size,
        .out = out,
        .kept = {1, {{.length = total->bytes / size, .x = size, .out = size}}},
        .reduced = {1, {{.length = count_copies(total), .x = (ptrdiff_t)total->bytes}}},
    };
    return uf_reduce(&call);
}

static uf_status run_plan(uf_totals_plan *plan) {
    const uf_status before = uf_swap_flags(0);
    const double nanoseconds =
        plan->pieces > 1 ? uf_tiling_cost(&plan->tiling) + TERM_COST * plan->count : 0;
    const uf_status status =
        uf_parallel(run_pieces, plan, plan->pieces, nanoseconds * plan->elements);
    uf_swap_flags(before);
    return status;
}

static uf_status run_with_copies(uf_totals_plan *plan) {
    uf_total *const end = plan->total + plan->count;
    uf_status status = 0;
    for (uf_total *total = plan->total; total < end; total++) {
        if (count_copies(total) > 1 &&
            !(total->copies = malloc(count_copies(total) * total->bytes)))
            status = UF_NO_MEMORY;
    }
    status = status ? status : run_plan(plan);
    for (uf_total *total = plan->total; total < end; total++) {
        if (count_copies(total) > 1) {
            status |= status & UF_NO_MEMORY ? 0 : join_copies(plan, total);
            free(total->copies);
        }
    }
    return status;
}

uf_status uf_call_reduced(const uf_loop *loop, uf_layout *layout, uf_reducer reducers[],
                          bool sums) {
    uf_order_axes(loop, layout);
    if (uf_is_plain_tile(loop, layout, reducers)) {
        for (int k = 0; k < loop->operands - loop->inputs; k++)
            reducers[k].singles = NULL;
        return uf_run_plain_tile(loop, layout, reducers, sums);
    }
    uf_totals_plan *plan = malloc(sizeof *plan); // a Python thread's stack may be too small for it
    if (!plan)
        return UF_NO_MEMORY;
    uf_plan_totals(plan, loop, layout, reducers);
    plan->sums = sums;
    for (const uf_total *total = plan->total; total < plan->total + plan->count; total++) {
        if (!total->narrows)
            reducers[total->operand - loop->inputs].singles = NULL;
    }
    const uf_status status = run_with_copies(plan);
    free(plan);
    return status;
}
