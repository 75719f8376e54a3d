// Each thread's room for the buffers that are too large for its stack, of which a Python thread may
// have as little as 32 KB.
#pragma once

#include <stddef.h>

enum { UF_SCRATCH_BYTES = 48 << 10 };

// In the order in which they may be nested: the terms of reduced outputs and their folds, a task of
// the driver or of a gufunc, the casts on the way to a loop, and its `compute`.
typedef enum {
    UF_FOR_TERMS,
    UF_FOR_FOLDS,
    UF_FOR_TASK,
    UF_FOR_CASTS,
    UF_FOR_COMPUTE,
    UF_SCRATCH_AREAS
} uf_scratch_area;

// Aligned to a vector, and kept until the thread ends. NULL if memory has run out.
void *uf_scratch(uf_scratch_area area);

// The area if so many bytes fit in it, and otherwise new memory. NULL if memory has run out.
void *uf_borrow(uf_scratch_area area, size_t bytes);
void uf_give_back(void *memory, size_t bytes);
