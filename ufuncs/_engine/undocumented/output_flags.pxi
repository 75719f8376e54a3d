# NumPy assumes that an input of a gufunc may be its output, unless the ufunc's `op_flags` say no.

from cpython.sequence cimport PySequence_Fast_ITEMS


cdef keep_output_apart(ufunc):
    """Gives it NumPy's default flags, less that assumption."""
    struct_of(ufunc).op_flags[struct_of(ufunc).nin] = (
        npy.NPY_ITER_WRITEONLY | npy.NPY_ITER_UPDATEIFCOPY | npy.NPY_ITER_ALIGNED
        | npy.NPY_ITER_ALLOCATE | npy.NPY_ITER_NO_BROADCAST | npy.NPY_ITER_NO_SUBTYPE
    )


cdef void note_if_apart(
    char **data, const ptrdiff_t *shape, const ptrdiff_t *strides, void *unused
) noexcept nogil:
    data[1][0] = data[0] != data[1]


cdef output_is_kept_apart():
    cdef Table table = Table()
    table.add(note_if_apart, NULL, bytes([cnp.NPY_BOOL, cnp.NPY_BOOL]))
    probe = npy.PyUFunc_FromFuncAndDataAndSignatureAndIdentity(
        table.functions(), table.data(), table.types, 1, 1, 1, npy.PyUFunc_None, "probe", "", 0,
        "(n)->(n)", NULL
    )
    keep_output_apart(probe)
    both = np.zeros(1, bool)
    return probe(both, out=both)[0]


cdef Assumption OUTPUT_FLAGS = Assumption(
    "ufunc.op_flags", output_is_kept_apart, "gufuncs that copy no input when they are given `out`"
)


cdef object call_numpy_apart(PyObject *gufunc, PyObject **args, size_t nargsf, PyObject *keywords):
    """NumPy's call of a gufunc, whose loop then sees an output that shares no input's memory."""
    cdef Py_ssize_t k, given = npy.PyVectorcall_NARGS(nargsf), inputs = dispatcher_of(gufunc).inputs
    if keywords == NULL and given <= inputs or OUTPUT_FLAGS.holds():
        return numpy_call(gufunc, args, nargsf, keywords)
    values = [<object>args[k] for k in range(given + (len(<tuple>keywords) if keywords else 0))]
    for k in range(min(given, inputs)):
        if cnp.PyArray_Check(values[k]):
            values[k] = values[k].copy("K")
    return numpy_call(gufunc, PySequence_Fast_ITEMS(values), given, keywords)
