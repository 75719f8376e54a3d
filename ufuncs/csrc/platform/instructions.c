// CPUID, not __builtin_cpu_supports: some compilers do not know F16C by name, and some say no to
// everything.
#include "instructions.h"

#ifdef __x86_64__
#include <cpuid.h>
#include <stdbool.h>

// All that a tier's flags in the build let the compiler use, whether they name it or imply it.
enum {
    AVX2_IN_LEAF_1 = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_XSAVE |
        bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C,
    AVX2_IN_LEAF_7 = bit_AVX2,
};
static const unsigned AVX512_IN_LEAF_7 = bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL;

// The registers that the operating system has to save, as bits of XCR0.
enum {
    AVX2_REGISTERS = 0x06,
#ifdef __APPLE__
    AVX512_REGISTERS = 0, // macOS adds them at a thread's first use
#else
    AVX512_REGISTERS = 0xe0,
#endif
};

static bool has_all(unsigned present, unsigned wanted) { return (present & wanted) == wanted; }

int uf_widest_vector(void) {
    unsigned leaf_1 = 0, leaf_7 = 0, saved, a, b, c, d;
    __get_cpuid(1, &a, &b, &leaf_1, &d);
    __get_cpuid_count(7, 0, &a, &leaf_7, &c, &d);
    if (!has_all(leaf_1, AVX2_IN_LEAF_1) || !has_all(leaf_7, AVX2_IN_LEAF_7))
        return 16;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has_all(saved, AVX2_REGISTERS))
        return 16;
    return has_all(leaf_7, AVX512_IN_LEAF_7) && has_all(saved, AVX512_REGISTERS) ? 64 : 32;
}
#else
int uf_widest_vector(void) { return 16; }
#endif
