// What sums in float64 need beside the methods of `add`, for one dtype of terms. ops/summation.c
// has them for float32 and float64. Strides are in bytes.
#pragma once

#include "kernel.h"

enum { UF_SHORT_SUM = 64, UF_TERM_GROUP = 128 }; // terms

typedef struct uf_summation {
    // As the methods of `add`, but `x` is never `out`. NULL for float64, which has those.
    uf_fold fold;
    uf_fold_columns fold_columns;
    // out[i] = the sum of zero and row i, which has at most UF_SHORT_SUM terms.
    void (*sum_rows)(const char *x, ptrdiff_t stride, size_t rows, size_t columns, char *out);
    // Adds 1 to UF_TREE_ROWS rows to the totals, or to zeros if those are `fresh`.
    void (*add_rows)(const char *x, ptrdiff_t stride, size_t rows, size_t columns, char *totals,
                     bool fresh);
    // Makes a vector of totals of each group of terms. The last group may be short.
    void (*condense)(const char *x, size_t count, char *out);
    // Adds low[i] to high[i], and leaves in it what that rounded off. For float64 alone.
    void (*carry)(char *high, char *low, size_t count);
} uf_summation;
