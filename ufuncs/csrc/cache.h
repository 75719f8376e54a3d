// A cache of freed arrays, in front of another allocator. Memory that comes straight from the
// system costs a page fault for every page, which is more than most operators cost.
//
// Every block is the other allocator's, in the size that was asked for, so either can free it.
#pragma once

#include <stddef.h>

// Below this, malloc keeps freed blocks itself.
enum { UF_LEAST_CACHED = 1 << 17 };

// As NumPy's PyDataMemAllocator. Its functions must work on any thread for large blocks.
typedef struct {
    void *context;
    void *(*allocate)(void *context, size_t bytes);
    void *(*allocate_zeros)(void *context, size_t count, size_t size);
    void *(*reallocate)(void *context, void *memory, size_t bytes);
    void (*release)(void *context, void *memory, size_t bytes);
} uf_allocator;

// `bound` is in bytes. If it is negative, the bound grows with the most memory that was in use.
// Returns the cache, which ignores its own context.
uf_allocator uf_start_cache(uf_allocator behind, ptrdiff_t bound);

// How many blocks have been reused, and the bytes that are kept now.
size_t uf_cache_hits(void);
size_t uf_cache_bytes(void);
