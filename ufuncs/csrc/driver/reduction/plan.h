// How a reduction is cut up. One reduced axis runs down a tile and one kept axis across it. A strip
// is all the tiles that make one row of totals, and a piece is a thread's share of a strip.
#pragma once

#include "reduction.h"

enum {
    TILE_BYTES = 16 << 10, // so that a tile and its cast stay in the first-level cache
    STRIP_BYTES = TILE_BYTES / UF_TREE_ROWS,
    MOST_PENDING = 20, // rows of totals that wait to be combined
};

typedef struct {
    // In its axes, `down` and `across` count tiles.
    const uf_reduction *call;
    const uf_methods *methods; // of the totals' dtype
    size_t size;               // of a total
    bool folds;                // the elements may be combined in any order
    bool converts;             // they need a cast, a swap or the mask
    bool by_lines;             // a tile goes one column after another, not row by row
    uf_axis down, across;      // in elements
    int down_at, across_at;    // their places among the reduced and the kept axes
    int segments_at;           // the kept axis that counts the segments of reduceat, or -1
    size_t capacity;           // the elements that a buffer holds
    size_t rows, columns;      // of a whole tile
    size_t strips, tiles;      // in all, and in a strip
    size_t pieces;             // of a strip
    double nanoseconds;        // on one thread
    char initial[UF_MAX_ITEM], neutral[UF_MAX_ITEM]; // as totals
} uf_plan;

void uf_plan_reduction(uf_plan *plan, uf_reduction *call);

enum { SMALL_SIDE = 16 }; // elements

// Such a matrix goes along the axis that is contiguous, with a plan or without.
INLINE bool uf_is_small_matrix(const uf_reduction *call) {
    const uf_axis *down = call->reduced.axis, *across = call->kept.axis;
    return call->kept.count == 1 && call->reduced.count == 1 && !call->starts &&
           down->length <= SMALL_SIDE && across->length <= SMALL_SIDE &&
           (down->x == (ptrdiff_t)call->x_size) != (across->x == (ptrdiff_t)call->x_size);
}

// small.c: false if the call needs a plan.
bool uf_reduce_small(const uf_reduction *call, uf_status *status);
