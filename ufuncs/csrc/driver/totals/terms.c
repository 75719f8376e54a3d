// Folds a tile's terms along the axes that are reduced, and adds the outcome to the totals.
#include "../reduction/tree.h"
#include "plan.h"

typedef uf_terms block; // in one of the work buffers or in neither

// What happens to one output in one tile.
typedef struct {
    const uf_total *total;
    const uf_methods *methods;
    size_t size; // of a total
    bool floats; // it is a sum of floats
    size_t turn;
    char (*work)[WORK_BYTES];
} job;

INLINE char *spare(const job *how, const char *data) {
    return how->work[(uintptr_t)data - (uintptr_t)how->work[0] < WORK_BYTES];
}

INLINE bool is_dense(block x) { return x.rows == 1 || x.stride == (ptrdiff_t)(x.columns * x.size); }

INLINE block dense(const char *data, size_t rows, size_t columns, size_t size) {
    return (block){data, (ptrdiff_t)(columns * size), rows, columns, size};
}

INLINE block as_one_row(block x) { return dense(x.data, 1, x.rows * x.columns, x.size); }

INLINE block convert(const job *how, uf_cast cast, block x) {
    char *to = spare(how, x.data);
    const size_t together = is_dense(x) ? x.rows : 1,
                 size = how->floats ? sizeof(float) : how->size;
    for (size_t row = 0; row < x.rows; row += together)
        cast(to + row * x.columns * size, x.data + row * x.stride, together * x.columns);
    return dense(to, x.rows, x.columns, size);
}

// The folds give totals. Only float32 terms are not of that dtype already.
INLINE block fold_down(const job *how, block x) {
    char *to = spare(how, x.data);
    const uf_fold_columns later = how->methods->fold_columns,
                          first =
                              x.size < how->size ? uf_cpu.summations[x.size]->fold_columns : later;
    uf_fold_rows(first, later, x.data, x.stride, x.size, x.rows, x.columns, how->size, to, to);
    return dense(to, 1, x.columns, how->size);
}

INLINE void fold_each_row(const uf_reducer *reducer, block x, char *to) {
    const size_t size = reducer->loop->size[0];
    if (reducer->adds_floats && x.columns <= UF_SHORT_SUM) {
        uf_cpu.summations[x.size]->sum_rows(x.data, x.stride, x.rows, x.columns, to);
        return;
    }
    const uf_fold fold =
        x.size < size ? uf_cpu.summations[x.size]->fold : reducer->loop->methods->fold;
    for (size_t row = 0; row < x.rows; row++)
        fold(NULL, x.data + row * x.stride, x.columns, to + row * size);
}

INLINE block fold_across(const job *how, block x) {
    char *to = spare(how, x.data);
    if (!how->floats && x.columns < SHORT_ROW && x.rows > SHORT_ROW) {
        uf_cpu.movers[x.size]->gather(to, x.data, x.columns, (ptrdiff_t)x.size, x.rows, x.stride);
        return dense(fold_down(how, dense(to, x.columns, x.rows, x.size)).data, x.rows, 1, x.size);
    }
    fold_each_row(how->total->reducer, x, to);
    return dense(to, x.rows, 1, how->size);
}

// The two halves of compensated totals.
typedef struct {
    char *low, *high;
} pair;

// Takes all rows of x into contiguous totals.
INLINE void combine(const job *how, pair totals, block x) {
    const size_t bytes = x.columns * how->size;
    if (how->floats) {
        const uf_summation *summation = uf_cpu.summations[x.size];
        summation->add_rows(x.data, x.stride, x.rows, x.columns, totals.low, how->turn == 0);
        if (how->total->compensated && how->turn == 0)
            memset(totals.high, 0, bytes);
        else if (how->total->compensated && (how->turn + 1) % LONGEST_CHAIN == 0)
            summation->carry(totals.high, totals.low, x.columns);
    } else if (how->turn == 0) {
        memcpy(totals.low, x.data, bytes);
    } else if (x.columns == 1) {
        how->methods->fold(totals.low, x.data, 1, totals.low);
    } else {
        const ptrdiff_t apart = (intptr_t)x.data - (intptr_t)totals.low;
        how->methods->fold_columns(totals.low, apart, 2, x.columns, totals.low);
    }
}

// Totals that lie apart are brought together first.
static void combine_strided(const job *how, char *totals, ptrdiff_t stride, block x) {
    const uf_movers *movers = uf_cpu.movers[how->size];
    const size_t halves = 1 + how->total->compensated;
    const ptrdiff_t apart = (ptrdiff_t)how->total->bytes;
    char *buffer = spare(how, x.data);
    for (size_t left = x.columns; left > 0; left -= x.columns) {
        x.columns = MIN(left, WORK_ITEMS / 2);
        if (how->turn > 0)
            movers->gather(buffer, totals, halves, apart, x.columns, stride);
        combine(how, (pair){buffer, buffer + x.columns * how->size}, x);
        movers->scatter(totals, buffer, halves, apart, x.columns, stride);
        x.data += x.columns * x.size;
        totals += (ptrdiff_t)x.columns * stride;
    }
}

INLINE void add_to(const job *how, char *totals, ptrdiff_t stride, block x) {
    if (stride == (ptrdiff_t)how->size || x.columns == 1)
        combine(how, (pair){totals, totals + how->total->compensated * how->total->bytes}, x);
    else
        combine_strided(how, totals, stride, x);
}

// Short sums that are the first of their totals need no buffer.
INLINE void add_across(const job *how, char *totals, ptrdiff_t stride, block x) {
    if (how->floats && x.columns <= UF_SHORT_SUM && how->turn == 0 && !how->total->compensated &&
        (x.rows == 1 || stride == sizeof(double)))
        fold_each_row(how->total->reducer, x, totals);
    else
        add_to(how, totals, stride, as_one_row(fold_across(how, x)));
}

void uf_add_terms(const uf_layout *layout, const uf_total *total, const uf_terms *terms,
                  char *totals, size_t turn, char (*work)[WORK_BYTES]) {
    const uf_reducer *reducer = total->reducer;
    const job how = {
        total, reducer->loop->methods, reducer->loop->size[0], reducer->adds_floats, turn, work};
    const ptrdiff_t *strides = layout->operand[total->operand].strides;
    block x = *terms;
    const bool across = total->axes & 1, down = total->axes & 2;
    if (reducer->cast)
        x = convert(&how, reducer->cast, x);
    if (across && down) {
        x = is_dense(x) ? x : fold_across(&how, x);
        add_across(&how, totals, 0, as_one_row(x));
    } else if (across) {
        add_across(&how, totals, strides[1], x);
    } else if (down) {
        const bool at_once = x.rows <= (how.floats ? UF_TREE_ROWS : 1);
        add_to(&how, totals, strides[0], at_once ? x : fold_down(&how, x));
    } else if (is_dense(x) && strides[1] == strides[0] * (ptrdiff_t)x.columns) {
        add_to(&how, totals, strides[0], as_one_row(x));
    } else {
        for (ptrdiff_t row = 0; row < (ptrdiff_t)x.rows; row++)
            add_to(&how, totals + row * strides[1], strides[0],
                   dense(x.data + row * x.stride, 1, x.columns, x.size));
    }
}
