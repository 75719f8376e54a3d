// dtypes: floats
// Runs an operator's program on each tile of a call, on as many threads as pay.
#include "../../platform/memory.h"
#include "../../simd/rounding.h"
#include "tile.h"

#include <stdlib.h>

// Points the tile at the rows of the given index along each axis.
static void locate(tile *t, const size_t index[]) {
    const plan *p = t->plan;
    const uf_rows *call = p->call;
    const size_t first = MIN(index[p->axis] * p->height, p->tiled_rows);
    t->rows = first < p->tiled_rows ? MIN(p->height, p->tiled_rows - first)
                                    : call->shape[p->axis] - first;
    t->vectors = WHOLE_VECTORS(t->rows);
    t->staged = p->across && t->rows % LANES ? p->streams : p->staged;
    t->loaded &= p->shared;
    for (unsigned left = call->roles; left; left &= left - 1) {
        const int k = __builtin_ctz(left);
        char *origin = call->operand[k].data;
        for (int a = 0; a < call->ndim; a++)
            origin += (ptrdiff_t)(a == p->axis ? first : index[a]) * call->operand[k].strides[a];
        if (t->loaded & BIT(k) && origin != t->origin[k])
            t->loaded &= ~BIT(k);
        t->origin[k] = origin;
    }
}

INLINE size_t tiles_along(const plan *p, int axis) {
    return axis == p->axis ? p->tiles_on_axis : p->call->shape[axis];
}

static uf_status run_tiles(const plan *p, size_t begin, size_t end, double *column_sums) {
    const size_t buffer_bytes = p->resident ? p->offset[UF_STREAMS] : 0;
    const size_t sums = p->segments > 1 ? p->segments * WHOLE_VECTORS(p->height) : 0;
    const size_t bytes = sizeof(tile) + buffer_bytes + sums * sizeof(row_sums);
    tile *t = uf_borrow(UF_FOR_TASK, bytes);
    if (t == NULL)
        return UF_NO_MEMORY;
    t->buffers = (char *)(t + 1);
    t->segment_sums = (row_sums *)(t->buffers + buffer_bytes);
    t->plan = p, t->length = p->call->length, t->column_sums = column_sums;
    t->loaded = t->status = 0;

    size_t index[UF_MAX_ROW_AXES] = {0};
    for (size_t a = 0, rest = begin; rest > 0; rest /= tiles_along(p, a++))
        index[a] = rest % tiles_along(p, a);
    for (; begin < end; begin++) {
        locate(t, index);
        p->op->program(t);
        for (int a = 0; a < p->call->ndim && ++index[a] == tiles_along(p, a); a++)
            index[a] = 0;
    }
    const uf_status status = t->status;
    uf_give_back(t, bytes);
    return status;
}

static uf_status tiles_task(void *plan, size_t begin, size_t end) {
    return run_tiles(plan, begin, end, NULL);
}

static uf_status bands_task(void *context, size_t begin, size_t end) {
    const plan *p = context;
    uf_status status = 0;
    for (size_t band = begin; band < end; band++) {
        double *sums = p->column_sums + band * band_size(p->call);
        memset(sums, 0, band_size(p->call) * sizeof *sums);
        status |= run_tiles(p, p->tiles * band / p->bands, p->tiles * (band + 1) / p->bands, sums);
    }
    return status;
}

static uf_status run_bands(plan *p, double nanoseconds) {
    p->column_sums =
        uf_allocate(UF_MAX_VECTOR_BYTES, p->bands * band_size(p->call) * sizeof(double));
    if (p->column_sums == NULL)
        return UF_NO_MEMORY;
    uf_status status = uf_parallel(bands_task, p, p->bands, nanoseconds);
    status |= finish_columns(p);
    uf_free(p->column_sums);
    return status;
}

// A column's sum that is infinite or NaN is an error, unless the inputs account for it.
static uf_status report_column_origins(plan *p, uf_status status, double nanoseconds) {
    p->op = &(uf_row_operator){.program = survey};
    const uf_status given = uf_parallel(tiles_task, p, p->tiles, nanoseconds / 4);
    status |= given & UF_NO_MEMORY;
    status |= status & SAW_NAN && !(given & SAW_NAN) ? UF_INVALID : 0;
    status |= status & SAW_INFINITY && !given ? UF_OVERFLOW : 0;
    return status & ~(SAW_INFINITY | SAW_NAN);
}

uf_status run_rows(const uf_row_operator *op, uf_rows *call) {
    bool empty = call->length == 0 && !(call->roles & (BIT(UF_ROW_OUT) | BIT(UF_LABEL)));
    for (int a = 0; a < call->ndim; a++)
        empty |= call->shape[a] == 0;
    if (empty)
        return 0;
    plan p;
    make_plan(&p, op, call);
    // Each row costs about as much as a few more vectors, and so does staging each of them.
    const double nanoseconds = (double)p.rows * (call->length + (p.across ? 2 : 3 * LANES)) * SIZE *
                               (op->cost + (p.staged & ~p.shared ? 0.04 : 0));
    const uf_status before = uf_get_flags();
    const int mode = round_to_nearest();
    uf_status status;
    if (p.bands > 0)
        status = run_bands(&p, nanoseconds);
    else if (p.segments > p.tiles && p.tiles < 4 * (size_t)ufuncs_get_num_threads())
        status = tiles_task(&p, 0, p.tiles); // the threads share each sweep instead
    else
        status = uf_parallel(tiles_task, &p, p.tiles, nanoseconds);
    if (status & (SAW_INFINITY | SAW_NAN))
        status = report_column_origins(&p, status, nanoseconds);
    if (status & UF_STRAY_INDEX)
        call->stray_label = find_stray_label(call);
    restore_rounding(mode);
    uf_swap_flags(before);
    return status;
}

uf_status run_problems(const uf_row_operator *op, uf_problems *problems) {
    uf_rows call;
    call.length = problems->sizes[0];
    call.ndim = 1, call.shape[0] = problems->count;
    call.half = problems->halves, call.roles = 0;
    call.column_sums[0] = call.column_sums[1] = NULL;
    const ptrdiff_t *step = problems->strides;
    for (int k = 0; k < op->operands; k++) {
        uf_row_operand *operand = &call.operand[op->roles[k]];
        call.roles |= BIT(op->roles[k]);
        operand->data = problems->data[k];
        operand->step = op->roles[k] < UF_STREAMS ? *step++ : 0;
        operand->strides[0] = problems->steps[k];
    }
    const uf_status status = run_rows(op, &call);
    if (status & UF_STRAY_INDEX) // a label is the only integer among the operands
        problems->stray = (uf_stray){call.stray_label,
                                     !problems->unsigneds && call.stray_label >> 63, call.length};
    return status;
}
