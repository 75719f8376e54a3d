# Where a call of a ufunc's method arrives. An entry in the ufunc's __dict__ comes before NumPy's
# method of that name, and is a built-in method of the ufunc like it, with the same docstring.

cdef enum:
    PLAIN_CALL = -1
    REDUCE, ACCUMULATE, REDUCEAT, OUTER, AT, METHOD_COUNT
    FAST_CALLING = npy.METH_FASTCALL | npy.METH_KEYWORDS

cdef npy.PyMethodDef[<int>METHOD_COUNT] our_methods, numpy_methods
cdef npy.PyMethodDef *methods_in_use[<int>METHOD_COUNT]  # by np.ufunc itself


cdef define_method(int method, descriptor, void *function):
    methods_in_use[method] = (<npy.PyMethodDescrObject *><PyObject *>descriptor).d_method
    our_methods[method] = numpy_methods[method] = methods_in_use[method][0]
    our_methods[method].ml_meth = <npy.PyCFunction>function
    our_methods[method].ml_flags = FAST_CALLING


define_method(REDUCE, np.ufunc.reduce, <void *>call_reduce)
define_method(ACCUMULATE, np.ufunc.accumulate, <void *>call_accumulate)
define_method(REDUCEAT, np.ufunc.reduceat, <void *>call_reduceat)
define_method(OUTER, np.ufunc.outer, <void *>call_outer)
define_method(AT, np.ufunc.at, <void *>call_at)


cdef intercept_methods(ufunc):
    cdef int method
    for method in range(METHOD_COUNT):
        bound = npy.PyCFunction_New(&our_methods[method], ufunc)
        vars(ufunc)[bound.__name__] = bound


def intercept_every_method(bint ours):
    """Sends the methods of all ufuncs here, or back to NumPy.

    An entry in the __dict__ would not do for NumPy's ufuncs: `ndarray.sum` and its like call
    methods that were bound when NumPy was imported.
    """
    cdef int method
    for method in range(METHOD_COUNT):
        if direct_path_on and method != AT and numpy_methods[method].ml_flags == FAST_CALLING:
            methods_in_use[method].ml_meth = (
                our_methods[method].ml_meth if ours else numpy_methods[method].ml_meth
            )


cdef inline object call_numpy_method(
    int method, PyObject *ufunc, PyObject **args, size_t nargsf, PyObject *keywords
):
    if numpy_methods[method].ml_flags == FAST_CALLING:
        return (<npy.vectorcallfunc><void *>numpy_methods[method].ml_meth)(
            ufunc, args, nargsf, keywords
        )
    bound = npy.PyCFunction_New(&numpy_methods[method], <object>ufunc)
    return npy.PyObject_Vectorcall(bound, args, nargsf, keywords)


cdef object call_method(
    int method, PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords
):
    if (<npy.PyUFuncObject *>ufunc).vectorcall != <npy.vectorcallfunc><void *>call:
        return call_numpy_method(method, ufunc, args, given, keywords)
    cdef Dispatcher dispatcher = dispatcher_of(ufunc)
    if direct_path_on and dispatcher.inputs == 2 and not dispatcher.silent and given > 0:
        result = method_directly(method, ufunc, args, given, keywords)
        if result is not None:
            return None if method == AT else result
    if dispatcher.twin is None or <PyObject *>dispatcher.twin == ufunc:
        return call_numpy_method(method, ufunc, args, given, keywords)
    return call_as_twin(ufunc, method, 2 if method == OUTER else 1, args, given, keywords)


cdef object call_reduce(PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords):
    return call_method(REDUCE, ufunc, args, given, keywords)


cdef object call_accumulate(PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords):
    return call_method(ACCUMULATE, ufunc, args, given, keywords)


cdef object call_reduceat(PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords):
    return call_method(REDUCEAT, ufunc, args, given, keywords)


cdef object call_outer(PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords):
    return call_method(OUTER, ufunc, args, given, keywords)


cdef object call_at(PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords):
    return call_method(AT, ufunc, args, given, keywords)
