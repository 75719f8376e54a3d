// A pool without barriers. The caller works too, every thread starts on its own part of the range
// (so that caches stay warm from call to call) and then claims chunks of the others' parts, and
// nobody waits for a worker that has not started. OpenMP's barrier, by contrast, stalls whenever
// another pool holds a core.
#include "pool.h"

#include "platform/clock.h"
#include "platform/threads.h"
#include "simd/state.h"

// Times, in nanoseconds.
enum {
    HEAD_START = 400,      // of the caller, while the job is on its way to the others
    SHORT_JOB = 10000,     // one in which the traffic between cores counts
    WAKING_PAYS = 40000,   // work that is worth a system call to wake a sleeper
    SHORTEST_CHUNK = 5000, // claiming a chunk should be cheap beside running it
    LONGEST_CHUNK = 50000, // and the last chunk should not keep the others waiting
    BUSY_SPIN = 20000,     // a waiting thread holds on to its core this long,
    POLITE_SPIN = 150000,  // then offers it to others, then sleeps
    LONGEST_REST = 500000000,
};
enum { CACHE_LINE = 128, TIMED_ONE_IN = 8 };

// Each part is `share` items, but the caller's has the rest too. It is done in chunks of `chunk`.
typedef struct {
    uf_task task;
    void *context;
    size_t items, share, chunk;
    int parts;
    uf_modes modes;
} job;

enum { IDLE, OFFERED, WORKING };

// A thread's place; 0 is the caller's. Between distant cores each cache line that changes hands
// costs a tenth of a short job, so all that a worker needs and answers is in its own first line.
// Whoever takes an offer, the worker or in the end the caller, runs the first chunk of that part.
static struct {
    _Alignas(CACHE_LINE) atomic_int state;
    uint16_t status, flags;
    job offer;
    _Alignas(CACHE_LINE) atomic_size_t next_chunk;
    _Alignas(CACHE_LINE) atomic_bool asleep;
    uf_thread thread;
    uf_condition wake;
} places[UF_MAX_THREADS];

// What sharing has lately saved or lost, in nanoseconds (see settle).
typedef struct {
    double credit, most_credit, most_debt;
    int64_t rest_until;
} ledger;

// Only the thread that holds `taken` touches the members after it.
static struct {
    _Alignas(CACHE_LINE) atomic_bool stopping;
    _Alignas(CACHE_LINE) atomic_int limit;
    atomic_bool taken;
    int started; // places with a thread, the caller's included
    int64_t last_job;
    double streak;
    unsigned short_count;
    ledger short_jobs, all_jobs;
} pool = {
    .limit = 1,
    .started = 1,
    .short_jobs = {.most_credit = 5e4, .most_debt = 3e4},
    .all_jobs = {.most_credit = 2e7, .most_debt = 2e5},
};

static uf_mutex bedroom = UF_UNLOCKED;

int ufuncs_get_num_threads(void) { return pool.limit; }
void ufuncs_set_num_threads(int count) { pool.limit = MAX(1, MIN(count, UF_MAX_THREADS)); }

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
        waiting->since = uf_now();
    int64_t waited = uf_now() - waiting->since;
    if (waited > BUSY_SPIN)
        uf_yield();
    return waited < POLITE_SPIN;
}

// The index-th chunk of a part, which is empty past the last.
static size_t chunk_range(const job *work, int part, size_t index, size_t *begin) {
    size_t end = work->items - (size_t)(work->parts - 1 - part) * work->share;
    size_t length = part == 0 ? end : work->share;
    // The caller's head start belongs to its first chunk.
    size_t done = index == 0 ? 0 : length - work->share + index * work->chunk;
    *begin = end - length + done;
    return MIN(length, length - work->share + (index + 1) * work->chunk) - MIN(length, done);
}

static uf_status run_first_chunk(const job *work, int part) {
    size_t begin, count = chunk_range(work, part, 0, &begin);
    return work->task(work->context, begin, begin + count);
}

// The later chunks of this thread's own part, then those left in the others'.
static uf_status run_later_chunks(const job *work, int place) {
    uf_status status = 0;
    for (int turn = 0; work->chunk < work->share && turn < work->parts; turn++) {
        int part = (place + turn) % work->parts;
        for (size_t begin, count;
             (count = chunk_range(work, part, places[part].next_chunk++, &begin)) > 0;)
            status |= work->task(work->context, begin, begin + count);
    }
    return status;
}

static bool take_offer(int place, int next_state) {
    int expected = OFFERED;
    return places[place].state == OFFERED &&
           atomic_compare_exchange_strong(&places[place].state, &expected, next_state);
}

static void help(int place) {
    const job work = places[place].offer;
    uf_set_modes(&work.modes);
    uf_swap_flags(0);
    uf_status status = run_first_chunk(&work, place);
    status |= run_later_chunks(&work, place);
    places[place].status = (uint16_t)status;
    places[place].flags = (uint16_t)uf_get_flags();
    atomic_store_explicit(&places[place].state, IDLE, memory_order_release);
}

static void sleep_until_woken(int place) {
    uf_lock(&bedroom);
    places[place].asleep = true;
    while (places[place].asleep && !pool.stopping)
        uf_wait(&places[place].wake, &bedroom);
    uf_unlock(&bedroom);
}

static void *worker(void *argument) {
    const int place = (int)(intptr_t)argument;
    for (spinner waiting = {0}; !pool.stopping;) {
        if (take_offer(place, WORKING))
            help(place);
        else if (spin(&waiting))
            continue;
        else
            sleep_until_woken(place);
        waiting = (spinner){0};
    }
    return NULL;
}

static void wake(int place) {
    uf_lock(&bedroom);
    places[place].asleep = false;
    uf_unlock(&bedroom);
    uf_notify(&places[place].wake);
}

// Threads do not survive a fork, so they end before it; both sides start new ones when needed.
static void before_fork(void) {
    while (atomic_exchange(&pool.taken, true))
        uf_sleep(BUSY_SPIN);
    pool.stopping = true;
    for (; pool.started > 1; pool.started--) {
        wake(pool.started - 1);
        uf_join(places[pool.started - 1].thread);
        uf_destroy_condition(&places[pool.started - 1].wake);
    }
    pool.stopping = false;
}

static void after_fork(void) { pool.taken = false; }

__attribute__((constructor)) static void watch_forks(void) {
    uf_around_fork(before_fork, after_fork);
}

// Starts workers up to `wanted` places, or as many as the system allows.
static void start_workers(int wanted) {
    for (; pool.started < wanted; pool.started++) {
        intptr_t place = pool.started;
        places[place].asleep = false;
        uf_create_condition(&places[place].wake);
        if (!uf_start_thread(&places[place].thread, worker, (void *)place)) {
            uf_destroy_condition(&places[place].wake);
            break;
        }
    }
}

// How many threads to split the work for, and how many of them to wake. Waking a worker pays for
// one long job, and also for a streak of short ones, which then find it spinning.
static int plan_parts(int64_t start, size_t items, double nanoseconds, int *to_wake) {
    pool.streak = nanoseconds + (start - pool.last_job < POLITE_SPIN ? pool.streak : 0);
    const int limit = pool.limit;
    const int parts = (int)MIN(MIN((double)limit, (double)items),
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

// Sharing can lose: on a busy machine a worker is descheduled in the middle of a chunk, and distant
// cores take longer to talk than a short job lasts. Once the losses outweigh the recent gains, the
// pool rests for long enough that they stay a small part of the total.
static void settle(ledger *account, double saved) {
    account->credit = MIN(account->credit + saved, account->most_credit);
    if (account->credit < -account->most_debt) {
        account->rest_until = pool.last_job + (int64_t)MIN(-20 * account->credit, LONGEST_REST);
        account->credit = 0;
    }
}

// On entry `chunk` is the least that the task wants.
static void cut_up(job *work, double nanoseconds) {
    const double per_part = nanoseconds / work->parts;
    const double chunk_time = MAX(SHORTEST_CHUNK, MIN(per_part / 8, LONGEST_CHUNK));
    const size_t head_start = (size_t)(work->items * HEAD_START / nanoseconds);
    const size_t chunks = (size_t)MAX(1, per_part / chunk_time);
    work->share = MAX(1, (work->items - head_start) / work->parts);
    work->chunk = MAX(work->chunk, (work->share + chunks - 1) / chunks);
    work->chunk = MIN(work->chunk, work->share);
}

// Takes back the offers that are still open, and waits for the others.
static uf_status collect(const job *work, int64_t *waited) {
    uf_status status = 0, flags = 0;
    for (int place = 1; place < work->parts; place++) {
        if (take_offer(place, IDLE)) {
            status |= run_first_chunk(work, place);
            continue;
        }
        spinner waiting = {0};
        while (places[place].state != IDLE) {
            if (!spin(&waiting))
                uf_sleep(BUSY_SPIN);
        }
        *waited += waiting.since ? uf_now() - waiting.since : 0;
        status |= places[place].status;
        flags |= places[place].flags;
    }
    if (flags)
        uf_swap_flags(uf_get_flags() | flags);
    return status;
}

static void offer(job *work, int to_wake) {
    uf_get_modes(&work->modes);
    for (int place = 0; work->chunk < work->share && place < work->parts; place++)
        atomic_store_explicit(&places[place].next_chunk, 1, memory_order_relaxed);
    for (int place = 1; place < work->parts; place++) {
        places[place].offer = *work;
        atomic_store_explicit(&places[place].state, OFFERED, memory_order_release);
    }
    for (int place = 1; place < to_wake; place++) {
        if (places[place].asleep)
            wake(place);
    }
}

// The caller's first chunk shows what the job would take it alone. For a long job that is rough, so
// only a wait counts as a loss. Timing a short one is a cost in itself, so only some are timed.
static uf_status share_out(job *work, int to_wake, double nanoseconds, int64_t start) {
    const bool is_long = nanoseconds >= SHORT_JOB,
               timed = is_long || ++pool.short_count % TIMED_ONE_IN == 0;
    offer(work, to_wake);
    int64_t offered = 0, first_done = 0, waited = 0;
    if (timed) {
        atomic_thread_fence(memory_order_seq_cst);
        offered = uf_now();
    }
    uf_status status = run_first_chunk(work, 0);
    if (timed)
        first_done = uf_now();
    status |= run_later_chunks(work, 0);
    status |= collect(work, &waited);

    pool.last_job = timed ? uf_now() : start + (int64_t)nanoseconds + waited;
    size_t begin;
    const double alone =
        (double)(first_done - offered) * work->items / chunk_range(work, 0, 0, &begin);
    const double taken = pool.last_job - start;
    settle(&pool.all_jobs, is_long ? MAX(MIN(alone - taken, taken * (work->parts - 1)), -waited)
                                   : nanoseconds / 2 - waited);
    // The lines that the task's context is in have changed hands too, before the clock started.
    if (timed && !is_long)
        settle(&pool.short_jobs,
               TIMED_ONE_IN *
                   MAX(MIN(alone - taken - (offered - start), nanoseconds), -nanoseconds));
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
    const int64_t start = uf_now();
    job work = {.task = task, .context = context, .items = items, .chunk = grain, .parts = 1};
    int to_wake = 0;
    if (start >= pool.all_jobs.rest_until &&
        (nanoseconds >= SHORT_JOB || start >= pool.short_jobs.rest_until))
        work.parts = plan_parts(start, items, nanoseconds, &to_wake);
    if (work.parts < 2) {
        pool.last_job = start + (int64_t)nanoseconds;
        atomic_store_explicit(&pool.taken, false, memory_order_release);
        return task(context, 0, items);
    }
    cut_up(&work, nanoseconds);
    uf_status status = share_out(&work, to_wake, nanoseconds, start);
    atomic_store_explicit(&pool.taken, false, memory_order_release);
    return status;
}
