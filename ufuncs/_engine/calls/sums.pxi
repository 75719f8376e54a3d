# Keeps a sum of narrow floats, real or complex, from drifting where the direct path does not take
# the call as it is. NumPy would add row after row into the result.

cdef object numpy_add = np.add


cdef object sum_without_drift(PyObject *add, PyObject **args, Py_ssize_t given, PyObject *keywords):
    """None if the call is no such sum, or if another library's array has the first say in it."""
    cdef PyObject *arguments[PARAMETER_COUNT]
    # At exit, Python may have emptied NumPy's module.
    if not bind(arguments, REDUCE, args, given, keywords) or is_finalizing():
        return None
    x, out, where = <object>arguments[ARRAY], <object>arguments[OUT], <object>arguments[WHERE]
    axis = <object>arguments[AXIS]
    if (type(axis) is tuple and not axis) or overrides(x) or overrides(out) or overrides(where):
        return None
    if not cnp.PyArray_Check(x):
        if arguments[DTYPE] == <PyObject *>None and not may_hold_narrow_floats(x):
            return None
        x = np.asarray(x)
    dtype = dtype_of_narrow_sum(x.dtype, <object>arguments[DTYPE], out)
    if dtype is None or x.size == 0 or x.ndim == 0:
        return None
    if (
        type_of(<PyObject *>x) == dtype.num and x.flags.forc and (axis is None or x.ndim == 1)
        and out is None and where is True
    ):
        return None  # our inner loop gets the whole of it

    terms = np.asarray(x, None if np.can_cast(x.dtype, dtype) else dtype)
    initial = <object>arguments[INITIAL]
    if initial is not None and initial is not NO_VALUE:
        initial = np.array(initial, dtype)[()]
    arguments[ARRAY], arguments[OUT] = <PyObject *>terms, <PyObject *>None
    arguments[DTYPE] = <PyObject *>dtype
    total = reduce_directly(REDUCE, add, arguments) if direct_path_on else None
    if total is None:
        keepdims = <object>arguments[KEEPDIMS]
        wide = np.promote_types(dtype, np.float64)
        total = (<object>add).reduce(terms, axis, wide, None, keepdims, initial, where)
    # A reduction over no axis casts, checks `out`, reports overflow and wraps a subclass's result.
    total = np.ndarray.__array_wrap__(x, np.asarray(total))
    return (<object>add).reduce(total, (), dtype, out=out, initial=None)


cdef bint may_hold_narrow_floats(x) except -1:
    """A sequence that begins with a Python float or int is summed in 64 bits."""
    cdef int depth
    for depth in range(cnp.NPY_MAXDIMS):
        if not isinstance(x, (list, tuple)) or not x:
            break
        x = x[0]
    return not isinstance(x, (float, int, complex, str, bytes)) or type(x) is bool


cdef object dtype_of_narrow_sum(cnp.dtype terms, asked, out):
    """The dtype in which NumPy would add, if that or the dtype of `out` is a narrow float."""
    if not has_loops(terms.type_num) or terms.metadata is not None:
        return None
    stored = out.dtype if cnp.PyArray_Check(out) else None
    if stored is not None and stored.char not in "efdFD":
        return None
    if asked is None:
        dtype = np.promote_types(terms, terms if stored is None else stored)
    else:
        dtype = np.dtype(asked.type if isinstance(asked, type(np.dtype)) else asked)
    if dtype.char not in "efdFD" or not dtype.isnative or dtype.metadata is not None:
        return None
    return None if dtype.char in "dD" and (stored is None or stored.char in "dD") else dtype


cdef object ARRAY_UFUNC = np.ndarray.__array_ufunc__


cdef inline bint overrides(operand) except -1:
    return (
        classify(<PyObject *>operand) <= OTHER_CLASS
        and getattr(type(operand), "__array_ufunc__", ARRAY_UFUNC) is not ARRAY_UFUNC
    )
