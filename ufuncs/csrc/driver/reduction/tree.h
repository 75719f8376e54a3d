// Folds the rows of a block onto each other, as a tree.
#pragma once

#include "../../kernel.h"

// Each round folds the eighths of the rows onto each other. Where there are no gaps, an eighth is
// one long row, which fills the vectors however narrow the block is. `first` takes the elements of
// x, and `later` takes totals. `folded` has room for an eighth, and may be `totals`.
INLINE void uf_fold_rows(uf_fold_columns first, uf_fold_columns later, const char *x,
                         ptrdiff_t stride, size_t x_size, ptrdiff_t rows, size_t columns,
                         size_t size, char *folded, char *totals) {
    const ptrdiff_t row_bytes = (ptrdiff_t)(columns * size);
    uf_fold_columns fold = first;
    while (rows > UF_TREE_ROWS) {
        const ptrdiff_t eighth = rows / UF_TREE_ROWS, rest = rows % UF_TREE_ROWS;
        const ptrdiff_t together = stride == (ptrdiff_t)(columns * x_size) ? eighth : 1;
        for (ptrdiff_t row = 0; row < eighth; row += together)
            fold(x + row * stride, eighth * stride, UF_TREE_ROWS, together * columns,
                 folded + row * row_bytes);
        if (rest)
            fold(x + (rows - rest) * stride, stride, rest, columns, folded + eighth * row_bytes);
        x = folded, stride = row_bytes, x_size = size, fold = later;
        rows = eighth + (rest > 0);
    }
    fold(x, stride, rows, columns, totals);
}
