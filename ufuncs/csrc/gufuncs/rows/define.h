// Turns a formula into a sweep, and a program into a gufunc (see tile.h):
//
//     SWEEP(squares, .reads = X, .sums = {SUMMED}) { e->term[0] = e->x * e->x; }
//
// The formula gets an `element *e`, and what the program knows of the element's row as
// `const row *r`. The including file first defines `row`, as a struct of vectors.
#pragma once

#include "tile.h"

enum { CACHE_LINE = 64, WORTH_ALIGNING = 32 * UF_WIDTH }; // in bytes

typedef union {
    struct {
        vec x, g, weight, bias, out, term[SUMS], times[SUMS];
    };
    vec stream[UF_STREAMS];
} element;

// For a sweep that needs to know nothing of its rows.
static const row ANY_ROWS[MOST_VECTORS] __attribute__((unused));

typedef void (*row_formula)(const row *r, element *e);

#define EACH_SUM(s, sweep)                                                                         \
    UNROLLED                                                                                       \
    for (int s = 0; s < SUMS; s++)                                                                 \
        if ((sweep).sums[s] != NOT_SUMMED)

// GCC leaves a group's formulas one after the other unless it is told to interleave them, and
// their chains are then too long for the CPU to overlap.
#if defined(__clang__)
#define INTERLEAVED
#else
#define INTERLEAVED __attribute__((optimize("schedule-insns", "sched-pressure", "fp-contract=off")))
#endif

INLINE element evaluate(sweep sweep, row_formula formula, const row *r, char *const start[],
                        ptrdiff_t offset, const ptrdiff_t step[], int steps) {
    element e;
    EACH_STREAM(k, sweep.reads)
        e.stream[k] = v_load(start[k] + offset + steps * step[k]);
    formula(r, &e);
    return e;
}

INLINE vec term_of(sweep sweep, const element *e, int s) {
    return sweep.sums[s] == PRODUCTS ? e->term[s] * e->times[s] : e->term[s];
}

// Runs the formula on GROUP vectors of each stream, `step` bytes apart. Returns the subtotals.
INLINE row_sums visit_group(sweep sweep, row_formula formula, const row *r, char *const start[],
                            ptrdiff_t offset, const ptrdiff_t step[]) {
    element e[GROUP];
    UNROLLED
    for (int i = 0; i < GROUP; i++)
        e[i] = evaluate(sweep, formula, r, start, offset, step, i);
    UNROLLED
    for (int i = 0; i < GROUP; i++) {
        if (writes(&sweep))
            v_store(start[UF_OUT] + offset + i * step[UF_OUT], e[i].out);
    }
    row_sums parts = {0};
    EACH_SUM(s, sweep) {
        vec terms[GROUP], times[GROUP];
        UNROLLED
        for (int i = 0; i < GROUP; i++) {
            terms[i] = e[i].term[s];
            times[i] = sweep.sums[s] == PRODUCTS ? e[i].times[s] : terms[i];
        }
        parts.of[s] = subtotal(sweep.sums[s], terms, times);
    }
    return parts;
}

INLINE void add_subtotals(sweep sweep, row_sums *sums, row_sums parts) {
    EACH_SUM(s, sweep)
        sums->of[s] = add_subtotal(sweep.sums[s], sums->of[s], parts.of[s]);
}

// From one vector of a line to the next.
static const ptrdiff_t NEXT[UF_STREAMS] = {UF_WIDTH, UF_WIDTH, UF_WIDTH, UF_WIDTH, UF_WIDTH};

INLINE void visit_vector(sweep sweep, row_formula formula, const row *r, char *const start[],
                         ptrdiff_t offset, row_sums *sums) {
    const element e = evaluate(sweep, formula, r, start, offset, NEXT, 0);
    if (writes(&sweep))
        v_store(start[UF_OUT] + offset, e.out);
    EACH_SUM(s, sweep)
        sums->of[s] = add_term(sweep.sums[s], sums->of[s], term_of(sweep, &e, s));
}

// The values of one row, in every lane.
INLINE row broadcast_row(const row rows[], size_t index) {
    union {
        row named;
        vec member[sizeof(row) / sizeof(vec)];
    } one;
    const lane *first = (const lane *)&rows[index / LANES] + index % LANES;
    UNROLLED_FULLY
    for (size_t m = 0; m < sizeof(row) / sizeof(vec); m++)
        one.member[m] = v_splat(load_lane(first + m * LANES));
    return one.named;
}

INLINE row_sums sweep_line(sweep sweep, row_formula formula, const row *r, char *const start[],
                           const ptrdiff_t ahead[], size_t bytes) {
    row_sums sums = {0};
    EACH_SUM(s, sweep)
        sums.of[s] = empty_sum(sweep.sums[s]);
    // Adding a group's subtotals one turn later keeps those steps from waiting in the CPU's queues.
    row_sums pending = sums;

    // A ragged start or end is a vector that overlaps the others. It is read first and written
    // last, since the output may be an input. Only a sweep without sums is free to align its
    // stores.
    const size_t skipped = sweep.sums[0] == NOT_SUMMED && bytes >= WORTH_ALIGNING
                               ? -(uintptr_t)start[UF_OUT] % UF_WIDTH
                               : 0;
    const size_t ragged = (bytes - skipped) % UF_WIDTH;
    vec first = {0}, last = {0};
    if (skipped)
        first = evaluate(sweep, formula, r, start, 0, NEXT, 0).out;
    if (ragged) {
        const element e = evaluate(sweep, formula, r, start, bytes - UF_WIDTH, NEXT, 0);
        const mask repeated = v_first_lanes(LANES - bytes / SIZE % LANES);
        EACH_SUM(s, sweep)
            sums.of[s].hi = add_term(sweep.sums[s], sums.of[s],
                                     v_select(repeated, sums.of[s].hi, term_of(sweep, &e, s)))
                                .hi;
        last = writes(&sweep) ? e.out : last;
    }
    size_t done = skipped;
    for (; done + GROUP * UF_WIDTH <= bytes; done += GROUP * UF_WIDTH) {
        EACH_STREAM(k, sweep.prefetches)
            uf_prefetch(start[k] + done + ahead[k], GROUP * UF_WIDTH);
        add_subtotals(sweep, &sums, pending);
        pending = visit_group(sweep, formula, r, start, done, NEXT);
    }
    add_subtotals(sweep, &sums, pending);
    _Pragma("GCC unroll 1") for (; done + UF_WIDTH <= bytes; done += UF_WIDTH)
        visit_vector(sweep, formula, r, start, done, &sums);
    if (skipped)
        v_store(start[UF_OUT], first);
    if (ragged && writes(&sweep))
        v_store(start[UF_OUT] + bytes - UF_WIDTH, last);
    return sums;
}

INLINE void sweep_along(sweep sweep, row_formula formula, const block *given, size_t first_line,
                        size_t lines, chains out[SUMS]) {
    const block b = *given;
    for (size_t line = 0; line < lines; line++) {
        const row r = broadcast_row(b.rows, first_line + line);
        char *start[UF_STREAMS] = {0};
        EACH_STREAM(k, streams_of(&sweep))
            start[k] = b.data[k] + (ptrdiff_t)(first_line + line) * b.stride[k];
        const row_sums sums = sweep_line(sweep, formula, &r, start, b.ahead, b.columns * SIZE);
        EACH_SUM(s, sweep) {
            out[s].hi[line] = sums.of[s].hi;
            out[s].lo[line] = sums.of[s].lo;
        }
    }
}

// One line, or a group of them, from the first column to the last.
INLINE void visit_lines(sweep sweep, row_formula formula, const block *b, size_t line,
                        const ptrdiff_t step[], bool group, row_sums sums[]) {
    char *start[UF_STREAMS], *at[UF_STREAMS];
    EACH_STREAM(k, streams_of(&sweep))
        start[k] = b->data[k] + (ptrdiff_t)line * b->stride[k];
    const row *r = b->rows;
    for (size_t done = 0; done < b->columns * SIZE; done += UF_WIDTH, r++, sums++) {
        EACH_STREAM(k, streams_of(&sweep))
            at[k] = start[k] + (BIT(k) & (WEIGHT | BIAS) ? done & b->moving[k] : done);
        if (group && b->prefetches_lines && done % CACHE_LINE == 0) {
            EACH_STREAM(k, streams_used(&sweep) & ~(WEIGHT | BIAS)) {
                UNROLLED
                for (int i = GROUP; i < 2 * GROUP; i++)
                    __builtin_prefetch(at[k] + i * step[k]);
            }
        }
        if (group)
            add_subtotals(sweep, sums, visit_group(sweep, formula, r, at, 0, step));
        else
            visit_vector(sweep, formula, r, at, 0, sums);
    }
}

INLINE void sweep_across(sweep sweep, row_formula formula, const block *given, size_t line,
                         size_t step, size_t end, row_sums sums[]) {
    const block b = *given;
    ptrdiff_t next[UF_STREAMS];
    EACH_STREAM(k, streams_of(&sweep))
        next[k] = (ptrdiff_t)step * b.stride[k];
    for (; line + (GROUP - 1) * step < end; line += GROUP * step)
        visit_lines(sweep, formula, &b, line, next, true, sums);
    _Pragma("GCC unroll 1") for (; line < end; line += step)
        visit_lines(sweep, formula, &b, line, next, false, sums);
}

// The options are members of `sweep`.
#define SWEEP(name, ...)                                                                           \
    INLINE void name##_formula(const row *r, element *e);                                          \
    INTERLEAVED static void name##_along(const block *b, size_t first, size_t lines,               \
                                         chains sums[SUMS]) {                                      \
        sweep_along((sweep){__VA_ARGS__}, name##_formula, b, first, lines, sums);                  \
    }                                                                                              \
    INTERLEAVED static void name##_across(const block *b, size_t first, size_t step, size_t end,   \
                                          row_sums sums[]) {                                       \
        sweep_across((sweep){__VA_ARGS__}, name##_formula, b, first, step, end, sums);             \
    }                                                                                              \
    static const sweep name = {name##_along, name##_across, __VA_ARGS__};                          \
    INLINE void name##_formula(__attribute__((unused)) const row *r, element *e)

// The body is the program, which gets `tile *t`. The roles are those of the gufunc's operands.
#define ROW_GUFUNC(name, nanoseconds_per_byte, rereading, ...)                                     \
    static void name##_program(tile *t);                                                           \
    static const uf_row_operator name##_operator = {run_rows,                                      \
                                                    name##_program,                                \
                                                    nanoseconds_per_byte,                          \
                                                    rereading,                                     \
                                                    sizeof (char[]){__VA_ARGS__},                  \
                                                    {__VA_ARGS__}};                                \
    const uf_row_operator *const UF_SYMBOL(name##_rows) = &name##_operator;                        \
    static uf_status name##_routine(uf_problems *problems) {                                       \
        return run_problems(&name##_operator, problems);                                           \
    }                                                                                              \
    GUFUNC(name, name##_routine);                                                                  \
    static void name##_program(tile *t)

enum { READS_FIRST, REREADS }; // see uf_row_operator
