// Threads, and the ways in which they wait for each other.
#pragma once

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

typedef pthread_t uf_thread;

// Starts a thread that takes no signals and runs on the process's CPUs. False if the system
// refuses.
bool uf_start_thread(uf_thread *thread, void *(*run)(void *), void *argument);

static inline void uf_join(uf_thread thread) { pthread_join(thread, NULL); }
static inline void uf_yield(void) { sched_yield(); }

// `after` runs in both processes.
static inline void uf_around_fork(void (*before)(void), void (*after)(void)) {
    pthread_atfork(before, after, after);
}

typedef pthread_mutex_t uf_mutex;
#define UF_UNLOCKED PTHREAD_MUTEX_INITIALIZER

static inline void uf_lock(uf_mutex *mutex) { pthread_mutex_lock(mutex); }
static inline void uf_unlock(uf_mutex *mutex) { pthread_mutex_unlock(mutex); }

typedef pthread_cond_t uf_condition;

static inline void uf_create_condition(uf_condition *made) { pthread_cond_init(made, NULL); }
static inline void uf_destroy_condition(uf_condition *made) { pthread_cond_destroy(made); }
static inline void uf_notify(uf_condition *condition) { pthread_cond_signal(condition); }
static inline void uf_wait(uf_condition *condition, uf_mutex *held) {
    pthread_cond_wait(condition, held);
}

// For less than a second. It may return early.
void uf_wait_at_most(uf_condition *condition, uf_mutex *held, int nanoseconds);

// Names a pointer of which each thread has its own, at first NULL.
typedef pthread_key_t uf_key;

// When a thread ends, `release` gets its pointer.
static inline bool uf_create_key(uf_key *key, void (*release)(void *)) {
    return pthread_key_create(key, release) == 0;
}
static inline void *uf_get_own(uf_key key) { return pthread_getspecific(key); }
static inline bool uf_set_own(uf_key key, void *own) { return pthread_setspecific(key, own) == 0; }
