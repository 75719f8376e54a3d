// Aligned memory.
#pragma once

#include <stdlib.h>
#include <sys/mman.h>

// NULL if there is no room. Unlike macOS's aligned_alloc, it takes any number of bytes.
static inline void *uf_allocate(size_t alignment, size_t bytes) {
    void *memory;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memory : NULL;
}

// The same for memory that is read at random. With small pages, nearly every such access to a
// large block would miss the TLB.
static inline void *uf_allocate_in_huge_pages(size_t alignment, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t page = 2 << 20;
    if (bytes >= 2 * page) {
        const size_t whole = (bytes + page - 1) & -page;
        void *memory = uf_allocate(page, whole);
        if (memory)
            madvise(memory, whole, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return uf_allocate(alignment, bytes);
}

// Gives back what those two return, which not every system's `free` takes.
static inline void uf_free(void *memory) { free(memory); }
