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

void uf_free_program(uf_program *program) {
    for (uf_plan *plan = program ? program->plans : NULL, *next; plan; plan = next) {
        next = plan->next;
        uf_free_plan(plan);
    }
    free(program);
}
