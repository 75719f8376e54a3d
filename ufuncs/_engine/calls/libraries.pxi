# The way to the adapters in _libraries/. Plain arrays and numbers never leave C for it.

from cpython.dict cimport PyDict_GetItem


cdef extern from "Python.h":
    PyObject *PyEval_GetGlobals()


cdef object find_handler = None
# Held here, since a `__del__` may call a ufunc after Python has emptied the modules.
cdef object imported = sys.modules, is_finalizing = sys.is_finalizing
# NumPy imports the code of each of these at its first call, which it could not do by then.
cdef str method_name
for method_name in ("all", "any", "clip", "max", "min", "sum"):
    getattr(np.zeros(1), method_name)()


def connect_libraries(find):
    """`find(job, inputs)` answers for `handler` from now on."""
    global find_handler
    find_handler = find


def handler(str job, *inputs):
    """The function that does this job for the library to which the inputs belong, or None."""
    return handler_for(job, inputs)


cdef object handler_for(str job, inputs):
    for operand in inputs:
        if classify(<PyObject *>operand) <= OTHER_CLASS:
            try:
                return find_handler(job, inputs)
            except Exception:
                if not is_finalizing():  # when no adapter can be imported any more
                    raise
    return None


cdef bint library_needs_numpy(PyObject **args, Py_ssize_t count) except -1:
    """Whether a library would tell our ufunc from NumPy's of that name, for these operands."""
    if is_finalizing():
        return True
    operands = [<object>args[k] for k in range(count)]
    needs_numpy = handler_for("needs_numpy", operands)
    return needs_numpy is not None and needs_numpy(operands)


cdef inline int refuse_blocks(Dispatcher dispatcher, PyObject *operand) except -1:
    """`DataFrame.apply` hands a ufunc bare blocks, so only the caller tells them from arrays."""
    if npy.PyArray_CheckExact(operand) and cnp.PyArray_NDIM(<cnp.ndarray>operand) != 2:
        return 0
    cdef PyObject *scope = PyEval_GetGlobals()
    cdef PyObject *caller = PyDict_GetItem(<object>scope, "__name__") if scope != NULL else NULL
    if caller == NULL or type(<object>caller) is not str:
        return 0
    if (<str>caller).startswith("pandas.core.internals"):
        name = dispatcher.record.name
        raise TypeError(
            f"{name} would misread a DataFrame, since pandas drops `axis` and the other arguments "
            f"for a ufunc: pass a function, as in frame.apply(lambda x: {name}(x), axis=1)"
        )
    return 0


cdef refuse_if_misread(record, operand):
    """A gufunc would read a masked array's hidden values, and a DataFrame's transposed blocks."""
    for module, name in (("numpy.ma", "MaskedArray"), ("pandas", "DataFrame")):
        if isinstance(operand, getattr(imported.get(module), name, ())):
            raise TypeError(f"{record.name} would misread a {name}: use {record.instead}")


cdef inline object call_library(
    PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords
):
    """The result of a call that a library's __array_ufunc__ would refuse or get wrong, or None."""
    cdef Py_ssize_t k, count = dispatcher_of(ufunc).inputs
    for k in range(count if given >= count else 0):
        if classify(args[k]) <= OTHER_CLASS:
            return offer_call(<object>ufunc, args, count, given, keywords)
    return None


cdef object offer_call(
    ufunc, PyObject **args, Py_ssize_t count, Py_ssize_t given, PyObject *keywords
):
    inputs = [<object>args[k] for k in range(count)]
    handle = handler_for("call", inputs)
    if handle is None:
        return None
    names = () if keywords == NULL else <tuple>keywords
    options = {names[k]: <object>args[given + k] for k in range(len(names))}
    outs = options.pop("out", ())
    outs = [*(outs if type(outs) is tuple else (outs,))]
    outs += [<object>args[k] for k in range(count, given)]
    if any([out is not None for out in outs]):
        options["out"] = tuple(outs)
    return handle(ufunc, inputs, options)
