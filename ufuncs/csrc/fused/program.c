// Makes and frees programs.
#include "plan.h"

#include <stdlib.h>
#include <string.h>

uf_program *uf_new_program(size_t lane, uint32_t inputs, uint32_t constants, uint32_t operations) {
    uf_program *program = calloc(1, sizeof *program + constants * sizeof *program->constant +
                                        operations * sizeof *program->operation);
    if (!program)
        return NULL;
    program->inputs = inputs;
    program->constants = constants;
    program->operations = operations;
    program->lane = lane;
    program->chains = uf_find("chains", lane == sizeof(float) ? "f32" : "f64");
    program->constant = (uint64_t *)(program + 1);
    program->operation = (uf_operation *)(program->constant + constants);
    return program;
}

void uf_free_program(uf_program *program) {
    for (uf_plan *plan = program ? program->plans : NULL, *next; plan; plan = next) {
        next = plan->next;
        uf_free_plan(plan);
    }
    free(program);
}

uf_link_kind uf_link_for(const char *name) {
#define MATCH(operator, formula) strcmp(name, #operator) == 0 ? LINK_##operator:
    return EACH_LINK(MATCH) LINK_none;
}
