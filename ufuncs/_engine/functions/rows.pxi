# Whole calls of the row gufuncs on plain arrays. NumPy would hand their loops one outer axis at a
# time, and allocate a transposed output for any core axis but the last. Whatever these functions
# decline, by returning None, is done the general way with the same values.

cdef enum:
    NO_AXIS = 1000
    LONG_ROW = 16384  # elements whose sums cost more than the general way's overhead

cdef struct RowCall:
    c.uf_rows rows
    Loop *loop
    PyObject *x
    int x_position
    int axes[c.UF_MAX_ROW_OPERANDS]  # each operand's core axis
    uint64_t scalars[c.UF_MAX_ROW_OPERANDS]


cdef object call_rows_directly(
    PyObject *ufunc, Dispatcher dispatcher, PyObject **args, Py_ssize_t given, PyObject *keywords
):
    cdef RowCall call
    cdef int k, inputs = dispatcher.inputs
    cdef bint keepdims = False
    if given != inputs and given != inputs + 1 or not start_rows(&call, dispatcher, args):
        return None
    out = <object>args[inputs] if given > inputs else None
    cdef int placings = 0
    for k in range(PyTuple_GET_SIZE(<object>keywords) if keywords != NULL else 0):
        keyword, value = <str>PyTuple_GET_ITEM(<object>keywords, k), <object>args[given + k]
        if keyword == "out" and given == inputs:
            out = value[0] if type(value) is tuple and len(<tuple>value) == 1 else value
        elif keyword == "keepdims" and type(value) is bool and takes_keepdims(&call):
            keepdims = value
        elif placings == 0 and read_axes(&call, keyword, value, 0):
            placings += 1
        else:
            return None
    if not place_inputs(&call, args):
        return None
    if keepdims:
        call.axes[inputs] = call.axes[call.x_position]

    result = allocate_rows(&call) if out is None else out
    if result is None or not place_output(&call, result, out is None):
        return None
    run_rows(&call, (<npy.PyUFuncObject *>ufunc).name)
    if out is None and cnp.PyArray_NDIM(<cnp.ndarray>result) == 0:
        Py_INCREF(result)
        return npy.PyArray_Return(<cnp.ndarray>result)
    return result


def row_gradients(gufunc, g, tuple operands, wanted, dict keywords):
    """A row gufunc's wanted gradients in one pass, by the gufunc of its gradient in x.

    Those in a weight and a bias are summed over all rows, so each must be a single row.
    """
    cdef Dispatcher dispatcher = dispatcher_of(<PyObject *>gufunc)
    cdef PyObject *inputs[c.UF_MAX_ROW_OPERANDS]
    cdef RowCall call
    cdef int k, count = dispatcher.inputs
    if len(operands) != count - 1 or len(keywords) > 1:
        return None
    inputs[0] = <PyObject *>g
    for k in range(1, count):
        inputs[k] = PyTuple_GET_ITEM(operands, k - 1)
    if not start_rows(&call, dispatcher, inputs):
        return None
    for keyword, value in keywords.items():
        if not read_axes(&call, keyword, value, 1):
            return None
    if not place_inputs(&call, inputs) or has_core(&call, 0) and (
        cnp.PyArray_NDIM(<cnp.ndarray>g) != cnp.PyArray_NDIM(<cnp.ndarray>call.x)
    ):
        return None

    cdef list gradients = [None] * (count - 1)
    cdef cnp.ndarray like
    for k in range(1, count - 2):  # between x and eps
        if k in wanted:
            like = <cnp.ndarray>operands[k]
            if <size_t>cnp.PyArray_SIZE(like) != call.rows.length:
                return None
            if cnp.PyArray_SIZE(<cnp.ndarray>call.x) == cnp.PyArray_SIZE(like) > LONG_ROW:
                return None  # one row needs no sums
            like = new_array(like.ndim, like.shape, call.loop.types[count])
            if cnp.PyArray_SIZE(<cnp.ndarray>call.x) == 0:
                like.fill(0)
            gradients[k], call.rows.column_sums[k - 1] = like, cnp.PyArray_BYTES(like)
    if 0 in wanted:
        call.axes[count] = call.axes[1]
        gradients[0] = allocate_rows(&call)
        place_output(&call, gradients[0], True)
    elif call.rows.column_sums[0] == NULL and call.rows.column_sums[1] == NULL:
        return tuple(gradients)
    run_rows(&call, (<npy.PyUFuncObject *><PyObject *>gufunc).name)
    return tuple(gradients)


cdef inline bint has_core(RowCall *call, int k) noexcept:
    return call.loop.rows.roles[k] < c.UF_STREAMS


cdef inline bint takes_keepdims(RowCall *call) noexcept:
    return call.loop.driver.inputs == 1 and not has_core(call, 1)


cdef inline bint start_rows(RowCall *call, Dispatcher dispatcher, PyObject **inputs) except -1:
    cdef int k
    call.loop = choose_loop(dispatcher, inputs)
    if call.loop == NULL:
        return False
    for k in range(dispatcher.inputs + 1):
        call.axes[k] = -1 if has_core(call, k) else NO_AXIS
        if call.loop.rows.roles[k] == c.UF_X:
            call.x, call.x_position = inputs[k], k
    call.rows.half, call.rows.roles = call.loop.driver.halves != 0, 0
    call.rows.column_sums[0] = call.rows.column_sums[1] = NULL
    return npy.PyArray_CheckExact(call.x)


cdef bint read_axes(RowCall *call, keyword, value, int shift) except -1:
    """Reads `axis` or `axes`. With a shift of 1 they are a forward call's, whose result is g."""
    cdef int k, position, count = call.loop.rows.operands - shift
    if keyword != "axis" and not (
        keyword == "axes" and type(value) is list and len(<list>value) == count
    ):
        return False
    for k in range(count):
        position = (k + shift) % count
        entry = value[k] if keyword == "axes" else value if has_core(call, position) else ()
        if type(entry) is tuple and len(<tuple>entry) == has_core(call, position):
            if not entry:
                continue
            entry = entry[0]
        if not has_core(call, position) or type(entry) is not int or not -64 < entry < 64:
            return False
        call.axes[position] = entry
    return keyword == "axes" or type(value) is int


cdef bint place_inputs(RowCall *call, PyObject **inputs) except -1:
    """Takes the shape from x, to which the other operands must broadcast."""
    cdef cnp.ndarray x = <cnp.ndarray>call.x
    cdef int k, axis = call.axes[call.x_position], ndim = x.ndim
    if not -ndim <= axis < ndim or ndim - 1 > c.UF_MAX_ROW_AXES:
        return False
    axis += ndim if axis < 0 else 0
    call.rows.length, call.rows.ndim = x.shape[axis], ndim - 1
    for k in range(ndim - 1):
        call.rows.shape[ndim - 2 - k] = x.shape[k + (k >= axis)]
    for k in range(call.loop.driver.inputs):
        if not place_row_operand(call, k, inputs[k], False):
            return False
    return True


cdef bint place_row_operand(RowCall *call, int k, PyObject *given, bint whole) except -1:
    """Fills in one operand, whose outer axes go last to first. A `whole` one is not broadcast."""
    cdef c.uf_row_operand *operand = &call.rows.operand[call.loop.rows.roles[k]]
    cdef int source, outer = 0, axis = call.axes[k], ndim = 0
    call.rows.roles |= 1 << call.loop.rows.roles[k]
    if npy.PyArray_CheckExact(given):
        operand.data, ndim = cnp.PyArray_BYTES(<cnp.ndarray>given), (<cnp.ndarray>given).ndim
    elif store_scalar(given, call.loop.types[k], call.loop.driver.size[k], &call.scalars[k]):
        operand.data = <char *>&call.scalars[k]
    else:
        return False
    if axis != NO_AXIS and not -ndim <= axis < ndim:
        return False
    axis += ndim if axis < 0 else 0
    operand.step = 0
    cdef size_t size
    for source in reversed(range(ndim)):
        size = (<cnp.ndarray>given).shape[source]
        if source == axis:
            operand.step = (<cnp.ndarray>given).strides[source]
            if size != (call.rows.length if has_core(call, k) else 1):
                return False
        elif outer == call.rows.ndim or size != call.rows.shape[outer] and (whole or size != 1):
            return False
        else:
            operand.strides[outer] = (<cnp.ndarray>given).strides[source] if size > 1 else 0
            outer += 1
    for source in range(outer, call.rows.ndim):
        operand.strides[source] = 0
    return not whole or outer == call.rows.ndim


cdef object allocate_rows(RowCall *call):
    """An output laid out like x, or None if the call moves the core axis."""
    cdef cnp.ndarray x = <cnp.ndarray>call.x
    cdef int k, last = call.loop.driver.inputs, ndim = x.ndim, kept = 0
    cdef int axis = (call.axes[call.x_position] + ndim) % ndim
    cdef cnp.npy_intp[c.UF_MAX_ROW_AXES + 1] shape
    if has_core(call, last):
        if call.axes[last] != axis and call.axes[last] != axis - ndim:
            return None
        return new_array_like(x)
    for k in range(ndim):
        if k != axis or call.axes[last] != NO_AXIS:
            shape[kept] = 1 if k == axis else x.shape[k]
            kept += 1
    return new_array(kept, shape, call.loop.types[last])


cdef bint place_output(RowCall *call, out, bint fresh) except -1:
    cdef int k, last = call.loop.driver.inputs
    if not fresh and (
        not is_writable(<PyObject *>out, call.loop.types[last]) or overlaps_itself(<cnp.ndarray>out)
    ):
        return False
    if not place_row_operand(call, last, <PyObject *>out, True):
        return False
    for k in range(0 if fresh else last):
        if c.uf_rows_collide(&call.rows, call.loop.rows.roles[k], call.loop.rows.roles[last]):
            return False
    return True


cdef int run_rows(RowCall *call, const char *name) except -1:
    cdef const c.uf_row_operator *rows = call.loop.rows
    cdef c.uf_status status
    if cnp.PyArray_SIZE(<cnp.ndarray>call.x) < WORTH_RELEASING_ELEMENTS:
        status = rows.run(rows, &call.rows)
    else:
        with nogil:
            status = rows.run(rows, &call.rows)
    if status & c.UF_NO_MEMORY:
        raise MemoryError
    if status & c.UF_STRAY_INDEX:
        raise stray_label(<int64_t>call.rows.stray_label, call.rows.length)
    return npy.PyUFunc_GiveFloatingpointErrors(name, status) if status else 0
