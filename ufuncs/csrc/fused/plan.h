// How a program is run when a certain set of its inputs are scalars. Whatever depends on scalars
// and constants alone is uniform: it is computed once, not for each element.
#pragma once

#include "program.h"

// Either one kernel or one chain.
typedef struct {
    const uf_operation *operation;
    uf_link *links; // NULL for a kernel
} uf_instruction;

typedef struct {
    bool uniform;
    uint32_t offset; // of its register, a buffer of one block
} uf_place;

struct uf_plan {
    uf_plan *next;
    uint64_t scalars;
    size_t granule; // the fewest elements that every instruction can take, a power of two
    size_t block;   // elements at a time, a multiple of the granule
    size_t widest;  // of the values' sizes
    float cost;     // nanoseconds per element
    size_t register_bytes;
    size_t repeated_bytes; // enough for the kernels' scalar operands, each repeated over a group
    uint32_t instructions;
    uf_instruction *instruction;
    uf_link *links;
    uf_place place[]; // per value
};

// Finds or makes a plan, from any thread. NULL if memory has run out. The program keeps a limited
// number of them: if *kept is false, the caller has to free this one.
uf_plan *uf_plan_for(uf_program *program, uint64_t scalars, bool *kept);

// Nanoseconds per element. Without a plan, as if no input were a scalar.
float uf_estimate_cost(const uf_program *program, const uf_plan *plan);

void uf_free_plan(uf_plan *plan);

INLINE uint32_t first_result(const uf_program *program) {
    return program->inputs + program->parameters + program->constants;
}

INLINE uint32_t result_of(const uf_program *program, const uf_operation *operation) {
    return first_result(program) + (uint32_t)(operation - program->operation);
}
