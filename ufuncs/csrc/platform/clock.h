// Time, in nanoseconds.
#pragma once

#include <stdint.h>
#include <time.h>

static inline int64_t uf_now(void) {
    struct timespec time;
#ifdef __APPLE__
    clock_gettime(CLOCK_UPTIME_RAW, &time); // its CLOCK_MONOTONIC counts whole microseconds
#else
    clock_gettime(CLOCK_MONOTONIC, &time);
#endif
    return time.tv_sec * (int64_t)1000000000 + time.tv_nsec;
}

// For less than a second.
static inline void uf_sleep(int nanoseconds) {
    nanosleep(&(struct timespec){.tv_nsec = nanoseconds}, NULL);
}
