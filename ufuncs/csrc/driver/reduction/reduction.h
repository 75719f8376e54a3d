// Reductions and accumulations over any axes of a strided array, on all threads. How the elements
// are grouped depends on the shape and the strides alone, so no result depends on the threads.
//
// An operator that has folds is reduced as a tree along every axis, so a float sum does not drift.
// Any other, and every accumulation, goes in NumPy's order.
#pragma once

#include "../driver.h"

typedef struct {
    size_t length;
    ptrdiff_t x, out, mask; // strides, in bytes
} uf_axis;

typedef struct {
    int count;
    uf_axis axis[UF_MAX_DIMS + 1]; // the last is the planner's
} uf_axes;

// The totals have the loop's dtype, except that float16 is folded as float32.
typedef struct {
    const uf_loop *loop; // has methods
    const char *x;       // not empty; need not be aligned
    size_t x_size;       // of an item
    uf_cast swap, cast;  // to the machine's byte order, then to the totals' dtype; or NULL
    char *out;           // overlaps nothing else
    const char *initial; // NULL: start from the first element
    bool accumulates;    // keep every running total, along the one reduced axis
    bool may_guess;      // a step whose result is thrown away leaves no flag that counts
    uf_axes kept, reduced;

    // Unless `mask` is NULL, `neutral` stands in for each element at which it is false.
    const char *mask, *neutral;
    const uf_kernel *where; // of the totals' dtype

    // For reduceat, unless `starts` is NULL: the one reduced axis is cut at these positions, and
    // its `out` stride leads from one segment's result to the next.
    const ptrdiff_t *starts;
    size_t segments;
} uf_reduction;

// It rewrites the axes. The status tells all, and the hardware's flags are left as they were.
uf_status uf_reduce(uf_reduction *reduction);

// NumPy's inner loop: *total = *total op x[0] op x[1] ..., for a loop that folds or is one of
// float16. The hardware's flags are left as they fall.
uf_status uf_reduce_run(const uf_loop *loop, char *total, const char *x, ptrdiff_t stride,
                        size_t count);
