# The direct path of reduce, accumulate and reduceat: it describes the call to driver/reduction.

cdef tuple WIDENING = (np.add, np.multiply)

cdef enum:
    NARROW = 24  # columns


cdef struct Reduction:
    c.uf_reduction driver
    Loop *loop
    uint64_t axes  # bit k: axis k is reduced
    c.uf_item initial, neutral
    ptrdiff_t mask_strides[c.UF_MAX_DIMS]


cdef object reduce_directly(int method, PyObject *ufunc, PyObject **arguments):
    cdef cnp.ndarray x = <cnp.ndarray>arguments[ARRAY], starts = None
    cdef int k, ndim = cnp.PyArray_NDIM(x)
    cdef Reduction call
    if not (
        0 < ndim <= c.UF_MAX_DIMS and cnp.PyArray_SIZE(x)
        and type(<object>arguments[KEEPDIMS]) is bool
        and choose_reducing_loop(&call, method, ufunc, arguments)
        and read_reduced_axes(&call, method, ufunc, x, <object>arguments[AXIS])
        and read_initial(&call, method, <object>arguments[INITIAL])
        and read_where(&call, x, arguments[WHERE])
    ):
        return None
    if method == REDUCEAT:
        starts = positions_in(<object>arguments[INDICES], x.shape[lowest_bit(call.axes)], False)
        if starts is None or cnp.PyArray_NDIM(starts) != 1:
            return None
        call.driver.starts = <ptrdiff_t *>cnp.PyArray_DATA(starts)
        call.driver.segments = cnp.PyArray_SIZE(starts)

    # For each axis of the result, the axis of x that it comes from, and its length.
    cdef int[c.UF_MAX_DIMS] sources
    cdef cnp.npy_intp[c.UF_MAX_DIMS] shape
    cdef int kept = 0
    for k in range(ndim):
        sources[kept], shape[kept] = k, x.shape[k]
        if call.axes >> k & 1 and method != ACCUMULATE:
            shape[kept] = 1 if starts is None else call.driver.segments
        kept += method != REDUCE or <object>arguments[KEEPDIMS] is True or not call.axes >> k & 1

    cdef PyObject *out = arguments[OUT]
    cdef int type_num = call.loop.types[0]
    if out != <PyObject *>None and not (
        is_writable(out, type_num) and has_shape(<cnp.ndarray>out, kept, shape)
    ):
        return None
    cdef cnp.ndarray result
    if (
        out != <PyObject *>None and cnp.PyArray_ISONESEGMENT(<cnp.ndarray>out)
        and is_apart(<cnp.ndarray>out, x) and is_apart(<cnp.ndarray>out, starts)
        and is_apart(<cnp.ndarray>out, <object>arguments[WHERE])
    ):
        result = <cnp.ndarray>out
    else:
        result = allocate_in_order_of(x, kept, shape, sources, type_num)
    list_axes(&call, method, x, result, sources)

    cdef c.uf_status status
    if cnp.PyArray_SIZE(x) * call.loop.driver.cost < WORTH_RELEASING:
        status = c.uf_reduce(&call.driver)
    else:
        with nogil:
            status = c.uf_reduce(&call.driver)
    if out != <PyObject *>None and out != <PyObject *>result:
        cnp.PyArray_CopyInto(<cnp.ndarray>out, result)
    report(numpy_methods[method].ml_name, status)
    return as_scalar(result) if out == <PyObject *>None else <object>out


cdef bint choose_reducing_loop(
    Reduction *call, int method, PyObject *ufunc, PyObject **arguments
) except -1:
    """Finds the loop that NumPy would, and the casts on the way to it."""
    cdef cnp.ndarray x = <cnp.ndarray>arguments[ARRAY]
    cdef Dispatcher dispatcher = dispatcher_of(ufunc)
    cdef int given = cnp.PyArray_TYPE(x), wanted = given
    if not has_loops(given) or npy.PyDataType_METADATA(npy.PyArray_DESCR(x)) != NULL:
        return False
    if arguments[DTYPE] != <PyObject *>None:
        asked = <object>arguments[DTYPE]
        by_name = asked is float or asked is int or asked is bool or type(asked) is str
        wanted = number_of_dtype(np.dtype(asked) if by_name else asked)
    elif dispatcher.predicate:
        wanted = cnp.NPY_BOOL
    elif arguments[OUT] != <PyObject *>None:
        wanted = type_of(arguments[OUT])
        if wanted < 0 or not cnp.PyArray_CanCastSafely(given, wanted):
            return False
    elif given < cnp.NPY_INTP and dispatcher.twin in WIDENING:
        wanted = cnp.NPY_UINTP if cnp.PyTypeNum_ISUNSIGNED(given) else cnp.NPY_INTP
    call.loop = dispatcher.by_dtype[wanted] if has_loops(wanted) else NULL
    if call.loop == NULL or call.loop.driver.methods == NULL:
        return False

    cdef c.uf_reduction *driver = &call.driver
    driver.loop, driver.accumulates = &call.loop.driver, method == ACCUMULATE
    driver.x, driver.x_size = cnp.PyArray_BYTES(x), cnp.PyArray_ITEMSIZE(x)
    driver.swap = NULL if cnp.PyArray_ISNOTSWAPPED(x) else byte_swap(given)
    driver.cast, driver.starts = NULL, NULL
    driver.may_guess = not (driver.loop.halves or is_inexact(wanted) and driver.loop.true_flags)
    if wanted == npy.NPY_HALF and given != wanted:
        return False
    if is_complex(given) and not is_complex(wanted) and wanted != cnp.NPY_BOOL:
        return False  # NumPy warns that it drops the imaginary parts
    if (
        given in (cnp.NPY_DOUBLE, cnp.NPY_CDOUBLE) and wanted in (cnp.NPY_FLOAT, cnp.NPY_CFLOAT)
        and not driver.loop.true_flags
    ):
        return False  # the cast's overflow would go unreported
    if given != dtype_of_totals(call):
        driver.cast = cast_between(given, dtype_of_totals(call))
    return given == dtype_of_totals(call) or driver.cast != NULL


cdef inline bint folds(Reduction *call) noexcept:
    return call.loop.driver.methods.fold != NULL and not call.driver.accumulates


cdef inline int dtype_of_totals(Reduction *call) noexcept:
    return cnp.NPY_FLOAT if call.loop.driver.halves and folds(call) else call.loop.types[0]


cdef bint read_reduced_axes(
    Reduction *call, int method, PyObject *ufunc, cnp.ndarray x, axes
) except -1:
    cdef int k, ndim = cnp.PyArray_NDIM(x)
    call.axes = (1 << ndim) - 1 if axes is None else 0
    for axis in () if axes is None else axes if type(axes) is tuple else (axes,):
        numpys = type(axis) is not int and isinstance(axis, np.integer)
        k = read_axis(int(axis) if numpys else axis, ndim)
        if k < 0 or call.axes >> k & 1:
            return False
        call.axes |= 1 << k
    if call.axes == 0:
        return False
    if call.axes & (call.axes - 1):
        if method != REDUCE or (<npy.PyUFuncObject *>ufunc).identity == npy.PyUFunc_None:
            return False
        if not folds(call) and not cnp.PyArray_ISONESEGMENT(x):
            return False  # NumPy's buffers join short runs, and its order is the one to keep
    if call.loop.driver.halves and method != ACCUMULATE and not folds(call):
        # Along its inner loop NumPy keeps a float32 total, and wide rows are quick as they are.
        return (
            method == REDUCE and cnp.PyArray_IS_C_CONTIGUOUS(x)
            and not call.axes >> (ndim - 1) and 1 < x.shape[ndim - 1] < NARROW
        )
    return True


cdef bint read_initial(Reduction *call, int method, initial) except -1:
    call.driver.initial = NULL
    if initial is NO_VALUE:
        if method == REDUCE and call.loop.has_identity:
            call.driver.initial = <char *>&call.loop.identity
    elif initial is not None:
        dtype = cnp.PyArray_DescrFromType(call.loop.types[0])
        npy.PyArray_Pack(<npy.Descr *><PyObject *>dtype, &call.initial, initial)
        call.driver.initial = <char *>&call.initial
    return True


cdef const c.uf_kernel *where_kernels[<int>npy.NPY_NTYPES_LEGACY]


cdef bint read_where(Reduction *call, cnp.ndarray x, PyObject *where) except -1:
    call.driver.mask = NULL
    if <object>where is True:
        return True
    if not npy.PyArray_CheckExact(where) or type_of(where) != cnp.NPY_BOOL:
        return False
    if call.driver.initial == NULL:
        return False
    # Of the operators that go in order, only a real product has a value that changes nothing.
    if not folds(call) and (
        not call.loop.has_identity or not call.loop.driver.true_flags or call.loop.driver.halves
        or call.axes & (call.axes - 1) or is_complex(call.loop.types[0])
    ):
        return False
    cdef cnp.ndarray mask = <cnp.ndarray>where
    cdef int k, missing = cnp.PyArray_NDIM(x) - cnp.PyArray_NDIM(mask)
    if missing < 0:
        return False
    for k in range(cnp.PyArray_NDIM(x)):
        call.mask_strides[k] = 0
        if k >= missing and mask.shape[k - missing] != 1:
            call.mask_strides[k] = mask.strides[k - missing]
            if mask.shape[k - missing] != x.shape[k]:
                return False

    cdef int totals = dtype_of_totals(call)
    if where_kernels[totals] == NULL:
        where_kernels[totals] = <const c.uf_kernel *>find_compiled(
            "where", cnp.PyArray_DescrFromType(totals).char
        )
    call.driver.mask, call.driver.where = cnp.PyArray_BYTES(mask), where_kernels[totals]
    call.neutral = call.loop.identity if call.loop.has_identity else call.initial
    if call.loop.has_identity and call.neutral.words[0] == 0 and is_inexact(totals):
        # -0.0 changes neither zero.
        if is_complex(totals):
            store_complex(-0.0, -0.0, totals, &call.neutral)
        else:
            store_float(-0.0, call.loop.types[0], &call.neutral)
    call.driver.neutral = <char *>&call.neutral
    return True


cdef cnp.ndarray allocate_in_order_of(
    cnp.ndarray x, int ndim, cnp.npy_intp *shape, const int *sources, int type_num
):
    """A result whose axes lie in memory as their sources in x do, as NumPy's would."""
    if ndim < 2 or cnp.PyArray_IS_C_CONTIGUOUS(x):
        return new_array(ndim, shape, type_num)
    dtype = cnp.PyArray_DescrFromType(type_num)
    cdef cnp.npy_intp[c.UF_MAX_DIMS] strides
    cdef cnp.npy_intp own, other
    cdef int i, k
    for i in range(ndim):
        own, strides[i] = abs(x.strides[sources[i]]), dtype.itemsize
        if own == 0 and shape[i] > 1:
            return new_array(ndim, shape, type_num)
        for k in range(ndim):
            other = abs(x.strides[sources[k]])
            if other < own or (other == own and k > i):
                strides[i] *= shape[k]
    return new_array(ndim, shape, type_num, strides)


cdef void list_axes(
    Reduction *call, int method, cnp.ndarray x, cnp.ndarray result, const int *sources
) noexcept:
    """Sorts the axes that matter into the kept and the reduced, the last first."""
    cdef c.uf_axes *axes
    cdef c.uf_axis axis
    cdef int k, at = cnp.PyArray_NDIM(result) - 1
    call.driver.out = cnp.PyArray_BYTES(result)
    call.driver.kept.count = call.driver.reduced.count = 0
    for k in reversed(range(cnp.PyArray_NDIM(x))):
        axes = &call.driver.reduced if call.axes >> k & 1 else &call.driver.kept
        axis = c.uf_axis(x.shape[k], x.strides[k], 0, 0)
        if call.driver.mask:
            axis.mask = call.mask_strides[k]
        if at >= 0 and sources[at] == k:
            axis.out = 0 if method == REDUCE and call.axes >> k & 1 else result.strides[at]
            at -= 1
        if axis.length > 1 or (method == REDUCEAT and call.axes >> k & 1):
            axes.axis[axes.count] = axis
            axes.count += 1


cdef inline int lowest_bit(uint64_t bits) noexcept:
    cdef int k = 0
    while not bits >> k & 1:
        k += 1
    return k
