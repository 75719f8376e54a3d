// A fused program: a list of typed operations that is run as one loop of a ufunc.
//
// Its values are numbered: the inputs, the parameters, the constants, then the result of each
// operation. A float16 value is a float32 here. Parameters and constants are real.
#pragma once

#include "../driver/driver.h"
#include "steps.h"

// An operator or a cast, for one dtype.
typedef struct {
    const uf_kernel *kernel; // NULL for a cast
    uf_cast cast;
    const uf_steps *steps; // those that can take its place, or NULL
    uf_step_operator op;   // as they know it
    bool reversed;         // they take its two operands the other way round
    bool logical;          // it takes bools, and `op` does the same to masks
    bool on_floats;        // or on complex numbers
    uf_status raises;      // the hardware's flags that are errors if it leaves them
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
    // The rest follows from the above.
    uint32_t outputs;
    uint64_t unread, written; // bit k: operand k is
    uint8_t operand_size[UF_MAX_OPERANDS];
    uf_status possible; // what the hardware's flags can make it report
    bool warns;
    float cost;
    const uf_kernel *copy; // of bytes
} uf_program;

// The `context` of a loop that runs a program.
typedef struct {
    uf_program *program;
    const uint64_t *parameters; // each in its first bytes
} uf_binding;

// Describes a kernel, or "cast_to_" and a width, for a dtype as uf_find names it. False if there
// is no such thing.
bool uf_find_function(uf_function *function, const char *name, const char *dtype);

// Whether the steps, if there are any, have the operator.
bool uf_steps_know(const uf_steps *steps, uf_step_operator op);

// A program whose arrays the caller is to fill in. NULL if memory has run out.
uf_program *uf_new_program(uint32_t inputs, uint32_t parameters, uint32_t constants,
                           uint32_t operations);

// To be called once they are filled in.
void uf_finish_program(uf_program *program);

void uf_free_program(uf_program *program);

// A status as an operation with these `errors` reports it.
uf_status uf_treated(uint8_t errors, uf_status status);

// Completes a loop of which `inputs`, `operands`, `halves` and `size` are set.
void uf_use_program(uf_loop *loop, uf_binding *binding);
