// How a call with reduced outputs is cut up. A tile has columns along axis 0 and rows along axis 1.
// A piece is a box of tiles that one thread goes through in order. Pieces that have terms of the
// same totals each keep a copy of them, and the copies are combined at the end.
#pragma once

#include "../tile.h"
#include "totals.h"

enum {
    WORK_ITEMS = 2048, // totals that a work buffer holds
    SHORT_ROW = 12,    // elements; shorter rows are transposed to be folded, but for sums of floats
    LONGEST_CHAIN = 8, // tiles that are added in a row before the rounding errors count
    CONDENSED_AT = WORK_ITEMS * sizeof(double), // in an output's buffer, after so many terms
    // A mover may write one vector past its last element.
    WORK_BYTES = WORK_ITEMS * sizeof(double) + UF_MAX_VECTOR_BYTES,
};

// A reduced output.
typedef struct {
    const uf_reducer *reducer;
    char *copies;     // the output itself if one is enough
    size_t bytes;     // of a copy
    uint8_t operand;  // its place in the layout
    uint8_t axes;     // bit a: it is reduced along axis a
    uint8_t sharers;  // how many pieces have terms of each total
    bool compensated; // a copy has a second half, to which the first is carried over now and then
    bool narrows;     // each tile finishes a run of totals, which goes to the reducer's `singles`
} uf_total;

typedef struct {
    const uf_layout *layout;
    uf_tiling tiling;     // computes a tile, or as much of one as its buffers hold
    size_t rows, columns; // of a whole tile
    size_t tiles[UF_MAX_DIMS], cuts[UF_MAX_DIMS]; // how many tiles and pieces lie along each axis
    size_t elements, pieces;
    size_t terms_bytes; // of the buffer for one output's terms
    bool sums;
    bool condenses;    // a tile is part of a row, and its terms are condensed as they come
    bool copies_input; // the terms are the first input, and are read where they lie
    int count;
    uf_total total[UF_MAX_OPERANDS];
    uf_layout terms; // the layout, but with those buffers for the reduced outputs
} uf_totals_plan;

// Sorts and merges the axes, of which two remain at the least.
void uf_order_axes(const uf_loop *loop, uf_layout *layout);

// For a layout in that order.
void uf_plan_totals(uf_totals_plan *plan, const uf_loop *loop, const uf_layout *layout,
                    const uf_reducer reducers[]);

// Operand k, as it is before any cut.
INLINE uf_total uf_total_at(const uf_layout *layout, int k, const uf_reducer *reducer) {
    uf_total total = {reducer, layout->operand[k].data, reducer->loop->size[0], k, 0, 1, 0, 0};
    for (int axis = 0; axis < layout->ndim; axis++) {
        if (layout->operand[k].strides[axis] == 0)
            total.axes |= 1 << axis;
        else
            total.bytes *= layout->shape[axis];
    }
    return total;
}

// The flags that folding has raised, if they count. It leaves those from `before`.
INLINE uf_status uf_flags_of_folds(bool sums, uf_status before) {
    const uf_status raised = uf_swap_flags(before);
    return sums ? raised : 0;
}

// Whether a layout in order is one small tile that needs no staging, and so no plan.
bool uf_is_plain_tile(const uf_loop *loop, const uf_layout *layout, const uf_reducer reducers[]);
uf_status uf_run_plain_tile(const uf_loop *loop, const uf_layout *layout,
                            const uf_reducer reducers[], bool sums);

// Rows of contiguous values.
typedef struct {
    const char *data;
    ptrdiff_t stride;
    size_t rows, columns;
    size_t size; // of a value
} uf_terms;

// Condenses terms of a tile from `first` on, which is at a whole group. Sums of floats get a vector
// of totals for each group, and the others one total for all.
INLINE void uf_condense(const uf_reducer *reducer, const char *terms, size_t size, size_t first,
                        size_t count, char *to) {
    if (reducer->adds_floats)
        uf_cpu.summations[size]->condense(terms, count,
                                          to + first / UF_TERM_GROUP * uf_cpu.vector_bytes);
    else
        reducer->loop->methods->fold(first ? to : NULL, terms, count, to);
}

// How many totals that makes of a tile.
INLINE size_t uf_count_condensed(const uf_reducer *reducer, size_t terms) {
    const size_t groups = (terms + UF_TERM_GROUP - 1) / UF_TERM_GROUP;
    return reducer->adds_floats ? groups * uf_cpu.vector_bytes / sizeof(double) : 1;
}

// Takes a tile's terms into the totals that they belong to, which have had `turn` tiles before.
// `work` is two buffers.
void uf_add_terms(const uf_layout *layout, const uf_total *total, const uf_terms *terms,
                  char *totals, size_t turn, char (*work)[WORK_BYTES]);
