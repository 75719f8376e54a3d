// Shares the strips of a reduction, or their pieces, out over the pool, and stores the totals.
#include "strip.h"

#include <stdlib.h>
#include <string.h>

enum { GLANCE = 32 }; // elements

#define GLANCE_COST 30.0 // nanoseconds for a column that is decided at once

typedef struct {
    uf_plan plan;
    char *partials; // a row of totals for each piece of each strip, if there are several pieces
    size_t first;   // the piece at which the threads begin
} job;

static bool find_room(uf_room *room) {
    _Static_assert(2 * sizeof *room->staged <= UF_SCRATCH_BYTES, "the buffers fit");
    _Static_assert((MOST_PENDING + 2) * sizeof *room->totals <= UF_SCRATCH_BYTES, "the totals fit");
    *room = (uf_room){uf_scratch(UF_FOR_CASTS), uf_scratch(UF_FOR_TASK)};
    return room->staged && room->totals;
}

static uf_status store_totals(const uf_plan *plan, const uf_room *room, const uf_part *strip) {
    const uf_reduction *call = plan->call;
    const size_t size = call->loop->size[0], columns = strip->columns;
    const char *totals = room->totals[0];
    char *out = call->out + strip->out;
    const bool scatters = columns > 1 && plan->across.out != (ptrdiff_t)size;
    uf_status status = 0;
    if (plan->folds && call->initial) {
        uf_cpu.movers[plan->size]->fill(room->totals[1], plan->initial, columns * plan->size);
        plan->methods->fold_columns(totals, sizeof *room->totals, 2, columns, room->totals[0]);
    }
    if (size != plan->size)
        status =
            uf_narrow(call->loop, (char *)(totals = room->totals[1]), room->totals[0], columns);
    if (scatters)
        uf_cpu.movers[size]->scatter(out, totals, 1, 0, columns, plan->across.out);
    else
        memcpy(out, totals, columns * size);
    return status;
}

static uf_status run_strips(void *context, size_t begin, size_t end) {
    const uf_plan *plan = &((job *)context)->plan;
    uf_room room;
    if (!find_room(&room))
        return UF_NO_MEMORY;
    uf_status status = 0;
    uf_cursor at;
    for (uf_seek(&at, &plan->call->kept, begin); begin < end;
         begin++, uf_advance(&at, &plan->call->kept)) {
        const uf_part strip = uf_strip_at(plan, &at);
        if (plan->folds)
            uf_fold_strip(plan, &room, &strip, 0, uf_tiles_in(plan, &strip));
        else
            status |= uf_scan_strip(plan, &room, &strip);
        if (!plan->call->accumulates)
            status |= store_totals(plan, &room, &strip);
    }
    return status;
}

INLINE char *partials_of(const job *work, size_t strip) {
    return work->partials + strip * work->plan.pieces * work->plan.columns * work->plan.size;
}

// An item is a piece of a strip. The strips take turns, since they lie side by side in memory.
static uf_status run_pieces(void *context, size_t item, size_t end) {
    const job *work = context;
    const uf_plan *plan = &work->plan;
    uf_room room;
    if (!find_room(&room))
        return UF_NO_MEMORY;
    for (uf_cursor at; item < end; item++) {
        const size_t piece = work->first + item / plan->strips, index = item % plan->strips;
        uf_seek(&at, &plan->call->kept, index);
        const uf_part strip = uf_strip_at(plan, &at);
        const size_t row_bytes = strip.columns * plan->size;
        uf_fold_strip(plan, &room, &strip, plan->tiles * piece / plan->pieces,
                      plan->tiles * (piece + 1) / plan->pieces);
        memcpy(partials_of(work, index) + piece * row_bytes, room.totals[0], row_bytes);
    }
    return 0;
}

// Combines the first `pieces` of each strip, a power of two.
static uf_status join_pieces(const job *work, size_t pieces) {
    const uf_plan *plan = &work->plan;
    uf_room room;
    if (!find_room(&room))
        return UF_NO_MEMORY;
    uf_status status = 0;
    uf_cursor at;
    uf_seek(&at, &plan->call->kept, 0);
    for (size_t index = 0; index < plan->strips; index++, uf_advance(&at, &plan->call->kept)) {
        const uf_part strip = uf_strip_at(plan, &at);
        char *partials = partials_of(work, index);
        for (size_t half = pieces / 2 * strip.columns; half >= strip.columns; half /= 2)
            plan->methods->fold_columns(partials, (ptrdiff_t)(half * plan->size), 2, half,
                                        partials);
        memcpy(room.totals[0], partials, strip.columns * plan->size);
        status |= store_totals(plan, &room, &strip);
    }
    return status;
}

static bool first_pieces_decide(const job *work) {
    for (size_t strip = 0; strip < work->plan.strips; strip++) {
        if (*partials_of(work, strip) != work->plan.call->loop->deciding)
            return false;
    }
    return true;
}

static uf_status run_in_pieces(job *work) {
    const uf_plan *plan = &work->plan;
    work->partials = malloc(plan->strips * plan->pieces * plan->columns * plan->size);
    if (work->partials == NULL)
        return UF_NO_MEMORY;
    // `any` and `all` often know the answer at once, and then wake no thread.
    const bool looks_first = plan->call->loop->deciding >= 0 && plan->columns == 1;
    work->first = 0;
    uf_status status = looks_first ? run_pieces(work, 0, plan->strips) : 0;
    const size_t pieces = looks_first && !status && first_pieces_decide(work) ? 1 : plan->pieces;
    work->first = looks_first;
    status |=
        uf_parallel(run_pieces, work, (pieces - work->first) * plan->strips, plan->nanoseconds);
    if (!status)
        status = join_pieces(work, pieces);
    free(work->partials);
    return status;
}

// If `any` or `all` knows the first column's answer at once, the others are likely as quick.
static double expected_nanoseconds(const uf_plan *plan) {
    const uf_reduction *call = plan->call;
    if (call->loop->deciding < 0 || !plan->folds || !plan->by_lines || plan->converts)
        return plan->nanoseconds;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)MIN(plan->down.length, GLANCE); i++) {
        if ((call->x[i * plan->down.x] != 0) == call->loop->deciding)
            return MIN(plan->nanoseconds, GLANCE_COST * plan->strips * plan->columns);
    }
    return plan->nanoseconds;
}

static __attribute__((noinline)) uf_status run_planned(uf_reduction *call) {
    job work;
    uf_plan_reduction(&work.plan, call);
    return work.plan.pieces > 1
               ? run_in_pieces(&work)
               : uf_parallel(run_strips, &work, work.plan.strips, expected_nanoseconds(&work.plan));
}

uf_status uf_reduce(uf_reduction *reduction) {
    const uf_loop *loop = reduction->loop;
    uf_status before = uf_take_flags(loop), status = 0;
    if (!uf_reduce_small(reduction, &status))
        status = run_planned(reduction);
    return uf_return_flags(loop, before, status);
}
