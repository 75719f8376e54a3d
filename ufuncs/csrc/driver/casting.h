// A loop whose operands have other dtypes, and are cast a block at a time on their way.
#pragma once

#include "driver.h"

typedef struct {
    uf_loop loop;
    const uf_loop *inner;
    uf_cast cast[2 * UF_MAX_INPUTS]; // NULL for an operand that needs none
} uf_casting;

// Starts with no casts. `inner` has at most UF_MAX_INPUTS inputs, and no float16.
void uf_start_casting(uf_casting *casting, const uf_loop *inner);

// Operand k has items of `size` bytes. Only the first UF_MAX_INPUTS outputs can be cast.
void uf_cast_operand(uf_casting *casting, int k, uf_cast cast, size_t size);
