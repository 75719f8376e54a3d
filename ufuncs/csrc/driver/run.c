// Runs a kernel, which takes whole groups, on any number of contiguous elements.
#include "../scratch.h"
#include "groups.h"
#include "tile.h"

#include <string.h>

enum { WORTH_ALIGNING = 12, LONGEST_PLAIN_ROW = 64 }; // in groups
enum { SPREAD_ROWS = 15 };

typedef struct {
    _Alignas(UF_MAX_VECTOR_BYTES) char bytes[UF_MAX_GROUP_BYTES];
} group_buffer;

// Less than a group. The padding repeats a real element, so it raises no flag of its own.
INLINE uf_status run_padded(const uf_kernel *kernel, uf_block *block, size_t count) {
    group_buffer in[UF_MAX_INPUTS], padded;
    for (int k = 0; k < kernel->inputs; k++) {
        size_t size = kernel->in_size[k];
        if (block->moving[k]) {
            uf_cpu.movers[size]->pad(in[k].bytes, block->in[k], count, kernel->group * size);
            block->in[k] = in[k].bytes;
        }
    }
    char *out = block->out;
    block->out = padded.bytes;
    uf_status status = run_groups(kernel, block, 0, kernel->group);
    memcpy(out, padded.bytes, count * kernel->out_size);
    return status;
}

// The group at `first`, with `copy` standing in for the inputs whose bits are set.
INLINE uf_status run_edge(const uf_kernel *kernel, uf_block *block, size_t first, unsigned replaced,
                          const group_buffer *copy) {
    for (; replaced; replaced &= replaced - 1) {
        uintptr_t origin = (uintptr_t)copy->bytes - first * kernel->out_size;
        block->in[__builtin_ctz(replaced)] = (const char *)origin;
    }
    return run_groups(kernel, block, first, first + kernel->group);
}

uf_status uf_run(const uf_kernel *kernel, uf_inputs *inputs, char *out, size_t count, bool stream) {
    kernel = specialized(kernel, inputs);
    const size_t group = kernel->group;
    group_buffer repeated[UF_MAX_INPUTS];
    uf_block block;
    block.out = out;
    block.stream = false;
    unsigned in_place = 0;
    for (int k = 0; k < kernel->inputs; k++) {
        bool scalar = HAS_BIT(inputs->scalars, k);
        block.in[k] = scalar ? repeated[k].bytes : inputs->in[k];
        block.moving[k] = scalar ? 0 : SIZE_MAX;
        in_place |= (unsigned)(block.in[k] == out) << k;
        if (scalar)
            uf_cpu.movers[kernel->in_size[k]]->fill(repeated[k].bytes, inputs->in[k],
                                                    group * kernel->in_size[k]);
    }

    if (count < group)
        return run_padded(kernel, &block, count);

    // The ragged ends are whole groups that overlap the rest. Working in place, they read a copy.
    const size_t size = kernel->out_size, last = count - group;
    // A predicate moves more bytes in than out.
    const bool by_input = kernel->in_size[0] > size && block.moving[0] && !stream;
    // The bools of a complex128 group fill only half a vector.
    const size_t boundary = by_input ? uf_cpu.vector_bytes : MIN(uf_cpu.vector_bytes, group * size);
    const size_t misalignment = -(uintptr_t)(by_input ? block.in[0] : out) & (boundary - 1);
    const bool aligning = stream || count >= WORTH_ALIGNING * group;
    const size_t begin =
        aligning ? misalignment >> __builtin_ctz(by_input ? kernel->in_size[0] : size) : 0;
    const size_t end = begin + ((count - begin) & -group);
    group_buffer head, tail;
    if (in_place && begin > 0)
        memcpy(head.bytes, out, group * size);
    if (in_place && end < count)
        memcpy(tail.bytes, out + last * size, group * size);
    block.stream = stream && !in_place;
    uf_status status = run_groups(kernel, &block, begin, end);
    block.stream = false;
    if (end < count)
        status |= run_edge(kernel, &block, last, in_place, &tail);
    if (begin > 0)
        status |= run_edge(kernel, &block, 0, in_place, &head);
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

bool uf_only_copies(const uf_loop *loop) {
    return loop->compute == compute_with_kernel && !loop->halves &&
           loop->kernel == uf_cpu.copies[loop->size[0]];
}

bool uf_runs_rows(const uf_loop *loop, size_t columns) {
    return loop->compute == compute_with_kernel && !loop->halves && !*loop->kernel->specializer &&
           columns >= loop->kernel->group && columns <= LONGEST_PLAIN_ROW * loop->kernel->group;
}

// At most SPREAD_ROWS, whose scalars are each spread over a group beforehand.
INLINE uf_status run_few_rows(const uf_loop *loop, const int inputs, char *const data[],
                              const ptrdiff_t steps[], uint64_t scalars, ptrdiff_t first,
                              size_t rows, size_t columns, group_buffer spread[][SPREAD_ROWS + 1]) {
    const uf_kernel *kernel = loop->kernel;
    const size_t group = kernel->group, whole = columns & -group;
    const ptrdiff_t out_step = steps[loop->inputs];
    ptrdiff_t in_steps[UF_MAX_INPUTS];
    uf_block block;
    block.out = data[loop->inputs] + first * out_step, block.stream = false;
    for (int k = 0; k < inputs; k++) {
        block.in[k] = data[k] + first * steps[k], in_steps[k] = steps[k];
        block.moving[k] = HAS_BIT(scalars, k) ? 0 : SIZE_MAX;
        if (HAS_BIT(scalars, k)) {
            const size_t size = kernel->in_size[k];
            uf_cpu.movers[size]->gather(spread[k]->bytes, block.in[k], rows, steps[k], group, 0);
            block.in[k] = spread[k]->bytes, in_steps[k] = (ptrdiff_t)(group * size);
        }
    }
    uf_status status = 0;
    for (; rows > 0; rows--, block.out += out_step) {
        const size_t stop = kernel->quick(&block, 0, whole);
        if (UNLIKELY(stop < whole))
            status |= run_groups(kernel, &block, stop, whole);
        if (whole < columns && UNLIKELY(kernel->quick(&block, columns - group, columns) < columns))
            status |= kernel->careful(&block, columns - group, columns);
        for (int k = 0; k < inputs; k++)
            block.in[k] += in_steps[k];
    }
    return status;
}

uf_status uf_run_rows(const uf_loop *loop, char *const data[], const ptrdiff_t steps[],
                      uint64_t scalars, size_t rows, size_t columns) {
    group_buffer(*spread)[SPREAD_ROWS + 1] = uf_scratch(UF_FOR_COMPUTE);
    _Static_assert(UF_MAX_INPUTS * sizeof *spread <= UF_SCRATCH_BYTES, "the buffers fit");
    if (spread == NULL)
        return UF_NO_MEMORY;
    uf_status status = 0;
    for (size_t first = 0; first < rows; first += SPREAD_ROWS) {
        const size_t few = MIN(SPREAD_ROWS, rows - first);
        status |= loop->kernel->inputs == 2
                      ? run_few_rows(loop, 2, data, steps, scalars, first, few, columns, spread)
                      : run_few_rows(loop, loop->kernel->inputs, data, steps, scalars, first, few,
                                     columns, spread);
    }
    return status;
}

static int deciding_value(const uf_methods *methods) {
    for (char value = 0; value < 2; value++) {
        char outcomes[2];
        methods->scan(&value, "\0\1", 1, outcomes, 1, 2);
        if (outcomes[0] == value && outcomes[1] == value)
            return value;
    }
    return -1;
}

void uf_use_kernel(uf_loop *loop, const uf_kernel *kernel, float cost) {
    loop->compute = compute_with_kernel;
    loop->kernel = kernel;
    loop->methods = loop->inputs == 2 && kernel->methods->serial ? kernel->methods : NULL;
    if (loop->methods && loop->halves)
        loop->methods = loop->methods->halves;
    loop->operands = loop->inputs + 1;
    loop->unread = ((uint64_t)1 << loop->inputs) - ((uint64_t)1 << kernel->inputs);
    loop->true_flags = kernel->true_flags;
    loop->deciding = loop->boolean && loop->methods ? deciding_value(loop->methods) : -1;
    const int size = MAX(kernel->in_size[0], kernel->out_size);
    loop->cost = BYTE_COST * (kernel->out_size + 3 * size * (cost - 1 + !!loop->halves));
    for (int k = 0; k < kernel->inputs; k++)
        loop->cost += BYTE_COST * kernel->in_size[k];
}
