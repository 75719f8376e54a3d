// ufunc.at on rows, and for the operators that are too costly to spend a vector on each element.
#pragma once

#include "driver.h"

typedef struct {
    const uf_loop *loop; // of one or two inputs, and one dtype
    char *array;
    ptrdiff_t stride;       // from slot to slot, in bytes
    size_t width;           // a slot's contiguous elements
    char *values;           // NULL for one input
    ptrdiff_t value_stride; // zero, or the size of an item
} uf_update;

// The positions are in range. The status tells all, and the hardware's flags are left as they were.
uf_status uf_update_at(const uf_update *update, const size_t *positions, size_t count);
