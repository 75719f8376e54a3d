# A whole call on plain arrays whose outputs are reduced as they are computed.

cdef enum:
    FEW_TOTALS = 128


# A reduction of all outputs alike, as NumPy's functions are asked for one.
cdef struct Reducing:
    PyObject *reducer
    PyObject *axis
    bint keepdims, averages


cdef object run_reduced(
    const char *name, c.uf_loop *loop, const char *types, PyObject **inputs, tuple shapes, reducer
):
    """A tuple of new arrays, or None if the call is empty or has too many axes.

    `shapes` has, per output, None to store it in full, or the shape to reduce it to by `reducer`:
    our add, maximum or minimum. Sums are in 64 bits.
    """
    cdef int k, count = loop.inputs
    cdef bint sums = reducer is ADD
    cdef c.uf_layout layout
    cdef c.uf_reducer[c.UF_MAX_OPERANDS] reducers
    cdef c.uf_item[c.UF_MAX_OPERANDS] scalars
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
    execute_reduced(name, loop, &layout, reducers, sums)
    if sums or not loop.halves >> count:
        return results
    return tuple([as_dtype(x, types[k]) for k, x in enumerate(results, count)])


cdef object run_reduction(
    const char *name, c.uf_loop *loop, const char *types, PyObject **inputs, Reducing *how
):
    """What NumPy's reduction makes of each output; None as above, or for an unusual axis."""
    cdef int k, count = loop.inputs, outputs = loop.operands - count
    cdef bint sums = how.reducer == <PyObject *>ADD
    cdef c.uf_layout layout
    cdef c.uf_reducer[c.UF_MAX_OPERANDS] reducers
    cdef c.uf_item[c.UF_MAX_OPERANDS] scalars
    cdef char[c.UF_MAX_OPERANDS] wide
    cdef Remainder left
    layout.ndim, layout.in_order, layout.fresh, layout.masked = 0, False, True, False
    if not read_inputs(&layout, loop, types, inputs, scalars):
        return None
    if not find_remainder(&left, &layout, how):
        return None
    for k in range(count):
        place(&layout, k, inputs[k], &scalars[k])
    cdef list arrays = [] if left.ndim else None
    cdef dict singles = {} if left.totals > FEW_TOTALS else None
    cdef int axis
    for k in range(count, loop.operands):
        wide[k] = choose_reducer(&reducers[k - count], <object>how.reducer, sums, types[k])
        layout.operand[k].data = <char *>&scalars[k]
        if left.ndim:
            array = new_array(left.ndim, left.shape, wide[k])
            layout.operand[k].data = cnp.PyArray_BYTES(<cnp.ndarray>array)
            arrays.append(array)
            if types[k] == cnp.NPY_FLOAT and sums and not how.averages and left.totals > FEW_TOTALS:
                singles[k] = offer_singles(&reducers[k - count], &left)
        for axis in range(layout.ndim):
            layout.operand[k].strides[axis] = left.steps[axis] * reducers[k - count].loop.size[0]
    execute_reduced(name, loop, &layout, reducers, sums)

    cdef tuple results = PyTuple_New(outputs) if outputs > 1 else None
    for k in range(count, loop.operands):
        if how.averages:
            divide_totals(<double *>layout.operand[k].data, left.totals, left.terms)
        result = (
            singles[k] if reducers[k - count].singles != NULL
            else finish_array(arrays[k - count], types[k]) if left.ndim
            else finish_scalar(scalars[k].words, wide[k], types[k])
        )
        if outputs == 1:
            return result
        Py_INCREF(result)
        PyTuple_SET_ITEM(results, k - count, result)
    return results


# What a reduction leaves of a layout.
cdef struct Remainder:
    int ndim
    cnp.npy_intp shape[c.UF_MAX_DIMS]
    size_t steps[c.UF_MAX_DIMS]  # from total to total along the layout's axes
    size_t totals
    double terms  # of each


cdef inline bint find_remainder(Remainder *left, c.uf_layout *layout, Reducing *how) except -1:
    cdef int k, ndim = layout.ndim
    cdef uint64_t reduced = 0
    cdef bint several = type(<object>how.axis) is tuple
    if <object>how.axis is None:
        reduced = ~reduced
    else:
        for entry in <tuple>how.axis if several else (<object>how.axis,):
            k = read_axis(entry, ndim)
            if k < 0 or reduced >> k & 1:
                return False
            reduced |= <uint64_t>1 << k
    left.ndim, left.totals, left.terms = 0, 1, 1
    for k in range(ndim):
        if how.keepdims or not reduced >> k & 1:
            left.shape[left.ndim] = 1 if reduced >> k & 1 else layout.shape[ndim - 1 - k]
            left.ndim += 1
        left.steps[k] = 0
        if reduced >> (ndim - 1 - k) & 1:
            left.terms *= layout.shape[k]
        elif layout.shape[k] > 1:
            left.steps[k] = left.totals
            left.totals *= layout.shape[k]
    return True


cdef object offer_singles(c.uf_reducer *reducer, Remainder *left):
    """An array for the driver to narrow into, so that the wide totals' pages stay untouched."""
    cdef cnp.ndarray singles = new_array(left.ndim, left.shape, cnp.NPY_FLOAT)
    reducer.singles = <float *>cnp.PyArray_DATA(singles)
    reducer.narrow = cast_between(cnp.NPY_DOUBLE, cnp.NPY_FLOAT)
    return singles


cdef inline int execute_reduced(
    const char *name, c.uf_loop *loop, c.uf_layout *layout, c.uf_reducer *reducers, bint sums
) except -1:
    cdef c.uf_status status
    if is_brief(loop, layout):
        status = c.uf_call_reduced(loop, layout, reducers, sums)
    else:
        with nogil:
            status = c.uf_call_reduced(loop, layout, reducers, sums)
    return report(name, status)


@cython.cdivision(True)
cdef inline void divide_totals(double *totals, size_t count, double terms) noexcept:
    cdef size_t k
    for k in range(count):
        totals[k] /= terms


cdef inline object finish_array(totals, int terms):
    """Floats go back to their terms' dtype."""
    return as_dtype(totals, terms) if cnp.PyTypeNum_ISFLOAT(terms) else totals


cdef inline object finish_scalar(uint64_t *total, int wide, int terms):
    cdef uint64_t narrow
    if wide == terms or not cnp.PyTypeNum_ISFLOAT(terms):
        return new_scalar(total, wide)
    if wide == cnp.NPY_DOUBLE and store_float((<double *>total)[0], terms, &narrow):
        return new_scalar(&narrow, terms)
    return as_scalar(as_dtype(np.asarray(new_scalar(total, wide)), terms))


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
    chosen.singles = NULL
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
    return new_array(ndim, lengths, type_num)


cdef object as_dtype(cnp.ndarray totals, int type_num):
    """The array itself if it has that dtype. Float64 becomes float32 on all threads."""
    if cnp.PyArray_TYPE(totals) == type_num:
        return totals
    if cnp.PyArray_TYPE(totals) != cnp.NPY_DOUBLE or type_num != cnp.NPY_FLOAT:
        return cnp.PyArray_Cast(totals, type_num)
    if cnp.PyArray_SIZE(totals) <= FEW_TOTALS and cnp.PyArray_IS_C_CONTIGUOUS(totals):
        return narrow_few(totals)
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


cdef object narrow_few(cnp.ndarray totals):
    """Leaves it to NumPy to report what float32 does not hold."""
    cdef Py_ssize_t k
    cdef uint64_t narrow
    cdef cnp.ndarray singles = new_array(
        cnp.PyArray_NDIM(totals), cnp.PyArray_DIMS(totals), cnp.NPY_FLOAT
    )
    for k in range(cnp.PyArray_SIZE(totals)):
        if not store_float((<double *>cnp.PyArray_DATA(totals))[k], cnp.NPY_FLOAT, &narrow):
            return cnp.PyArray_Cast(totals, cnp.NPY_FLOAT)
        memcpy(<float *>cnp.PyArray_DATA(singles) + k, &narrow, sizeof(float))
    return singles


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
