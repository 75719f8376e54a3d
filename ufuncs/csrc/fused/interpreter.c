// Runs a program on rows of contiguous operands, one block at a time.
//
// The hardware's flags are errors after some operations and mean nothing after others, and reading
// them stalls the CPU. So they are read once for a span of blocks. Only if one is raised that may
// be news is the span done again, by a wary plan, which reads them after each instruction.
#include "../driver/groups.h"
#include "plan.h"

enum {
    MOST_PLANS = 64,
    WORTH_ALIGNING = 8 << 10, // bytes of a row, like the next two
    WORTH_STREAMING = 8 << 10,
    FAR_BYTES = 96 << 10,
    PREFETCHING_VECTOR =
        64, // bytes; with narrower ones the hardware keeps up, and asking only costs
};

#define EACH_BIT(k, set)                                                                           \
    for (uint64_t left_ = (set), k; left_ && (k = __builtin_ctzll(left_), true); left_ &= left_ - 1)

// One call on one thread.
typedef struct {
    const uf_program *program;
    const uint64_t *parameters;
    char *const *data;
    const ptrdiff_t *steps; // from row to row
    size_t rows, count;
    size_t row, first; // what comes next
    uint64_t scalars;  // these two of the inputs that are read
    uint64_t arrays;
    bool in_place; // an input is also an output
    bool stream;
    bool far;        // the operands are used in turns, and are too long for this core's cache
    bool unsettling; // a wary plan has seen flags that would stop a quick one
    uf_status status;
    const uf_plan *plan;
    uf_cell *slots; // and the rest of the plan's memory
} frame;

INLINE char *memory_at(const frame *f, size_t offset) { return (char *)f->slots + offset; }

INLINE char *element(const frame *f, int k, size_t row, size_t i) {
    return f->data[k] + (row ? (ptrdiff_t)row * f->steps[k] : 0) + i * f->program->operand_size[k];
}

INLINE uf_link *links_of(const frame *f) { return (uf_link *)memory_at(f, f->plan->own_links); }

INLINE void copy_slots(const frame *f, uint32_t first, uint32_t end) {
    char *links = (char *)links_of(f);
    const uf_cell *slots = f->slots;
    for (const uf_copy *copy = f->plan->copy + first, *stop = f->plan->copy + end; copy < stop;
         copy++)
        *(uf_slot *)(links + copy->offset) = slots[copy->slot].slot;
}

// Errors

// The hardware's flags that could add to the status.
INLINE uf_status watched(const frame *f) {
    const uf_status news = f->program->possible & ~f->status;
    return (news | news >> UF_WARNING | news >> UF_RAISING) & UF_FLOATING_POINT;
}

INLINE void report(frame *f, const uf_instruction *instruction, uf_status status) {
    if (UNLIKELY(status))
        f->status |= uf_treated(instruction->errors, status);
}

static void settle_flags(frame *f, const uf_instruction *instruction) {
    const uf_status raised = uf_swap_flags(0);
    report(f, instruction, raised & instruction->raises);
    f->unsettling |= (raised & watched(f)) != 0;
}

// Binding

// An input that is no scalar gets the address of its slot too, which a specializer passes on.
INLINE void describe_inputs(const frame *f, const uf_instruction *instruction, uf_inputs *inputs) {
    inputs->scalars = instruction->uniform;
    for (int k = 0; k < instruction->function->inputs; k++)
        inputs->in[k] = (const char *)&f->slots[instruction->in[k]];
}

static void compute_uniform(frame *f, const uf_instruction *instruction) {
    char *out = (char *)&f->slots[instruction->out];
    uf_inputs inputs;
    describe_inputs(f, instruction, &inputs);
    if (instruction->kind == RUN_CAST)
        instruction->function->cast(out, (const char *)&f->slots[instruction->in[0]], 1);
    else
        report(f, instruction, uf_run(instruction->function->kernel, &inputs, out, 1, false));
    if (f->plan->wary)
        settle_flags(f, instruction);
}

static void bind_kernels(frame *f) {
    const uf_plan *plan = f->plan;
    char *repeated = memory_at(f, plan->repeated);
    uf_bound_kernel *bound = (uf_bound_kernel *)memory_at(f, plan->bound);
    for (uint32_t i = plan->uniforms; i < plan->instructions; i++) {
        const uf_instruction *instruction = &plan->instruction[i];
        if (instruction->kind != RUN_KERNEL)
            continue;
        uf_inputs inputs;
        describe_inputs(f, instruction, &inputs);
        const uf_kernel *kernel = bound->kernel =
            specialized(instruction->function->kernel, &inputs);
        bound->block.stream = false;
        for (int k = 0; k < kernel->inputs; k++) {
            const bool scalar = HAS_BIT(inputs.scalars, k);
            bound->block.moving[k] = scalar ? 0 : SIZE_MAX;
            bound->source[k] = scalar ? NULL : (const uf_slot *)inputs.in[k];
            if (scalar) {
                const size_t size = kernel->in_size[k], bytes = kernel->group * size;
                uf_cpu.movers[size]->fill(repeated, inputs.in[k], bytes);
                bound->block.in[k] = repeated;
                repeated += MAX(bytes, UF_MAX_VECTOR_BYTES);
            }
        }
        bound++;
    }
    if (plan->wary)
        f->unsettling |= (uf_swap_flags(0) & watched(f)) != 0;
}

INLINE void bind(frame *f) {
    const uf_program *program = f->program;
    const uf_plan *plan = f->plan;
    uf_cell *slots = f->slots, *next = slots + program->inputs + program->outputs;
    EACH_BIT(k, f->scalars)
        uf_copy_item((char *)&slots[k], f->data[k], program->operand_size[k]);
    for (uint32_t k = 0; k < program->parameters; k++)
        next++->slot.value = f->parameters[k];
    for (uint32_t k = 0; k < program->constants; k++)
        next++->slot.value = program->constant[k];
    for (uint32_t k = 0; k < plan->buffers; k++)
        slots[plan->first_buffer + k].slot.at = memory_at(f, plan->buffer[k]);
    for (uint32_t i = 0; i < plan->uniforms; i++)
        compute_uniform(f, &plan->instruction[i]);
    memcpy(links_of(f), plan->link, plan->links * sizeof *plan->link);
    copy_slots(f, 0, plan->fixed_copies);
    if (plan->kernels)
        bind_kernels(f);
}

// Running

static void run_instructions(frame *f, size_t count) {
    const uf_plan *plan = f->plan;
    const uf_cell *slots = f->slots;
    uf_bound_kernel *bound = (uf_bound_kernel *)memory_at(f, plan->bound);
    const uf_instruction *end = plan->instruction + plan->instructions;
    copy_slots(f, plan->first_moving, plan->end_moving);
    for (const uf_instruction *now = plan->instruction + plan->uniforms; now < end; now++) {
        if (now->kind == RUN_CHAIN) {
            now->steps->run(links_of(f) + now->first_link, count);
        } else if (now->kind == RUN_KERNEL) {
            for (int k = 0; k < bound->kernel->inputs; k++) {
                if (bound->source[k])
                    bound->block.in[k] = bound->source[k]->at;
            }
            bound->block.out = slots[now->out].slot.at;
            report(f, now, run_groups(bound->kernel, &bound->block, 0, count));
            bound++;
        } else if (now->kind == RUN_CAST) {
            now->function->cast(slots[now->out].slot.at, slots[now->in[0]].slot.at, count);
        } else {
            const size_t size = now->function->out_size;
            uf_cpu.movers[size]->fill(slots[now->out].slot.at, (const char *)&slots[now->in[0]],
                                      count * size);
        }
        if (plan->wary)
            settle_flags(f, now);
    }
}

// The hardware's prefetcher follows a block of each operand in turn badly.
INLINE void prefetch(const char *block, size_t bytes) {
    UNROLLED_BY_4
    for (size_t at = bytes; at < 2 * bytes; at += UF_CACHE_LINE)
        __builtin_prefetch(block + at);
}

INLINE void point_at(frame *f, uint64_t operands, size_t row, size_t first) {
    EACH_BIT(k, operands)
        f->slots[k].slot.at = element(f, k, row, first);
}

// The operands in `direct` are used where they lie; the others have their places already.
INLINE void run_block(frame *f, uint64_t direct, size_t row, size_t first, size_t count) {
    point_at(f, direct, row, first);
    EACH_BIT(k, f->far ? direct : 0)
        prefetch(f->slots[k].slot.at, count * f->program->operand_size[k]);
    run_instructions(f, count);
}

// How many of `left` elements the next block takes, if they are a granule or more.
INLINE size_t block_of(const uf_plan *plan, size_t left, size_t most) {
    return MIN(plan->one_chain ? left : left & -plan->granule, most);
}

// The elements before operand k reaches a multiple of a power of two bytes.
INLINE size_t lead_of(const frame *f, int k, size_t row, size_t alignment) {
    const size_t bytes = -(uintptr_t)element(f, k, row, 0) & (alignment - 1);
    return bytes >> __builtin_ctz(f->program->operand_size[k]);
}

INLINE bool worth_aligning(const frame *f) { return f->count * f->plan->widest >= WORTH_ALIGNING; }

// Boyer and Moore's vote.
typedef struct {
    size_t lead, votes;
} ballot;

INLINE void vote(const frame *f, int k, size_t row, ballot *b) {
    if (f->program->operand_size[k] == f->plan->widest) {
        const size_t lead = lead_of(f, k, row, uf_cpu.vector_bytes);
        b->lead = b->votes ? b->lead : lead;
        b->votes += lead == b->lead ? 1 : -1;
    }
}

// The lead that suits most loads and stores, if there is one.
static size_t common_lead(const frame *f, size_t row) {
    ballot b = {0, 0};
    EACH_BIT(k, f->arrays | f->program->written)
        vote(f, k, row, &b);
    for (uint32_t i = f->plan->first_moving; i < f->plan->end_moving; i++)
        vote(f, f->plan->copy[i].slot, row, &b);
    return b.lead;
}

// Computes a row from `first` on, for a span at most, and returns how far it came. The ragged ends
// overlap the rest.
INLINE size_t run_row(frame *f, size_t row, size_t first) {
    const uf_plan *plan = f->plan;
    const uint64_t direct = f->arrays | f->program->written;
    if (first == 0 && worth_aligning(f)) {
        first = common_lead(f, row);
        if (first > 0)
            run_block(f, direct, row, 0, (first + plan->granule - 1) & -plan->granule);
    }
    for (const size_t end = MIN(first + UF_SPAN * plan->block, f->count); first < end;) {
        first = MIN(first, f->count - plan->granule);
        const size_t now = block_of(plan, f->count - first, plan->reach);
        run_block(f, direct, row, first, now);
        first += now;
    }
    return first;
}

// After a row that one chain has taken at once, the next ones need only its links moved on.
static void repeat_chain(const frame *f, size_t rows) {
    const uf_plan *plan = f->plan;
    const uf_copy *first = plan->copy + plan->first_moving, *end = plan->copy + plan->end_moving;
    const uf_steps *steps = plan->instruction[plan->uniforms].steps;
    const ptrdiff_t *by = f->steps;
    uf_link *links = links_of(f);
    for (; rows > 0; rows--) {
        for (const uf_copy *copy = first; copy < end; copy++)
            ((uf_slot *)((char *)links + copy->offset))->at += by[copy->slot];
        steps->run(links, f->count);
    }
}

// Computes as many more rows as fit in the span after a whole one, and returns the last.
static size_t run_more_rows(frame *f, size_t row) {
    const uf_plan *plan = f->plan;
    const size_t last = MIN(row + (UF_SPAN - 1) * plan->block / f->count, f->rows - 1);
    if (plan->one_chain && !plan->wary && f->count <= plan->reach && !worth_aligning(f))
        repeat_chain(f, last - row);
    else
        while (row < last)
            run_row(f, ++row, 0);
    return last;
}

// Computes up to a block into the spare buffers, and returns how far it came. Less than a granule
// is padded with a real element, which raises no flag of its own.
static size_t run_buffered(frame *f, size_t row, size_t first) {
    const uf_plan *plan = f->plan;
    const size_t lead =
        f->stream && first == 0 ? lead_of(f, f->program->inputs, row, UF_CACHE_LINE) : 0;
    const size_t left = lead ? lead : f->count - first;
    EACH_BIT(k, f->program->written)
        f->slots[k].slot.at = memory_at(f, plan->spare[k]);
    if (left >= plan->granule) {
        const size_t now = block_of(plan, left, plan->block);
        run_block(f, f->arrays, row, first, now);
        return first + now;
    }
    EACH_BIT(k, f->arrays) {
        const size_t size = f->program->operand_size[k];
        f->slots[k].slot.at = memory_at(f, plan->spare[k]);
        uf_cpu.movers[size]->pad(f->slots[k].slot.at, element(f, k, row, first), left,
                                 plan->granule * size);
    }
    run_instructions(f, plan->granule);
    return first + left;
}

static void copy_out(const frame *f, size_t row, size_t first, size_t end) {
    EACH_BIT(k, f->program->written) {
        char *to = element(f, k, row, first);
        const size_t bytes = (end - first) * f->program->operand_size[k];
        if (f->stream && (uintptr_t)to % UF_CACHE_LINE == 0)
            uf_run(f->program->copy, &(uf_inputs){.in = {f->slots[k].slot.at}}, to, bytes, true);
        else
            memcpy(to, f->slots[k].slot.at, bytes);
    }
}

// A chain can stream out its one output strip by strip, which lets those stores overlap its loads.
static bool stream_from_chain(frame *f, size_t row, size_t first) {
    const uf_plan *plan = f->plan;
    const uf_steps *steps = plan->instruction[plan->uniforms].steps;
    const int out = f->program->inputs;
    char *to = element(f, out, row, first);
    if (!plan->one_chain || plan->wary || f->program->outputs > 1 ||
        f->program->operand_size[out] != steps->lane || f->count - first < plan->block ||
        (uintptr_t)to % UF_CACHE_LINE != 0)
        return false;
    f->slots[out].slot.at = memory_at(f, plan->spare[out]);
    point_at(f, f->arrays, row, first);
    copy_slots(f, plan->first_moving, plan->end_moving);
    steps->stream(links_of(f), plan->block, f->slots[out].slot.at, to);
    return true;
}

// Streams out a span, and returns how far it came.
static size_t run_streamed(frame *f, size_t row, size_t first) {
    const size_t end = MIN(first + UF_SPAN * f->plan->block, f->count);
    for (size_t next; first < end; first = next) {
        if (stream_from_chain(f, row, first)) {
            next = first + f->plan->block;
        } else {
            next = run_buffered(f, row, first);
            copy_out(f, row, first, next);
        }
    }
    return first;
}

INLINE bool is_far(const frame *f) {
    return f->count * f->plan->widest >= FAR_BYTES && !f->plan->one_chain &&
           uf_cpu.vector_bytes >= PREFETCHING_VECTOR;
}

// Goes on until all is done, or the other plan is called for.
INLINE void run_plan(frame *f) {
    const uf_plan *plan = f->plan;
    f->stream &= f->count * plan->widest >= WORTH_STREAMING;
    f->far = is_far(f);
    f->unsettling = false;
    bind(f);
    const bool unsettled_for_good = f->unsettling;
    // An input that is also an output has to survive its last use, and a second run.
    const bool buffered = f->in_place || f->count < plan->granule;
    do {
        size_t row = f->row, end;
        if (buffered) {
            end = run_buffered(f, row, f->first);
        } else if (f->stream) {
            end = run_streamed(f, row, f->first);
        } else {
            end = run_row(f, row, f->first);
            if (row + 1 < f->rows && f->first == 0 && end == f->count)
                row = run_more_rows(f, row);
        }
        if (!plan->wary && watched(f) && UNLIKELY(uf_get_flags() & watched(f)))
            return;
        if (buffered)
            copy_out(f, row, f->first, end);
        f->row = row + (end == f->count);
        f->first = end == f->count ? 0 : end;
        if (plan->wary && !f->unsettling)
            return;
        f->unsettling = unsettled_for_good;
    } while (f->row < f->rows);
}

// Finds or makes a plan, from any thread. The program keeps a limited number of them, and the
// caller has to free one that comes back in *unkept too.
INLINE const uf_plan *plan_for(uf_program *program, uint64_t scalars, bool wary, uf_plan **unkept) {
    uf_plan *first = program->plans;
    int count = 0;
    *unkept = NULL;
    for (const uf_plan *plan = first; plan; plan = plan->next, count++) {
        if (plan->scalars == scalars && plan->wary == wary)
            return plan;
    }
    uf_plan *plan = uf_make_plan(program, scalars, wary);
    if (plan) {
        // If another thread has just added a plan, it is probably the same one.
        plan->next = first;
        if (count >= MOST_PLANS || !atomic_compare_exchange_strong(&program->plans, &first, plan))
            *unkept = plan;
    }
    return plan;
}

INLINE void start_frame(frame *f, const uf_loop *loop, char *const data[], const ptrdiff_t steps[],
                        uint64_t scalars, size_t rows, size_t count) {
    const uf_binding *binding = loop->context;
    const uint64_t read =
        (((uint64_t)1 << binding->program->inputs) - 1) & ~binding->program->unread;
    f->program = binding->program;
    f->parameters = binding->parameters;
    f->data = data, f->steps = steps;
    f->rows = rows, f->count = count;
    f->row = f->first = 0;
    f->scalars = read & scalars, f->arrays = read & ~scalars;
    f->status = 0;
}

static uf_status compute_rows(const uf_loop *loop, char *const data[], const ptrdiff_t steps[],
                              uint64_t scalars, size_t rows, size_t count, bool stream) {
    uf_program *program = ((const uf_binding *)loop->context)->program;
    frame f;
    start_frame(&f, loop, data, steps, scalars, rows, count);
    f.in_place = false;
    EACH_BIT(out, program->written) {
        EACH_BIT(k, f.arrays)
            f.in_place |= data[k] == data[out];
    }
    f.stream = stream && !f.in_place;

    for (bool wary = false; f.row < rows && !(f.status & UF_NO_MEMORY); wary = !wary) {
        uf_plan *unkept;
        f.plan = plan_for(program, f.scalars, wary, &unkept);
        f.slots = f.plan ? uf_borrow(UF_FOR_COMPUTE, f.plan->bytes) : NULL;
        if (f.slots) {
            if (program->possible)
                uf_swap_flags(0);
            run_plan(&f);
            uf_give_back(f.slots, f.plan->bytes);
        } else {
            f.status |= UF_NO_MEMORY;
        }
        if (UNLIKELY(unkept))
            uf_free_plan(unkept);
    }
    return f.status;
}

static uf_status compute(const uf_loop *loop, char *const data[], uint64_t scalars, size_t count,
                         bool stream) {
    return compute_rows(loop, data, NULL, scalars, count > 0, count, stream);
}

// A ragged end overlaps the block before it.
INLINE bool run_into(frame *f, const uf_sink *sink) {
    const uf_plan *plan = f->plan;
    const size_t whole = MAX(plan->granule, UF_TERM_GROUP),
                 block = MIN(plan->reach, UF_SINK_BYTES / plan->widest) & -whole;
    if (block == 0 || f->count < block)
        return false;
    const uint64_t direct = (f->arrays | f->program->written) & ~sink->operands;
    char *given[UF_MAX_OPERANDS];
    f->far = is_far(f);
    bind(f);
    EACH_BIT(k, sink->operands)
        given[k] = f->slots[k].slot.at = f->data[k];
    for (size_t first = 0; first < f->count; first += block) {
        const size_t count = MIN(block, f->count - first), again = -count & (plan->granule - 1);
        run_block(f, direct, 0, first - again, again + count);
        EACH_BIT(k, again ? sink->operands : 0)
            given[k] += again * f->program->operand_size[k];
        sink->take(sink, given, first, count);
    }
    return !f->status && !(uf_get_flags() & (watched(f) | UF_OVERFLOW | UF_INVALID));
}

static bool compute_into(const uf_loop *loop, char *const data[], uint64_t scalars, size_t count,
                         const uf_sink *sink) {
    frame f;
    uf_plan *unkept;
    start_frame(&f, loop, data, NULL, scalars, 1, count);
    f.plan = plan_for(((const uf_binding *)loop->context)->program, f.scalars, false, &unkept);
    f.slots = f.plan ? uf_borrow(UF_FOR_COMPUTE, f.plan->bytes) : NULL;
    const bool done = f.slots && run_into(&f, sink);
    if (f.slots)
        uf_give_back(f.slots, f.plan->bytes);
    if (UNLIKELY(unkept))
        uf_free_plan(unkept);
    return done;
}

static float cost_with_scalars(const uf_loop *loop, uint64_t scalars) {
    uf_program *program = ((const uf_binding *)loop->context)->program;
    uf_plan *unkept;
    const uf_plan *plan = plan_for(program, scalars & ~program->unread, false, &unkept);
    const float cost = plan ? plan->cost : loop->cost;
    if (UNLIKELY(unkept))
        uf_free_plan(unkept);
    return cost;
}

void uf_use_program(uf_loop *loop, uf_binding *binding) {
    const uf_program *program = binding->program;
    loop->compute = compute;
    loop->compute_rows = compute_rows;
    loop->compute_into = compute_into;
    loop->context = binding;
    loop->cost = program->cost;
    loop->cost_with_scalars = cost_with_scalars;
    loop->unread = program->unread;
    loop->warns = program->warns;
}
