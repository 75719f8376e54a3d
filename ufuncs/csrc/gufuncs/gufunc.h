// What a gufunc's routine is handed. A file compiled per dtype and tier defines one with GUFUNC,
// under the name of its record. The float32 routine serves float16 too.
#pragma once

#include "../cpu.h"
#include "../pool.h"
#include "../scratch.h"
#include "../simd/state.h"

// An index that is out of bounds for an axis of this size.
typedef struct {
    uint64_t index;
    bool negative;
    size_t size;
} uf_stray;

// `count` problems of one shape. The operands are the inputs, then the output, all aligned to
// their items. Strides are in bytes and may be zero or negative, and any size may be zero.
// The output overlaps no input.
typedef struct {
    char *const *data;
    size_t count;
    const ptrdiff_t *steps;   // per operand, from one problem to the next
    const ptrdiff_t *sizes;   // of the core dimensions, in the order that the signature names them
    const ptrdiff_t *strides; // along the core dimensions, operand after operand
    const uint8_t *item_size; // per operand
    uint64_t halves;          // bit k: operand k is float16
    uint64_t unsigneds;       // bit k: operand k is an unsigned integer
    uf_stray stray;           // set by a routine that returns UF_STRAY_INDEX
} uf_problems;

// An operand with two core dimensions.
typedef struct {
    char *data;
    ptrdiff_t step, row, column;
} uf_matrices;

// `strides` is the position of the operand's first among all the core strides.
INLINE uf_matrices uf_read_matrices(const uf_problems *problems, int operand, int strides) {
    return (uf_matrices){problems->data[operand], problems->steps[operand],
                         problems->strides[strides], problems->strides[strides + 1]};
}

INLINE char *uf_row(const uf_matrices *matrices, size_t problem, size_t row) {
    return matrices->data + (ptrdiff_t)problem * matrices->step + (ptrdiff_t)row * matrices->row;
}

// Runs without the GIL, and shares out its own work with uf_parallel. The status tells all: the
// hardware's flags are clear on entry, and a routine that trusts them adds uf_get_flags().
typedef uf_status (*uf_routine)(uf_problems *problems);

#define GUFUNC(name, routine) const uf_routine UF_SYMBOL(name) = routine

// Leaves the hardware's flags as they were.
INLINE uf_status uf_solve(uf_routine routine, uf_problems *problems) {
    uf_status before = uf_swap_flags(0), status = routine(problems);
    uf_swap_flags(before);
    return status;
}
