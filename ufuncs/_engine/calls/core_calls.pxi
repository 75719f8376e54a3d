# What the direct paths of `take` and `trace` share: plain arrays go to the gufuncs' routines
# without the reshaping that a call of the gufunc needs. Decorators put each path in front of its
# Python function, which does whatever is declined to the same effect, errors included. That
# function's frame alone would take a third of the time of a small call.

cdef enum:
    MOST_AXES = 32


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


cdef inline bint fits_core_call(operand) except -1:
    return (
        cnp.PyArray_CheckExact(operand) and classify(<PyObject *>operand) >= 0
        and cnp.PyArray_NDIM(<cnp.ndarray>operand) <= MOST_AXES // 2
    )


cdef inline object as_upstream(g, cnp.ndarray primal, int ndim, cnp.npy_intp *shape):
    """`g` as an array of the result's shape and the primal's dtype, if it is that; else None."""
    if ndim == 0 and (type(g) is float or number_of_class(type(g)) != UNSURE):
        g = cnp.PyArray_FROM_O(g)
    if not fits_core_call(g) or cnp.PyArray_TYPE(g) != cnp.PyArray_TYPE(primal):
        return None
    return g if cnp.PyArray_ISFLOAT(g) and has_shape(g, ndim, shape) else None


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
    return dispatcher_of(<PyObject *>gufunc).by_dtype[cnp.PyArray_TYPE(array)]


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
