// What the two ways to compute take's gradient have in common. Both sum in float64.
#pragma once

#include "../simd/totals.h"
#include "indices.h"

#include <stdlib.h>

typedef struct {
    index_list indices;
    uf_matrices g, out;
    size_t problems, columns;
    bool half;
    bool contiguous; // along the rows of both g and out
} scattering;

// function(..., half), compiled for each value that `half` can have.
#define BY_STORAGE(job, function, ...)                                                             \
    (UF_FLOAT32 && (job)->half ? function(__VA_ARGS__, true) : function(__VA_ARGS__, false))
