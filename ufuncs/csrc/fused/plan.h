// How a program is run when a certain set of its inputs are scalars. Whatever depends on scalars,
// parameters and constants alone is uniform: it is computed once, not for each element.
//
// The slots of a call are its operands, the parameters, the constants, the uniform results, and
// then the buffers, each of which takes one block of a value.
#pragma once

#include "program.h"

enum { UF_SPAN = 16 }; // blocks between two looks at the hardware's flags

typedef enum { RUN_CHAIN, RUN_KERNEL, RUN_CAST, RUN_FILL } uf_instruction_kind;

typedef struct {
    uf_instruction_kind kind;
    const uf_function *function;
    const uf_steps *steps; // these two of a chain
    uint32_t first_link;
    uint32_t in[UF_MAX_INPUTS], out; // slots
    uint8_t uniform;                 // bit k: in[k] is
    uint8_t errors, raises;          // as in uf_operation and uf_function
} uf_instruction;

// A call has one of these for each slot. A uniform complex value may fill it, and no link has such.
typedef union {
    uf_slot slot;
    uf_item item;
} uf_cell;

// Where a link has the copy of a slot.
typedef struct {
    uint32_t offset, slot; // the offset is from the first link, in bytes
} uf_copy;

struct uf_plan {
    uf_plan *next;
    uint64_t scalars;
    bool wary;      // no chain mixes operations whose flags mean different things
    bool one_chain; // and nothing else, so any count from a granule up will do
    size_t granule; // the fewest elements that every instruction can take, a power of two
    size_t block;   // elements at a time, a multiple of the granule
    size_t reach;   // the same if no output needs its spare buffer
    size_t widest;  // of the elements of the arrays and outputs
    float cost;     // nanoseconds per element
    uint32_t uniforms, instructions; // the first ones compute the uniform values
    uint32_t kernels;                // among the others
    uint32_t first_buffer, buffers;
    uf_instruction *instruction;
    uf_link *link; // with only their code
    uint32_t links;
    uf_copy *copy;                                   // the fixed ones first
    uint32_t fixed_copies, first_moving, end_moving; // those that move are of arrays and outputs
    // Offsets in a call's memory, which begins with the slots.
    uint32_t *buffer;
    uint32_t spare[UF_MAX_OPERANDS]; // a granule of an input, or a block of an output
    size_t own_links;
    size_t bound;    // a uf_bound_kernel per instruction
    size_t repeated; // the kernels' scalar operands, each repeated over a group
    size_t bytes;
};

// A kernel instruction, made ready for one call.
typedef struct {
    const uf_kernel *kernel;
    uf_block block;
    const uf_slot *source[UF_MAX_INPUTS]; // of each of block.in, or NULL for a scalar
} uf_bound_kernel;

// NULL if memory has run out.
uf_plan *uf_make_plan(const uf_program *program, uint64_t scalars, bool wary);

void uf_free_plan(uf_plan *plan);

// Nanoseconds per element. `uniform` is per operation, or NULL if none is.
float uf_estimate_cost(const uf_program *program, uint64_t scalars, const bool *uniform);

INLINE uint32_t first_result(const uf_program *program) {
    return program->inputs + program->parameters + program->constants;
}
