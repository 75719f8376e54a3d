// Finds what computes an operation.
#include "program.h"

#include <stdio.h>
#include <stdlib.h>

#define CAST_PREFIX "cast_to_"
#define IS(name, text) (strcmp(name, text) == 0)

static uint8_t size_of(const char *dtype) { return dtype[0] == 'b' ? 1 : atoi(dtype + 1) / 8; }

// A signed integer has nothing of its own where the unsigned one gives the same bits.
static const void *find_unsigned(const char *name, const char *dtype) {
    char same_bits[8];
    snprintf(same_bits, sizeof same_bits, "u%s", dtype + 1);
    return dtype[0] == 'i' ? uf_find(name, same_bits) : NULL;
}

bool uf_steps_know(const uf_steps *steps, uf_step_operator op) {
    for (size_t i = 0; steps && i < steps->count; i++) {
        if (steps->step[i].op[0] == op)
            return true;
    }
    return false;
}

static void find_steps(uf_function *function, uf_step_operator op, const char *dtype) {
    const uf_steps *own = uf_find("steps", dtype), *shared = find_unsigned("steps", dtype);
    function->op = op;
    function->steps = uf_steps_know(own, op) ? own : uf_steps_know(shared, op) ? shared : NULL;
}

static uf_step_operator operator_named(const char *name) {
#define MATCH(op, traits) IS(name, #op) ? OP_##op:
    return EACH_STEP_OPERATOR(MATCH) OP_none;
}

// What an operator on bools does to masks.
static uf_step_operator logic_named(const char *name) {
    return IS(name, "logical_and") || IS(name, "bitwise_and") || IS(name, "multiply")
               ? OP_bitwise_and
           : IS(name, "logical_or") || IS(name, "bitwise_or") || IS(name, "add") ? OP_bitwise_or
           : IS(name, "logical_xor") || IS(name, "bitwise_xor")                  ? OP_bitwise_xor
           : IS(name, "logical_not") || IS(name, "invert")                       ? OP_invert
                                                                                 : OP_none;
}

static bool find_kernel(uf_function *function, const char *name, const char *dtype) {
    const uf_kernel *kernel = uf_find(name, dtype);
    function->kernel = kernel = kernel ? kernel : find_unsigned(name, dtype);
    if (!kernel)
        return false;
    function->raises = kernel->true_flags && function->on_floats ? UF_FLOATING_POINT : 0;
    function->inputs = kernel->inputs;
    memcpy(function->in_size, kernel->in_size, sizeof function->in_size);
    function->out_size = kernel->out_size;
    if (dtype[0] == 'b') {
        function->op = logic_named(name);
        function->logical = function->op != OP_none;
    } else if (IS(name, "greater") || IS(name, "greater_equal")) {
        function->reversed = true;
        find_steps(function, IS(name, "greater") ? OP_less : OP_less_equal, dtype);
    } else {
        find_steps(function, operator_named(name), dtype);
    }
    if (function->op != OP_none && function->op != OP_divide && function->op != OP_reciprocal)
        function->raises &= ~UF_DIVIDE;
    return true;
}

static bool find_cast(uf_function *function, const char *target, const char *dtype) {
    const bool from_float = function->on_floats, from_bool = dtype[0] == 'b';
    const bool to_half = IS(target, "f16"), to_integer = target[0] == 'i' || target[0] == 'u';
    if (size_of(target) == size_of(dtype) &&
        (to_integer ? !from_float && !from_bool : target[0] == dtype[0]))
        return find_kernel(function, "copy", dtype);
    char name[32];
    if (to_half || (from_float && to_integer))
        snprintf(name, sizeof name, "round_to_%s", target);
    else // an unsigned result has a signed one's bits
        snprintf(name, sizeof name, CAST_PREFIX "%c%s", to_integer ? 'i' : target[0], target + 1);
    function->cast = (uf_cast)uf_find(name, dtype);
    function->raises = from_float && target[0] != 'b' ? UF_FLOATING_POINT & ~UF_DIVIDE : 0;
    function->inputs = 1;
    function->in_size[0] = size_of(dtype);
    function->out_size = to_half ? sizeof(float) : size_of(target);
    snprintf(name, sizeof name, "from_%s", dtype);
    if (from_bool || (size_of(target) >= size_of(dtype) && (!from_float || !to_integer)))
        find_steps(function, from_bool ? OP_count : operator_named(name), target);
    return function->cast != NULL;
}

bool uf_find_function(uf_function *function, const char *name, const char *dtype) {
    const size_t prefix = strlen(CAST_PREFIX);
    *function = (uf_function){.on_floats = dtype[0] == 'f' || dtype[0] == 'c'};
    return strncmp(name, CAST_PREFIX, prefix) == 0 && name[prefix]
               ? find_cast(function, name + prefix, dtype)
               : find_kernel(function, name, dtype);
}
