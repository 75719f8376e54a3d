// dtypes: floats
// The gradient of take, a scatter-add: (m,k),(n,k),(m)->(n,k). The table gives only its shape.
#include "scatter_grouped.h"
#include "scatter_tabled.h"

static uf_status scatter_add(uf_problems *problems, index_mode mode) {
    const size_t m = problems->sizes[0], k = problems->sizes[1], n = problems->sizes[2];
    scattering job = {
        .indices = read_indices(problems, 2, problems->strides[4], m, n, mode),
        .g = uf_read_matrices(problems, 0, 0),
        .out = uf_read_matrices(problems, 3, 5),
        .problems = problems->count,
        .columns = k,
        .half = problems->halves & 1,
    };
    if (problems->count == 0 || k == 0)
        return without_columns(&job.indices, problems);
    if (n == 0)
        return check_indices(&job.indices, problems);
    job.contiguous = job.g.column == stored_size(job.half) && job.out.column == job.g.column;

    // The parts are chosen by the shapes alone, and the other two ways agree in every bit.
    const bool cached = n * k <= CACHED_TOTALS;
    const size_t parts = cached || k < NARROWEST_GROUPED ? count_parts(&job) : 1;
    const uf_status status = parts > 1 ? scatter_in_parts(&job, parts)
                             : can_group(&job) && n * k > SMALL_TOTALS ? scatter_grouped(&job)
                                                                       : scatter_in_bands(&job);
    return with_first_stray(status, &job.indices, problems) | uf_get_flags();
}

IN_EVERY_MODE(_grad, scatter_add);
