# Where a call of a ufunc arrives, through its wrapped `vectorcall` pointer.

from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_GET_SIZE

cdef object numpy_maximum = np.maximum, numpy_minimum = np.minimum
cdef object find_stand_in = None


def connect_gradients(find):
    """`find(ufunc, inputs)` may name a function for a call that has no loop, as a complex one."""
    global find_stand_in
    find_stand_in = find


cdef object call(PyObject *ufunc, PyObject **args, size_t nargsf, PyObject *keywords):
    cdef Dispatcher dispatcher = dispatcher_of(ufunc)
    cdef Py_ssize_t given = npy.PyVectorcall_NARGS(nargsf)
    cdef Options options = Options(NULL, NULL, NULL)
    dispatcher.calls_of_twin += <PyObject *>dispatcher.twin == ufunc
    if 0 <= dispatcher.condition < given:
        truth = truth_of(<object>args[dispatcher.condition])
        if truth is not None:
            return call_again(<object>ufunc, args, given, keywords, dispatcher.condition, truth)
    if direct_path_on and read_options(ufunc, args, given, keywords, &options):
        result = call_directly(<npy.PyUFuncObject *>ufunc, dispatcher, args, options)
        if result is not None:
            return result
    if dispatcher.predicate and keywords != NULL:
        result = compare_out_of_range(dispatcher.twin, args, given, <tuple>keywords)
        if result is not None:
            return result
    if <PyObject *>dispatcher.twin != ufunc:
        result = call_library(ufunc, args, given, keywords)
        if result is not None:
            return result
    if <PyObject *>dispatcher.twin == ufunc:
        return numpy_call(ufunc, args, nargsf, keywords)
    if dispatcher.twin is None:
        try:
            return numpy_call(ufunc, args, nargsf, keywords)
        except TypeError:
            stand_in = stand_in_for(ufunc, args, given)
            if stand_in is None:
                raise
        return call_again(stand_in, args, given, keywords)
    return call_as_twin(ufunc, PLAIN_CALL, dispatcher.inputs, args, nargsf, keywords)


cdef object stand_in_for(PyObject *ufunc, PyObject **args, Py_ssize_t given):
    cdef Py_ssize_t k, count = dispatcher_of(ufunc).inputs
    if given < count or is_finalizing():
        return None
    return find_stand_in(<object>ufunc, [<object>args[k] for k in range(count)])


cdef object truth_of(condition):
    """A numeric condition as bools, or None if there is nothing to convert.

    NumPy has one casting rule for all inputs, and the others must keep theirs. Another library's
    array is left alone, since its __array_ufunc__ comes back with plain ones.
    """
    if not cnp.PyArray_Check(condition):
        if type(condition) is bool or hasattr(condition, "__array_ufunc__"):
            return None
        condition = cnp.PyArray_FROM_O(condition)
    cdef int type_num = cnp.PyArray_TYPE(<cnp.ndarray>condition)
    if type_num == cnp.NPY_BOOL or not cnp.PyTypeNum_ISNUMBER(type_num):
        return None
    return condition.astype(bool)


cdef object call_again(
    function, PyObject **args, Py_ssize_t given, PyObject *keywords, int position=-1, operand=None
):
    """With the same arguments, of which one may be replaced."""
    names = () if keywords == NULL else <tuple>keywords
    values = [operand if k == position else <object>args[k] for k in range(given + len(names))]
    return function(*values[:given], **dict(zip(names, values[given:])))


cdef inline bint read_options(
    PyObject *ufunc, PyObject **args, Py_ssize_t given, PyObject *keywords, Options *options
) except -1:
    """Whether the call has nothing but inputs, `out`, `where` and `dtype`."""
    cdef Py_ssize_t k, inputs = (<npy.PyUFuncObject *>ufunc).nin
    cdef bint one_output = (<npy.PyUFuncObject *>ufunc).nout == 1
    if given == inputs + 1 and one_output:
        if <object>ufunc is numpy_maximum or <object>ufunc is numpy_minimum:
            return False  # these warn of a positional `out`
        options.out = args[inputs]
    elif given != inputs:
        return False
    for k in range(PyTuple_GET_SIZE(<object>keywords) if keywords != NULL else 0):
        keyword = <str>PyTuple_GET_ITEM(<object>keywords, k)
        if keyword == "out" and given == inputs:
            options.out = args[given + k]
            if one_output and type(<object>options.out) is tuple and len(<tuple>options.out) == 1:
                options.out = PyTuple_GET_ITEM(<object>options.out, 0)
        elif keyword == "where":
            options.mask = args[given + k]
        elif keyword == "dtype":
            options.dtype = args[given + k]
        else:
            return False
    if options.out == <PyObject *>None:
        options.out = NULL
    return True


cdef object call_as_twin(
    PyObject *ufunc, int method, int operands, PyObject **args, size_t nargsf, PyObject *keywords
):
    """Calls an operator that NumPy has too, and leaves to NumPy's what only that one can serve.

    NumPy reaches strings, third-party dtypes and comparisons with a Python int outside the dtype's
    range through registrations that cannot be copied.
    """
    cdef Dispatcher dispatcher = dispatcher_of(ufunc)
    cdef PyObject *twin = <PyObject *>dispatcher.twin
    cdef bint sequences = False, ordinary = True
    cdef int found
    cdef Py_ssize_t k, count = min(npy.PyVectorcall_NARGS(nargsf), operands)
    for k in range(count):
        found = classify(args[k])
        if found in (WITHOUT_LOOPS, OTHER_CLASS_WITHOUT_LOOPS):
            return call_numpy(twin, method, args, nargsf, keywords)
        sequences |= isinstance(<object>args[k], (list, tuple))
        ordinary &= found != OTHER_CLASS
    if not ordinary and library_needs_numpy(args, count):
        return call_numpy(twin, method, args, nargsf, keywords)
    if not chooses_as_its_twin(<object>ufunc, dispatcher) or not (
        dispatcher.masks_shared or share_mask_domain(<object>ufunc, dispatcher)
    ):
        return call_numpy(twin, method, args, nargsf, keywords)
    try:
        return call_numpy(ufunc, method, args, nargsf, keywords)
    except OverflowError:
        if not dispatcher.predicate:
            raise
    except TypeError:
        # A sequence may hold strings, and a further argument may name a third-party dtype.
        if not sequences and keywords == NULL and npy.PyVectorcall_NARGS(nargsf) <= operands:
            raise
    return call_numpy(twin, method, args, nargsf, keywords)


cdef inline object call_numpy(
    PyObject *ufunc, int method, PyObject **args, size_t nargsf, PyObject *keywords
):
    if method == PLAIN_CALL:
        return numpy_call(ufunc, args, nargsf, keywords)
    return call_numpy_method(method, ufunc, args, nargsf, keywords)
