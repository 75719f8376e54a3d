// The positions of the extremes along the middle axis of a contiguous array of floats.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *values; // of shape (blocks, length, columns), with a length from 1 to 2**24
    ptrdiff_t *positions;
    size_t blocks, length, columns;
    bool greatest;
} uf_extremes;

// The first of equal ones counts, and a NaN comes before all.
typedef void (*uf_find_extremes)(const uf_extremes *search);
