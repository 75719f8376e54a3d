// Distinct function pointers for NumPy's table of loops. Replacing a loop in one of NumPy's own
// ufuncs swaps the function alone, not its data, so the function has to know which loop it is.
#pragma once

#include <stddef.h>

typedef void (*uf_table_loop)(char **data, const ptrdiff_t *count, const ptrdiff_t *strides,
                              void *context);

// A function that calls `loop` with `context` in place of the one that it is given. It stays valid
// for good. NULL once all are taken.
uf_table_loop uf_bind(uf_table_loop loop, void *context);
