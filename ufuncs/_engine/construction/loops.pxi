# An operator's loops, and the functions through which NumPy runs them.

from cpython.exc cimport PyErr_Occurred
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_RawFree, PyMem_RawMalloc


cdef struct Loop:
    npy.NpyAuxData header  # lets NumPy pass the loop on to strided_loop
    c.uf_loop driver
    char types[c.UF_MAX_OPERANDS]
    c.uf_item identity
    bint has_identity
    uint64_t unsigneds  # bit k: operand k is an unsigned integer
    c.uf_routine routine  # a gufunc's; NULL in an elementwise loop
    const c.uf_row_operator *rows  # a row gufunc's way to take a whole call, or NULL
    int dimensions  # how many core dimensions the signature names
    unsigned output_dimensions  # bit k: the output has the k-th of them
    c.uf_status warned  # in one call's own copy: the warnings that it has given


cdef void keep_loop(npy.NpyAuxData *loop) noexcept nogil:
    pass


cdef npy.NpyAuxData *share_loop(npy.NpyAuxData *loop) noexcept nogil:
    return loop


cdef void free_loop(npy.NpyAuxData *loop) noexcept nogil:
    PyMem_RawFree(loop)


cdef npy.NpyAuxData *copy_loop(npy.NpyAuxData *loop) noexcept nogil:
    cdef Loop *copy = <Loop *>PyMem_RawMalloc(sizeof(Loop))
    if copy != NULL:
        copy[0] = (<Loop *>loop)[0]
        copy.header.free, copy.header.clone = free_loop, copy_loop
    return <npy.NpyAuxData *>copy


@cython.final
@cython.internal
cdef class Dispatcher:
    """What stands behind one ufunc, which keeps it in its `obj`."""

    cdef Loop *loops
    cdef int count, inputs, outputs
    cdef uint64_t fixed  # bit k: input k has the same dtype in every loop
    cdef Loop *by_dtype[<int>npy.NPY_NTYPES_LEGACY]  # by the dtype that the other inputs share
    cdef bint predicate
    cdef bint logical  # takes two operands of mixed dtypes as bools
    cdef int condition  # the input that counts by its truth, or -1
    cdef object twin  # NumPy's or SciPy's ufunc of the same meaning, or None
    cdef size_t calls_of_twin  # that have arrived here
    cdef bint silent  # reports no floating-point errors
    cdef bint masks_shared
    cdef bint of_float64  # a gradient whose operator computes in float64 whatever the operands
    cdef dict castings  # by the mix of the inputs' dtypes
    cdef object record, mistake_in  # of a gufunc
    cdef object variants  # of a fused ufunc, which has no loops
    cdef list kept  # the memory that the ufunc points into

    def __cinit__(self, int count, int inputs, int outputs, uint64_t fixed):
        self.loops = <Loop *>PyMem_Calloc(count, sizeof(Loop))
        if self.loops == NULL:
            raise MemoryError
        self.inputs, self.outputs, self.fixed, self.kept = inputs, outputs, fixed, []
        self.condition, self.castings = -1, {}

    def __dealloc__(self):
        PyMem_Free(self.loops)

    cdef Loop *add_loop(self, str signature) except NULL:
        """Starts a loop such as "ff->f". The caller gives its driver something to compute."""
        cdef Loop *loop = &self.loops[self.count]
        cdef cnp.dtype dtype
        cdef int k, shared = -1
        cdef bint mixed = False
        self.count += 1
        loop.header.free, loop.header.clone = keep_loop, share_loop
        loop.driver.inputs, loop.driver.operands = self.inputs, self.inputs + self.outputs
        loop.driver.boolean = True
        for k, code in enumerate(signature.replace("->", "")):
            dtype = DTYPES[code]
            loop.types[k], loop.driver.size[k] = dtype.type_num, dtype.itemsize
            loop.driver.halves |= <uint64_t>(dtype.type_num == npy.NPY_HALF) << k
            loop.unsigneds |= <uint64_t>cnp.PyTypeNum_ISUNSIGNED(dtype.type_num) << k
            loop.driver.boolean &= dtype.type_num == cnp.NPY_BOOL
            if k < self.inputs and not self.fixed >> k & 1:
                mixed |= shared not in (-1, dtype.type_num)
                shared = dtype.type_num
        if shared >= 0 and not mixed and self.by_dtype[shared] == NULL:
            self.by_dtype[shared] = loop
        return loop

    cdef Loop *find(self, npy.Descr *const *descriptors) noexcept nogil:
        cdef int i, k
        for i in range(self.count):
            for k in range(self.inputs):
                if self.loops[i].types[k] != descriptors[k].type_num:
                    break
            else:
                return &self.loops[i]
        return NULL


cdef int raise_error(c.uf_status status) except -1 with gil:
    if PyErr_Occurred():  # ufunc.at goes on calling a table's loop after it has failed
        return -1
    if status & c.UF_NEGATIVE_POWER:
        raise ValueError("Integers to negative integer powers are not allowed.")
    if status & c.UF_NO_MEMORY:
        raise MemoryError
    return 0


cdef int report_from_loop(
    npy.PyArrayMethod_Context *context, Loop *loop, c.uf_status status
) except -1 with gil:
    """NumPy runs a loop many times in a call, which is to warn only once."""
    raise_error(status)
    status &= ~loop.warned
    if loop.header.free == free_loop:
        loop.warned |= status & c.UF_FLOATING_POINT << c.UF_WARNING
    if context == NULL or context.caller == NULL:
        return report_overruled("ufunc", status)
    return report_overruled((<npy.PyUFuncObject *>context.caller).name, status)


cdef int strided_loop(
    npy.PyArrayMethod_Context *context, char **data, const ptrdiff_t *count,
    const ptrdiff_t *strides, npy.NpyAuxData *loop
) except -1 nogil:
    cdef c.uf_status error = c.uf_inner_loop(&(<Loop *>loop).driver, data, count[0], strides)
    return report_from_loop(context, <Loop *>loop, error) if error else 0


cdef int indexed_loop(
    npy.PyArrayMethod_Context *context, char **data, const ptrdiff_t *count,
    const ptrdiff_t *strides, npy.NpyAuxData *unused
) except -1 nogil:
    cdef c.uf_status error = c.uf_indexed_loop(&loop_of(context).driver, data, count[0], strides)
    return raise_error(error) if error else 0


# A loop in a ufunc's table returns nothing: NumPy finds the exception afterwards.
ctypedef int (*RawStridedLoop)(
    npy.PyArrayMethod_Context *, char **, const ptrdiff_t *, const ptrdiff_t *, npy.NpyAuxData *
) noexcept nogil


cdef inline void *function_of(Loop *loop) noexcept nogil:
    return <void *>strided_loop if loop.routine == NULL else <void *>core_loop


cdef void table_loop(
    char **data, const ptrdiff_t *count, const ptrdiff_t *strides, void *loop
) noexcept nogil:
    (<RawStridedLoop>function_of(<Loop *>loop))(NULL, data, count, strides, <npy.NpyAuxData *>loop)


cdef int get_loop(
    npy.PyArrayMethod_Context *context, int aligned, int move_references,
    const ptrdiff_t *strides, void **function, npy.NpyAuxData **loop,
    npy.NPY_ARRAYMETHOD_FLAGS *flags
) except -1:
    loop[0] = &loop_of(context).header
    if (<Loop *>loop[0]).driver.warns:
        loop[0] = copy_loop(loop[0])
        if loop[0] == NULL:
            raise MemoryError
    function[0] = function_of(<Loop *>loop[0])
    flags[0] = <npy.NPY_ARRAYMETHOD_FLAGS>0
    return 0


cdef int get_identity(npy.PyArrayMethod_Context *context, cnp.npy_bool empty, void *to) noexcept:
    cdef Loop *loop = loop_of(context)
    if loop.has_identity:
        memcpy(to, &loop.identity, loop.driver.size[0])
    return loop.has_identity
