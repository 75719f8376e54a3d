"""The C side, as csrc's headers declare and explain it."""

from libc.stdint cimport uint8_t, uint64_t


cdef extern from "driver/driver.h" nogil:
    ctypedef unsigned uf_status

    enum:
        UF_FLOATING_POINT
        UF_NEGATIVE_POWER
        UF_WARNING
        UF_RAISING
        UF_MAX_INPUTS
        UF_MAX_OPERANDS
        UF_MAX_DIMS
        UF_MAX_THREADS

    ctypedef struct uf_methods:
        void (*fold)(const char *first, const char *x, size_t count, char *out) noexcept nogil

    ctypedef struct uf_kernel:
        const uf_methods *methods

    ctypedef void (*uf_cast)(char *to, const char *source, size_t count) noexcept nogil

    ctypedef struct uf_halves:
        uf_cast widen, narrow

    ctypedef struct uf_item:
        uint64_t words[2]

    ctypedef struct uf_tier:
        const char *name
        const uf_halves *halves
        const uf_kernel *copies[9]
        const uf_kernel *largest_index

    ctypedef struct uf_loop:
        const uf_kernel *on_halves
        const uf_methods *methods
        void *context
        int inputs, operands
        uint64_t halves, unread
        float cost
        bint warns
        bint true_flags, boolean
        uint8_t size[UF_MAX_OPERANDS]

    ctypedef struct uf_strided:
        char *data
        ptrdiff_t strides[UF_MAX_DIMS]

    ctypedef struct uf_layout:
        int ndim
        bint masked, in_order, fresh
        size_t shape[UF_MAX_DIMS]
        uf_strided operand[UF_MAX_OPERANDS + 1]

    uf_tier uf_cpu
    const char *uf_available_tier(int index)
    void uf_choose_tier(int index)
    const void *uf_find(const char *name, const char *dtype)

    int ufuncs_get_num_threads()
    void ufuncs_set_num_threads(int count)

    void uf_use_kernel(uf_loop *loop, const uf_kernel *kernel, float cost)
    void uf_simplify(const uf_loop *loop, uf_layout *layout)
    bint uf_independent(const uf_loop *loop, const uf_layout *layout)
    uf_status uf_call(const uf_loop *loop, uf_layout *layout)
    uf_status uf_call_once(const uf_loop *loop, char **data)
    uf_status uf_inner_loop(
        const uf_loop *loop, char **data, size_t count, const ptrdiff_t *strides
    )
    uf_status uf_indexed_loop(
        const uf_loop *loop, char **data, size_t count, const ptrdiff_t *strides
    )


cdef extern from "driver/at.h" nogil:
    ctypedef struct uf_update:
        const uf_loop *loop
        char *array
        ptrdiff_t stride
        size_t width
        char *values
        ptrdiff_t value_stride

    uf_status uf_update_at(const uf_update *update, const size_t *positions, size_t count)


cdef extern from "driver/reduction/reduction.h" nogil:
    ctypedef struct uf_axis:
        size_t length
        ptrdiff_t x, out, mask

    ctypedef struct uf_axes:
        int count
        uf_axis axis[UF_MAX_DIMS + 1]

    ctypedef struct uf_reduction:
        const uf_loop *loop
        const char *x
        size_t x_size
        uf_cast swap, cast
        char *out
        const char *initial
        bint accumulates, may_guess
        uf_axes kept, reduced
        const char *mask
        const char *neutral
        const uf_kernel *where
        const ptrdiff_t *starts
        size_t segments

    uf_status uf_reduce(uf_reduction *reduction)


cdef extern from "driver/totals/totals.h" nogil:
    ctypedef struct uf_reducer:
        const uf_loop *loop
        uf_cast cast
        bint adds_floats
        float *singles
        uf_cast narrow

    uf_status uf_call_reduced(
        const uf_loop *loop, uf_layout *layout, uf_reducer *reducers, bint sums
    )


cdef extern from "driver/casting.h" nogil:
    ctypedef struct uf_casting:
        uf_loop loop

    void uf_start_casting(uf_casting *casting, const uf_loop *inner)
    void uf_cast_operand(uf_casting *casting, int k, uf_cast cast, size_t size)


cdef extern from "driver/bundle.h" nogil:
    ctypedef struct uf_bundle:
        uf_loop loop

    void uf_bundle_loops(uf_bundle *bundle, const uf_loop **members, int count)


cdef extern from "gufuncs/gufunc.h" nogil:
    enum:
        UF_STRAY_INDEX
        UF_NO_MEMORY

    ctypedef struct uf_stray:
        uint64_t index
        bint negative
        size_t size

    ctypedef struct uf_problems:
        char **data
        size_t count
        const ptrdiff_t *steps
        const ptrdiff_t *sizes
        const ptrdiff_t *strides
        const uint8_t *item_size
        uint64_t halves, unsigneds
        uf_stray stray

    ctypedef uf_status (*uf_routine)(uf_problems *problems) noexcept nogil

    uf_status uf_solve(uf_routine routine, uf_problems *problems)
    uf_status uf_get_flags()
    uf_status uf_swap_flags(uf_status status)


cdef extern from "gufuncs/rows/call.h" nogil:
    enum:
        UF_MAX_ROW_AXES
        UF_MAX_ROW_OPERANDS
        UF_X
        UF_STREAMS

    ctypedef struct uf_row_operand:
        char *data
        ptrdiff_t step
        ptrdiff_t *strides

    ctypedef struct uf_rows:
        size_t length
        int ndim
        size_t *shape
        bint half
        unsigned roles
        uf_row_operand *operand
        char **column_sums
        uint64_t stray_label

    ctypedef struct uf_row_operator:
        uf_status (*run)(const uf_row_operator *self, uf_rows *call) noexcept nogil
        uint8_t operands
        uint8_t *roles

    bint uf_rows_collide(const uf_rows *call, int input, int output)


cdef extern from "platform/affinity.h":
    int uf_count_process_cpus()


cdef extern from "slots.h":
    ctypedef void (*uf_table_loop)(
        char **data, const ptrdiff_t *count, const ptrdiff_t *strides, void *context
    ) noexcept nogil

    uf_table_loop uf_bind(uf_table_loop loop, void *context)
