# The direct path of the ufunc methods. As there, None means that the call is NumPy's to make.

cdef enum:
    ARRAY, AXIS, DTYPE, OUT, KEEPDIMS, INITIAL, WHERE, INDICES, PARAMETER_COUNT

cdef tuple DEFAULTS = (None, 0, None, None, False, NO_VALUE, True, None)
cdef dict PARAMETERS = {
    "axis": AXIS, "dtype": DTYPE, "out": OUT, "keepdims": KEEPDIMS, "initial": INITIAL,
    "where": WHERE, "indices": INDICES,
}


cdef inline object method_directly(
    int method, PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords
):
    cdef PyObject *arguments[PARAMETER_COUNT]
    cdef int inputs = (<npy.PyUFuncObject *>ufunc).nin
    if not npy.PyArray_CheckExact(args[0]):
        return None
    if method == AT:
        return at_directly(ufunc, args) if given == inputs + 1 and keywords == NULL else None
    if inputs != 2:
        return None
    if method == OUTER:
        if given != 2 or keywords != NULL or not npy.PyArray_CheckExact(args[1]):
            return None
        return outer_directly(<object>ufunc, <cnp.ndarray>args[0], <cnp.ndarray>args[1])
    if bind(arguments, method, args, given, keywords):
        return reduce_directly(method, ufunc, arguments)
    return None


cdef bint bind(
    PyObject **arguments, int method, PyObject **args, Py_ssize_t given, PyObject *keywords
) except -1:
    """Whether the arguments fit the parameters of reduce, accumulate or reduceat."""
    cdef int k, parameter, shift = method == REDUCEAT  # its indices come second
    cdef int last = WHERE if method == REDUCE else OUT
    cdef unsigned free = (2 << last) - 1 | shift << INDICES
    if given > last + 1 + shift:
        return False
    for k in range(PARAMETER_COUNT):
        arguments[k] = PyTuple_GET_ITEM(DEFAULTS, k)
    for k in range(given + (PyTuple_GET_SIZE(<object>keywords) if keywords != NULL else 0)):
        if k < given:
            parameter = ARRAY if k == 0 else INDICES if k == shift else k - shift
        else:
            parameter = PARAMETERS.get(<object>PyTuple_GET_ITEM(<object>keywords, k - given), ARRAY)
        if not free >> parameter & 1:
            return False
        if <object>args[k] is NO_VALUE and not NO_VALUE_IS_ABSENCE.holds():
            return False
        free &= ~(1 << parameter)
        arguments[parameter] = args[k]
        if parameter == OUT and k >= given and type(<object>args[k]) is tuple:
            if len(<tuple>args[k]) != 1:
                return False
            arguments[parameter] = PyTuple_GET_ITEM(<object>args[k], 0)
    return True


cdef cnp.ndarray positions_in(indices, size_t length, bint from_the_end):
    """The indices as a contiguous array of intp, if there are any and all are in range."""
    if type(indices) is list and indices and type(indices[0]) is int:
        try:
            indices = np.array(indices)
        except ValueError:
            return None
    cdef int given = type_of(<PyObject *>indices) if cnp.PyArray_CheckExact(indices) else UNSURE
    if not (
        cnp.PyTypeNum_ISINTEGER(given) and cnp.PyArray_CanCastSafely(given, cnp.NPY_INTP)
        and cnp.PyArray_SIZE(indices) and cnp.PyArray_NDIM(indices)
    ):
        return None
    cdef cnp.ndarray positions = cnp.PyArray_FROM_OTF(indices, cnp.NPY_INTP, cnp.NPY_ARRAY_IN_ARRAY)
    cdef size_t greatest  # as unsigned, so that a negative index is a huge one
    c.uf_cpu.largest_index.methods.fold(
        NULL, cnp.PyArray_BYTES(positions), cnp.PyArray_SIZE(positions), <char *>&greatest
    )
    if greatest < length:
        return positions
    if from_the_end:
        return positions_in(np.where(positions < 0, positions + length, positions), length, False)
    return None


# From this many nanoseconds per element, `at` gathers elements to fill a vector.
cdef double WORTH_GATHERING = 0.5


cdef object at_directly(PyObject *ufunc, PyObject **args):
    """True once it is done, since the method's own result is None."""
    cdef cnp.ndarray x = <cnp.ndarray>args[0]
    cdef int type_num = type_of(args[0])
    cdef Dispatcher dispatcher = dispatcher_of(ufunc)
    cdef Loop *loop = dispatcher.by_dtype[type_num] if type_num >= 0 else NULL
    cdef ptrdiff_t size = cnp.PyArray_ITEMSIZE(x)
    if not (
        loop != NULL and dispatcher.inputs <= 2 and loop.types[dispatcher.inputs] == type_num
        and is_writable(args[0], type_num) and x.ndim > 0 and cnp.PyArray_SIZE(x) > 0
        and (abs(x.strides[0]) >= size if x.ndim == 1 else cnp.PyArray_IS_C_CONTIGUOUS(x))
    ):
        return None
    cdef c.uf_update update = c.uf_update(
        &loop.driver, cnp.PyArray_BYTES(x), x.strides[0], cnp.PyArray_SIZE(x) // x.shape[0], NULL, 0
    )
    cdef bint gathers = loop.driver.methods == NULL or update.width > 1 or (
        is_inexact(type_num) and not loop.driver.true_flags
        and loop.driver.cost > WORTH_GATHERING
    )
    cdef cnp.ndarray positions = positions_in(<object>args[1], x.shape[0], gathers), values
    if positions is None or not is_apart(x, positions):
        return None
    if dispatcher.inputs == 2:
        values = values_for(x, positions, args[2])
        if values is None:
            return None
        update.values, update.value_stride = cnp.PyArray_BYTES(values), size if values.ndim else 0

    cdef size_t count = cnp.PyArray_SIZE(positions)
    cdef ptrdiff_t[4] strides = [update.stride, sizeof(size_t), update.value_stride, x.shape[0]]
    cdef char *data[3]
    data[:] = [update.array, cnp.PyArray_BYTES(positions), update.values]
    cdef c.uf_status status, before
    with nogil:
        if gathers:
            status = c.uf_update_at(&update, <size_t *>data[1], count)
        else:
            before = c.uf_swap_flags(0)
            status = c.uf_indexed_loop(&loop.driver, data, count, strides)
            status |= c.uf_swap_flags(before)
    report("at", status)
    return True


cdef cnp.ndarray values_for(cnp.ndarray x, cnp.ndarray positions, PyObject *operand):
    """The operand of `at` as an array of x's dtype, if it has one value or one for each update."""
    if type_of(operand) == UNSURE:
        return None
    cdef cnp.ndarray values = cnp.PyArray_FROM_O(<object>operand)  # to `at`, no number is weak
    if cnp.PyArray_TYPE(values) != cnp.PyArray_TYPE(x) or not is_apart(x, values):
        return None
    if values.ndim == 0 or (
        cnp.PyArray_IS_C_CONTIGUOUS(values) and values.ndim == positions.ndim + x.ndim - 1
        and cnp.PyArray_CompareLists(values.shape, positions.shape, positions.ndim)
        and cnp.PyArray_CompareLists(values.shape + positions.ndim, x.shape + 1, x.ndim - 1)
    ):
        return values
    return None


cdef object outer_directly(ufunc, cnp.ndarray x1, cnp.ndarray x2):
    if cnp.PyArray_NDIM(x1) + cnp.PyArray_NDIM(x2) > c.UF_MAX_DIMS:
        return None
    return ufunc(x1[(...,) + (None,) * cnp.PyArray_NDIM(x2)], x2)
