// Not _Thread_local: the C library aborts the process if it cannot allocate such a variable.
#include "scratch.h"

#include "kernel.h"
#include "platform/memory.h"
#include "platform/threads.h"

static uf_key keys[UF_SCRATCH_AREAS];
static bool has_key[UF_SCRATCH_AREAS];

__attribute__((constructor)) static void create_keys(void) {
    for (int area = 0; area < UF_SCRATCH_AREAS; area++)
        has_key[area] = uf_create_key(&keys[area], uf_free);
}

void *uf_scratch(uf_scratch_area area) {
    if (UNLIKELY(!has_key[area]))
        return NULL;
    void *memory = uf_get_own(keys[area]);
    if (UNLIKELY(memory == NULL)) {
        memory = uf_allocate(UF_MAX_VECTOR_BYTES, UF_SCRATCH_BYTES);
        if (!uf_set_own(keys[area], memory)) {
            uf_free(memory);
            return NULL;
        }
    }
    return memory;
}

void *uf_borrow(uf_scratch_area area, size_t bytes) {
    return bytes <= UF_SCRATCH_BYTES ? uf_scratch(area)
                                     : uf_allocate_in_huge_pages(UF_MAX_VECTOR_BYTES, bytes);
}

void uf_give_back(void *memory, size_t bytes) {
    if (bytes > UF_SCRATCH_BYTES)
        uf_free(memory);
}
