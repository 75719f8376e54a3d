# The direct path of the ufunc methods. As there, None means that the call is NumPy's to make.

cdef enum:
    ARRAY, AXIS, DTYPE, OUT, KEEPDIMS, INITIAL, WHERE, REDUCE_PARAMETERS

cdef dict PARAMETERS = {
    "axis": AXIS, "dtype": DTYPE, "out": OUT, "keepdims": KEEPDIMS, "initial": INITIAL,
    "where": WHERE,
}
cdef tuple DEFAULTS = (None, 0, None, None, False, np._NoValue, True)
cdef tuple WIDENING = (np.add, np.multiply)


cdef inline object method_directly(
    int method, PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords
):
    cdef PyObject *arguments[REDUCE_PARAMETERS]
    if not is_array(args[0]):
        return None
    if method == AT:
        return at_directly(ufunc, args) if given == 3 and keywords == NULL else None
    if method == REDUCEAT or method == OUTER:
        if given != 2 or keywords != NULL or not is_array(args[1]):
            return None
        if method == OUTER:
            return outer_directly(<object>ufunc, <cnp.ndarray>args[0], <cnp.ndarray>args[1])
        return reduceat_directly(ufunc, <cnp.ndarray>args[0], <cnp.ndarray>args[1])
    if bind(arguments, REDUCE_PARAMETERS if method == REDUCE else KEEPDIMS, args, given, keywords):
        return along_axis(ufunc, method == ACCUMULATE, arguments)
    return None


cdef bint bind(
    PyObject **arguments, int parameters, PyObject **args, Py_ssize_t given, PyObject *keywords
) except -1:
    """Whether the arguments fit the first of reduce's parameters, and ask for nothing unusual."""
    cdef int k, position
    if given > parameters:
        return False
    for k in range(REDUCE_PARAMETERS):
        arguments[k] = args[k] if k < given else PyTuple_GET_ITEM(DEFAULTS, k)
    for k in range(PyTuple_GET_SIZE(<object>keywords) if keywords != NULL else 0):
        position = PARAMETERS.get(<object>PyTuple_GET_ITEM(<object>keywords, k), ARRAY)
        if not given <= position < parameters:
            return False
        arguments[position] = args[given + k]
    for k in (OUT, INITIAL, WHERE):
        if arguments[k] != PyTuple_GET_ITEM(DEFAULTS, k):
            return False
    return type(<object>arguments[KEEPDIMS]) is bool


cdef Loop *prepare_axis(c.uf_axis *axis, PyObject *ufunc, cnp.ndarray x, dtype) except? NULL:
    """The loop for a plain array, if there is one."""
    cdef int given = type_of(<PyObject *>x), wanted = given
    cdef Dispatcher dispatcher = dispatcher_of(ufunc)
    if given < 0 or cnp.PyArray_SIZE(x) == 0:
        return NULL
    if dtype is not None:
        wanted = number_of_dtype(dtype)
    elif given < cnp.NPY_LONG and dispatcher.twin in WIDENING:
        wanted = cnp.NPY_ULONG if cnp.PyTypeNum_ISUNSIGNED(given) else cnp.NPY_LONG
    cdef Loop *loop = dispatcher.by_dtype[wanted] if has_loops(wanted) else NULL
    if loop == NULL or loop.driver.methods == NULL:
        return NULL
    axis.loop, axis.cast, axis.identity, axis.starts = &loop.driver, NULL, NULL, NULL
    axis.x, axis.x_size = cnp.PyArray_BYTES(x), cnp.PyArray_ITEMSIZE(x)
    axis.outer = axis.length = axis.inner = axis.plane_step = axis.row_step = 1
    if wanted != given:
        # The last bits of a float sum would depend on the size of NumPy's buffers.
        axis.cast = cast_between(given, wanted) if cnp.PyTypeNum_ISINTEGER(wanted) else NULL
        if axis.cast == NULL:
            return NULL
    return loop


cdef bint read_adjacent_axes(axes, int ndim, int *first, int *last) except -1:
    """Whether they are valid, and in a row."""
    cdef int k
    if axes is None:
        first[0], last[0] = 0, ndim - 1
        return True
    cdef tuple listed = axes if type(axes) is tuple else (axes,)
    for k, axis in enumerate(listed):
        last[0] = read_axis(axis, ndim)
        if last[0] < 0:
            return False
        if k == 0:
            first[0] = last[0]
        elif last[0] != first[0] + k:
            return False
    return len(listed) > 0


cdef object along_axis(PyObject *ufunc, bint accumulates, PyObject **arguments):
    cdef cnp.ndarray x = <cnp.ndarray>arguments[ARRAY]
    cdef c.uf_axis axis
    cdef Loop *loop = prepare_axis(&axis, ufunc, x, <object>arguments[DTYPE])
    cdef int k, first = 0, last = 0, ndim = cnp.PyArray_NDIM(x), kept = 0
    if loop == NULL or ndim > c.UF_MAX_DIMS:
        return None
    if not read_adjacent_axes(<object>arguments[AXIS], ndim, &first, &last):
        return None
    if first != last and (accumulates or (<npy.PyUFuncObject *>ufunc).identity == npy.PyUFunc_None):
        return None

    cdef cnp.npy_intp[c.UF_MAX_DIMS] shape
    cdef bint keeps = accumulates or <object>arguments[KEEPDIMS] is True
    for k in range(ndim):
        shape[kept] = cnp.PyArray_DIM(x, k)
        if k < first:
            axis.outer *= shape[kept]
        elif k > last:
            axis.inner *= shape[kept]
        else:
            axis.length *= shape[kept]
            shape[kept] = shape[kept] if accumulates else 1
        kept += keeps or not first <= k <= last
    cdef bint fortran = cnp.PyArray_ISFORTRAN(x)
    if fortran:
        axis.outer, axis.inner = axis.inner, axis.outer
    axis.plane_step, axis.row_step = axis.length * axis.inner, axis.inner
    if not cnp.PyArray_ISONESEGMENT(x):
        if first != last or not is_slice_of_columns(x):
            return None
        axis.plane_step = cnp.PyArray_STRIDE(x, 0) // axis.x_size
        axis.row_step = axis.plane_step if first == 0 else 1
    # float16 has only the loops that go one element at a time.
    if loop.driver.halves and not (0 if accumulates else 1) < axis.inner < c.UF_NARROW:
        return None
    if loop.has_identity and not accumulates:
        axis.identity = <char *>&loop.identity
    result = cnp.PyArray_EMPTY(kept, shape, loop.types[0], fortran)
    if accumulates:
        run_axis("accumulate", c.uf_accumulate_axis, &axis, x, result)
    else:
        run_axis("reduce", c.uf_reduce_axis, &axis, x, result)
    return as_scalar(result)


cdef inline bint is_slice_of_columns(cnp.ndarray x) noexcept:
    cdef cnp.npy_intp size = cnp.PyArray_ITEMSIZE(x)
    return (
        cnp.PyArray_NDIM(x) == 2
        and cnp.PyArray_DIM(x, 1) > 1
        and cnp.PyArray_STRIDE(x, 1) == size
        and cnp.PyArray_STRIDE(x, 0) > size * cnp.PyArray_DIM(x, 1)
    )


cdef int run_axis(
    const char *name, c.uf_status (*method)(const c.uf_axis *) noexcept nogil, c.uf_axis *axis,
    cnp.ndarray x, cnp.ndarray result
) except -1:
    cdef c.uf_status status
    axis.out = cnp.PyArray_BYTES(result)
    if cnp.PyArray_SIZE(x) * axis.loop.cost < WORTH_RELEASING:
        status = method(axis)
    else:
        with nogil:
            status = method(axis)
    return report(name, status)


cdef object reduceat_directly(PyObject *ufunc, cnp.ndarray x, cnp.ndarray starts):
    cdef c.uf_axis axis
    cdef Loop *loop = prepare_axis(&axis, ufunc, x, None)
    if loop == NULL or loop.driver.halves or not are_positions_in(starts, x):
        return None
    axis.outer, axis.length = cnp.PyArray_SIZE(starts), cnp.PyArray_SIZE(x)
    axis.starts = <ptrdiff_t *>cnp.PyArray_DATA(starts)
    result = cnp.PyArray_SimpleNew(1, cnp.PyArray_DIMS(starts), loop.types[0])
    run_axis("reduceat", c.uf_reduce_axis, &axis, x, result)
    return result


cdef bint are_positions_in(cnp.ndarray indices, cnp.ndarray x) except -1:
    """Whether both are contiguous vectors, and the indices plain and in range."""
    if type_of(<PyObject *>indices) != cnp.NPY_INTP or not (is_vector(x) and is_vector(indices)):
        return False
    cdef size_t greatest  # as unsigned, so that a negative index is a huge one
    c.uf_cpu.largest_index.methods.fold(
        NULL, cnp.PyArray_BYTES(indices), cnp.PyArray_SIZE(indices), <char *>&greatest
    )
    return greatest < <size_t>cnp.PyArray_SIZE(x)


cdef inline bint is_vector(cnp.ndarray x) noexcept:
    return cnp.PyArray_NDIM(x) == 1 and cnp.PyArray_SIZE(x) and cnp.PyArray_IS_C_CONTIGUOUS(x)


cdef object at_directly(PyObject *ufunc, PyObject **args):
    """True once it is done, since the method's own result is None."""
    cdef cnp.ndarray x = <cnp.ndarray>args[0], indices = <cnp.ndarray>args[1]
    cdef cnp.ndarray values = <cnp.ndarray>args[2]
    cdef int type_num = type_of(args[0])
    cdef Dispatcher dispatcher = dispatcher_of(ufunc)
    cdef Loop *loop = dispatcher.by_dtype[type_num] if type_num >= 0 else NULL
    if not (
        loop != NULL and loop.driver.methods != NULL and is_writable(args[0], type_num)
        and is_array(args[1]) and is_array(args[2]) and type_of(args[2]) == type_num
        and is_vector(values) and cnp.PyArray_SAMESHAPE(indices, values)
        and are_positions_in(indices, x) and is_apart(x, indices) and is_apart(x, values)
    ):
        return None
    cdef char *data[3]
    data[:] = [cnp.PyArray_BYTES(x), cnp.PyArray_BYTES(indices), cnp.PyArray_BYTES(values)]
    cdef ptrdiff_t size = cnp.PyArray_ITEMSIZE(x), count = cnp.PyArray_SIZE(indices)
    cdef ptrdiff_t[4] strides = [size, sizeof(size_t), size, cnp.PyArray_SIZE(x)]
    cdef c.uf_status status, before
    with nogil:
        before = c.uf_swap_flags(0)
        status = c.uf_indexed_loop(&loop.driver, data, count, strides)
        status |= c.uf_swap_flags(before)
    report("at", status)
    return True


cdef object outer_directly(ufunc, cnp.ndarray x1, cnp.ndarray x2):
    if cnp.PyArray_NDIM(x1) + cnp.PyArray_NDIM(x2) > c.UF_MAX_DIMS:
        return None
    return ufunc(x1[(...,) + (None,) * cnp.PyArray_NDIM(x2)], x2)
