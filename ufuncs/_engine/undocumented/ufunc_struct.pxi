# The members of a ufunc's struct, which NumPy's manual describes but calls internal.

cdef extern from "Python.h":
    int PyObject_GC_IsTracked(object)
    void PyObject_GC_Track(PyObject *)


cdef inline npy.PyUFuncObject *struct_of(ufunc) noexcept:
    return <npy.PyUFuncObject *><PyObject *>ufunc


cdef struct_is_as_declared():
    cdef npy.PyUFuncObject *ufunc = struct_of(any_ufunc)
    return (
        (ufunc.nin, ufunc.nout, ufunc.nargs, ufunc.ntypes) == (1, 1, 2, 1)
        and ufunc.identity == npy.PyUFunc_None and ufunc.obj == <PyObject *>any_function
        and ufunc.name.decode() == any_ufunc.__name__ and ufunc.types[1] == cnp.NPY_OBJECT
    )


cdef Assumption UFUNC_STRUCT = Assumption("PyUFuncObject", struct_is_as_declared, "every ufunc")


cdef require_known_struct():
    """This one cannot step aside: every loop finds its kernel through the struct."""
    if not UFUNC_STRUCT.holds():
        raise ImportError(
            f"the ufuncs of NumPy {np.__version__} are not laid out as this build of the package "
            "expects: build it again, or install an older NumPy"
        )


cdef void attach(npy.PyUFuncObject *ufunc, Dispatcher dispatcher) noexcept:
    if ufunc.obj != <PyObject *>dispatcher:
        Py_INCREF(dispatcher)
        ufunc.obj = <PyObject *>dispatcher


cdef inline Dispatcher dispatcher_of(PyObject *ufunc):
    return <Dispatcher>(<npy.PyUFuncObject *>ufunc).obj


cdef inline Loop *loop_of(npy.PyArrayMethod_Context *context) noexcept nogil:
    return (<Dispatcher>(<npy.PyUFuncObject *>context.caller).obj).find(context.descriptors)


cdef numpy_tracks_some_ufuncs():
    return PyObject_GC_IsTracked(any_ufunc)


cdef Assumption TRACKING = Assumption(
    "garbage collection of ufuncs", numpy_tracks_some_ufuncs, "the freeing of fused ufuncs"
)


cdef make_collectable(ufunc):
    """NumPy shows the garbage collector only the ufuncs that it makes of Python functions."""
    if TRACKING.holds() and not PyObject_GC_IsTracked(ufunc):
        PyObject_GC_Track(<PyObject *>ufunc)
