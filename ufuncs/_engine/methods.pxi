# The direct path of the ufunc methods. An entry in the ufunc's __dict__ comes before NumPy's method
# of that name, and is a built-in method of the ufunc like it, with the same docstring.

cdef enum:
    REDUCE, REDUCEAT, OUTER, ACCUMULATE, AT, METHOD_COUNT

cdef tuple NUMPY_METHODS = (
    np.ufunc.reduce, np.ufunc.reduceat, np.ufunc.outer, np.ufunc.accumulate, np.ufunc.at
)
cdef npy.PyMethodDef[<int>METHOD_COUNT] method_definitions


cdef define_method(int method, void *function):
    descriptor = NUMPY_METHODS[method]
    method_definitions[method] = (<npy.PyMethodDescrObject *><PyObject *>descriptor).d_method[0]
    method_definitions[method].ml_meth = <npy.PyCFunction>function
    method_definitions[method].ml_flags = npy.METH_FASTCALL | npy.METH_KEYWORDS


define_method(REDUCE, <void *>call_reduce)
define_method(REDUCEAT, <void *>call_reduceat)
define_method(OUTER, <void *>call_outer)
define_method(ACCUMULATE, <void *>call_accumulate)
define_method(AT, <void *>call_at)


cdef intercept_methods(ufunc):
    cdef int method
    for method in range(METHOD_COUNT):
        bound = npy.PyCFunction_New(&method_definitions[method], ufunc)
        vars(ufunc)[bound.__name__] = bound


cdef object call_numpy_method(
    int method, PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords
):
    cdef int operands = 2 if method == OUTER else 1
    return call_as_twin(ufunc, NUMPY_METHODS[method], operands, args, given, keywords)


cdef object call_accumulate(PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords):
    return call_numpy_method(ACCUMULATE, ufunc, args, given, keywords)


cdef object call_at(PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords):
    return call_numpy_method(AT, ufunc, args, given, keywords)


cdef object call_reduce(PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords):
    cdef Loop *loop = reducing_loop(ufunc, args[0]) if 1 <= given <= 3 else NULL
    if loop != NULL and (given < 3 or args[2] == <PyObject *>None):
        axis, keepdims = <object>args[1] if given > 1 else 0, False
        for k, keyword in enumerate(<tuple>keywords if keywords != NULL else ()):
            if keyword == "axis" and given == 1:
                axis = <object>args[given + <int>k]
            elif keyword == "keepdims":
                keepdims = <object>args[given + <int>k]
            else:
                break
        else:
            result = reduce_directly(ufunc, loop, <cnp.ndarray>args[0], axis, keepdims)
            if result is not None:
                return result
    return call_numpy_method(REDUCE, ufunc, args, given, keywords)


cdef Loop *reducing_loop(PyObject *ufunc, PyObject *x) except? NULL:
    """The loop that reduces a plain contiguous array without a cast, if there is one."""
    cdef int type_num = type_of(x) if direct_path_on and is_array(x) else UNSURE
    if type_num < 0 or not cnp.PyArray_IS_C_CONTIGUOUS(<cnp.ndarray>x):
        return NULL
    cdef Dispatcher dispatcher = dispatcher_of(ufunc)
    cdef Loop *loop = dispatcher.by_dtype[type_num]
    if loop == NULL or loop.driver.methods == NULL or loop.driver.halves:
        return NULL
    widens = type_num < cnp.NPY_LONG and dispatcher.twin in WIDENING
    return NULL if widens or cnp.PyArray_SIZE(<cnp.ndarray>x) == 0 else loop


cdef tuple WIDENING = (np.add, np.multiply)


cdef object reduce_directly(PyObject *ufunc, Loop *loop, cnp.ndarray x, axis, keepdims):
    cdef int k, first = 0, ndim = cnp.PyArray_NDIM(x), last = ndim - 1, kept = 0
    if type(axis) is tuple and len(axis) == 1:
        axis = axis[0]
    if type(axis) is int and -ndim <= axis < ndim:
        first = last = axis + ndim if axis < 0 else axis
    elif axis is not None or (<npy.PyUFuncObject *>ufunc).identity == npy.PyUFunc_None:
        return None
    if type(keepdims) is not bool or ndim > c.UF_MAX_DIMS:
        return None

    cdef c.uf_reduction reduction = c.uf_reduction(&loop.driver, NULL, NULL, NULL, 1, 1, 1, NULL)
    cdef cnp.npy_intp[c.UF_MAX_DIMS] shape
    for k in range(ndim):
        shape[kept] = cnp.PyArray_DIM(x, k)
        if k < first:
            reduction.outer *= shape[kept]
        elif k > last:
            reduction.inner *= shape[kept]
        else:
            reduction.length *= shape[kept]
            shape[kept] = 1
        kept += keepdims or not first <= k <= last
    reduction.identity = <char *>&loop.identity if loop.has_identity else NULL
    result = cnp.PyArray_SimpleNew(kept, shape, cnp.PyArray_TYPE(x))
    run_reduction("reduce", &reduction, x, result)
    return as_scalar(result)


cdef run_reduction(const char *name, c.uf_reduction *reduction, cnp.ndarray x, cnp.ndarray result):
    cdef c.uf_status status
    reduction.x, reduction.out = cnp.PyArray_BYTES(x), cnp.PyArray_BYTES(result)
    if cnp.PyArray_SIZE(x) * reduction.loop.cost < WORTH_RELEASING:
        status = c.uf_reduce_axis(reduction)
    else:
        with nogil:
            status = c.uf_reduce_axis(reduction)
    report(name, status)


cdef object call_reduceat(PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords):
    cdef Loop *loop = reducing_loop(ufunc, args[0]) if given == 2 and keywords == NULL else NULL
    if loop == NULL or not are_positions_in(args[1], <cnp.ndarray>args[0]):
        return call_numpy_method(REDUCEAT, ufunc, args, given, keywords)
    cdef cnp.ndarray x = <cnp.ndarray>args[0], starts = <cnp.ndarray>args[1]
    cdef c.uf_reduction reduction = c.uf_reduction(
        &loop.driver, NULL, NULL, NULL, cnp.PyArray_SIZE(starts), cnp.PyArray_SIZE(x), 1,
        <ptrdiff_t *>cnp.PyArray_DATA(starts)
    )
    result = cnp.PyArray_SimpleNew(1, cnp.PyArray_DIMS(starts), cnp.PyArray_TYPE(x))
    run_reduction("reduceat", &reduction, x, result)
    return result


cdef bint are_positions_in(PyObject *indices, cnp.ndarray x) except -1:
    """Whether both are vectors, and the indices plain, contiguous and in range."""
    if not is_array(indices) or type_of(indices) != cnp.NPY_INTP:
        return False
    cdef cnp.ndarray starts = <cnp.ndarray>indices
    if cnp.PyArray_NDIM(x) != 1 or cnp.PyArray_NDIM(starts) != 1:
        return False
    cdef size_t *positions = <size_t *>cnp.PyArray_DATA(starts)
    cdef size_t k, count = cnp.PyArray_SIZE(starts), length = cnp.PyArray_SIZE(x)
    if count == 0 or not cnp.PyArray_IS_C_CONTIGUOUS(starts):
        return False
    for k in range(count):
        if positions[k] >= length:
            return False
    return True


cdef object call_outer(PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords):
    if not (given == 2 and keywords == NULL and is_array(args[0]) and is_array(args[1])):
        return call_numpy_method(OUTER, ufunc, args, given, keywords)
    cdef cnp.ndarray x1 = <cnp.ndarray>args[0], x2 = <cnp.ndarray>args[1]
    if not direct_path_on or cnp.PyArray_NDIM(x1) + cnp.PyArray_NDIM(x2) > c.UF_MAX_DIMS:
        return call_numpy_method(OUTER, ufunc, args, given, keywords)
    return (<object>ufunc)(x1[(...,) + (None,) * cnp.PyArray_NDIM(x2)], x2)
