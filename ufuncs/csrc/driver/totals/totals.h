// Outputs that are reduced as they are computed, so that their terms never leave the caches. How
// the terms are grouped depends on the shape and the strides alone, not on the threads or dtypes.
#pragma once

#include "../driver.h"

// How one output's terms become totals.
typedef struct {
    const uf_loop *loop; // combines two totals, and has folds; NULL to store the terms
    uf_cast cast;        // from terms to totals, or from float16 to float32; or NULL
    bool adds_floats;    // the totals are float64
    // Where float32 totals are wanted, or NULL. They are written in place of the output if each is
    // finished within a tile. Otherwise the call sets this to NULL.
    float *singles;
    uf_cast narrow;
} uf_reducer;

// As uf_call, for a layout that need not be simplified, and with a reducer for each output. One
// that is reduced is contiguous, has the totals' dtype, and has a stride of zero along the axes
// that it is reduced over. `sums` start from zero, and raise flags of their own.
uf_status uf_call_reduced(const uf_loop *loop, uf_layout *layout, uf_reducer reducers[], bool sums);
