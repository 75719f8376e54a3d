// A tile is a block of rows and columns small enough to stage in the first-level cache.
#pragma once

#include "driver.h"

enum { STAGING_BYTES = 24 << 10, LONGEST_MASKED_TILE = 1024 };

// How the tiles of one layout are computed. Axis 0 runs along a row, and axis 1 down a column.
typedef struct {
    const uf_loop *loop;
    const uf_layout *layout;
    size_t rows, columns; // of a whole tile
    size_t slot_bytes;    // of one operand's buffer
    uint64_t scalars;     // inputs with one value for each call of the kernel
    uint64_t strided;     // operands that have to be gathered or scattered
    bool flat;            // a tile takes one call of the kernel, not one for each row
    bool one_by_one;      // a row is computed where it lies, by the loop's serial method
    bool in_place;        // an input is the output
    bool stream;
} uf_tiling;

// One thread's buffers. An input that is the same from tile to tile, like a broadcast row, stays.
typedef struct {
    _Alignas(UF_MAX_VECTOR_BYTES) char bytes[STAGING_BYTES];
    const char *source[UF_MAX_OPERANDS];
    size_t rows, columns; // of the tile that `source` speaks of
} uf_staging;

// Whether a loop of floats gives its first input as it is.
bool uf_only_copies(const uf_loop *loop);

// Whether the next function takes rows of this length.
bool uf_runs_rows(const uf_loop *loop, size_t columns);

// Runs a loop's kernel on rows that lie `steps` bytes apart, with less ado for each than `compute`.
// No input may be the output.
uf_status uf_run_rows(const uf_loop *loop, char *const data[], const ptrdiff_t steps[],
                      uint64_t scalars, size_t rows, size_t columns);

// Tiles have two axes, so a layout with one gets a second.
INLINE void uf_ensure_rows(uf_layout *layout, int operands) {
    if (layout->ndim == 1) {
        layout->shape[layout->ndim++] = 1;
        for (int k = 0; k < operands; k++)
            layout->operand[k].strides[1] = 0;
    }
}

int uf_longest_outer_axis(const uf_layout *layout);

// In bytes, as it is staged.
INLINE size_t uf_widest_item(const uf_loop *loop) {
    size_t widest = loop->halves ? sizeof(float) : 1;
    for (int k = 0; k < loop->operands; k++)
        widest = MAX(widest, loop->size[k]);
    return widest;
}

// Finds `scalars` and `strided`, given the shape of a tile and whether it is flat.
void uf_classify_operands(uf_tiling *tiling);

// In nanoseconds per element on one thread.
double uf_tiling_cost(const uf_tiling *tiling);

// `at` points to each operand's first element in the tile.
uf_status uf_compute_tile(const uf_tiling *tiling, uf_staging *staging, char *const at[],
                          size_t rows, size_t columns);

// The same for one row of a masked layout. It moves `at` along.
uf_status uf_compute_masked(const uf_tiling *tiling, uf_staging *staging, char *at[],
                            size_t columns);
