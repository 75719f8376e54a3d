// Reads and writes the elements of a contiguous array that a mask selects, with no branch on an
// element. Items have 1, 2, 4, 8 or 16 bytes, and any byte of the mask but zero is true.
#pragma once

#include <stddef.h>

enum { UF_MASK_PIECES = 64 };

typedef struct {
    const char *mask;
    size_t count;
    size_t before[UF_MASK_PIECES + 1]; // the selected elements before each piece, and in all
} uf_selection;

typedef enum {
    UF_GATHER,  // from the array to consecutive values
    UF_SCATTER, // the other way
    UF_FILL,    // from one value
} uf_masked_move;

void uf_select(uf_selection *selection, const char *mask, size_t count);

// Moves no more than was counted, even if another thread has changed the mask. Elements that are
// not selected are not written to, since they may be another thread's.
void uf_move_selected(const uf_selection *selection, uf_masked_move move, char *array, char *values,
                      size_t size);
