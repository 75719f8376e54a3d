// Aligned memory, to be given back with free.
#pragma once

#include <stdlib.h>

// NULL if there is no room. Unlike macOS's aligned_alloc, it takes any number of bytes.
static inline void *uf_allocate(size_t alignment, size_t bytes) {
    void *memory;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memory : NULL;
}
