// The reduction of one run, as NumPy's inner loop asks for it. A short one needs no plan.
#include "plan.h"

enum { STAGED = 512 }; // elements at a time, where they are strided or float16

// In order, or folded if they are no more than STAGED. The total of float16 is a float32.
static __attribute__((noinline)) uf_status reduce_staged(const uf_loop *loop, char *total,
                                                         const char *x, ptrdiff_t stride,
                                                         size_t count) {
    _Alignas(UF_MAX_VECTOR_BYTES) char buffer[STAGED * sizeof(double) + UF_MAX_VECTOR_BYTES];
    const uf_methods *methods = loop->kernel->methods;
    char *gathered = buffer + (loop->halves ? STAGED * sizeof(float) : 0);
    uf_status status = 0;
    for (size_t now; count > 0; count -= now, x += (ptrdiff_t)now * stride) {
        now = MIN(loop->size[1] > sizeof(double) ? STAGED / 2 : STAGED, count);
        if (stride != loop->size[1])
            uf_cpu.movers[loop->size[1]]->gather(gathered, x, 1, 0, now, stride);
        if (loop->halves)
            uf_cpu.halves->widen(buffer, stride != loop->size[1] ? gathered : x, now);
        if (methods->fold)
            methods->fold(total, buffer, now, total);
        else
            status |= methods->scan(total, buffer, sizeof(float), total, 0, now);
    }
    return status;
}

static __attribute__((noinline)) uf_status reduce_planned(const uf_loop *loop, char *total,
                                                          const char *x, ptrdiff_t stride,
                                                          size_t count) {
    uf_reduction call = {
        .loop = loop,
        .x = x,
        .x_size = loop->size[1],
        .cast = loop->halves ? uf_cpu.halves->widen : NULL,
        .out = total,
        .initial = total,
        .reduced = {1, {{.length = count, .x = stride}}},
    };
    return uf_reduce(&call);
}

uf_status uf_reduce_run(const uf_loop *loop, char *total, const char *x, ptrdiff_t stride,
                        size_t count) {
    if (loop->deciding >= 0 && *total == loop->deciding)
        return 0;
    const size_t most = loop->deciding >= 0 ? STAGED : TILE_BYTES;
    if (!loop->halves && stride == loop->size[1] && count * stride <= most) {
        loop->methods->fold(total, x, count, total);
        return 0;
    }
    if (loop->methods->fold && count > STAGED)
        return reduce_planned(loop, total, x, stride, count);
    if (!loop->halves)
        return reduce_staged(loop, total, x, stride, count);
    char wide[sizeof(float)];
    uf_cpu.halves->widen(wide, total, 1);
    const uf_status status = reduce_staged(loop, wide, x, stride, count);
    return status | uf_narrow(loop, total, wide, 1);
}
