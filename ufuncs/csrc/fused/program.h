// A fused program: a list of typed operations that is run as one loop of a ufunc.
//
// Its values are numbered: the inputs, the parameters, the constants, then the result of each
// operation. A float16 value is a float32 here.
#pragma once

#include "../driver/driver.h"
#include "chain.h"

// An operator or a cast, for one dtype.
typedef struct {
    const uf_kernel *kernel; // NULL for a cast
    uf_cast cast;
    const uf_chains *chains; // of its dtype; NULL if that has none
    uf_link_kind link;       // what a chain can do in its place
    uf_status raises;        // the hardware's flags that are errors if it leaves them
    uint8_t inputs, in_size[UF_MAX_INPUTS], out_size;
} uf_function;

typedef struct {
    const uf_function *function;
    uint32_t in[UF_MAX_INPUTS]; // earlier values
    uint8_t output;             // its position among the loop's operands, or zero if it has none
    uint8_t errors;             // a uf_treatment in two bits for each floating-point error
    float cost;                 // as in the operator table
} uf_operation;

typedef enum { UF_AS_CALLER, UF_IGNORE, UF_WARN, UF_RAISE } uf_treatment;

typedef struct uf_plan uf_plan;

typedef struct {
    uint32_t inputs, parameters, constants, operations;
    uint64_t *constant; // each in its first bytes
    uf_operation *operation;
    uint8_t *size;            // per value
    _Atomic(uf_plan *) plans; // those made so far, as a list
} uf_program;

// The `context` of a loop that runs a program.
typedef struct {
    uf_program *program;
    const uint64_t *parameters; // each in its first bytes
} uf_binding;

// Describes a kernel, or "cast_to_" and a width, for a dtype as uf_find names it. False if there
// is no such thing.
bool uf_find_function(uf_function *function, const char *name, const char *dtype);

// A program whose arrays the caller is to fill in. NULL if memory has run out.
uf_program *uf_new_program(uint32_t inputs, uint32_t parameters, uint32_t constants,
                           uint32_t operations);

void uf_free_program(uf_program *program);

// Completes a loop of which `inputs`, `operands`, `halves` and `size` are set.
void uf_use_program(uf_loop *loop, uf_binding *binding);
