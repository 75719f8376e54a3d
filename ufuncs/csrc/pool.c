// A pool without barriers. The caller works too, every thread starts on its own part of the range
// (so that caches stay warm from call to call) and then claims chunks of the others' parts, and
// nobody waits for a worker that has not started. OpenMP's barrier, by contrast, stalls whenever
// another pool holds a core.
#include "pool.h"

#include "simd/state.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>

// Times, in nanoseconds.
enum {
    WAKING_PAYS = 40000,    // work that is worth a system call to wake a sleeper
    SHORTEST_CHUNK = 3000,  // claiming a chunk should be cheap beside running it
    LONGEST_CHUNK = 50000,  // and the last chunk should not keep the others waiting
    BUSY_SPIN = 20000,      // a waiting thread holds on to its core this long,
    POLITE_SPIN = 150000,   // then offers it to others, then sleeps
    MOST_CREDIT = 20000000, // see settle()
    LONGEST_REST = 500000000,
};
enum { CACHE_LINE = 128, WORKER_STACK = 1 << 20 };

// The job's state is one word, so that a worker joins it with one compare-and-swap.
// A job with no parts is closed.
#define GENERATION(state) ((state) >> 32)
#define PARTS(state) ((int)((state) >> 16 & 0xffff))
#define WORKING(state) ((state) & 0xffff)
#define PARTS_FIELD ((uint64_t)0xffff << 16)

static struct {
    _Alignas(CACHE_LINE) _Atomic uint64_t state;
    uf_task task;
    void *context;
    size_t items, chunk;
    uf_modes modes;
    _Atomic uf_status status, flags;
    atomic_bool stopping;
} job;

// Place 0 is the caller's.
static struct {
    _Alignas(CACHE_LINE) _Atomic uint64_t claimed; // the job's generation, and its chunks taken
    _Alignas(CACHE_LINE) atomic_bool asleep;
    pthread_t thread;
    pthread_cond_t wake;
} places[UF_MAX_THREADS];

// Only the thread that holds `taken` touches the members after it.
static struct {
    _Alignas(CACHE_LINE) atomic_int limit;
    atomic_bool taken;
    int started; // places with a thread, the caller's included
    int64_t last_job, rest_until;
    double streak, credit;
} pool = {.limit = 1, .started = 1};

static pthread_mutex_t bedroom = PTHREAD_MUTEX_INITIALIZER;

int ufuncs_get_num_threads(void) { return pool.limit; }
void ufuncs_set_num_threads(int count) { pool.limit = MAX(1, MIN(count, UF_MAX_THREADS)); }

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * (int64_t)1000000000 + time.tv_nsec;
}

typedef struct {
    unsigned turns;
    int64_t since;
} spinner;

// Waits a moment. Returns false once it is time to sleep instead.
static bool spin(spinner *waiting) {
    uf_relax();
    if (++waiting->turns % 32 != 0)
        return true;
    if (waiting->since == 0)
        waiting->since = now();
    int64_t waited = now() - waiting->since;
    if (waited > BUSY_SPIN)
        sched_yield();
    return waited < POLITE_SPIN;
}

// The next chunk of a part, or -1. A counter left from an earlier job stands for zero, which
// spares the caller from resetting lines that the workers hold in their caches.
static int64_t claim(int part, uint64_t generation, size_t chunks) {
    uint64_t seen = atomic_load_explicit(&places[part].claimed, memory_order_relaxed);
    for (;;) {
        uint64_t taken = GENERATION(seen) == generation ? (uint32_t)seen : 0;
        if (taken >= chunks)
            return -1;
        if (atomic_compare_exchange_weak(&places[part].claimed, &seen,
                                         generation << 32 | (taken + 1)))
            return (int64_t)taken;
    }
}

// Runs chunks until none is left, and counts the items in *done.
static uf_status work(int place, uint64_t state, size_t *done) {
    const uf_task task = job.task;
    void *const context = job.context;
    const size_t items = job.items, chunk = job.chunk, parts = PARTS(state);
    const size_t share = (items + parts - 1) / parts, chunks = (share + chunk - 1) / chunk;
    uf_status status = 0;
    for (size_t turn = 0; turn < parts; turn++) {
        size_t part = (place + turn) % parts, last = MIN(items, (part + 1) * share);
        for (int64_t index; (index = claim(part, GENERATION(state), chunks)) >= 0;) {
            size_t begin = part * share + index * chunk, end = MIN(begin + chunk, last);
            if (begin < end) {
                status |= task(context, begin, end);
                *done += end - begin;
            }
        }
    }
    return status;
}

static void help(int place, uint64_t state) {
    size_t done = 0;
    uf_set_modes(&job.modes);
    uf_swap_flags(0);
    uf_status status = work(place, state, &done), flags = uf_get_flags();
    if (status | flags) {
        job.status |= status;
        job.flags |= flags;
    }
    job.state--;
}

static void sleep_until_woken(int place) {
    pthread_mutex_lock(&bedroom);
    places[place].asleep = true;
    while (places[place].asleep && !job.stopping)
        pthread_cond_wait(&places[place].wake, &bedroom);
    pthread_mutex_unlock(&bedroom);
}

static void *worker(void *argument) {
    const int place = (int)(intptr_t)argument;
    uint64_t served = UINT64_MAX;
    spinner waiting = {0};
    while (!job.stopping) {
        uint64_t state = job.state;
        if (GENERATION(state) != served && place < PARTS(state)) {
            if (atomic_compare_exchange_weak(&job.state, &state, state + 1)) {
                served = GENERATION(state);
                help(place, state);
                waiting = (spinner){0};
            }
        } else if (!spin(&waiting)) {
            sleep_until_woken(place);
            waiting = (spinner){0};
        }
    }
    return NULL;
}

static void wake(int place) {
    pthread_mutex_lock(&bedroom);
    places[place].asleep = false;
    pthread_mutex_unlock(&bedroom);
    pthread_cond_signal(&places[place].wake);
}

static void nap(void) { nanosleep(&(struct timespec){.tv_nsec = BUSY_SPIN}, NULL); }

// Threads do not survive a fork, so they end before it; both sides start new ones when needed.
static void before_fork(void) {
    while (atomic_exchange(&pool.taken, true))
        nap();
    job.stopping = true;
    for (; pool.started > 1; pool.started--) {
        wake(pool.started - 1);
        pthread_join(places[pool.started - 1].thread, NULL);
        pthread_cond_destroy(&places[pool.started - 1].wake);
    }
    job.stopping = false;
}

static void after_fork(void) { pool.taken = false; }

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(before_fork, after_fork, after_fork);
}

// Starts workers up to `wanted` places, or as many as the system allows.
static void start_workers(int wanted) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    // Signals are for Python's threads.
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    for (; pool.started < wanted; pool.started++) {
        intptr_t place = pool.started;
        places[place].asleep = false;
        pthread_cond_init(&places[place].wake, NULL);
        if (pthread_create(&places[place].thread, &attributes, worker, (void *)place) != 0) {
            pthread_cond_destroy(&places[place].wake);
            break;
        }
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
}

// How many threads to split the work for. Waking a worker pays for one long job, and also for a
// streak of short ones, which then find it spinning.
static int plan_parts(int64_t start, size_t items, double nanoseconds, int *to_wake) {
    if (start < pool.rest_until)
        return 1;
    pool.streak = nanoseconds + (start - pool.last_job < POLITE_SPIN ? pool.streak : 0);
    int limit = pool.limit;
    int parts = (int)MIN(MIN((double)limit, (double)items),
                         1 + __builtin_sqrt(nanoseconds / UF_SHARING_PAYS));
    *to_wake = (int)MIN((double)parts, 1 + pool.streak / WAKING_PAYS);
    if (pool.started < *to_wake)
        start_workers(*to_wake);
    *to_wake = MIN(*to_wake, pool.started);
    int awake = *to_wake;
    while (awake < MIN(parts, pool.started) && !places[awake].asleep)
        awake++;
    return awake;
}

// On a busy machine a worker loses its core in the middle of a chunk, and the caller waits out a
// time slice. The time that workers save is credit against such waits; when it is used up, the
// pool rests for long enough that they stay a small part of the total.
static void settle(double saved, int64_t waited, int64_t end) {
    pool.credit = MIN(pool.credit + saved - waited, MOST_CREDIT);
    if (pool.credit < -POLITE_SPIN) {
        pool.rest_until = end + MIN((int64_t)(-20 * pool.credit), LONGEST_REST);
        pool.credit = 0;
    }
}

static uf_status share_out(int parts, int to_wake, double nanoseconds, int64_t start) {
    double chunk_time = MAX(SHORTEST_CHUNK, MIN(nanoseconds / (8 * parts), LONGEST_CHUNK));
    size_t share = (job.items + parts - 1) / parts;
    size_t chunks = (size_t)MAX(1, MIN(nanoseconds / parts / chunk_time, 1e9));
    job.chunk = MAX(job.chunk, (share + chunks - 1) / chunks);
    uf_get_modes(&job.modes);
    // When the generation wraps around, an old counter must not pass for a new one.
    uint64_t generation = (uint32_t)(GENERATION(job.state) + 1);
    if (generation == 0) {
        for (int place = 0; place < UF_MAX_THREADS; place++)
            places[place].claimed = 0;
    }
    const uint64_t state = generation << 32 | (uint64_t)parts << 16;
    atomic_store_explicit(&job.state, state, memory_order_release);
    for (int place = 1; place < to_wake; place++) {
        if (places[place].asleep)
            wake(place);
    }

    size_t done = 0;
    uf_status status = work(0, state, &done);
    const int64_t finished = now();
    job.state &= ~PARTS_FIELD;
    for (spinner waiting = {0}; WORKING(job.state) != 0;) {
        if (!spin(&waiting))
            nap();
    }

    if (job.status | job.flags) {
        status |= atomic_exchange(&job.status, 0);
        uf_swap_flags(uf_get_flags() | atomic_exchange(&job.flags, 0));
    }
    pool.last_job = now();
    double helped = (double)(job.items - done) / job.items;
    settle(helped * MAX(nanoseconds, finished - start), pool.last_job - finished, pool.last_job);
    return status;
}

uf_status uf_parallel(uf_task task, void *context, size_t items, double nanoseconds) {
    return uf_parallel_coarsely(task, context, items, nanoseconds, 1);
}

uf_status uf_parallel_coarsely(uf_task task, void *context, size_t items, double nanoseconds,
                               size_t grain) {
    if (nanoseconds < UF_SHARING_PAYS || items < 2 || pool.limit < 2 ||
        atomic_exchange(&pool.taken, true))
        return task(context, 0, items);
    const int64_t start = now();
    int to_wake = 0, parts = plan_parts(start, items, nanoseconds, &to_wake);
    if (parts < 2) {
        pool.last_job = start + (int64_t)nanoseconds;
        atomic_store_explicit(&pool.taken, false, memory_order_release);
        return task(context, 0, items);
    }
    job.task = task;
    job.context = context;
    job.items = items;
    job.chunk = grain;
    uf_status status = share_out(parts, to_wake, nanoseconds, start);
    atomic_store_explicit(&pool.taken, false, memory_order_release);
    return status;
}
