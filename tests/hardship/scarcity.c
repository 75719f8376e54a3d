// Preloaded before glibc, it refuses a chosen allocation, or any further thread.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_memalign(size_t, size_t);
void __libc_free(void *);

enum { LARGE = 1 << 18, MOST_BLOCKS = 256 };

// While `watching`, the allocations that count are the extension's own and the large ones of
// arrays. The one that takes `countdown` to zero fails, and `alive` is how many are not yet freed.
atomic_int watching, countdown, alive, threads_left = -1;
static void *_Atomic blocks[MOST_BLOCKS];

static int counts(size_t size, void *caller) {
    Dl_info library;
    return watching && dladdr(caller, &library) &&
           (strstr(library.dli_fname, "ufuncs/_kernels") ||
            (size >= LARGE && strstr(library.dli_fname, "_multiarray_umath")));
}

static int exchange(void *from, void *to) {
    for (int i = 0; i < MOST_BLOCKS; i++) {
        void *expected = from;
        if (blocks[i] == from && atomic_compare_exchange_strong(&blocks[i], &expected, to))
            return 1;
    }
    return 0;
}

static void *remember(void *block) {
    alive++;
    exchange(NULL, block);
    return block;
}

#define ALLOCATE(size, call)                                                                       \
    (!counts(size, __builtin_return_address(0)) ? call : --countdown ? remember(call) : NULL)

void *malloc(size_t size) { return ALLOCATE(size, __libc_malloc(size)); }
void *calloc(size_t n, size_t size) { return ALLOCATE(n * size, __libc_calloc(n, size)); }

int posix_memalign(void **block, size_t to, size_t size) {
    *block = ALLOCATE(size, __libc_memalign(to, size));
    return *block ? 0 : ENOMEM;
}

void free(void *block) {
    if (block && alive)
        alive -= exchange(block, NULL);
    __libc_free(block);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
    if (threads_left == 0)
        return EAGAIN;
    threads_left -= threads_left > 0;
    __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
    return create(thread, attributes, run, argument);
}
