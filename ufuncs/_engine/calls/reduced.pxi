# A whole call on plain arrays whose outputs are reduced as they are computed.

cdef enum:
    MANY_TOTALS = 1 << 16


cdef object run_reduced(
    const char *name, c.uf_loop *loop, const char *types, PyObject **inputs, tuple shapes, reducer
):
    """A tuple of new arrays, or None if the call is empty or has too many axes.

    `shapes` has, per output, None to store it in full, or the shape to reduce it to by `reducer`:
    our add, maximum or minimum. Sums are in 64 bits.
    """
    cdef int k, count = loop.inputs
    cdef bint sums = strcmp((<npy.PyUFuncObject *><PyObject *>reducer).name, "add") == 0
    cdef c.uf_layout layout
    cdef c.uf_reducer[c.UF_MAX_OPERANDS] reducers
    cdef uint64_t[c.UF_MAX_OPERANDS] scalars
    layout.ndim, layout.in_order, layout.fresh, layout.masked = 0, False, True, False
    if not read_inputs(&layout, loop, types, inputs, scalars):
        return None
    cdef tuple results = PyTuple_New(loop.operands - count)
    for k in range(count, loop.operands):
        shape = shapes[k - count]
        if shape is None:
            reducers[k - count].loop = NULL
            array = allocate(&layout, inputs, count, types[k])
        else:
            array = allocate_totals(
                &layout, shape, choose_reducer(&reducers[k - count], reducer, sums, types[k])
            )
            if array is None:
                return None
        place(&layout, k, <PyObject *>array, NULL)
        Py_INCREF(array)
        PyTuple_SET_ITEM(results, k - count, array)
    for k in range(count):
        place(&layout, k, inputs[k], &scalars[k])

    cdef c.uf_status status
    if is_brief(loop, &layout):
        status = c.uf_call_reduced(loop, &layout, reducers, sums)
    else:
        with nogil:
            status = c.uf_call_reduced(loop, &layout, reducers, sums)
    report(name, status)
    if sums or not loop.halves >> count:
        return results
    return tuple([as_dtype(x, types[k]) for k, x in enumerate(results, count)])


cdef int choose_reducer(c.uf_reducer *chosen, reducer, bint sums, int terms) except -1:
    """Returns the totals' dtype. The extremes of float16 are found as float32."""
    cdef int totals = cnp.NPY_FLOAT if terms == npy.NPY_HALF else terms
    if sums:
        totals = (
            cnp.NPY_DOUBLE if cnp.PyTypeNum_ISFLOAT(terms)
            else terms if terms in (cnp.NPY_LONGLONG, cnp.NPY_ULONGLONG)
            else cnp.NPY_UINT64 if cnp.PyTypeNum_ISUNSIGNED(terms)
            else cnp.NPY_INT64
        )
    cdef Dispatcher dispatcher = dispatcher_of(<PyObject *>reducer)
    chosen.loop = &dispatcher.by_dtype[totals].driver
    chosen.adds_floats = sums and cnp.PyTypeNum_ISFLOAT(terms)
    if terms == npy.NPY_HALF:
        chosen.cast = c.uf_cpu.halves.widen
    else:
        chosen.cast = NULL if terms == totals or chosen.adds_floats else cast_between(terms, totals)
    return totals


cdef object allocate_totals(c.uf_layout *layout, tuple shape, int type_num):
    """None unless the shape broadcasts to the layout's."""
    cdef cnp.npy_intp[c.UF_MAX_DIMS] lengths
    cdef int axis, ndim = len(shape)
    if ndim > layout.ndim:
        return None
    for axis in range(ndim):
        lengths[axis] = shape[axis]
        if lengths[axis] != 1 and <size_t>lengths[axis] != layout.shape[ndim - 1 - axis]:
            return None
    return cnp.PyArray_SimpleNew(ndim, lengths, type_num)


cdef object as_dtype(cnp.ndarray totals, int type_num):
    """The array itself if it has that dtype. Many float64 become float32 on all threads."""
    if cnp.PyArray_TYPE(totals) == type_num:
        return totals
    if (
        cnp.PyArray_TYPE(totals) != cnp.NPY_DOUBLE or type_num != cnp.NPY_FLOAT
        or cnp.PyArray_SIZE(totals) < MANY_TOTALS
    ):
        return cnp.PyArray_Cast(totals, type_num)
    cdef c.uf_loop copy
    cdef c.uf_casting casting
    memset(&copy, 0, sizeof(copy))
    copy.inputs, copy.size[0], copy.size[1] = 1, sizeof(double), sizeof(double)
    c.uf_use_kernel(&copy, c.uf_cpu.copies[sizeof(double)], 1)
    c.uf_start_casting(&casting, &copy)
    c.uf_cast_operand(&casting, 1, cast_between(cnp.NPY_DOUBLE, cnp.NPY_FLOAT), sizeof(float))
    cdef char[2] types = [cnp.NPY_DOUBLE, cnp.NPY_FLOAT]
    cdef PyObject *given = <PyObject *>totals
    return run_directly("cast", &casting.loop, types, &given, NULL, NULL)


def call_reduced(ufunc, tuple operands, tuple shapes, reducer):
    """`run_reduced` for one of our elementwise ufuncs; None too if an operand needs a cast."""
    cdef Dispatcher dispatcher = dispatcher_of(<PyObject *>ufunc)
    cdef PyObject *inputs[c.UF_MAX_OPERANDS]
    cdef int k
    for k in range(dispatcher.inputs):
        inputs[k] = PyTuple_GET_ITEM(operands, k)
    cdef Loop *loop = choose_loop(dispatcher, inputs)
    if loop == NULL:
        return None
    name = (<npy.PyUFuncObject *><PyObject *>ufunc).name
    return run_reduced(name, &loop.driver, loop.types, inputs, shapes, reducer)
