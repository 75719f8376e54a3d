// Each word is stirred into one of eight running states, by steps that can be undone, so that a
// change to one word always shows. The blocks' digests depend on their places, and are added up.
#include "fingerprint.h"

#include <stdatomic.h>
#include <string.h>

#include "pool.h"

typedef uint64_t words __attribute__((vector_size(16)));

enum { VECTORS = 4, LINE = VECTORS * sizeof(words), BLOCK = 256 * LINE };
static const uint64_t ODD = 0x9e3779b97f4a7c15; // 2**64 over the golden ratio
static const double NANOSECONDS_PER_BLOCK = 1000;

typedef struct {
    const char *bytes;
    _Atomic uint64_t total;
} job;

static uint64_t digest(const char *bytes, size_t lines, size_t place) {
    words states[VECTORS];
    for (int k = 0; k < VECTORS; k++)
        states[k] = (words){ODD, ~ODD};
    for (const char *end = bytes + lines * LINE; bytes < end; bytes += LINE) {
        __builtin_prefetch(bytes + 16 * LINE);
        _Pragma("GCC unroll 4") for (int k = 0; k < VECTORS; k++) {
            words next, state = states[k] ^ states[k] >> 29;
            memcpy(&next, bytes + k * sizeof next, sizeof next);
            states[k] = state + (state << 17) + next;
        }
    }
    uint64_t result = (place + 1) * ODD;
    for (int k = 0; k < 2 * VECTORS; k++) {
        result = (result + states[k / 2][k % 2]) * ODD;
        result ^= result >> 32;
    }
    return result;
}

static uf_status add_blocks(void *context, size_t block, size_t end) {
    job *shared = context;
    uint64_t total = 0;
    for (; block < end; block++)
        total += digest(shared->bytes + block * BLOCK, BLOCK / LINE, block);
    atomic_fetch_add(&shared->total, total);
    return 0;
}

uint64_t uf_fingerprint(const char *bytes, size_t count) {
    const size_t blocks = count / BLOCK, lines = count % BLOCK / LINE;
    char rest[LINE] = {0};
    memcpy(rest, bytes + count / LINE * LINE, count % LINE);
    job shared = {bytes,
                  digest(bytes + blocks * BLOCK, lines, blocks) + digest(rest, 1, blocks + 1)};
    uf_parallel(add_blocks, &shared, blocks, NANOSECONDS_PER_BLOCK * (double)blocks);
    return shared.total;
}
