// The CPU tier in use, and the way to its kernels.
#pragma once

#include "kernel.h"
#include "summation.h"

enum { UF_MAX_ITEM = 16 }; // bytes

// Room for an item of any dtype, in its first bytes.
typedef struct {
    uint64_t words[UF_MAX_ITEM / sizeof(uint64_t)];
} uf_item;

typedef struct {
    const char *name;
    size_t vector_bytes;
    const uf_movers *movers[UF_MAX_ITEM + 1]; // by item size
    const uf_halves *halves;
    const uf_summation *summations[9]; // by the size of a float
    const uf_kernel *copies[9];        // likewise
    const uf_kernel *largest_index;    // maximum, of size_t
} uf_tier;

extern uf_tier uf_cpu;

// The index-th tier that this build has and this CPU runs, from the baseline up. NULL follows the
// last, and there the indices end.
const char *uf_available_tier(int index);

// Called once, at import, with an index for which uf_available_tier gives a name.
void uf_choose_tier(int index);

// What a file compiled per dtype defines as UF_SYMBOL(name), for a dtype such as "f32" on the
// chosen tier. NULL unless an operator's record or HELPERS in tools/extension/kernel_table.py asks
// for it.
const void *uf_find(const char *name, const char *dtype);
