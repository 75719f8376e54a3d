# The direct path of `take`, `trace` and their gradients: plain arrays go to the gufuncs' routines
# without the reshaping that a call of the gufunc needs. The decorators at the end put it in front
# of the Python functions, which do whatever it declines to the same effect, errors included.


cdef enum:
    MOST_AXES = 32
    MOST_CLEARED_OUT_OF_ORDER = 4096  # elements
    SHORTEST_INTERLEAVED = 32  # matrices


# Some of an array's axes, walked as one.
cdef struct Run:
    ptrdiff_t size, stride


cdef inline uint64_t axes_between(int first, int end) noexcept:
    return (<uint64_t>1 << end) - (<uint64_t>1 << first)


cdef inline bint merge_axes(cnp.ndarray array, uint64_t axes, Run *run) noexcept:
    """Whether one stride steps through the chosen axes in C order."""
    cdef int axis
    cdef ptrdiff_t size, stride
    run.size, run.stride = 1, cnp.PyArray_ITEMSIZE(array)
    for axis in range(cnp.PyArray_NDIM(array) - 1, -1, -1):
        size, stride = cnp.PyArray_DIM(array, axis), cnp.PyArray_STRIDE(array, axis)
        if axes >> axis & 1 and size != 1:
            if run.size == 1:
                run.stride = stride
            elif stride != run.size * run.stride:
                return False
            run.size *= size
    return True


cdef inline bint split_axes(cnp.ndarray array, int first, int end, Run *runs) noexcept:
    """Views the array as 3-D: the axes before `first`, those up to `end`, and the rest."""
    return (
        merge_axes(array, axes_between(0, first), &runs[0])
        and merge_axes(array, axes_between(first, end), &runs[1])
        and merge_axes(array, axes_between(end, cnp.PyArray_NDIM(array)), &runs[2])
    )


cdef inline bint is_plain(operand) except -1:
    return (
        is_array(<PyObject *>operand) and type_of(<PyObject *>operand) >= 0
        and cnp.PyArray_NDIM(<cnp.ndarray>operand) <= MOST_AXES // 2
    )


cdef inline bint read_integer(value, int64_t *to) except -1:
    cdef int overflow = 0
    if type(value) is not int:
        return False
    to[0] = PyLong_AsLongLongAndOverflow(value, &overflow)
    return not overflow


cdef inline int read_axis(axis, int ndim) except -2:
    """-1 for anything but an int within range."""
    cdef int64_t value
    if not read_integer(axis, &value) or not -ndim <= value < ndim:
        return -1
    return value + ndim if value < 0 else value


cdef inline bint has_shape(cnp.ndarray array, int ndim, cnp.npy_intp *shape) noexcept:
    return cnp.PyArray_NDIM(array) == ndim and cnp.PyArray_CompareLists(
        cnp.PyArray_DIMS(array), shape, ndim
    )


cdef inline object as_upstream(g, cnp.ndarray primal, int ndim, cnp.npy_intp *shape):
    """`g` as an array of the result's shape and the primal's dtype, if it is that; else None."""
    if ndim == 0 and (type(g) is float or type(g) in SCALAR_TYPES):
        g = cnp.PyArray_FROM_O(g)
    if not is_plain(g) or cnp.PyArray_TYPE(g) != cnp.PyArray_TYPE(primal):
        return None
    return g if cnp.PyArray_ISFLOAT(g) and has_shape(g, ndim, shape) else None


cdef inline object scalar_if_0d(cnp.ndarray result):
    if cnp.PyArray_NDIM(result) > 0:
        return result
    Py_INCREF(result)
    return npy.PyArray_Return(result)


# The arguments of a routine, gathered operand by operand.
cdef struct CoreCall:
    int operands, core_strides
    char *data[4]
    ptrdiff_t shape[4]
    ptrdiff_t strides[12]  # a step for each operand, then the core strides


cdef inline void push_operand(
    CoreCall *call, int k, void *data, ptrdiff_t step, Run *core, int ndim
) noexcept:
    cdef int axis
    call.data[k], call.strides[k] = <char *>data, step
    for axis in range(ndim):
        call.strides[call.operands + call.core_strides] = core[axis].stride
        call.core_strides += 1


cdef inline Loop *loop_for(gufunc, cnp.ndarray array) noexcept:
    return (<Dispatcher>(<npy.PyUFuncObject *><PyObject *>gufunc).obj).by_dtype[
        cnp.PyArray_TYPE(array)
    ]


cdef inline int solve(gufunc, Loop *loop, c.uf_problems *problems, double work, int axis) except -1:
    cdef c.uf_status status
    if work < WORTH_RELEASING_ELEMENTS:
        status = c.uf_solve(loop.routine, problems)
    else:
        with nogil:
            status = c.uf_solve(loop.routine, problems)
    if status:
        raise_core_error(status, problems, axis)
        npy.PyUFunc_GiveFloatingpointErrors(
            (<npy.PyUFuncObject *><PyObject *>gufunc).name, status & c.UF_FLOATING_POINT
        )
    return 0


# A take, as the tables (count, n, k) that it reads and the shape of its result.
cdef struct Lookup:
    int axis, end, ndim  # the table's axes [axis, end) give way to those of the indices
    cnp.npy_intp shape[MOST_AXES]
    Run indices
    void *index_data
    int index_size
    bint index_unsigned
    int64_t one_index


cdef inline bint read_lookup(Lookup *lookup, table, indices, axis) except -1:
    if not direct_path_on or not is_plain(table) or cnp.PyArray_SIZE(table) == 0:
        return False
    cdef int index_ndim = 0, ndim = cnp.PyArray_NDIM(table)
    lookup.axis = 0 if axis is None else read_axis(axis, ndim)
    lookup.end = ndim if axis is None else lookup.axis + 1
    if lookup.axis < 0:
        return False
    if read_integer(indices, &lookup.one_index):
        lookup.indices, lookup.index_data = Run(1, 0), &lookup.one_index
        lookup.index_size, lookup.index_unsigned = sizeof(int64_t), False
    elif is_plain(indices) and cnp.PyArray_ISINTEGER(indices):
        index_ndim = cnp.PyArray_NDIM(indices)
        if not merge_axes(indices, axes_between(0, index_ndim), &lookup.indices):
            return False
        lookup.index_data = cnp.PyArray_DATA(indices)
        lookup.index_size = cnp.PyArray_ITEMSIZE(indices)
        lookup.index_unsigned = cnp.PyArray_ISUNSIGNED(indices)
    else:
        return False

    cdef int k, after = ndim - lookup.end
    lookup.ndim = lookup.axis + index_ndim + after
    for k in range(lookup.axis):
        lookup.shape[k] = cnp.PyArray_DIM(table, k)
    for k in range(index_ndim):
        lookup.shape[lookup.axis + k] = cnp.PyArray_DIM(indices, k)
    for k in range(after):
        lookup.shape[lookup.ndim - after + k] = cnp.PyArray_DIM(table, lookup.end + k)
    return True


cdef inline bint split_taken(Lookup *lookup, cnp.ndarray table, cnp.ndarray taken, Run *runs):
    return split_axes(taken, lookup.axis, lookup.end + lookup.ndim - cnp.PyArray_NDIM(table), runs)


cdef inline int solve_lookup(
    gufunc, cnp.ndarray table, Lookup *lookup, CoreCall *call, int position, double work
) except -1:
    """The routines read indices of every width, so those need no cast."""
    cdef Loop *loop = loop_for(gufunc, table)
    cdef c.uf_problems problems
    cdef c.uint8_t[4] item_size
    describe(&problems, loop, call.data, call.shape, call.strides)
    memcpy(item_size, problems.item_size, sizeof(item_size))
    item_size[position] = lookup.index_size
    problems.item_size, problems.unsigneds = item_size, lookup.index_unsigned << position
    return solve(gufunc, loop, &problems, work, lookup.axis)


cdef inline object listed_indices(indices):
    if not is_array(<PyObject *>indices) and isinstance(indices, (list, cnp.integer)):
        return cnp.PyArray_FROM_O(indices)
    return indices


cdef inline bint is_apart(cnp.ndarray out, operand) noexcept:
    """Whether the bytes of a contiguous `out` lie outside those that the operand spans."""
    if not is_array(<PyObject *>operand):
        return True
    cdef char *low = cnp.PyArray_BYTES(operand)
    cdef char *high = low + cnp.PyArray_ITEMSIZE(operand)
    cdef ptrdiff_t reach
    cdef int axis
    for axis in range(cnp.PyArray_NDIM(operand)):
        reach = (cnp.PyArray_DIM(operand, axis) - 1) * cnp.PyArray_STRIDE(operand, axis)
        low, high = low + min(reach, 0), high + max(reach, 0)
    return high <= cnp.PyArray_BYTES(out) or cnp.PyArray_BYTES(out) + cnp.PyArray_NBYTES(out) <= low


cdef object take_directly(gufunc, a, indices, axis, out):
    cdef Lookup lookup
    cdef Run[3] table, taken
    if not is_array(<PyObject *>a):
        return None
    indices = listed_indices(indices)
    if not read_lookup(&lookup, a, indices, axis):
        return None
    if not split_axes(a, lookup.axis, lookup.end, table):
        return None
    if out is None:
        result = cnp.PyArray_SimpleNew(lookup.ndim, lookup.shape, cnp.PyArray_TYPE(a))
    elif (
        is_writable(<PyObject *>out, cnp.PyArray_TYPE(a)) and cnp.PyArray_IS_C_CONTIGUOUS(out)
        and has_shape(out, lookup.ndim, lookup.shape)
        and is_apart(out, a) and is_apart(out, indices)
    ):
        result = out
    else:
        return None
    split_taken(&lookup, a, result, taken)

    cdef CoreCall call
    call.operands, call.core_strides = 3, 0
    call.shape[:] = [table[0].size, table[1].size, 0, lookup.indices.size]
    push_operand(&call, 0, cnp.PyArray_DATA(a), table[0].stride, table + 1, 2)
    push_operand(&call, 1, lookup.index_data, 0, &lookup.indices, 1)
    push_operand(&call, 2, cnp.PyArray_DATA(result), taken[0].stride, taken + 1, 2)
    if out is not None:  # a take of no columns checks the indices before anything is written
        solve_lookup(gufunc, a, &lookup, &call, 1, lookup.indices.size)
    call.shape[2] = table[2].size
    solve_lookup(gufunc, a, &lookup, &call, 1, cnp.PyArray_SIZE(result))
    return scalar_if_0d(result) if out is None else out


cdef object take_gradient_directly(gufunc, g, a, indices, axis):
    cdef Lookup lookup
    cdef Run[3] table, taken
    indices = listed_indices(indices)
    if not read_lookup(&lookup, a, indices, axis):
        return None
    g = as_upstream(g, a, lookup.ndim, lookup.shape)
    if g is None or not split_taken(&lookup, a, g, taken):
        return None
    result = cnp.PyArray_SimpleNew(cnp.PyArray_NDIM(a), cnp.PyArray_DIMS(a), cnp.PyArray_TYPE(a))
    split_axes(result, lookup.axis, lookup.end, table)

    cdef CoreCall call
    call.operands, call.core_strides = 4, 0
    call.shape[:] = [table[0].size, lookup.indices.size, table[2].size, table[1].size]
    push_operand(&call, 0, cnp.PyArray_DATA(g), taken[0].stride, taken + 1, 2)
    push_operand(&call, 1, cnp.PyArray_DATA(result), table[0].stride, table + 1, 2)
    push_operand(&call, 2, lookup.index_data, 0, &lookup.indices, 1)
    push_operand(&call, 3, cnp.PyArray_DATA(result), table[0].stride, table + 1, 2)
    solve_lookup(gufunc, a, &lookup, &call, 2, cnp.PyArray_SIZE(g) + cnp.PyArray_SIZE(result))
    return result


# A trace, as the two axes that it sums over and the shape of its result.
cdef struct Diagonals:
    int axes[2]
    uint64_t others
    int ndim
    cnp.npy_intp shape[MOST_AXES]
    int64_t offset


cdef inline bint read_diagonals(Diagonals *diagonals, a, offset, axis1, axis2) except -1:
    if not (direct_path_on and is_plain(a) and read_integer(offset, &diagonals.offset)):
        return False
    cdef int axis, ndim = cnp.PyArray_NDIM(a)
    cdef int first = read_axis(axis1, ndim), second = read_axis(axis2, ndim)
    diagonals.axes[:] = [first, second]
    diagonals.others = diagonals.ndim = 0
    for axis in range(ndim):
        if axis != first and axis != second:
            diagonals.others |= <uint64_t>1 << axis
            diagonals.shape[diagonals.ndim] = cnp.PyArray_DIM(a, axis)
            diagonals.ndim += 1
    return diagonals.ndim == ndim - 2


cdef inline bint push_matrices(CoreCall *call, int k, cnp.ndarray a, Diagonals *diagonals) noexcept:
    cdef Run outer
    cdef Run[2] core
    cdef int i
    if not merge_axes(a, diagonals.others, &outer):
        return False
    call.shape[0] = outer.size
    for i in range(2):
        call.shape[1 + i] = cnp.PyArray_DIM(a, diagonals.axes[i])
        core[i].stride = cnp.PyArray_STRIDE(a, diagonals.axes[i])
    push_operand(call, k, cnp.PyArray_DATA(a), outer.stride, core, 2)
    return True


cdef inline int solve_diagonals(gufunc, Loop *loop, CoreCall *call, double work) except -1:
    cdef c.uf_problems problems
    describe(&problems, loop, call.data, call.shape, call.strides)
    return solve(gufunc, loop, &problems, work, -1)


cdef object trace_directly(gufunc, a, offset, axis1, axis2):
    cdef Diagonals diagonals
    cdef CoreCall call
    call.operands, call.core_strides = 3, 0
    if not read_diagonals(&diagonals, a, offset, axis1, axis2):
        return None
    if not push_matrices(&call, 0, a, &diagonals):
        return None
    cdef Loop *loop = loop_for(gufunc, a)
    result = cnp.PyArray_SimpleNew(diagonals.ndim, diagonals.shape, loop.types[2])
    push_operand(&call, 1, &diagonals.offset, 0, NULL, 0)
    push_operand(&call, 2, cnp.PyArray_DATA(result), cnp.PyArray_ITEMSIZE(result), NULL, 0)
    solve_diagonals(gufunc, loop, &call, call.shape[0] * (1.0 + min(call.shape[1], call.shape[2])))
    return scalar_if_0d(result)


cdef object trace_gradient_directly(gufunc, g, a, offset, axis1, axis2):
    cdef Diagonals diagonals
    cdef Run upstream
    if not read_diagonals(&diagonals, a, offset, axis1, axis2):
        return None
    g = as_upstream(g, a, diagonals.ndim, diagonals.shape)
    if g is None or not merge_axes(g, axes_between(0, diagonals.ndim), &upstream):
        return None
    # The routine follows the order of memory for the last two axes, and for the first two.
    if not (
        cnp.PyArray_SIZE(a) <= MOST_CLEARED_OUT_OF_ORDER
        or diagonals.axes[0] == diagonals.ndim == diagonals.axes[1] - 1
        or diagonals.others & 3 == 0 and upstream.size >= SHORTEST_INTERLEAVED
        and upstream.stride == cnp.PyArray_ITEMSIZE(a)
    ):
        return None
    result = cnp.PyArray_SimpleNew(cnp.PyArray_NDIM(a), cnp.PyArray_DIMS(a), cnp.PyArray_TYPE(a))

    cdef CoreCall call
    call.operands, call.core_strides = 4, 0
    push_operand(&call, 0, cnp.PyArray_DATA(g), upstream.stride, NULL, 0)
    push_operand(&call, 2, &diagonals.offset, 0, NULL, 0)
    if not push_matrices(&call, 1, result, &diagonals):
        return None
    push_matrices(&call, 3, result, &diagonals)
    solve_diagonals(gufunc, loop_for(gufunc, a), &call, cnp.PyArray_SIZE(result))
    return result


# A Python function's frame alone would take a third of the time of a small call.

def direct_take(dict gufuncs):
    def decorate(general):
        @wraps(general)
        def take(a, indices, axis=None, out=None, mode="raise"):
            gufunc = gufuncs.get(mode) if type(mode) is str else None
            result = None if gufunc is None else take_directly(gufunc, a, indices, axis, out)
            return general(a, indices, axis, out, mode) if result is None else result
        return take
    return decorate


def direct_take_rule(dict gufuncs):
    def decorate(general):
        def take(g, wanted, a, indices, axis=None, out=None, mode="raise"):
            gufunc = gufuncs.get(mode) if type(mode) is str and 0 in wanted else None
            result = None if gufunc is None else take_gradient_directly(gufunc, g, a, indices, axis)
            if result is None:
                result = general(g, wanted, a, indices, axis, mode)
            return result, None, None, None, None
        return take
    return decorate


def direct_trace(gufunc):
    def decorate(general):
        @wraps(general)
        def trace(a, offset=0, axis1=0, axis2=1, dtype=None, out=None):
            result = None
            if dtype is None and out is None:
                result = trace_directly(gufunc, a, offset, axis1, axis2)
            return general(a, offset, axis1, axis2, dtype, out) if result is None else result
        return trace
    return decorate


def direct_trace_rule(gufunc):
    def decorate(general):
        def trace(g, wanted, a, offset=0, axis1=0, axis2=1, dtype=None, out=None):
            result = None
            if dtype is None and 0 in wanted:
                result = trace_gradient_directly(gufunc, g, a, offset, axis1, axis2)
            if result is None:
                result = general(g, wanted, a, offset, axis1, axis2, dtype)
            return result, None, None, None, None, None
        return trace
    return decorate
