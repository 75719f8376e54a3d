// Makes and frees programs.
#include "plan.h"

#include <stdlib.h>

uf_program *uf_new_program(uint32_t inputs, uint32_t parameters, uint32_t constants,
                           uint32_t operations) {
    const size_t values = (size_t)inputs + parameters + constants + operations;
    uf_program *program = calloc(1, sizeof *program + constants * sizeof *program->constant +
                                        operations * sizeof *program->operation + values);
    if (!program)
        return NULL;
    program->inputs = inputs;
    program->parameters = parameters;
    program->constants = constants;
    program->operations = operations;
    program->constant = (uint64_t *)(program + 1);
    program->operation = (uf_operation *)(program->constant + constants);
    program->size = (uint8_t *)(program->operation + operations);
    return program;
}

uf_status uf_treated(uint8_t errors, uf_status status) {
    static const int shift[] = {[UF_WARN] = UF_WARNING, [UF_RAISE] = UF_RAISING};
    uf_status result = status & ~UF_FLOATING_POINT;
    for (uf_status flag = UF_DIVIDE; flag <= UF_INVALID; flag *= 2, errors >>= 2) {
        const uf_treatment treatment = errors & 3;
        result |= treatment == UF_IGNORE ? 0 : (status & flag) << shift[treatment];
    }
    return result;
}

void uf_finish_program(uf_program *program) {
    program->unread = ((uint64_t)1 << program->inputs) - 1;
    memcpy(program->operand_size, program->size, program->inputs);
    for (uint32_t i = 0; i < program->operations; i++) {
        const uf_operation *operation = &program->operation[i];
        const uf_function *function = operation->function;
        for (int k = 0; k < function->inputs; k++) {
            if (operation->in[k] < program->inputs)
                program->unread &= ~((uint64_t)1 << operation->in[k]);
        }
        if (operation->output) {
            program->outputs++;
            program->written |= (uint64_t)1 << operation->output;
            program->operand_size[operation->output] = function->out_size;
        }
        program->possible |= uf_treated(operation->errors, function->raises);
        program->warns |=
            uf_treated(operation->errors, UF_FLOATING_POINT) >> UF_WARNING & UF_FLOATING_POINT;
    }
    program->cost = uf_estimate_cost(program, 0, NULL);
    program->copy = uf_find("copy", "u8");
}

void uf_free_program(uf_program *program) {
    for (uf_plan *plan = program ? program->plans : NULL, *next; plan; plan = next) {
        next = plan->next;
        uf_free_plan(plan);
    }
    free(program);
}
