// Several loops with the same operands, run as one loop with an output for each, so that their
// inputs come from memory once. The gradients of an operator are computed this way.
#pragma once

#include "driver.h"

typedef struct {
    uf_loop loop;
    const uf_loop *members[UF_MAX_INPUTS];
} uf_bundle;

// No output may be an input.
void uf_bundle_loops(uf_bundle *bundle, const uf_loop *const members[], int count);
