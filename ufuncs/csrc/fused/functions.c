// Finds what computes an operation.
#include "program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CAST_PREFIX "cast_to_"

static uint8_t size_of(const char *dtype) { return dtype[0] == 'b' ? 1 : atoi(dtype + 1) / 8; }

static uf_link_kind link_for(const char *name) {
#define MATCH(kind, formula) strcmp(name, #kind) == 0 ? LINK_##kind:
    return EACH_LINK(MATCH) LINK_none;
}

static bool find_kernel(uf_function *function, const char *name, const char *dtype) {
    const uf_kernel *kernel = function->kernel = uf_find(name, dtype);
    if (!kernel) { // a signed integer has no kernel where the unsigned one gives the same bits
        char same_bits[8];
        snprintf(same_bits, sizeof same_bits, "u%s", dtype + 1);
        return dtype[0] == 'i' && find_kernel(function, name, same_bits);
    }
    function->link = function->chains ? link_for(name) : LINK_none;
    function->raises = kernel->true_flags && dtype[0] == 'f' ? UF_FLOATING_POINT : 0;
    function->inputs = kernel->inputs;
    memcpy(function->in_size, kernel->in_size, sizeof function->in_size);
    function->out_size = kernel->out_size;
    return true;
}

static bool find_cast(uf_function *function, const char *target, const char *dtype) {
    const bool from_float = dtype[0] == 'f', to_half = strcmp(target, "f16") == 0;
    const bool to_integer = target[0] == 'i' || target[0] == 'u';
    const bool from_integer = !from_float && dtype[0] != 'b';
    if (size_of(target) == size_of(dtype) && (to_integer ? from_integer : target[0] == dtype[0]))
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
    return function->cast != NULL;
}

bool uf_find_function(uf_function *function, const char *name, const char *dtype) {
    const size_t prefix = strlen(CAST_PREFIX);
    *function = (uf_function){.chains = uf_find("chains", dtype)};
    return strncmp(name, CAST_PREFIX, prefix) == 0 && name[prefix]
               ? find_cast(function, name + prefix, dtype)
               : find_kernel(function, name, dtype);
}
