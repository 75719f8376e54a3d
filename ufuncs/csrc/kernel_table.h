// The table of kernels. The build generates it (tools/extension/kernel_table.py).
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;
    char dtype[8];
} uf_key;

// In the order of strcmp, by name and then by dtype.
extern const uf_key uf_keys[];
extern const size_t uf_key_count;

typedef struct {
    const char *name;
    size_t vector_bytes;
    const void *const *const *symbols; // per key, the address of its UF_SYMBOL
} uf_built_tier;

// From the narrowest up, and then one without a name.
extern const uf_built_tier uf_built_tiers[];
