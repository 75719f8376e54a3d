#include "cache.h"

#include <stdatomic.h>
#include <string.h>

#include "platform/heap.h"
#include "platform/threads.h"

enum {
    SLOTS = 64,
    LEAST_BOUND = 60 << 20,
    TICK = 400000000, // nanoseconds
    MOST_TICKS = 3,   // that a block is kept for
};

typedef struct {
    void *memory;
    size_t bytes;
    int ticks;
} block;

typedef struct {
    block blocks[SLOTS]; // the oldest first
    int count;
} block_list;

// The allocator behind may wait for the GIL, so it is never called with the mutex held.
static struct {
    uf_allocator behind;
    ptrdiff_t bound;
    uf_mutex mutex;
    block_list kept;
    size_t kept_bytes, used_bytes, most_used_bytes;
    _Atomic size_t hits;
    // A thread gives back what has lain idle, and ends when nothing is kept.
    enum { ABSENT, RUNNING, ENDED } reaper_state;
    uf_thread reaper;
    uf_condition wake;
    bool forking;
} cache = {.mutex = UF_UNLOCKED};

static block take_out(int slot) {
    block *blocks = cache.kept.blocks, taken = blocks[slot];
    memmove(blocks + slot, blocks + slot + 1, (size_t)(--cache.kept.count - slot) * sizeof taken);
    cache.kept_bytes -= taken.bytes;
    return taken;
}

static void evict_oldest(block_list *evicted) { evicted->blocks[evicted->count++] = take_out(0); }

static void give_back(const block_list *evicted) {
    for (const block *b = evicted->blocks; b < evicted->blocks + evicted->count; b++)
        cache.behind.release(cache.behind.context, b->memory, b->bytes);
}

// Returns whether anything was kept.
static bool empty(void) {
    block_list evicted;
    evicted.count = 0;
    uf_lock(&cache.mutex);
    while (cache.kept.count)
        evict_oldest(&evicted);
    uf_unlock(&cache.mutex);
    give_back(&evicted);
    return evicted.count > 0;
}

static void *reap(void *unused) {
    uf_lock(&cache.mutex);
    while (cache.kept.count && !cache.forking) {
        uf_wait_at_most(&cache.wake, &cache.mutex, TICK);
        block_list evicted;
        evicted.count = 0;
        for (int slot = 0; slot < cache.kept.count; slot++)
            cache.kept.blocks[slot].ticks++;
        while (cache.kept.count && cache.kept.blocks[0].ticks >= MOST_TICKS)
            evict_oldest(&evicted);
        uf_unlock(&cache.mutex);
        give_back(&evicted);
        uf_lock(&cache.mutex);
        if (evicted.count && !cache.kept.count) {
            uf_unlock(&cache.mutex);
            uf_trim_heap();
            uf_lock(&cache.mutex);
        }
    }
    cache.reaper_state = ENDED;
    uf_unlock(&cache.mutex);
    return unused;
}

// With the mutex held. Nothing is kept without one.
static bool has_reaper(void) {
    if (cache.forking)
        return false;
    if (cache.reaper_state == ENDED)
        uf_join(cache.reaper);
    if (cache.reaper_state != RUNNING)
        cache.reaper_state = uf_start_thread(&cache.reaper, reap, NULL) ? RUNNING : ABSENT;
    return cache.reaper_state == RUNNING;
}

// The thread would not survive a fork, and the blocks would be copied page by page.
static void before_fork(void) {
    for (uf_lock(&cache.mutex); cache.forking; uf_lock(&cache.mutex)) {
        uf_unlock(&cache.mutex);
        uf_yield();
    }
    cache.forking = true;
    const bool has_thread = cache.reaper_state != ABSENT;
    uf_notify(&cache.wake);
    uf_unlock(&cache.mutex);
    if (has_thread)
        uf_join(cache.reaper);
    empty();
    uf_lock(&cache.mutex);
    cache.reaper_state = ABSENT;
}

static void after_fork(void) {
    cache.forking = false;
    uf_unlock(&cache.mutex);
}

// The newest block that is at most a quarter too large, as it is the likeliest in the CPU's cache.
static block find(size_t bytes) {
    block found = {0};
    uf_lock(&cache.mutex);
    for (int slot = cache.kept.count - 1; slot >= 0 && !found.memory; slot--)
        if (cache.kept.blocks[slot].bytes - bytes <= bytes / 4)
            found = take_out(slot);
    uf_unlock(&cache.mutex);
    return found;
}

static void count_as_used(size_t bytes) {
    uf_lock(&cache.mutex);
    cache.used_bytes += bytes;
    if (cache.used_bytes > cache.most_used_bytes)
        cache.most_used_bytes = cache.used_bytes;
    uf_unlock(&cache.mutex);
}

static void *allocate(void *unused, size_t bytes) {
    (void)unused;
    void *context = cache.behind.context;
    if (bytes < UF_LEAST_CACHED) {
        void *memory = cache.behind.allocate(context, bytes);
        return memory || !empty() ? memory : cache.behind.allocate(context, bytes);
    }
    const block found = find(bytes);
    void *memory = found.memory;
    if (memory) {
        atomic_fetch_add_explicit(&cache.hits, 1, memory_order_relaxed);
        void *trimmed =
            found.bytes > bytes ? cache.behind.reallocate(context, memory, bytes) : NULL;
        memory = trimmed ? trimmed : memory;
    } else if (!(memory = cache.behind.allocate(context, bytes)) && empty()) {
        memory = cache.behind.allocate(context, bytes);
    }
    if (memory)
        count_as_used(bytes);
    return memory;
}

// Passed on, since the system's zeros cost nothing until they are used.
static void *allocate_zeros(void *unused, size_t count, size_t size) {
    (void)unused;
    void *memory = cache.behind.allocate_zeros(cache.behind.context, count, size);
    return memory || !empty() ? memory
                              : cache.behind.allocate_zeros(cache.behind.context, count, size);
}

static void *reallocate(void *unused, void *old, size_t bytes) {
    (void)unused;
    void *memory = cache.behind.reallocate(cache.behind.context, old, bytes);
    return memory || !empty() ? memory : cache.behind.reallocate(cache.behind.context, old, bytes);
}

// A quarter of the most that has been in use can raise the program's peak by no more than that.
// The count of it errs upwards: a block may never be touched, or be freed past the cache. The
// system's figure includes what is kept, hence the fifth, and may be that of a parent process.
static size_t bound(size_t wanted) {
    if (cache.bound >= 0)
        return (size_t)cache.bound;
    const size_t counted = cache.most_used_bytes / 4;
    if (wanted <= LEAST_BOUND || counted <= LEAST_BOUND)
        return LEAST_BOUND;
    const size_t measured = uf_peak_resident_bytes() / 5;
    const size_t least = counted < measured ? counted : measured;
    return least > LEAST_BOUND ? least : LEAST_BOUND;
}

static void release(void *unused, void *memory, size_t bytes) {
    (void)unused;
    if (bytes < UF_LEAST_CACHED || !memory) {
        cache.behind.release(cache.behind.context, memory, bytes);
        return;
    }
    block_list evicted;
    evicted.count = 0;
    uf_lock(&cache.mutex);
    cache.used_bytes -= bytes < cache.used_bytes ? bytes : cache.used_bytes;
    const size_t most = bound(cache.kept_bytes + bytes);
    if (bytes <= most && has_reaper()) {
        while (cache.kept.count == SLOTS || cache.kept_bytes + bytes > most)
            evict_oldest(&evicted);
        cache.kept.blocks[cache.kept.count++] = (block){memory, bytes, 0};
        cache.kept_bytes += bytes;
    } else {
        evicted.blocks[evicted.count++] = (block){memory, bytes, 0};
    }
    uf_unlock(&cache.mutex);
    give_back(&evicted);
}

uf_allocator uf_start_cache(uf_allocator behind, ptrdiff_t most_bytes) {
    cache.behind = behind;
    cache.bound = most_bytes;
    uf_create_condition(&cache.wake);
    uf_around_fork(before_fork, after_fork);
    return (uf_allocator){NULL, allocate, allocate_zeros, reallocate, release};
}

size_t uf_cache_hits(void) { return atomic_load_explicit(&cache.hits, memory_order_relaxed); }

size_t uf_cache_bytes(void) {
    uf_lock(&cache.mutex);
    const size_t bytes = cache.kept_bytes;
    uf_unlock(&cache.mutex);
    return bytes;
}
