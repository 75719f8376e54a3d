# The direct path: a whole call on plain arrays goes to the driver at once. NumPy's machinery costs
# more than a small call's work, and cuts a broadcast into pieces too small to share among threads.
# It is only an accelerator: whatever it declines, by returning None, NumPy does to the same effect.

from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM

cdef enum:
    SHORTEST_MASKED_ROW = 32

# Work that is worth letting other Python threads run, in nanoseconds.
cdef double WORTH_RELEASING = 1000


# A layout's shape alone, which takes a fraction of its room on a thread's small stack.
cdef struct Extent:
    int ndim
    size_t shape[c.UF_MAX_DIMS]

ctypedef fused Shaped:
    Extent
    c.uf_layout


cdef struct Options:
    PyObject *out
    PyObject *mask
    PyObject *dtype


cdef inline object call_directly(
    npy.PyUFuncObject *ufunc, Dispatcher dispatcher, PyObject **inputs, Options options
):
    cdef PyObject *out = options.out
    cdef PyObject *mask = options.mask
    cdef const char *name = NULL
    if not dispatcher.silent:
        name = ufunc.name
    cdef Loop *loop = NULL
    if options.dtype == NULL:
        loop = choose_loop(dispatcher, inputs)
    if loop != NULL:
        return run_directly(name, &loop.driver, loop.types, inputs, out, mask)
    cdef Casting casting = choose_casting(<PyObject *>ufunc, dispatcher, inputs, options.dtype)
    if casting is None:
        return None
    return run_directly(name, &casting.driver.loop, casting.types, inputs, out, mask)


cdef object run_directly(
    const char *name, c.uf_loop *loop, const char *types, PyObject **inputs, PyObject *out,
    PyObject *mask
):
    """The result. If the loop has several outputs, that is a tuple, and so is `out`."""
    cdef int k, count = loop.inputs
    cdef c.uf_layout layout
    cdef c.uf_item[c.UF_MAX_OPERANDS] scalars
    layout.ndim, layout.in_order, layout.fresh, layout.masked = 0, False, out == NULL, mask != NULL
    if not read_inputs(&layout, loop, types, inputs, scalars):
        return None
    if mask != NULL and not (
        out != NULL and npy.PyArray_CheckExact(mask) and type_of(mask) == cnp.NPY_BOOL
        and broadcast(&layout, <cnp.ndarray>mask)
    ):
        return None
    if out != NULL and not takes_outputs(&layout, out, types + count, loop.operands - count):
        return None

    if layout.ndim == 0 and out == NULL and loop.operands == count + 1 and not loop.halves:
        return compute_scalar(name, loop, types[count], inputs, scalars)
    cdef size_t hits = uf_cache_hits()
    if loop.operands == count + 1:
        result = <object>out if out != NULL else allocate(&layout, inputs, count, types[count])
        place(&layout, count, <PyObject *>result, NULL)
    elif out != NULL:
        result = <object>out
        for k in range(count, loop.operands):
            place(&layout, k, PyTuple_GET_ITEM(result, k - count), NULL)
    else:
        result = PyTuple_New(loop.operands - count)
        for k in range(count, loop.operands):
            array = allocate(&layout, inputs, count, types[k])
            place(&layout, k, <PyObject *>array, NULL)
            Py_INCREF(array)
            PyTuple_SET_ITEM(result, k - count, array)
    layout.fresh = layout.fresh and uf_cache_hits() == hits
    for k in range(count):
        place(&layout, k, inputs[k], &scalars[k])
    if mask != NULL:
        place(&layout, loop.operands, mask, NULL)

    cdef bint scalar_result = layout.ndim == 0 and out == NULL
    if layout.ndim != 1 or loop.unread:
        c.uf_simplify(loop, &layout)
    if out != NULL and not c.uf_independent(loop, &layout):
        return None
    if mask != NULL and layout.ndim > 1 and layout.shape[0] < SHORTEST_MASKED_ROW:
        return None
    execute(name, loop, &layout)
    if not scalar_result:
        return result
    if type(result) is tuple:
        return tuple([as_scalar(array) for array in result])
    return as_scalar(result)


cdef inline bint read_inputs(
    c.uf_layout *layout, c.uf_loop *loop, const char *types, PyObject **inputs, c.uf_item *scalars
) except -1:
    """Widens the layout to take in the arrays, and converts the others into `scalars`."""
    cdef int k
    for k in range(loop.inputs):
        if npy.PyArray_CheckExact(inputs[k]):
            if not broadcast(layout, <cnp.ndarray>inputs[k]):
                return False
        elif not store_scalar(inputs[k], types[k], loop.size[k], &scalars[k]):
            return False
    return True


cdef inline bint takes_outputs(
    c.uf_layout *layout, PyObject *out, const char *types, int count
) except -1:
    if count == 1:
        return is_writable(out, types[0]) and spans(layout, <cnp.ndarray>out)
    if type(<object>out) is not tuple or len(<tuple>out) != count:
        return False
    cdef PyObject *first = PyTuple_GET_ITEM(<object>out, 0)
    cdef PyObject *array
    cdef int k
    for k in range(count):
        array = PyTuple_GET_ITEM(<object>out, k)
        if not (
            is_writable(array, types[k])
            and cnp.PyArray_SAMESHAPE(<cnp.ndarray>array, <cnp.ndarray>first)
        ):
            return False
    return spans(layout, <cnp.ndarray>first)


cdef inline object compute_scalar(
    const char *name, c.uf_loop *loop, int type_num, PyObject **inputs, c.uf_item *scalars
):
    cdef char *data[c.UF_MAX_OPERANDS]
    cdef int k
    for k in range(loop.operands):
        data[k] = <char *>&scalars[k]
        if k < loop.inputs and npy.PyArray_CheckExact(inputs[k]):
            data[k] = cnp.PyArray_BYTES(<cnp.ndarray>inputs[k])
    report(name, c.uf_call_once(loop, data))
    return new_scalar(data[loop.inputs], type_num)


cdef inline object as_scalar(cnp.ndarray array):
    Py_INCREF(array)
    return npy.PyArray_Return(array)


cdef inline bint is_brief(c.uf_loop *loop, c.uf_layout *layout) noexcept:
    cdef double nanoseconds = loop.cost
    cdef int axis
    for axis in range(layout.ndim):
        nanoseconds *= <Py_ssize_t>layout.shape[axis]
    return nanoseconds < WORTH_RELEASING


cdef inline int execute(const char *name, c.uf_loop *loop, c.uf_layout *layout) except -1:
    cdef c.uf_status status
    if is_brief(loop, layout):
        status = c.uf_call(loop, layout)
    else:
        with nogil:
            status = c.uf_call(loop, layout)
    return report(name, status)


cdef extern from *:
    "static _Thread_local unsigned held_flags;"
    unsigned held_flags  # with HOLDING, the floating-point flags that have not been reported

cdef enum:
    HOLDING = 1 << 30


cdef inline int report(const char *name, c.uf_status status) except -1:
    """A ufunc without a name here is one that reports no floating-point errors."""
    global held_flags
    if status:
        raise_error(status)
    if status >> c.UF_WARNING:
        report_overruled(name, status)
    if status and name != NULL and held_flags:
        held_flags |= status
    elif status and name != NULL:
        npy.PyUFunc_GiveFloatingpointErrors(name, status & c.UF_FLOATING_POINT)
    return 0


cdef inline bint broadcast(Shaped *layout, cnp.ndarray array) noexcept:
    """Widens the layout's shape, which has the last axis first, to take in a non-empty array."""
    cdef int axis, ndim = cnp.PyArray_NDIM(array)
    cdef size_t length
    if ndim > c.UF_MAX_DIMS:
        return False
    for axis in range(ndim):
        length = cnp.PyArray_DIM(array, ndim - 1 - axis)
        if length == 0:
            return False
        if axis >= layout.ndim or layout.shape[axis] == 1:
            layout.shape[axis] = length
        elif length != 1 and length != layout.shape[axis]:
            return False
    layout.ndim = max(layout.ndim, ndim)
    return True


cdef inline bint spans(c.uf_layout *layout, cnp.ndarray out) noexcept:
    """Whether the inputs broadcast to `out`, whose shape the layout then has."""
    return broadcast(layout, out) and has_shape_of(layout, out)


cdef inline bint has_shape_of(Shaped *layout, cnp.ndarray array) noexcept:
    cdef int axis, ndim = cnp.PyArray_NDIM(array)
    if layout.ndim != ndim:
        return False
    for axis in range(ndim):
        if layout.shape[axis] != <size_t>cnp.PyArray_DIM(array, ndim - 1 - axis):
            return False
    return True


cdef inline void place(c.uf_layout *layout, int k, PyObject *operand, void *scalar) noexcept:
    cdef int axis, source, ndim = 0
    layout.operand[k].data = <char *>scalar
    if npy.PyArray_CheckExact(operand):
        ndim = cnp.PyArray_NDIM(<cnp.ndarray>operand)
        layout.operand[k].data = cnp.PyArray_BYTES(<cnp.ndarray>operand)
    for axis in range(layout.ndim):
        source = ndim - 1 - axis
        if source >= 0 and cnp.PyArray_DIM(<cnp.ndarray>operand, source) != 1:
            layout.operand[k].strides[axis] = cnp.PyArray_STRIDE(<cnp.ndarray>operand, source)
        else:
            layout.operand[k].strides[axis] = 0


cdef inline object allocate(c.uf_layout *layout, PyObject **inputs, int count, int type_num):
    cdef cnp.npy_intp[c.UF_MAX_DIMS] shape
    cdef int k
    cdef bint c_order = True, fortran = True
    for k in range(layout.ndim):
        shape[k] = layout.shape[layout.ndim - 1 - k]
    for k in range(count if layout.ndim > 1 else 0):
        if npy.PyArray_CheckExact(inputs[k]):
            c_order &= has_c_order(<cnp.ndarray>inputs[k])
            fortran &= cnp.PyArray_IS_F_CONTIGUOUS(<cnp.ndarray>inputs[k])
            fortran &= has_shape(<cnp.ndarray>inputs[k], layout.ndim, shape)
    if c_order:
        return new_array(layout.ndim, shape, type_num)
    if fortran:
        return new_array(layout.ndim, shape, type_num, NULL, True)
    return allocate_like(inputs, count, type_num)


cdef inline bint has_c_order(cnp.ndarray array) noexcept:
    """Whether no axis has a longer stride than one before it, as in any slice of a C array."""
    cdef ptrdiff_t stride, inner = 0
    cdef int axis
    for axis in range(cnp.PyArray_NDIM(array) - 1, -1, -1):
        stride = cnp.PyArray_STRIDE(array, axis)
        stride = max(stride, -stride)  # `abs` would make a Python int
        if stride != 0 and cnp.PyArray_DIM(array, axis) != 1:
            if stride < inner:
                return False
            inner = stride
    return True


cdef object allocate_like(PyObject **inputs, int count, int type_num):
    """An output with the order of axes that NumPy's iterator derives from these inputs."""
    cdef PyObject *operands[c.UF_MAX_OPERANDS]
    cdef npy.Descr *dtypes[c.UF_MAX_OPERANDS]
    cdef cnp.npy_uint32[c.UF_MAX_OPERANDS] flags
    cdef int k, arrays = 0
    cdef bint is_large = False
    for k in range(count):
        if npy.PyArray_CheckExact(inputs[k]):
            operands[arrays], dtypes[arrays], flags[arrays] = inputs[k], NULL, npy.NPY_ITER_READONLY
            arrays += 1
            is_large |= cnp.PyArray_NBYTES(<cnp.ndarray>inputs[k]) >= UF_LEAST_CACHED
    dtype = cnp.PyArray_DescrFromType(type_num)
    operands[arrays], dtypes[arrays] = NULL, <npy.Descr *><PyObject *>dtype
    flags[arrays] = npy.NPY_ITER_WRITEONLY | npy.NPY_ITER_ALLOCATE | npy.NPY_ITER_NO_SUBTYPE
    cdef npy.NpyIter *iterator
    cdef bint is_cached = is_large and enter_cache()
    try:
        iterator = npy.NpyIter_MultiNew(
            arrays + 1, <void *>operands, 0, cnp.NPY_KEEPORDER, cnp.NPY_NO_CASTING, flags, dtypes
        )
    finally:
        if is_cached:
            leave_cache()
    result = <object>(<PyObject **>npy.NpyIter_GetOperandArray(iterator))[arrays]
    npy.NpyIter_Deallocate(iterator)
    return result
