// Makes plans: finds the uniform values, joins arithmetic into chains and allots the registers.
#include "plan.h"

#include "../driver/groups.h"

#include <stdlib.h>

enum {
    MOST_PLANS = 32,
    LONGEST_CHAIN = 64, // links; each takes stack wherever the compiler makes no tail call
    WORKING_SET_BYTES = 12 << 10, // what a block may take of a 32 KB first-level cache
    LONGEST_REGISTER = 2048,      // bytes; longer ones read memory in bursts and save nothing
    SHORTEST_REGISTER = 1024,     // shorter ones cost more in calls than in misses of the cache
};

#define NOTHING UINT32_MAX

typedef struct {
    uint32_t uses;
    uint32_t loads; // the uses still to come that read it from memory
    uint32_t slot;  // its register, among those of its kind
    uint32_t next_free;
} value_facts;

// Each size has its own registers, so that a kernel's result may always overwrite an operand.
typedef struct {
    uint32_t count;
    uint32_t free; // the value that last gave one up
} register_file;

typedef struct {
    const uf_program *program;
    uf_plan *plan;
    value_facts *value;
    uint32_t links;
    uint32_t held;          // the value that the open chain has in the CPU's registers
    register_file files[9]; // by size
} planner;

INLINE bool is_uniform(const planner *p, uint32_t value) { return p->plan->place[value].uniform; }

INLINE const uf_operation *operation_of(const planner *p, uint32_t value) {
    return value < first_result(p->program)
               ? NULL
               : &p->program->operation[value - first_result(p->program)];
}

static void find_uniform_values(planner *p) {
    const uf_program *program = p->program;
    for (uint32_t v = 0; v < first_result(program) + program->operations; v++) {
        const uf_operation *operation = operation_of(p, v);
        bool uniform =
            v < program->inputs ? HAS_BIT(p->plan->scalars, v) : !operation || !operation->output;
        for (int k = 0; operation && k < operation->function->inputs; k++) {
            uniform &= is_uniform(p, operation->in[k]);
            p->value[operation->in[k]].uses++;
        }
        p->plan->place[v].uniform = uniform;
    }
}

// Chains

INLINE bool is_binary(uf_link_kind kind) { return kind < LINK_negative || kind > LINK_sqrt; }

INLINE uf_link_kind reversed(uf_link_kind kind) {
    return kind == LINK_subtract ? LINK_subtract_from
           : kind == LINK_divide ? LINK_divide_into
                                 : kind;
}

// The link for an operation, if there is one. It prefers to go on from the held value.
static bool choose_link(const planner *p, const uf_operation *operation, uf_link *link) {
    uf_link_kind kind = operation->function->link;
    if (kind == LINK_none)
        return false;
    uint32_t a = operation->in[0], b = operation->in[is_binary(kind)];
    if (is_uniform(p, a) || (b == p->held && a != b)) {
        a = b;
        b = operation->in[0];
        kind = reversed(kind);
    }
    *link = (uf_link){.a = a, .b = b, .out = result_of(p->program, operation), .kind = kind};
    link->form = (a == p->held ? 0 : LINK_LOADS) | (is_uniform(p, b) ? LINK_SCALAR_B : 0);
    return !is_uniform(p, a);
}

// A product that is only added to the held value, or subtracted, need not push that value out.
static bool absorb_sum(const planner *p, const uf_operation *sum, uf_link *product) {
    if ((product->kind != LINK_multiply && product->kind != LINK_square) ||
        !(product->form & LINK_LOADS) || p->value[product->out].uses != 1 ||
        operation_of(p, product->out)->output ||
        (sum->function->link != LINK_add && sum->function->link != LINK_subtract))
        return false;
    const bool held_first = sum->in[0] == p->held;
    if (sum->in[held_first] != product->out || sum->in[!held_first] != p->held)
        return false;
    product->kind = sum->function->link == LINK_add ? LINK_add_product
                    : held_first                    ? LINK_subtract_product
                                                    : LINK_subtract_from_product;
    product->out = result_of(p->program, sum);
    return true;
}

static void end_chain(planner *p) {
    if (p->held != NOTHING)
        p->plan->links[p->links++] = (uf_link){.kind = LINK_end};
    p->held = NOTHING;
}

static uint32_t next_varying(const planner *p, uint32_t i) {
    while (i < p->program->operations && is_uniform(p, first_result(p->program) + i))
        i++;
    return i;
}

static void add_kernel(planner *p, const uf_operation *operation) {
    uf_plan *plan = p->plan;
    const uf_kernel *kernel = operation->function->kernel;
    end_chain(p);
    plan->instruction[plan->instructions++] = (uf_instruction){.operation = operation};
    plan->granule = MAX(plan->granule, kernel ? kernel->group : 1);
    size_t scalars = 0;
    for (int k = 0; k < operation->function->inputs; k++) {
        p->value[operation->in[k]].loads++;
        scalars += is_uniform(p, operation->in[k]);
    }
    // A specializer may add scalars of its own.
    plan->repeated_bytes +=
        (scalars && kernel && *kernel->specializer ? UF_MAX_INPUTS : scalars) * UF_MAX_GROUP_BYTES;
}

static void form_instructions(planner *p) {
    const uf_program *program = p->program;
    uf_plan *plan = p->plan;
    for (uint32_t i = next_varying(p, 0); i < program->operations;) {
        const uf_operation *operation = &program->operation[i];
        i = next_varying(p, i + 1);
        const uf_instruction *open = &plan->instruction[plan->instructions - (p->held != NOTHING)];
        if (p->held != NOTHING &&
            (&plan->links[p->links] - open->links == LONGEST_CHAIN ||
             open->operation->errors != operation->errors ||
             open->operation->function->chains != operation->function->chains))
            end_chain(p);
        uf_link link;
        if (!choose_link(p, operation, &link)) {
            add_kernel(p, operation);
            continue;
        }
        if (i < program->operations && program->operation[i].errors == operation->errors &&
            absorb_sum(p, &program->operation[i], &link))
            i = next_varying(p, i + 1);
        if (p->held == NOTHING)
            plan->instruction[plan->instructions++] =
                (uf_instruction){.operation = operation, .links = &plan->links[p->links]};
        p->value[link.a].loads += link.form & LINK_LOADS;
        p->value[link.b].loads += is_binary(link.kind);
        plan->granule =
            MAX(plan->granule, UF_STRIP_VECTORS * uf_cpu.vector_bytes / program->size[link.out]);
        plan->links[p->links++] = link;
        p->held = link.out;
    }
    end_chain(p);
}

// Registers

// NULL for a value that lies elsewhere.
static register_file *file_of(planner *p, uint32_t value) {
    const uf_operation *operation = operation_of(p, value);
    if (!operation || operation->output || is_uniform(p, value))
        return NULL;
    return &p->files[p->program->size[value]];
}

static void release(planner *p, uint32_t value) {
    register_file *file = file_of(p, value);
    if (file && p->value[value].loads == 0) {
        p->value[value].next_free = file->free;
        file->free = value;
    }
}

static void note_load(planner *p, uint32_t value) {
    p->value[value].loads--;
    release(p, value);
}

// Takes the register that was freed last, which is the likeliest to be in the cache.
static void allot(planner *p, uint32_t value) {
    register_file *file = file_of(p, value);
    if (file && file->free == NOTHING) {
        p->value[value].slot = file->count++;
    } else if (file) {
        p->value[value].slot = p->value[file->free].slot;
        file->free = p->value[file->free].next_free;
    }
    release(p, value);
}

static void allot_to_chain(planner *p, uf_link *link) {
    for (; link->kind != LINK_end; link++) {
        if (link->form & LINK_LOADS)
            note_load(p, link->a);
        if (is_binary(link->kind))
            note_load(p, link->b);
        if (p->value[link->out].loads || operation_of(p, link->out)->output) {
            link->form |= LINK_STORES;
            allot(p, link->out);
        }
    }
}

static void allot_registers(planner *p) {
    uf_plan *plan = p->plan;
    for (uint32_t i = 0; i < plan->instructions; i++) {
        const uf_operation *operation = plan->instruction[i].operation;
        if (plan->instruction[i].links) {
            allot_to_chain(p, plan->instruction[i].links);
            continue;
        }
        if (!operation->function->kernel) // a cast cannot work in place
            allot(p, result_of(p->program, operation));
        for (int k = 0; k < operation->function->inputs; k++)
            note_load(p, operation->in[k]);
        if (operation->function->kernel)
            allot(p, result_of(p->program, operation));
    }
}

static void size_registers(planner *p) {
    const uf_program *program = p->program;
    uf_plan *plan = p->plan;
    const uint32_t values = first_result(program) + program->operations;
    size_t buffers = p->files[4].count + p->files[8].count + 1 + program->inputs -
                     __builtin_popcountll(plan->scalars);
    for (uint32_t i = 0; i < program->operations; i++)
        buffers += program->operation[i].output != 0;
    const size_t bytes = MAX(SHORTEST_REGISTER, MIN(WORKING_SET_BYTES / buffers, LONGEST_REGISTER));
    plan->block = MAX(plan->granule, bytes / plan->widest & -plan->granule);

    size_t start[9];
    for (size_t size = 1; size <= 8; size *= 2) {
        start[size] = plan->register_bytes;
        plan->register_bytes += p->files[size].count * plan->block * size;
    }
    for (uint32_t v = first_result(program); v < values; v++)
        plan->place[v].offset =
            start[program->size[v]] + p->value[v].slot * plan->block * program->size[v];
}

// An operator's cost is in additions whose three operands come from the second-level cache. Here
// only the program's own operands come that far.
float uf_estimate_cost(const uf_program *program, const uf_plan *plan) {
    const float operand = 1.0f / 3, saved = 0.7f;
    float cost = 0;
    for (uint32_t k = 0; k < program->inputs; k++)
        cost += plan && HAS_BIT(plan->scalars, k) ? 0 : operand * program->size[k];
    for (uint32_t i = 0; i < program->operations; i++) {
        const uf_operation *operation = &program->operation[i];
        if (!plan || !plan->place[first_result(program) + i].uniform)
            cost += (MAX(operation->cost - saved, 0) + (operation->output ? operand : 0)) *
                    MAX(operation->function->in_size[0], operation->function->out_size);
    }
    return cost * 3 * BYTE_COST;
}

void uf_free_plan(uf_plan *plan) {
    free(plan->instruction);
    free(plan->links);
    free(plan);
}

static uf_plan *make_plan(const uf_program *program, uint64_t scalars) {
    const size_t values = first_result(program) + program->operations;
    uf_plan *plan = calloc(1, sizeof *plan + values * sizeof *plan->place);
    if (!plan)
        return NULL;
    plan->scalars = scalars;
    plan->granule = 1;
    for (size_t v = 0; v < values; v++)
        plan->widest = MAX(plan->widest, program->size[v]);
    plan->instruction = calloc(program->operations, sizeof *plan->instruction);
    plan->links = calloc(2 * program->operations, sizeof *plan->links);
    planner p = {.program = program,
                 .plan = plan,
                 .value = calloc(values, sizeof *p.value),
                 .held = NOTHING};
    for (size_t size = 1; size <= 8; size *= 2)
        p.files[size].free = NOTHING;
    if (plan->instruction && plan->links && p.value) {
        find_uniform_values(&p);
        form_instructions(&p);
        allot_registers(&p);
        size_registers(&p);
        plan->cost = uf_estimate_cost(program, plan);
        for (const uf_instruction *chain = plan->instruction;
             chain < plan->instruction + plan->instructions; chain++) {
            for (uf_link *link = chain->links; link;
                 link = link->kind == LINK_end ? NULL : link + 1)
                link->code = chain->operation->function->chains->code[link->kind][link->form];
        }
    } else {
        uf_free_plan(plan);
        plan = NULL;
    }
    free(p.value);
    return plan;
}

uf_plan *uf_plan_for(uf_program *program, uint64_t scalars, bool *kept) {
    uf_plan *first = program->plans;
    int count = 0;
    *kept = true;
    for (uf_plan *plan = first; plan; plan = plan->next, count++) {
        if (plan->scalars == scalars)
            return plan;
    }
    uf_plan *plan = make_plan(program, scalars);
    if (plan) {
        // If another thread has just added a plan, it is probably the same one.
        plan->next = first;
        *kept = count < MOST_PLANS && atomic_compare_exchange_strong(&program->plans, &first, plan);
    }
    return plan;
}
