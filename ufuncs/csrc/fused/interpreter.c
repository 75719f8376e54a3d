// Runs a program on contiguous operands, one block at a time.
#include "../driver/groups.h"
#include "plan.h"

#include <stdlib.h>
#include <string.h>

enum {
    WORTH_ALIGNING = 32, // granules
    SPAN = 16,           // blocks
    FAR_BYTES = 96 << 10,
};

// A kernel instruction, made ready for one call.
typedef struct {
    const uf_kernel *kernel;
    uf_block block;
    const char *const *source[UF_MAX_INPUTS]; // where to find each of block.in
    char *const *target;
} bound_kernel;

// One call on one thread.
typedef struct {
    const uf_loop *loop;
    const uf_program *program;
    const uint64_t *parameters;
    const uf_plan *plan;
    char *const *data;
    uint64_t moving;     // the inputs that are arrays
    char **at;           // per value, where it lies
    uint64_t *cells;     // per value, room for one element
    bound_kernel *bound; // per instruction
    char *repeated, *registers;
    char *spare; // per operand, room for one block
    char **operand_at[UF_MAX_OPERANDS];
    uint8_t size[UF_MAX_OPERANDS];
    uf_status status;
    bool far;  // the operands are too long to be in this core's cache
    bool wary; // false flags have been raised lately
} frame;

INLINE size_t spare_bytes(const frame *f) { return f->plan->block * f->plan->widest; }

INLINE void *carve(uintptr_t *next, size_t bytes) {
    void *start = (void *)*next;
    *next += (bytes + UF_MAX_VECTOR_BYTES - 1) & -UF_MAX_VECTOR_BYTES;
    return start;
}

// Returns the size of the frame's memory.
INLINE size_t lay_out_frame(frame *f, char *memory) {
    const size_t values = first_result(f->program) + f->program->operations;
    uintptr_t next = (uintptr_t)memory;
    f->registers = carve(&next, f->plan->register_bytes);
    f->at = carve(&next, values * sizeof *f->at);
    f->cells = carve(&next, values * sizeof *f->cells);
    f->bound = carve(&next, f->plan->instructions * sizeof *f->bound);
    f->repeated = carve(&next, f->plan->repeated_bytes);
    f->spare = carve(&next, f->loop->operands * spare_bytes(f));
    return next - (uintptr_t)memory;
}

// The status as the operation's `errors` would have it reported.
static uf_status treated(const uf_operation *operation, uf_status status) {
    uf_status result = status & ~UF_FLOATING_POINT;
    for (int k = 0; k < 4; k++) {
        const uf_treatment treatment = operation->errors >> 2 * k & 3;
        const int shift = treatment == UF_WARN    ? UF_WARNING
                          : treatment == UF_RAISE ? UF_RAISING
                                                  : 0;
        result |= treatment == UF_IGNORE ? 0 : (status & 1u << k) << shift;
    }
    return result;
}

// Takes the flags of the last operation. Returns whether there were any.
INLINE bool settle_flags(frame *f, const uf_operation *operation) {
    const uf_status raised = uf_swap_flags(0);
    if (raised)
        f->status |= treated(operation, raised & operation->function->raises);
    return raised;
}

// An input that is no scalar gets the address of its entry in `at`, which a specializer passes on.
static void describe_inputs(const frame *f, const uf_operation *operation, uf_inputs *inputs) {
    inputs->scalars = 0;
    for (int k = 0; k < operation->function->inputs; k++) {
        const uint32_t v = operation->in[k];
        const bool uniform = f->plan->place[v].uniform;
        inputs->in[k] = uniform ? f->at[v] : (const char *)&f->at[v];
        inputs->scalars |= (unsigned)uniform << k;
    }
}

// Finds every value its place, and computes those that are uniform.
static void place_values(frame *f) {
    const uf_program *program = f->program;
    for (int k = 0; k < f->loop->operands; k++)
        f->size[k] = HAS_BIT(f->loop->halves, k) ? sizeof(float) : f->loop->size[k];
    for (uint32_t k = 0; k < program->inputs; k++) {
        f->operand_at[k] = &f->at[k];
        f->at[k] = (char *)&f->cells[k];
        if (!HAS_BIT(f->moving, k)) // copied, since an output may overwrite it
            memcpy(f->at[k], f->data[k], f->size[k]);
    }
    for (uint32_t k = 0; k < program->parameters; k++)
        f->at[program->inputs + k] = (char *)&f->parameters[k];
    for (uint32_t k = 0; k < program->constants; k++)
        f->at[program->inputs + program->parameters + k] = (char *)&program->constant[k];
    for (uint32_t i = 0, v = first_result(program); i < program->operations; i++, v++) {
        const uf_operation *operation = &program->operation[i];
        const uf_place place = f->plan->place[v];
        f->at[v] = place.uniform ? (char *)&f->cells[v] : f->registers + place.offset;
        if (operation->output)
            f->operand_at[operation->output] = &f->at[v];
        if (place.uniform) {
            uf_inputs inputs;
            describe_inputs(f, operation, &inputs);
            if (operation->function->cast)
                operation->function->cast(f->at[v], inputs.in[0], 1);
            else
                f->status |= treated(
                    operation, uf_run(operation->function->kernel, &inputs, f->at[v], 1, false));
            settle_flags(f, operation);
        }
    }
}

static void bind_kernels(frame *f) {
    char *repeated = f->repeated;
    for (uint32_t i = 0; i < f->plan->instructions; i++) {
        const uf_operation *operation = f->plan->instruction[i].operation;
        if (f->plan->instruction[i].links || operation->function->cast)
            continue;
        uf_inputs inputs;
        describe_inputs(f, operation, &inputs);
        bound_kernel *bound = &f->bound[i];
        const uf_kernel *kernel = bound->kernel = specialized(operation->function->kernel, &inputs);
        bound->target = &f->at[result_of(f->program, operation)];
        bound->block.stream = false;
        for (int k = 0; k < kernel->inputs; k++) {
            bound->block.moving[k] = SIZE_MAX;
            bound->source[k] = (const char *const *)inputs.in[k];
            if (HAS_BIT(inputs.scalars, k)) {
                const size_t size = kernel->in_size[k], bytes = kernel->group * size;
                uf_cpu.movers[size]->fill(repeated, inputs.in[k], bytes);
                bound->block.moving[k] = 0;
                bound->block.in[k] = repeated;
                bound->source[k] = &bound->block.in[k];
                repeated += MAX(bytes, UF_MAX_VECTOR_BYTES);
            }
        }
    }
    uf_swap_flags(0);
}

// `count` is a whole number of granules.
INLINE void run_block(frame *f, size_t count, bool wary) {
    const uf_plan *plan = f->plan;
    for (uint32_t i = 0; i < plan->instructions; i++) {
        const uf_link *links = plan->instruction[i].links;
        bound_kernel *bound = &f->bound[i];
        const uf_operation *operation = plan->instruction[i].operation;
        if (links) {
            operation->function->chains->run(links, f->at, count);
        } else if (operation->function->cast) {
            char *to = f->at[result_of(f->program, operation)];
            const size_t size = operation->function->out_size;
            const bool uniform = plan->place[operation->in[0]].uniform;
            operation->function->cast(to, f->at[operation->in[0]], uniform ? 1 : count);
            for (size_t k = 1; uniform && k < count; k++)
                memcpy(to + k * size, to, size);
        } else {
            for (int k = 0; k < bound->kernel->inputs; k++)
                bound->block.in[k] = *bound->source[k];
            bound->block.out = *bound->target;
            const uf_status status = run_groups(bound->kernel, &bound->block, 0, count);
            if (status)
                f->status |= treated(operation, status);
        }
        if (wary)
            f->wary |= settle_flags(f, operation);
    }
}

// The operands in `direct` are used where they lie; the others have their places already.
INLINE void run_blocks(frame *f, uint64_t direct, size_t first, size_t count, bool wary) {
    for (const size_t end = first + count; first < end; first += f->plan->block) {
        for (uint64_t left = direct; left; left &= left - 1) {
            const int k = __builtin_ctzll(left);
            *f->operand_at[k] = f->data[k] + first * f->size[k];
            // The operands are used in turns, which the hardware's prefetcher follows badly.
            const size_t bytes = f->plan->block * f->size[k];
            if (f->far)
                uf_prefetch(*f->operand_at[k] + bytes, bytes);
        }
        run_block(f, MIN(end - first, f->plan->block), wary);
    }
}

// The hardware's flags are true after some instructions and false after others, and reading them
// stalls the CPU. So they are read once for a span of blocks, and only if there is a new one is
// the span done again to find out whose it is.
static void run_span(frame *f, uint64_t direct, size_t first, size_t count) {
    if (!f->wary) {
        run_blocks(f, direct, first, count, false);
        if (!uf_swap_flags(0))
            return;
    }
    f->wary = false;
    run_blocks(f, direct, first, count, true);
}

// Computes up to a block into buffers, and then copies the results out. Less than a granule is
// padded with a real element, which raises no flag of its own.
static void compute_buffered(frame *f, size_t first, size_t count) {
    const uf_loop *loop = f->loop;
    const size_t granule = f->plan->granule;
    const uint64_t padded = count < granule ? f->moving : 0;
    for (uint64_t left = padded; left; left &= left - 1) {
        const int k = __builtin_ctzll(left);
        const size_t size = f->size[k];
        f->at[k] = f->spare + k * spare_bytes(f);
        uf_cpu.movers[size]->pad(f->at[k], f->data[k] + first * size, count, granule * size);
    }
    for (int k = loop->inputs; k < loop->operands; k++)
        *f->operand_at[k] = f->spare + k * spare_bytes(f);
    run_span(f, f->moving & ~padded, first, MAX(count, granule));
    for (int k = loop->inputs; k < loop->operands; k++)
        memcpy(f->data[k] + first * f->size[k], *f->operand_at[k], count * f->size[k]);
}

static bool works_in_place(const frame *f) {
    for (int out = f->loop->inputs; out < f->loop->operands; out++) {
        for (uint64_t left = f->moving; left; left &= left - 1) {
            if (f->data[__builtin_ctzll(left)] == f->data[out])
                return true;
        }
    }
    return false;
}

static void compute_all(frame *f, size_t count) {
    const size_t granule = f->plan->granule;
    const uint64_t outputs = (UINT64_MAX >> (64 - f->loop->operands)) & UINT64_MAX
                                                                            << f->loop->inputs;
    // An input that is also an output has to survive its last use, and a second run of the span.
    const bool in_place = works_in_place(f);
    const size_t span = f->plan->block * (in_place ? 1 : SPAN);
    size_t done = 0;
    // Arrays from one allocator tend to be misaligned alike, so one speaks for all.
    if (count >= WORTH_ALIGNING * granule && f->moving) {
        const uintptr_t start = (uintptr_t)f->data[__builtin_ctzll(f->moving)];
        done = (-start & (uf_cpu.vector_bytes - 1)) / f->size[__builtin_ctzll(f->moving)];
        done %= f->plan->block;
        if (done > 0)
            compute_buffered(f, 0, done);
    }
    while (done < count) {
        const size_t left = count - done, now = left < granule ? left : MIN(left & -granule, span);
        if (in_place || now < granule)
            compute_buffered(f, done, now);
        else
            run_span(f, f->moving | outputs, done, now);
        done += now;
    }
}

static uf_status compute_with_program(const uf_loop *loop, char *const data[], uint64_t scalars,
                                      size_t count, __attribute__((unused)) bool stream) {
    const uf_binding *binding = loop->context;
    bool kept;
    uf_plan *plan = uf_plan_for(binding->program, scalars, &kept);
    if (!plan)
        return UF_NO_MEMORY;
    frame f;
    f.loop = loop;
    f.program = binding->program;
    f.parameters = binding->parameters;
    f.plan = plan;
    f.data = data;
    f.moving = (((uint64_t)1 << loop->inputs) - 1) & ~scalars;
    f.far = count * plan->widest >= FAR_BYTES;
    f.wary = false;

    const size_t bytes = lay_out_frame(&f, NULL);
    char *memory = uf_borrow(UF_FOR_COMPUTE, bytes);
    f.status = memory ? 0 : UF_NO_MEMORY;
    if (memory) {
        lay_out_frame(&f, memory);
        uf_swap_flags(0);
        place_values(&f);
        bind_kernels(&f);
        compute_all(&f, count);
    }
    uf_give_back(memory, bytes);
    if (!kept)
        uf_free_plan(plan);
    return f.status;
}

static float cost_with_scalars(const uf_loop *loop, uint64_t scalars) {
    const uf_binding *binding = loop->context;
    bool kept;
    uf_plan *plan = uf_plan_for(binding->program, scalars, &kept);
    const float cost = plan ? plan->cost : loop->cost;
    if (!kept)
        uf_free_plan(plan);
    return cost;
}

void uf_use_program(uf_loop *loop, uf_binding *binding) {
    const uf_program *program = binding->program;
    loop->compute = compute_with_program;
    loop->context = binding;
    loop->cost = uf_estimate_cost(program, NULL);
    loop->cost_with_scalars = cost_with_scalars;
    loop->unread = ((uint64_t)1 << loop->inputs) - 1;
    for (uint32_t i = 0; i < program->operations; i++) {
        const uf_operation *operation = &program->operation[i];
        loop->warns |= treated(operation, UF_FLOATING_POINT) >> UF_WARNING & UF_FLOATING_POINT;
        for (int k = 0; k < operation->function->inputs; k++) {
            if (operation->in[k] < program->inputs)
                loop->unread &= ~((uint64_t)1 << operation->in[k]);
        }
    }
}
