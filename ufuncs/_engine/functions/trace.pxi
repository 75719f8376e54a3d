# The direct path of `trace` and its gradient.

cdef enum:
    MOST_CLEARED_OUT_OF_ORDER = 4096  # elements
    SHORTEST_INTERLEAVED = 32  # matrices


# A trace, as the two axes that it sums over and the shape of its result.
cdef struct Diagonals:
    int axes[2]
    uint64_t others
    int ndim
    cnp.npy_intp shape[MOST_AXES]
    int64_t offset


cdef inline bint read_diagonals(Diagonals *diagonals, a, offset, axis1, axis2) except -1:
    if not (direct_path_on and fits_core_call(a) and read_integer(offset, &diagonals.offset)):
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
    result = new_array(diagonals.ndim, diagonals.shape, loop.types[2])
    push_operand(&call, 1, &diagonals.offset, 0, NULL, 0)
    push_operand(&call, 2, cnp.PyArray_DATA(result), cnp.PyArray_ITEMSIZE(result), NULL, 0)
    solve_diagonals(gufunc, loop, &call, call.shape[0] * (1.0 + min(call.shape[1], call.shape[2])))
    return as_scalar(result)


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
    result = new_array(cnp.PyArray_NDIM(a), cnp.PyArray_DIMS(a), cnp.PyArray_TYPE(a))

    cdef CoreCall call
    call.operands, call.core_strides = 4, 0
    push_operand(&call, 0, cnp.PyArray_DATA(g), upstream.stride, NULL, 0)
    push_operand(&call, 2, &diagonals.offset, 0, NULL, 0)
    if not push_matrices(&call, 1, result, &diagonals):
        return None
    push_matrices(&call, 3, result, &diagonals)
    solve_diagonals(gufunc, loop_for(gufunc, a), &call, cnp.PyArray_SIZE(result))
    return result


def direct_trace(gufunc):
    def decorate(general):
        OFFSET, AXIS1, AXIS2, DTYPE, OUT = general.__defaults__

        @wraps(general)
        def trace(a, offset=OFFSET, axis1=AXIS1, axis2=AXIS2, dtype=DTYPE, out=OUT):
            result = None
            if dtype is None and out is None:
                result = trace_directly(gufunc, a, offset, axis1, axis2)
            return general(a, offset, axis1, axis2, dtype, out) if result is None else result
        return trace
    return decorate


def direct_trace_rule(forward, gufunc):
    OFFSET, AXIS1, AXIS2, DTYPE, OUT = forward.__defaults__

    def decorate(general):
        def trace(g, wanted, a, offset=OFFSET, axis1=AXIS1, axis2=AXIS2, dtype=DTYPE, out=OUT):
            result = None
            if dtype is None and 0 in wanted:
                result = trace_gradient_directly(gufunc, g, a, offset, axis1, axis2)
            if result is None:
                result = general(g, wanted, a, offset, axis1, axis2, dtype)
            return result, None, None, None, None, None
        return trace
    return decorate
