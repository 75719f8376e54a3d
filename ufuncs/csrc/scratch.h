// Each thread's room for the buffers that are too large for its stack, of which a Python thread may
// have as little as 32 KB.
#pragma once

enum { UF_SCRATCH_BYTES = 48 << 10 };

// A task of the driver or of a gufunc has the first. A loop's `compute`, called within one, has the
// second.
typedef enum { UF_FOR_TASK, UF_FOR_COMPUTE, UF_SCRATCH_AREAS } uf_scratch_area;

// Aligned to a vector, and kept until the thread ends. NULL if memory has run out.
void *uf_scratch(uf_scratch_area area);
