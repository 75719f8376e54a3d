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
} uf_total;

typedef struct {
    const uf_layout *layout;
    uf_tiling tiling;     // computes a tile, or as much of one as its buffers hold
    size_t rows, columns; // of a whole tile
    size_t tiles[UF_MAX_DIMS], cuts[UF_MAX_DIMS]; // how many tiles and pieces lie along each axis
    size_t elements, pieces;
    size_t terms_bytes; // of the buffer for one output's terms
    bool sums;
    bool copies_input; // the terms are the first input, and are read where they lie
    int count;
    uf_total total[UF_MAX_OPERANDS];
    uf_layout terms; // the layout, but with those buffers for the reduced outputs
} uf_totals_plan;

// It rewrites the layout.
void uf_plan_totals(uf_totals_plan *plan, const uf_loop *loop, uf_layout *layout,
                    const uf_reducer reducers[]);

// A tile's terms of one output, and the totals that they belong to.
typedef struct {
    const char *terms;
    size_t rows, columns;
    char *totals;
    size_t turn; // how many tiles these totals have had
} uf_terms;

// `work` is two buffers.
void uf_add_terms(const uf_totals_plan *plan, const uf_total *total, const uf_terms *tile,
                  char (*work)[WORK_BYTES]);
