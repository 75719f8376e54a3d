// A call so small that planning it would take longer than computing it. It gives the same bits.
#include "plan.h"

bool uf_is_plain_tile(const uf_loop *loop, const uf_layout *layout, const uf_reducer reducers[]) {
    const size_t columns = layout->shape[0], rows = layout->shape[1];
    bool plain = layout->ndim == 2 && rows * columns <= WORK_ITEMS && !loop->halves;
    for (int k = 0; plain && k < loop->operands; k++) {
        const ptrdiff_t *strides = layout->operand[k].strides;
        if (k < loop->inputs || !reducers[k - loop->inputs].loop)
            plain = (strides[0] == loop->size[k] || (strides[0] == 0 && k < loop->inputs)) &&
                    (rows == 1 || strides[1] == strides[0] * (ptrdiff_t)columns);
    }
    return plain;
}

uf_status uf_run_plain_tile(const uf_loop *loop, const uf_layout *layout,
                            const uf_reducer reducers[], bool sums) {
    const size_t columns = layout->shape[0], rows = layout->shape[1],
                 apart = (rows * columns * sizeof(double) + UF_CACHE_LINE - 1) & -UF_CACHE_LINE,
                 bytes = apart * (loop->operands - loop->inputs);
    char (*work)[WORK_BYTES] = uf_scratch(UF_FOR_FOLDS);
    char *buffers = work ? uf_borrow(UF_FOR_TERMS, bytes) : NULL, *data[UF_MAX_OPERANDS];
    if (!buffers)
        return UF_NO_MEMORY;
    uint64_t scalars = 0;
    for (int k = 0; k < loop->operands; k++) {
        data[k] = layout->operand[k].data;
        if (k < loop->inputs)
            scalars |= (uint64_t)(layout->operand[k].strides[0] == 0) << k;
        else if (reducers[k - loop->inputs].loop)
            data[k] = buffers + (k - loop->inputs) * apart;
    }
    const uf_status before = uf_swap_flags(0);
    const uf_status status =
        uf_return_flags(loop, 0, loop->compute(loop, data, scalars, rows * columns, false));
    for (int k = loop->inputs; k < loop->operands; k++) {
        if (reducers[k - loop->inputs].loop) {
            const uf_total total = uf_total_at(layout, k, &reducers[k - loop->inputs]);
            const size_t size = loop->size[k];
            const uf_terms terms = {data[k], (ptrdiff_t)(columns * size), rows, columns, size};
            uf_add_terms(layout, &total, &terms, total.copies, 0, work);
        }
    }
    uf_give_back(buffers, bytes);
    return status | uf_flags_of_folds(sums, before);
}
