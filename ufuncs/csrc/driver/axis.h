// Whole reductions and accumulations over one axis of an array, with the bits that NumPy
// gets by calling the inner loop piece by piece, but on all threads and without a call for each
// row.
#pragma once

#include "driver.h"

enum { UF_NARROW = 24 }; // columns; fewer are done one by one

// x has the shape (outer, length, inner). No size is zero.
typedef struct {
    const uf_loop *loop; // has methods; one of float16 only for columns that go one by one
    const char *x;
    size_t x_size; // of an item
    uf_cast cast;  // from x's dtype to the loop's, or NULL
    char *out;
    const char *identity; // NULL: start from the first element
    size_t outer, length, inner;
    size_t plane_step,
        row_step; // in items of x, along its first two axes; the last has a step of 1
    // For reduceat: x has the shape (length), and each of the `outer` results starts at one of
    // these.
    const ptrdiff_t *starts;
} uf_axis;

// Of both, the status tells all, and the hardware's flags are left as they were.

// The result has the shape (outer, inner).
uf_status uf_reduce_axis(const uf_axis *axis);

// The result has the shape of x. There is no identity.
uf_status uf_accumulate_axis(const uf_axis *axis);
