// Runs a kernel, which takes whole groups, on any number of contiguous elements.
#include "driver.h"

#include <string.h>

// What an addition takes per byte of its dtype, from the second-level cache.
#define NANOSECONDS_PER_BYTE 0.035f

enum { LONGEST_CAREFUL_RUN = 32, WORTH_ALIGNING = 16 }; // in groups

typedef struct {
    _Alignas(UF_MAX_VECTOR_BYTES) char bytes[UF_MAX_GROUP_BYTES];
} group_buffer;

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

// Less than a group. The padding repeats a real element, so it raises no flag of its own.
static uf_status run_padded(const uf_kernel *kernel, const uf_block *block, size_t begin,
                            size_t count) {
    group_buffer in[UF_MAX_INPUTS], out;
    uf_block padded;
    for (int k = 0; k < kernel->inputs; k++) {
        size_t size = kernel->in_size[k];
        padded.in[k] = block->moving[k] ? in[k].bytes : block->in[k];
        padded.moving[k] = block->moving[k];
        if (block->moving[k])
            uf_cpu.movers[size]->pad(in[k].bytes, block->in[k] + begin * size, count,
                                     kernel->group * size);
    }
    padded.out = out.bytes;
    padded.stream = false;
    uf_status status = run_groups(kernel, &padded, 0, kernel->group);
    memcpy(block->out + begin * kernel->out_size, out.bytes, count * kernel->out_size);
    return status;
}

uf_status uf_run(const uf_kernel *kernel, uf_inputs *inputs, char *out, size_t count, bool stream) {
    if (inputs->scalars && *kernel->specializer) {
        const uf_kernel *variant = (*kernel->specializer)(inputs);
        kernel = variant ? variant : kernel;
    }
    const size_t group = kernel->group;
    group_buffer repeated[UF_MAX_INPUTS];
    uf_block block;
    block.out = out;
    block.stream = false;
    bool in_place = false;
    for (int k = 0; k < kernel->inputs; k++) {
        bool scalar = HAS_BIT(inputs->scalars, k);
        block.in[k] = scalar ? repeated[k].bytes : inputs->in[k];
        block.moving[k] = scalar ? 0 : SIZE_MAX;
        in_place |= block.in[k] == out;
        if (scalar)
            uf_cpu.movers[kernel->in_size[k]]->fill(repeated[k].bytes, inputs->in[k],
                                                    group * kernel->in_size[k]);
    }

    // The ragged ends are covered by whole groups that overlap the rest, unless that would read
    // what has been overwritten.
    const bool overlapping = !in_place && count >= group;
    uf_status status = 0;
    size_t begin = 0;
    if (count >= WORTH_ALIGNING * group) {
        begin = (-(uintptr_t)out & (uf_cpu.vector_bytes - 1)) >> __builtin_ctz(kernel->out_size);
        if (begin > 0)
            status = overlapping ? run_groups(kernel, &block, 0, group)
                                 : run_padded(kernel, &block, 0, begin);
        block.stream = stream && !in_place;
    }
    const size_t end = begin + ((count - begin) & -group);
    status |= run_groups(kernel, &block, begin, end);
    block.stream = false;
    if (end < count)
        status |= overlapping ? run_groups(kernel, &block, count - group, count)
                              : run_padded(kernel, &block, end, count - end);
    return status;
}

static uf_status compute_with_kernel(const uf_loop *loop, char *const data[], uint64_t scalars,
                                     size_t count, bool stream) {
    uf_inputs inputs;
    for (int k = 0; k < loop->inputs; k++)
        inputs.in[k] = data[k];
    inputs.scalars = (unsigned)scalars;
    return uf_run(loop->kernel, &inputs, data[loop->inputs], count, stream);
}

void uf_use_kernel(uf_loop *loop, const uf_kernel *kernel, float cost) {
    loop->compute = compute_with_kernel;
    loop->kernel = kernel;
    loop->methods = loop->inputs == 2 && kernel->methods->serial ? kernel->methods : NULL;
    loop->operands = loop->inputs + 1;
    loop->unread = ((uint64_t)1 << loop->inputs) - ((uint64_t)1 << kernel->inputs);
    loop->true_flags = kernel->true_flags;
    loop->cost =
        (cost + !!loop->halves) * NANOSECONDS_PER_BYTE * MAX(kernel->in_size[0], kernel->out_size);
}
