// dtypes: complex
// trace_offset of complex matrices: the real routine, once for each part.
#include "../simd/types.h"
#include "gufunc.h"

static uf_status trace(uf_problems *problems) {
    static _Atomic(uf_routine) found;
    if (found == NULL)
        found = (uf_routine)uf_find("trace_offset", UF_FLOAT32 ? "f32" : "f64");
    char *const *data = problems->data;
    uf_problems imaginary = *problems;
    imaginary.data = (char *const[]){data[0] + sizeof(lane), data[1], data[2] + sizeof(lane)};
    const uf_routine real_trace = found;
    const uf_status status = real_trace(problems);
    return status | real_trace(&imaginary);
}

GUFUNC(trace_offset, trace);
