// Folds a tile's terms along the axes that are reduced, and adds the outcome to the totals.
#include "../reduction/tree.h"
#include "plan.h"

enum { SHORT_ROW = 12 }; // elements; shorter rows are folded side by side

// Rows of contiguous values, which lie in one of the work buffers or in neither.
typedef struct {
    const char *data;
    ptrdiff_t stride;
    size_t rows, columns;
    size_t size; // of a value
} block;

// The folds that take terms, and those that take totals.
typedef struct {
    uf_fold fold_terms;
    uf_fold_columns fold_term_columns;
    const uf_methods *methods;
    size_t size; // of a total
    char (*work)[WORK_BYTES];
} folder;

INLINE char *spare(const folder *how, const char *data) { return how->work[data == how->work[0]]; }

INLINE bool is_dense(block x) { return x.rows == 1 || x.stride == (ptrdiff_t)(x.columns * x.size); }

INLINE block dense(const char *data, size_t rows, size_t columns, size_t size) {
    return (block){data, (ptrdiff_t)(columns * size), rows, columns, size};
}

INLINE block convert(const folder *how, uf_cast cast, block x) {
    char *to = spare(how, x.data);
    const size_t together = is_dense(x) ? x.rows : 1;
    for (size_t row = 0; row < x.rows; row += together)
        cast(to + row * x.columns * how->size, x.data + row * x.stride, together * x.columns);
    return dense(to, x.rows, x.columns, how->size);
}

static const char *fold_down(const folder *how, block x) {
    char *to = spare(how, x.data);
    uf_fold_rows(how->fold_term_columns, how->methods->fold_columns, x.data, x.stride, x.size,
                 x.rows, x.columns, how->size, to, to);
    return to;
}

static const char *fold_across(const folder *how, block x) {
    char *to = spare(how, x.data);
    if (x.columns < SHORT_ROW && x.rows > SHORT_ROW) {
        uf_cpu.movers[x.size]->gather(to, x.data, x.columns, (ptrdiff_t)x.size, x.rows, x.stride);
        return fold_down(how, dense(to, x.columns, x.rows, x.size));
    }
    for (size_t row = 0; row < x.rows; row++)
        how->fold_terms(NULL, x.data + row * x.stride, x.columns, to + row * how->size);
    return to;
}

static const char *fold_all(const folder *how, block x) {
    if (is_dense(x))
        return fold_across(how, dense(x.data, 1, x.rows * x.columns, x.size));
    const char *of_rows = fold_across(how, x);
    char *to = spare(how, of_rows);
    how->methods->fold(NULL, of_rows, x.rows, to);
    return to;
}

// The result has the totals' dtype.
INLINE block fold(folder *how, const uf_total *total, block x) {
    const uf_reducer *reducer = total->reducer;
    const bool across = total->axes & 1 && x.columns > 1, down = total->axes & 2 && x.rows > 1;
    if (reducer->floats && reducer->floats->fold && (across || down)) {
        how->fold_terms = reducer->floats->fold;
        how->fold_term_columns = reducer->floats->fold_columns;
    } else if (reducer->cast) {
        x = convert(how, reducer->cast, x);
    }
    if (across)
        return dense((down ? fold_all : fold_across)(how, x), down ? 1 : x.rows, 1, how->size);
    return down ? dense(fold_down(how, x), 1, x.columns, how->size) : x;
}

// For contiguous totals. `errors` is NULL unless they are compensated.
INLINE void combine(const uf_totals_plan *plan, const uf_total *total, bool fresh, char *totals,
                    char *errors, const char *x, size_t count) {
    const uf_loop *loop = total->reducer->loop;
    const size_t bytes = count * loop->size[0];
    if (fresh && !plan->sums) {
        memcpy(totals, x, bytes);
        return;
    }
    if (fresh)
        memset(totals, 0, bytes);
    if (fresh && errors)
        memset(errors, 0, bytes);
    if (errors)
        total->reducer->floats->add_exactly(totals, errors, x, count);
    else if (count == 1)
        loop->methods->fold(totals, x, 1, totals);
    else
        loop->methods->fold_columns(totals, (intptr_t)x - (intptr_t)totals, 2, count, totals);
}

// Totals that lie apart are brought together, and their errors after them.
static void combine_strided(const uf_totals_plan *plan, const uf_total *total, bool fresh,
                            char *totals, ptrdiff_t stride, const char *x, size_t count,
                            char *buffer) {
    const size_t size = total->reducer->loop->size[0], rows = 1 + total->compensated;
    const uf_movers *movers = uf_cpu.movers[size];
    for (size_t now; count > 0; count -= now, x += now * size, totals += (ptrdiff_t)now * stride) {
        now = MIN(count, TILE_TERMS / 2);
        if (!fresh)
            movers->gather(buffer, totals, rows, (ptrdiff_t)total->bytes, now, stride);
        combine(plan, total, fresh, buffer, total->compensated ? buffer + now * size : NULL, x,
                now);
        movers->scatter(totals, buffer, rows, (ptrdiff_t)total->bytes, now, stride);
    }
}

void uf_add_terms(const uf_totals_plan *plan, const uf_total *total, uf_terms tile,
                  char (*work)[WORK_BYTES]) {
    const uf_loop *loop = total->reducer->loop;
    folder how = {loop->methods->fold, loop->methods->fold_columns, loop->methods, loop->size[0],
                  work};
    const ptrdiff_t *of_terms = plan->terms.operand[total->operand].strides,
                    *strides = plan->layout->operand[total->operand].strides;
    block x = fold(&how, total,
                   (block){tile.terms, of_terms[1], tile.rows, tile.columns, (size_t)of_terms[0]});

    // Rows that continue each other are one.
    const ptrdiff_t stride = strides[x.columns == 1];
    if (is_dense(x) && (x.columns == 1 || strides[1] == stride * (ptrdiff_t)x.columns))
        x = dense(x.data, 1, x.rows * x.columns, x.size);
    const ptrdiff_t step = x.rows > 1 ? strides[0] : stride;
    for (size_t row = 0; row < x.rows; row++) {
        char *totals = tile.totals + (ptrdiff_t)row * strides[1];
        const char *values = x.data + row * x.stride;
        if (step == (ptrdiff_t)x.size || x.columns == 1)
            combine(plan, total, tile.fresh, totals,
                    total->compensated ? totals + total->bytes : NULL, values, x.columns);
        else
            combine_strided(plan, total, tile.fresh, totals, step, values, x.columns,
                            spare(&how, x.data));
    }
}
