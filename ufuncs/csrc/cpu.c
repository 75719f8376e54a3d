#include "cpu.h"

#include "kernel_table.h"
#include "platform/instructions.h"

#include <stdlib.h>
#include <string.h>

uf_tier uf_cpu;

static const uf_built_tier *chosen;

typedef struct {
    const char *name, *dtype;
} query;

static int compare(const void *wanted, const void *present) {
    const query *a = wanted;
    const uf_key *b = present;
    const int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->dtype, b->dtype);
}

const void *uf_find(const char *name, const char *dtype) {
    const query wanted = {name, dtype};
    const uf_key *key = bsearch(&wanted, uf_keys, uf_key_count, sizeof *uf_keys, compare);
    return key ? *chosen->symbols[key - uf_keys] : NULL;
}

// In a virtual machine, each question to the CPU takes microseconds.
static bool cpu_runs(const uf_built_tier *tier) {
    static size_t widest;
    if (widest == 0)
        widest = uf_widest_vector();
    return tier->vector_bytes <= widest;
}

const char *uf_available_tier(int index) {
    const uf_built_tier *tier = &uf_built_tiers[index];
    return cpu_runs(tier) ? tier->name : NULL;
}

void uf_choose_tier(int index) {
    chosen = &uf_built_tiers[index];
    uf_cpu.name = chosen->name;
    uf_cpu.vector_bytes = chosen->vector_bytes;
    uf_cpu.movers[1] = uf_find("movers", "u8");
    uf_cpu.movers[2] = uf_find("movers", "u16");
    uf_cpu.movers[4] = uf_find("movers", "u32");
    uf_cpu.movers[8] = uf_find("movers", "u64");
    uf_cpu.movers[16] = uf_find("movers", "c128");
    uf_cpu.halves = uf_find("halves", "f32");
    uf_cpu.summations[4] = uf_find("summation", "f32");
    uf_cpu.summations[8] = uf_find("summation", "f64");
    uf_cpu.copies[1] = uf_find("copy", "u8");
    uf_cpu.copies[2] = uf_find("copy", "u16");
    uf_cpu.copies[4] = uf_find("copy", "f32");
    uf_cpu.copies[8] = uf_find("copy", "f64");
    uf_cpu.largest_index = uf_find("maximum", "u64");
}
