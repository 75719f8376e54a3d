#define _GNU_SOURCE
#include "cpu.h"

#include "platform/instructions.h"

#include <dlfcn.h>
#include <stdio.h>

uf_tier uf_cpu;

static const char *const TIERS[] = {"baseline", "avx2", "avx512"};
enum { TIER_COUNT = sizeof TIERS / sizeof *TIERS };

// In a virtual machine, each question to the CPU takes microseconds.
static bool cpu_runs(int tier) {
    static int widest;
    if (widest == 0)
        widest = uf_widest_vector();
    return 16 << tier <= widest;
}

static const void *find_in_tier(const char *name, const char *dtype, const char *tier) {
    static void *library;
    if (library == NULL) {
        Dl_info self;
        dladdr(&uf_cpu, &self);
        library = dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    }
    char symbol[128];
    snprintf(symbol, sizeof symbol, "uf_%s_%s_%s", name, dtype, tier);
    const void *const *found = dlsym(library, symbol);
    return found ? *found : NULL;
}

const void *uf_find(const char *name, const char *dtype) {
    return find_in_tier(name, dtype, uf_cpu.name);
}

static int nth_available(int index) {
    int tier = 0;
    while (tier < TIER_COUNT &&
           !(cpu_runs(tier) && find_in_tier("movers", "u8", TIERS[tier]) && index-- == 0))
        tier++;
    return tier;
}

const char *uf_available_tier(int index) {
    int tier = nth_available(index);
    return tier < TIER_COUNT ? TIERS[tier] : NULL;
}

void uf_choose_tier(int index) {
    int tier = nth_available(index);
    uf_cpu.name = TIERS[tier];
    uf_cpu.vector_bytes = 16 << tier;
    uf_cpu.movers[1] = uf_find("movers", "u8");
    uf_cpu.movers[2] = uf_find("movers", "u16");
    uf_cpu.movers[4] = uf_find("movers", "u32");
    uf_cpu.movers[8] = uf_find("movers", "u64");
    uf_cpu.halves = uf_find("halves", "f32");
    uf_cpu.largest_index = uf_find("maximum", "u64");
}
