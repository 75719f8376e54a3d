# The way to the adapters in _libraries/. Plain arrays and numbers never leave C for it.

cdef object find_handler = None


cdef inline bint is_ordinary(PyObject *operand) except -1:
    kind = type(<object>operand)
    return (
        is_array(operand) or kind is float or kind is int or kind is bool or kind is list
        or <object>operand is None or isinstance(<object>operand, cnp.generic)
    )


def handler(str job, *inputs):
    """The function that does this job for the library to which the inputs belong, or None."""
    global find_handler
    for operand in inputs:
        if not is_ordinary(<PyObject *>operand):
            if find_handler is None:
                from ufuncs._libraries import find
                find_handler = find
            return find_handler(job, inputs)
    return None


cdef inline object call_library(
    PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords
):
    """The result of a call that a library's __array_ufunc__ would refuse or get wrong, or None."""
    cdef Py_ssize_t k, count = dispatcher_of(ufunc).inputs
    for k in range(count if given >= count else 0):
        if not is_ordinary(args[k]):
            return offer_call(<object>ufunc, args, count, given, keywords)
    return None


cdef object offer_call(
    ufunc, PyObject **args, Py_ssize_t count, Py_ssize_t given, PyObject *keywords
):
    inputs = [<object>args[k] for k in range(count)]
    handle = handler("call", *inputs)
    if handle is None:
        return None
    names = () if keywords == NULL else <tuple>keywords
    options = {names[k]: <object>args[given + k] for k in range(len(names))}
    outs = options.pop("out", None)
    outs = [*(outs if type(outs) is tuple else (outs,))]
    outs += [<object>args[k] for k in range(count, given)]
    if any([out is not None for out in outs]):
        options["out"] = tuple(outs)
    return handle(ufunc, inputs, options)
