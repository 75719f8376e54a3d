# Where a call of a ufunc's method arrives.

cdef enum:
    PLAIN_CALL = -1
    REDUCE, ACCUMULATE, REDUCEAT, OUTER, AT, METHOD_COUNT
    FAST_CALLING = npy.METH_FASTCALL | npy.METH_KEYWORDS

cdef tuple METHOD_NAMES = ("reduce", "accumulate", "reduceat", "outer", "at")
cdef npy.PyMethodDef[<int>METHOD_COUNT] our_methods, numpy_methods
cdef list method_texts = []  # what those point into


cdef define_method(int method, void *function):
    """Ours is a built-in method like NumPy's, with the same signature and docstring."""
    name = METHOD_NAMES[method]
    bound = getattr(np.ufunc, name).__get__(any_ufunc)
    signature = f"{name}{bound.__text_signature__}\n--\n\n" if bound.__text_signature__ else ""
    cdef bytes title = name.encode(), doc = f"{signature}{bound.__doc__ or ''}".encode()
    method_texts.append((title, doc))
    numpy_methods[method] = npy.PyMethodDef(
        title, npy.PyCFunction_GetFunction(bound), npy.PyCFunction_GetFlags(bound), doc
    )
    our_methods[method] = npy.PyMethodDef(title, <npy.PyCFunction>function, FAST_CALLING, doc)


define_method(REDUCE, <void *>call_reduce)
define_method(ACCUMULATE, <void *>call_accumulate)
define_method(REDUCEAT, <void *>call_reduceat)
define_method(OUTER, <void *>call_outer)
define_method(AT, <void *>call_at)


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
    if not is_intercepted(ufunc):
        return call_numpy_method(method, ufunc, args, given, keywords)
    if given == 0 and keywords != NULL and "array" in <tuple>keywords:
        options = {name: <object>args[k] for k, name in enumerate(<tuple>keywords)}
        return getattr(<object>ufunc, METHOD_NAMES[method])(options.pop("array"), **options)
    cdef Dispatcher dispatcher = dispatcher_of(ufunc)
    dispatcher.calls_of_twin += <PyObject *>dispatcher.twin == ufunc
    if direct_path_on and given > 0:
        result = method_directly(method, ufunc, args, given, keywords)
        if result is not None:
            return None if method == AT else result
    if method == REDUCE and dispatcher.twin is numpy_add and given > 0:
        result = sum_without_drift(ufunc, args, given, keywords)
        if result is not None:
            return result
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
