// A whole call of a row gufunc. NumPy's loop fills in one outer axis; the direct path, all of them.
#pragma once

#include "../../kernel.h"

enum { UF_MAX_ROW_AXES = 8, UF_MAX_ROW_OPERANDS = 6 };

// What an operand is to the operator.
typedef enum {
    // The streams, which have a value for each element.
    UF_X,
    UF_G,
    UF_WEIGHT,
    UF_BIAS,
    UF_OUT,
    UF_STREAMS,
    // One value for each row.
    UF_ROW_G = UF_STREAMS,
    UF_EPS,   // float64 in every loop
    UF_LABEL, // the index of an element, in 64 bits
    UF_ROW_OUT,
    UF_ROLES
} uf_role;

typedef struct {
    char *data;
    ptrdiff_t step; // along a row
    ptrdiff_t strides[UF_MAX_ROW_AXES];
} uf_row_operand;

// The output may be exactly an input, and otherwise overlaps none.
typedef struct {
    size_t length; // of a row
    int ndim;      // of the other axes
    size_t shape[UF_MAX_ROW_AXES];
    bool half;      // stored as float16
    unsigned roles; // bit k: operand[k] is filled in
    uf_row_operand operand[UF_ROLES];
    // Where a norm's gradient in x is to put those in the weight and in the bias, summed over all
    // rows, or NULL. With either of them, the output may be missing.
    char *column_sums[2];
    uint64_t stray_label; // set by a run that returns UF_STRAY_INDEX
} uf_rows;

// Whether an input may overlap the output in any other way than being it.
bool uf_rows_collide(const uf_rows *call, int input, int output);

struct uf_tile;

// Exported as NAME_rows.
typedef struct uf_row_operator uf_row_operator;
struct uf_row_operator {
    // Needs no GIL, may rewrite the call, and leaves the hardware's flags as they were.
    uf_status (*run)(const uf_row_operator *self, uf_rows *call);
    void (*program)(struct uf_tile *tile);
    float cost;   // nanoseconds per byte of x, on one thread
    bool rereads; // it reads its inputs after it has first used the output
    uint8_t operands, roles[UF_MAX_ROW_OPERANDS];
};
