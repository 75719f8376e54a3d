# The ways in which our functions come to stand for the methods of a ufunc.

cdef extern from "Python.h":
    ctypedef struct PyCFunctionObject:
        npy.PyMethodDef *m_ml
        PyObject *m_self
        npy.vectorcallfunc vectorcall

    ctypedef struct TypeObject "PyTypeObject":
        PyObject *tp_dict
        unsigned long tp_flags
        Py_ssize_t tp_vectorcall_offset

    unsigned long Py_TPFLAGS_HAVE_VECTORCALL, Py_TPFLAGS_METHOD_DESCRIPTOR


# One of our own ufuncs: an entry in its __dict__ comes before NumPy's method of that name.

cdef own_entry_comes_first():
    ufunc = np.frompyfunc(max, 2, 1)
    vars(ufunc)["reduce"] = None
    return ufunc.reduce is None


cdef Assumption OWN_ENTRIES = Assumption(
    "ufunc.__dict__", own_entry_comes_first,
    "the direct path, the drift-free sums and the strings of the methods of this package's ufuncs",
)


cdef intercept_methods(ufunc):
    cdef int method
    for method in range(METHOD_COUNT if OWN_ENTRIES.holds() else 0):
        vars(ufunc)[METHOD_NAMES[method]] = npy.PyCFunction_New(&our_methods[method], ufunc)


# One of NumPy's, whose __dict__ people look at: the entry in np.ufunc is replaced. Python hashes
# and compares a built-in method by its owner and its C function, so the method that is handed out
# keeps NumPy's function and has ours as its `vectorcall`. It names no calling convention, or else
# the interpreter would call the function directly.

cdef npy.PyMethodDef[<int>METHOD_COUNT] lookalikes


cdef object lookalike(int method, ufunc):
    lookalikes[method] = numpy_methods[method]
    lookalikes[method].ml_flags = 0
    bound = npy.PyCFunction_New(&numpy_methods[method], ufunc)
    (<PyCFunctionObject *><PyObject *>bound).m_ml = &lookalikes[method]
    (<PyCFunctionObject *><PyObject *>bound).vectorcall = <npy.vectorcallfunc><void *>call_lookalike
    return bound


cdef object call_lookalike(
    PyCFunctionObject *bound, PyObject **args, size_t nargsf, PyObject *keywords
):
    cdef int method = bound.m_ml - &lookalikes[0]
    return call_method(method, bound.m_self, args, npy.PyVectorcall_NARGS(nargsf), keywords)


@cython.final
@cython.internal
cdef class MethodBinder:
    """Stands in np.ufunc for the descriptor of one method."""

    cdef int method
    cdef object descriptor
    cdef dict lookalikes
    cdef void *vectorcall

    def __cinit__(self, int method):
        self.method, self.lookalikes, self.vectorcall = method, {}, <void *>call_unbound
        self.descriptor = getattr(np.ufunc, METHOD_NAMES[method])
        # With these flags, which Cython cannot declare, `np.add.reduce(x)` binds no method.
        cdef TypeObject *kind = <TypeObject *><PyObject *>MethodBinder
        kind.tp_vectorcall_offset = <char *>&self.vectorcall - <char *><PyObject *>self
        kind.tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR

    def __call__(self, *arguments, **keywords):
        return self.descriptor(*arguments, **keywords)

    def __get__(self, ufunc, owner):
        if type(ufunc) is not type(any_ufunc):
            return self.descriptor.__get__(ufunc, owner)
        bound = self.lookalikes.get(ufunc)
        if bound is not None:
            return bound
        if not is_intercepted(<PyObject *>ufunc):
            return npy.PyCFunction_New(&numpy_methods[self.method], ufunc)
        return self.lookalikes.setdefault(ufunc, lookalike(self.method, ufunc))


cdef object call_unbound(MethodBinder binder, PyObject **args, size_t nargsf, PyObject *keywords):
    cdef Py_ssize_t given = npy.PyVectorcall_NARGS(nargsf)
    if given == 0 or type(<object>args[0]) is not type(any_ufunc):
        return npy.PyObject_Vectorcall(binder.descriptor, args, nargsf, keywords)
    return call_method(binder.method, args[0], args + 1, given - 1, keywords)


cdef dict entries_of(kind):
    return <dict>(<TypeObject *><PyObject *>kind).tp_dict


cdef lookalikes_pass_for_numpys():
    ufunc = np.frompyfunc(max, 2, 1)
    cdef int method
    for method in range(METHOD_COUNT):
        name = METHOD_NAMES[method]
        if name not in entries_of(np.ufunc):
            return False
        ours, theirs = lookalike(method, ufunc), getattr(ufunc, name)
        if ours != theirs or hash(ours) != hash(theirs):
            return False
    bound, unbound = lookalike(REDUCE, ufunc), MethodBinder(REDUCE)
    return bound.__call__([1, 2], axis=0) == unbound(ufunc, [1, 2], axis=0) == 2


cdef Assumption LOOKALIKES = Assumption(
    "built-in methods", lookalikes_pass_for_numpys,
    "the direct path and the drift-free sums of np.add.reduce and its like under accelerate()",
)


# `ndarray.sum` and its like call methods that were bound when NumPy was imported.

cdef dict early_reductions():
    """By their names in the module that holds them."""
    return {
        name: bound.__self__
        for name, bound in vars(sys.modules["numpy._core._methods"]).items()
        if type(bound) is type(len) and type(bound.__self__) is np.ufunc
        and bound.__name__ == "reduce"
    }


cdef sum_was_bound_early():
    return np.add in early_reductions().values()


cdef Assumption EARLY_REDUCTIONS = Assumption(
    "numpy._core._methods", sum_was_bound_early,
    "the direct path and the drift-free sums of ndarray.sum and its like under accelerate()",
)


def method_patches():
    """What brings the methods of NumPy's ufuncs here. Sums need it without the direct path too."""
    patches = []
    cdef int method
    if LOOKALIKES.holds():
        for method in range(METHOD_COUNT):
            name = METHOD_NAMES[method]
            patches.append(EntryPatch(entries_of(np.ufunc), name, MethodBinder(method), np.ufunc))
    if EARLY_REDUCTIONS.holds():
        module = sys.modules["numpy._core._methods"]
        for name, ufunc in early_reductions().items():
            bound = npy.PyCFunction_New(&our_methods[<int>REDUCE], ufunc)
            patches.append(EntryPatch(vars(module), name, bound, module))
    return patches
