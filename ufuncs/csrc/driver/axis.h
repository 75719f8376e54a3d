// Whole reductions over one axis of a contiguous array, with the bits that NumPy gets by calling
// the inner loop piece by piece, but on all threads and without the cost of a call for each row.
#pragma once

#include "driver.h"

// x has the shape (outer, length, inner), and the result (outer, inner). No size is zero.
typedef struct {
    const uf_loop *loop; // has methods, and is not one of float16
    const char *x;
    char *out;
    const char *identity; // NULL: start from the first element
    size_t outer, length, inner;
    // For reduceat: x has the shape (length), and each of the `outer` results starts at one of
    // these.
    const ptrdiff_t *starts;
} uf_reduction;

// The status tells all, and the hardware's flags are left as they were.
uf_status uf_reduce_axis(const uf_reduction *reduction);
