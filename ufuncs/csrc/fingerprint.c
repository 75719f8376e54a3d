// Each word is mixed with a key for its position, and the results are added up, in any order.
#include "fingerprint.h"

#include <stdatomic.h>
#include <string.h>

#include "pool.h"

enum { LANES = 8, LINE = LANES * sizeof(uint64_t) };
static const uint64_t KEY_STEP = 0x9e3779b97f4a7c15; // 2**64 over the golden ratio
static const double NANOSECONDS_PER_LINE = 6;

typedef struct {
    const char *bytes;
    _Atomic uint64_t total;
} job;

// Written for the compiler to vectorise.
static uint64_t of_lines(const char *bytes, size_t first_line, size_t lines) {
    uint64_t totals[LANES] = {0}, keys[LANES], total = 0;
    for (int k = 0; k < LANES; k++)
        keys[k] = (first_line * LANES + k + 1) * KEY_STEP;
    for (size_t line = 0; line < lines; line++) {
        _Pragma("GCC unroll 8") for (int k = 0; k < LANES; k++) {
            uint64_t word;
            memcpy(&word, bytes + line * LINE + k * sizeof word, sizeof word);
            uint64_t mixed = word ^ keys[k];
            totals[k] += word + (uint64_t)(uint32_t)mixed * (uint32_t)(mixed >> 32);
            keys[k] += LANES * KEY_STEP;
        }
    }
    for (int k = 0; k < LANES; k++)
        total += totals[k];
    return total;
}

static uf_status add_lines(void *context, size_t begin, size_t end) {
    job *shared = context;
    atomic_fetch_add(&shared->total, of_lines(shared->bytes + begin * LINE, begin, end - begin));
    return 0;
}

uint64_t uf_fingerprint(const char *bytes, size_t count) {
    size_t lines = count / LINE;
    char rest[LINE] = {0};
    memcpy(rest, bytes + lines * LINE, count % LINE);
    job shared = {bytes, of_lines(rest, lines, 1)};
    uf_parallel(add_lines, &shared, lines, NANOSECONDS_PER_LINE * (double)lines);
    return shared.total;
}
