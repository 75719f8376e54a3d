// Decides which operations go into chains, gives each bool the forms in which it is needed, and
// puts the nodes in order.
#include "planner.h"

#include <stdlib.h>
#include <string.h>

// Per value of the program, its node as an operation leaves it, and in each form.
typedef struct {
    uint32_t own, form[FORMS];
} forms;

INLINE int form_of(size_t size, bool is_mask) { return is_mask ? size / sizeof(float) : 0; }

static uint32_t add_node(uf_planner *p, uf_node node) {
    for (int k = 0; k < node.inputs; k++)
        p->node[node.in[k]].uses++;
    p->node[p->nodes] = node;
    return p->nodes++;
}

static void define(const uf_planner *p, forms *value, uint32_t id) {
    *value = (forms){id, {NOTHING, NOTHING, NOTHING}};
    value->form[form_of(p->node[id].size, p->node[id].is_mask)] = id;
}

// The value as arrays hold it.
static uint32_t as_stored(uf_planner *p, forms *value) {
    if (value->form[0] == NOTHING)
        value->form[0] = add_node(p, (uf_node){.steps = p->node[value->own].steps,
                                               .op = OP_pack,
                                               .inputs = 1,
                                               .size = 1,
                                               .in = {value->own}});
    return value->form[0];
}

static uint32_t as_mask(uf_planner *p, forms *value, const uf_steps *steps) {
    uint32_t *id = &value->form[form_of(steps->lane, true)];
    if (*id == NOTHING)
        *id = add_node(p, (uf_node){.steps = steps,
                                    .op = OP_unpack,
                                    .inputs = 1,
                                    .size = steps->lane,
                                    .is_mask = true,
                                    .in = {as_stored(p, value)}});
    return *id;
}

// Logic goes on in masks if it is given one.
static const uf_steps *steps_for_logic(const uf_planner *p, const uf_node *node) {
    const uf_steps *steps = NULL;
    for (int k = 0; k < node->inputs; k++) {
        const uf_node *operand = &p->node[node->in[k]];
        if (operand->uniform)
            return NULL;
        steps = operand->is_mask ? operand->steps : steps;
    }
    if (steps && !uf_steps_know(steps, node->op))
        return uf_find("steps", steps->lane == sizeof(float) ? "u32" : "u64");
    return steps;
}

static uint32_t add_operation(uf_planner *p, forms values[], const uf_operation *operation) {
    const uf_function *function = operation->function;
    uf_node node = {.function = function,
                    .op = function->op,
                    .inputs = function->inputs,
                    .size = function->out_size,
                    .errors = operation->errors,
                    .uniform = true};
    for (int k = 0; k < node.inputs; k++) {
        node.in[k] = values[operation->in[k ^ function->reversed]].own;
        node.uniform &= p->node[node.in[k]].uniform;
    }
    const bool squares = node.op == OP_multiply && node.in[0] == node.in[1] && !node.uniform;
    if (squares && function->steps)
        node.op = OP_square, node.inputs = 1;
    node.steps = function->logical ? steps_for_logic(p, &node) : function->steps;
    if (node.steps && !uf_has_step(p, &node))
        node.steps = NULL;
    const unsigned traits = traits_of(node.op);
    for (int k = 0; k < node.inputs; k++) {
        forms *value = &values[operation->in[k ^ (node.steps && function->reversed)]];
        const bool mask = node.steps && (function->logical || (k == 0 && traits & TAKES_MASK));
        node.in[k] = mask ? as_mask(p, value, node.steps) : as_stored(p, value);
    }
    if (node.steps) {
        node.is_mask = function->logical || traits & GIVES_MASK;
        node.size = node.steps->lane;
    }
    return add_node(p, node);
}

static void add_output(uf_planner *p, forms *value, int output) {
    uint32_t id = as_stored(p, value);
    const uf_node *node = &p->node[id];
    if (node->uniform)
        id = add_node(p, (uf_node){.function = node->function,
                                   .fills = true,
                                   .inputs = 1,
                                   .size = node->size,
                                   .in = {id}});
    p->node[id].output = output;
}

INLINE bool needs_no_store(const uf_node *node) {
    return node->steps && node->uses == 1 && !node->output;
}

// The program's own order keeps few values alive. But a node that starts from memory waits for its
// one use, so that it need not be stored, and a condition waits longest.
static void put_in_order(uf_planner *p) {
    for (uint32_t id = first_result(p->program); id < p->nodes; id++) {
        uf_node *node = &p->node[id];
        node->postponed = needs_no_store(node);
        for (int k = 0; k < node->inputs; k++)
            node->postponed &= !needs_no_store(&p->node[node->in[k]]);
        if (node->uniform || node->postponed)
            continue;
        for (int k = node->inputs - 1; k >= 0; k--) {
            if (p->node[node->in[k]].postponed)
                p->order[p->varying++] = node->in[k];
        }
        p->order[p->varying++] = id;
    }
}

bool uf_make_nodes(uf_planner *p) {
    const uf_program *program = p->program;
    const uint32_t given = first_result(program), count = given + program->operations;
    forms *values = malloc(count * sizeof *values + program->operations);
    if (!values)
        return false;
    bool *uniform = (bool *)(values + count);
    for (uint32_t v = 0; v < given; v++) {
        const bool input = v < program->inputs;
        define(p, &values[v],
               add_node(p, (uf_node){.size = program->size[v],
                                     .uniform = !input || HAS_BIT(p->plan->scalars, v),
                                     .slot = input ? v : v + program->outputs}));
    }
    for (uint32_t i = 0; i < program->operations; i++) {
        const uf_operation *operation = &program->operation[i];
        forms *value = &values[given + i];
        define(p, value, add_operation(p, values, operation));
        uniform[i] = p->node[value->own].uniform;
        if (operation->output)
            add_output(p, value, operation->output);
    }
    p->plan->cost = uf_estimate_cost(program, p->plan->scalars, uniform);
    free(values);
    put_in_order(p);
    return true;
}
