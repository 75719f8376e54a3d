// A fused program: a list of operations that is run block by block, as one loop of a ufunc.
//
// Its values are numbered: the inputs, then the constants, then the result of each operation.
#pragma once

#include "../driver/driver.h"
#include "chain.h"

typedef struct {
    const uf_kernel *kernel;
    uf_link_kind link;          // what a chain can do in the kernel's place
    uint32_t in[UF_MAX_INPUTS]; // earlier values
    int output;                 // its position among the loop's operands, or zero if it has none
    float cost;                 // as in the operator table
} uf_operation;

typedef struct uf_plan uf_plan;

typedef struct {
    uint32_t inputs, constants, operations;
    size_t lane; // the size of the float that it computes in
    const uf_chains *chains;
    uint64_t *constant; // each in its first bytes
    uf_operation *operation;
    _Atomic(uf_plan *) plans; // those made so far, as a list
} uf_program;

// A program whose constants and operations the caller is to fill in. NULL if memory has run out.
uf_program *uf_new_program(size_t lane, uint32_t inputs, uint32_t constants, uint32_t operations);

void uf_free_program(uf_program *program);

// The link that computes the operator of this name, or LINK_none.
uf_link_kind uf_link_for(const char *name);

// Completes a loop of which `inputs`, `operands`, `halves` and `size` are set, to run a program.
void uf_use_program(uf_loop *loop, uf_program *program);
