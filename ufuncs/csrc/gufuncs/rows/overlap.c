#include "call.h"

// The addresses of an operand's lowest and highest elements.
static void bounds(const uf_rows *call, int role, uintptr_t ends[2]) {
    const uf_row_operand *operand = &call->operand[role];
    ends[0] = ends[1] = (uintptr_t)operand->data;
    if (role < UF_STREAMS)
        ends[operand->step > 0] += operand->step * (call->length - 1);
    for (int a = 0; a < call->ndim; a++)
        ends[operand->strides[a] > 0] += operand->strides[a] * (call->shape[a] - 1);
}

bool uf_rows_collide(const uf_rows *call, int input, int output) {
    const uf_row_operand *in = &call->operand[input], *out = &call->operand[output];
    bool same =
        input < UF_STREAMS && output == UF_OUT && in->data == out->data && in->step == out->step;
    for (int a = 0; a < call->ndim; a++)
        same &= in->strides[a] == out->strides[a];
    uintptr_t read[2], written[2];
    bounds(call, input, read);
    bounds(call, output, written);
    // No item is wider than a double.
    return !same && read[0] < written[1] + sizeof(double) && written[0] < read[1] + sizeof(double);
}
