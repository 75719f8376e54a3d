// Makes plans: cuts the nodes into instructions, allots the buffers and lays out a call's memory.
#include "planner.h"

#include "../driver/groups.h"

#include <stdlib.h>

enum {
    WORKING_SET_BYTES = 16 << 10, // what a block may take of a 32 KB first-level cache
    LONGEST_BUFFER = 2048,        // bytes; longer ones read memory in bursts and save nothing
    SHORTEST_BUFFER = 1024,       // shorter ones cost more in calls than in misses of the cache
    // Clearing a flag and raising it again takes as long as a short block.
    WARY_SET_BYTES = 36 << 10,
    WARY_BUFFER = 8192,
};

typedef struct {
    uf_planner p;
    uf_choice *choice; // per link
    // Per size, the node that last gave up a buffer. Sizes do not share them, so that a result may
    // overwrite an operand.
    uint32_t free[UF_MAX_ITEM + 1];
    size_t repeated_bytes;
} builder;

// Instructions

// Its operands and its result are nodes for now.
static void add_instruction(builder *b, uint32_t id) {
    uf_plan *plan = b->p.plan;
    const uf_node *node = &b->p.node[id];
    const uf_kernel *kernel = node->fills ? NULL : node->function->kernel;
    uf_instruction *instruction = &plan->instruction[plan->instructions++];
    *instruction = (uf_instruction){.kind = node->fills ? RUN_FILL
                                            : kernel    ? RUN_KERNEL
                                                        : RUN_CAST,
                                    .function = node->function,
                                    .out = id,
                                    .errors = node->errors,
                                    .raises = node->function->raises};
    for (int k = 0; k < node->inputs; k++) {
        uf_node *operand = &b->p.node[instruction->in[k] = node->in[k]];
        operand->loads++;
        instruction->uniform |= operand->uniform << k;
    }
    if (node->fills)
        plan->granule = MAX(plan->granule, uf_cpu.vector_bytes / node->size);
    if (!kernel || node->uniform)
        return;
    plan->kernels++;
    plan->granule = MAX(plan->granule, kernel->group);
    if (*kernel->specializer) { // its variants may take the largest group
        const size_t vectors = UF_MAX_GROUP_BYTES / UF_MAX_VECTOR_BYTES;
        plan->granule = MAX(plan->granule, vectors * uf_cpu.vector_bytes / kernel->in_size[0]);
    }
    // A specializer may add scalars of its own.
    const int scalars = __builtin_popcount(instruction->uniform);
    b->repeated_bytes +=
        (scalars && *kernel->specializer ? UF_MAX_INPUTS : scalars) * UF_MAX_GROUP_BYTES;
}

INLINE bool is_silent(const uf_node *node) {
    return traits_of(node->op) & SILENT || !node->function->on_floats;
}

// How many of the nodes go into the chain, which gets the meaning of their flags.
static uint32_t measure_chain(const uf_planner *p, const uint32_t nodes[], uint32_t most,
                              uf_instruction *chain) {
    bool flagging = false;
    uint32_t count = 0;
    for (; count < MIN(most, LONGEST_CHAIN); count++) {
        const uf_node *node = &p->node[nodes[count]];
        if (!node->steps || node->steps->lane != chain->steps->lane)
            break;
        if (!p->plan->wary || is_silent(node))
            continue;
        if (flagging &&
            (!node->function->raises != !chain->raises || node->errors != chain->errors))
            break;
        flagging = true;
        chain->raises |= node->function->raises;
        chain->errors = node->errors;
    }
    return count;
}

// Returns how many of the nodes it has taken.
static uint32_t add_chain(builder *b, const uint32_t nodes[], uint32_t most) {
    uf_plan *plan = b->p.plan;
    uf_instruction *chain = &plan->instruction[plan->instructions++];
    *chain = (uf_instruction){
        .kind = RUN_CHAIN, .steps = b->p.node[nodes[0]].steps, .first_link = plan->links};
    const uint32_t count = measure_chain(&b->p, nodes, most, chain);
    const uint32_t end =
        plan->links + uf_select_steps(&b->p, nodes, count, &b->choice[plan->links]);
    for (; plan->links < end; plan->links++) {
        const uf_choice *choice = &b->choice[plan->links];
        plan->link[plan->links].code = choice->step->code;
        if (choice->load != NOTHING)
            b->p.node[choice->load].loads++;
        for (uint32_t k = 0; k < choice->inputs; k++)
            b->p.node[choice->in[k]].loads++;
    }
    plan->links++;
    plan->granule = MAX(plan->granule, UF_PAIR_VECTORS * uf_cpu.vector_bytes / chain->steps->lane);
    return count;
}

static void form_instructions(builder *b) {
    const uf_program *program = b->p.program;
    uf_plan *plan = b->p.plan;
    plan->first_buffer = first_result(program) + program->outputs;
    for (uint32_t id = first_result(program); id < b->p.nodes; id++) {
        if (b->p.node[id].uniform) {
            b->p.node[id].slot = plan->first_buffer++;
            add_instruction(b, id);
        }
    }
    plan->uniforms = plan->instructions;
    for (uint32_t i = 0; i < b->p.varying;) {
        if (b->p.node[b->p.order[i]].steps)
            i += add_chain(b, &b->p.order[i], b->p.varying - i);
        else
            add_instruction(b, b->p.order[i++]);
    }
    plan->one_chain = plan->instructions == plan->uniforms + 1 && plan->links > 0;
}

// Buffers

INLINE bool moves(const uf_program *program, const uf_plan *plan, uint32_t operand) {
    return !HAS_BIT(plan->scalars | program->unread, operand);
}

INLINE bool needs_buffer(const builder *b, uint32_t id) {
    return id >= first_result(b->p.program) && !b->p.node[id].uniform && !b->p.node[id].output;
}

static void release(builder *b, uint32_t id) {
    uf_node *node = &b->p.node[id];
    if (needs_buffer(b, id) && node->loads == 0) {
        node->next_free = b->free[node->size];
        b->free[node->size] = id;
    }
}

static uint32_t slot_to_read(builder *b, uint32_t id) {
    b->p.node[id].loads--;
    release(b, id);
    return b->p.node[id].slot;
}

// Takes the buffer that was freed last, which is the likeliest to be in the cache.
static uint32_t slot_to_write(builder *b, uint32_t id) {
    uf_plan *plan = b->p.plan;
    uf_node *node = &b->p.node[id];
    uint32_t *free = &b->free[node->size];
    if (!needs_buffer(b, id))
        return node->output ? node->slot = node->output : node->slot;
    if (*free == NOTHING) {
        node->slot = plan->first_buffer + plan->buffers;
        plan->buffer[plan->buffers++] = node->size; // until lay_out
    } else {
        node->slot = b->p.node[*free].slot;
        *free = b->p.node[*free].next_free;
    }
    release(b, id);
    return node->slot;
}

static void copy_to_link(builder *b, const uf_slot *to, uint32_t slot) {
    const uf_program *program = b->p.program;
    uf_plan *plan = b->p.plan;
    const bool moving = slot < program->inputs + program->outputs && moves(program, plan, slot);
    plan->copy[moving ? --plan->first_moving : plan->fixed_copies++] =
        (uf_copy){(const char *)to - (const char *)plan->link, slot};
}

static void allot_to_link(builder *b, const uf_link *link, const uf_choice *choice) {
    const uf_node *result = &b->p.node[choice->result];
    if (choice->load != NOTHING)
        copy_to_link(b, &link->load, slot_to_read(b, choice->load));
    for (uint32_t k = 0; k < choice->inputs; k++)
        copy_to_link(b, &link->in[k], slot_to_read(b, choice->in[k]));
    if (result->loads || result->output || !link[1].code)
        copy_to_link(b, &link->store, slot_to_write(b, choice->result));
}

static void allot_buffers(builder *b) {
    uf_plan *plan = b->p.plan;
    for (size_t size = 0; size <= UF_MAX_ITEM; size++)
        b->free[size] = NOTHING;
    for (uint32_t i = 0; i < plan->instructions; i++) {
        uf_instruction *instruction = &plan->instruction[i];
        if (instruction->kind == RUN_CHAIN) {
            for (uint32_t link = instruction->first_link; plan->link[link].code; link++)
                allot_to_link(b, &plan->link[link], &b->choice[link]);
            continue;
        }
        const uint32_t id = instruction->out;
        const bool in_place = instruction->kind == RUN_KERNEL;
        if (!in_place)
            instruction->out = slot_to_write(b, id);
        for (int k = 0; k < b->p.node[id].inputs; k++)
            instruction->in[k] = slot_to_read(b, instruction->in[k]);
        if (in_place)
            instruction->out = slot_to_write(b, id);
    }
}

// Memory

static size_t carve(uf_plan *plan, size_t bytes) {
    const size_t start = plan->bytes;
    plan->bytes += (bytes + UF_MAX_VECTOR_BYTES - 1) & -UF_MAX_VECTOR_BYTES;
    return start;
}

static size_t choose_block(const builder *b) {
    const uf_program *program = b->p.program;
    const uf_plan *plan = b->p.plan;
    size_t widest = 1, all = 0, whole = plan->granule;
    for (uint32_t k = 0; k < program->inputs + program->outputs; k++)
        all += moves(program, plan, k) * program->operand_size[k];
    for (uint32_t i = 0; i < plan->buffers; i++)
        all += plan->buffer[i];
    for (const uf_node *node = b->p.node; node < b->p.node + b->p.nodes; node++) {
        widest = MAX(widest, node->uniform ? 1 : node->size);
        if (node->steps)
            whole = MAX(whole, UF_STRIP_VECTORS * uf_cpu.vector_bytes / node->steps->lane);
    }
    const size_t fitting = plan->wary
                               ? MIN(WARY_SET_BYTES / MAX(all, 1), WARY_BUFFER / widest)
                               : MIN(WORKING_SET_BYTES / MAX(all, 1), LONGEST_BUFFER / widest);
    return MAX(whole, MAX(fitting, SHORTEST_BUFFER / widest) & -whole);
}

static void lay_out(builder *b) {
    const uf_program *program = b->p.program;
    uf_plan *plan = b->p.plan;
    plan->block = choose_block(b);
    plan->reach = plan->one_chain && plan->buffers == 0 ? UF_SPAN * plan->block : plan->block;
    carve(plan, (plan->first_buffer + plan->buffers) * sizeof(uf_cell));
    plan->own_links = carve(plan, plan->links * sizeof(uf_link));
    plan->bound = carve(plan, plan->kernels * sizeof(uf_bound_kernel));
    for (uint32_t i = 0; i < plan->buffers; i++)
        plan->buffer[i] = carve(plan, plan->block * plan->buffer[i]);
    for (uint32_t k = 0; k < program->inputs + program->outputs; k++) {
        const size_t count = k < program->inputs ? plan->granule : plan->block;
        const size_t size = moves(program, plan, k) * program->operand_size[k];
        plan->spare[k] = carve(plan, count * size);
        plan->widest = MAX(plan->widest, size);
    }
    plan->repeated = carve(plan, b->repeated_bytes);
}

// An operator's cost is in additions whose three operands come from the second-level cache. Here
// only the program's own operands come that far.
float uf_estimate_cost(const uf_program *program, uint64_t scalars, const bool *uniform) {
    const float saved_by_kernel = 0.7f, saved_by_step = 0.85f;
    float bytes = 0;
    for (uint32_t k = 0; k < program->inputs + program->outputs; k++)
        bytes += !HAS_BIT(scalars | program->unread, k) * program->operand_size[k];
    for (uint32_t i = 0; i < program->operations; i++) {
        const uf_function *function = program->operation[i].function;
        const float saved = function->steps ? saved_by_step : saved_by_kernel;
        if (!uniform || !uniform[i])
            bytes += 3 * MAX(program->operation[i].cost - saved, 0) *
                     MAX(function->in_size[0], function->out_size);
    }
    return bytes * BYTE_COST;
}

void uf_free_plan(uf_plan *plan) {
    if (plan) {
        free(plan->instruction);
        free(plan->link);
        free(plan->copy);
        free(plan->buffer);
    }
    free(plan);
}

uf_plan *uf_make_plan(const uf_program *program, uint64_t scalars, bool wary) {
    uf_plan *plan = malloc(sizeof *plan);
    if (!plan)
        return NULL;
    const size_t most = FORMS * ((size_t)first_result(program) + program->operations);
    *plan = (uf_plan){.scalars = scalars, .wary = wary, .granule = 1};
    builder b = {.p = {.program = program,
                       .plan = plan,
                       .node = malloc(most * sizeof *b.p.node),
                       .order = malloc(most * sizeof *b.p.order)}};
    if (b.p.node && b.p.order && uf_make_nodes(&b.p)) {
        const size_t computed = b.p.nodes - first_result(program);
        plan->instruction = malloc(computed * sizeof *plan->instruction);
        plan->link = calloc(2 * computed, sizeof *plan->link);
        plan->first_moving = plan->end_moving = computed * (UF_STEP_OPERANDS + 2);
        plan->copy = malloc(plan->end_moving * sizeof *plan->copy);
        plan->buffer = malloc(computed * sizeof *plan->buffer);
        b.choice = malloc(2 * computed * sizeof *b.choice);
    }
    if (plan->instruction && plan->link && plan->copy && plan->buffer && b.choice) {
        form_instructions(&b);
        allot_buffers(&b);
        lay_out(&b);
    } else {
        uf_free_plan(plan);
        plan = NULL;
    }
    free(b.p.node);
    free(b.p.order);
    free(b.choice);
    return plan;
}
