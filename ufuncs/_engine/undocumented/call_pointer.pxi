# A ufunc's `vectorcall` pointer, which NumPy's header has but its manual does not. Wrapping it
# shows us the whole call, and the ufunc is still a real np.ufunc.

cdef object any_function = abs
cdef object any_ufunc = np.frompyfunc(any_function, 1, 1)  # one that nobody else has wrapped
cdef npy.vectorcallfunc numpy_call = (<npy.PyUFuncObject *><PyObject *>any_ufunc).vectorcall


cdef python_calls_through_the_pointer():
    cdef char *pointer = <char *>&(<npy.PyUFuncObject *><PyObject *>any_ufunc).vectorcall
    cdef npy.PyTypeObject *kind = <npy.PyTypeObject *>(<PyObject *>any_ufunc).ob_type
    return pointer == <char *><PyObject *>any_ufunc + kind.tp_vectorcall_offset


cdef Assumption CALL_POINTER = Assumption(
    "ufunc.vectorcall", python_calls_through_the_pointer,
    "the direct path, fuse, strings, the adapters of other libraries and the guards on operands",
)


cdef void *intercept(npy.PyUFuncObject *ufunc, void *function) except? NULL:
    """Returns the function that it replaces."""
    if not CALL_POINTER.holds():
        return NULL
    cdef void *previous = <void *>ufunc.vectorcall
    ufunc.vectorcall = <npy.vectorcallfunc>function
    return previous


cdef inline bint is_intercepted(PyObject *ufunc) noexcept:
    """Whether its calls arrive at `call`."""
    return CALL_POINTER.has_held and <void *>(<npy.PyUFuncObject *>ufunc).vectorcall == <void *>call


cdef bint is_taken_by_another(npy.PyUFuncObject *ufunc) except -1:
    """Whether a second build of this module, loaded beside this one, has wrapped it."""
    return (
        CALL_POINTER.holds() and ufunc.vectorcall != numpy_call
        and ufunc.obj != NULL and type(<object>ufunc.obj) is not Dispatcher
    )
