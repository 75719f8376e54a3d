// How a kernel is run on whole groups, by itself or as a step of a fused program.
#pragma once

#include "../kernel.h"

// What moving one byte takes from the second-level cache, in nanoseconds. An addition moves three
// elements, and arithmetic beyond it takes its own time.
#define BYTE_COST 0.012f

enum { LONGEST_CAREFUL_RUN = 32 }; // in groups

// The fastest kernel for these inputs, which it may rewrite.
INLINE const uf_kernel *specialized(const uf_kernel *kernel, uf_inputs *inputs) {
    const uf_kernel *variant =
        inputs->scalars && *kernel->specializer ? (*kernel->specializer)(inputs) : NULL;
    return variant ? variant : kernel;
}

// Where unusual lanes come thick, trying the quick pass first is wasted, so careful runs grow.
INLINE uf_status run_groups(const uf_kernel *kernel, const uf_block *block, size_t begin,
                            size_t end) {
    uf_status status = 0;
    size_t group = kernel->group, run = 1;
    for (size_t stop; begin < end && (stop = kernel->quick(block, begin, end)) < end;) {
        run = stop - begin <= group ? MIN(2 * run, LONGEST_CAREFUL_RUN) : 1;
        begin = MIN(stop + run * group, end);
        status |= kernel->careful(block, stop, begin);
    }
    return status;
}
