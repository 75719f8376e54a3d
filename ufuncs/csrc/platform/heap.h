// The C library's heap.
#pragma once

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

// glibc gives the system no freed block that lies below one in use, unless it is asked.
static inline void uf_trim_heap(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
