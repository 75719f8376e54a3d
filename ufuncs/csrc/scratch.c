// Not _Thread_local: the C library aborts the process if it cannot allocate such a variable.
#include "scratch.h"

#include "allocate.h"
#include "kernel.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_key_t keys[UF_SCRATCH_AREAS];
static bool has_key[UF_SCRATCH_AREAS];

__attribute__((constructor)) static void create_keys(void) {
    for (int area = 0; area < UF_SCRATCH_AREAS; area++)
        has_key[area] = pthread_key_create(&keys[area], free) == 0;
}

void *uf_scratch(uf_scratch_area area) {
    if (UNLIKELY(!has_key[area]))
        return NULL;
    void *memory = pthread_getspecific(keys[area]);
    if (UNLIKELY(memory == NULL)) {
        memory = uf_allocate(UF_MAX_VECTOR_BYTES, UF_SCRATCH_BYTES);
        if (pthread_setspecific(keys[area], memory) != 0) {
            free(memory);
            return NULL;
        }
    }
    return memory;
}
