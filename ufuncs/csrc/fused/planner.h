// What the stages of planning share: nodes.c, then selection.c, then plan.c.
#pragma once

#include "plan.h"

#define NOTHING UINT32_MAX

// A value of the program, or the same bool in another form. The first nodes are the inputs, the
// parameters and the constants.
typedef struct {
    const uf_function *function; // NULL unless an operation computes it
    const uf_steps *steps;       // NULL unless a chain does
    uint8_t op;                  // in that chain
    uint8_t inputs, size, output, errors;
    bool uniform, is_mask;
    bool fills;     // it repeats a uniform value
    bool postponed; // until its one use
    uint32_t in[UF_MAX_INPUTS];
    uint32_t uses;
    uint32_t loads; // the uses still to come that read it from memory
    uint32_t slot, next_free;
} uf_node;

typedef struct {
    const uf_program *program;
    uf_plan *plan;
    uf_node *node;
    uint32_t nodes;
    uint32_t *order; // of the nodes that are computed for each element
    uint32_t varying;
} uf_planner;

enum {
    FORMS = 3,          // of a bool: a byte, and a mask of either size
    LONGEST_CHAIN = 64, // nodes; each link takes stack wherever the compiler makes no tail call
};

// Makes the nodes, their order and the plan's cost. False if memory has run out.
bool uf_make_nodes(uf_planner *p);

// Whether some step computes the node by itself.
bool uf_has_step(const uf_planner *p, const uf_node *node);

// A link whose operands are still nodes.
typedef struct {
    const uf_chain_step *step;
    uint32_t load, result, inputs, in[UF_STEP_OPERANDS];
} uf_choice;

// The cheapest links for the nodes of one chain. Returns how many they are.
uint32_t uf_select_steps(const uf_planner *p, const uint32_t nodes[], uint32_t count,
                         uf_choice links[]);
