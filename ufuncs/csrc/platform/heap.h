// The C library's heap, and the process's use of memory.
#pragma once

#include <stdlib.h>
#include <sys/resource.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

// glibc gives the system no freed block that lies below one in use, unless it is asked.
static inline void uf_trim_heap(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static inline size_t uf_peak_resident_bytes(void) {
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) != 0)
        return 0;
#ifdef __APPLE__
    return (size_t)usage.ru_maxrss;
#else
    return (size_t)usage.ru_maxrss * 1024;
#endif
}
