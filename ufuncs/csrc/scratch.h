// Each thread's room for the buffers that are too large for its stack, of which a Python thread may
// have as little as 32 KB.
#pragma once

enum { UF_SCRATCH_BYTES = 48 << 10 };

// In the order in which they may be nested: a task of the driver or of a gufunc, the casts on the
// way to a loop, and its `compute`.
typedef enum { UF_FOR_TASK, UF_FOR_CASTS, UF_FOR_COMPUTE, UF_SCRATCH_AREAS } uf_scratch_area;

// Aligned to a vector, and kept until the thread ends. NULL if memory has run out.
void *uf_scratch(uf_scratch_area area);
