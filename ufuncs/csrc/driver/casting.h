// A loop whose inputs come in other dtypes, and are cast a block at a time on their way to it.
#pragma once

#include "driver.h"

typedef struct {
    uf_loop loop;
    const uf_loop *inner;
    uf_cast cast[UF_MAX_INPUTS]; // NULL for an input that needs none
} uf_casting;

// Starts with no casts. `inner` has at most UF_MAX_INPUTS inputs, and no float16.
void uf_start_casting(uf_casting *casting, const uf_loop *inner);

// Input k comes with items of `size` bytes.
void uf_cast_input(uf_casting *casting, int k, uf_cast cast, size_t size);
