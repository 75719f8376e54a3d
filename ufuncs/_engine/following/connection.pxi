# What is handed in from above. `_autodiff/programs/following.py` describes each name.

cdef object hooks, Tracer, is_active, value_of, traceable, before_write, current_tape, as_array
cdef dict substitutes, users_codes


def connect(namespace):
    global hooks, Tracer, is_active, value_of, traceable, before_write, current_tape, as_array
    global substitutes, users_codes
    hooks, tracing = namespace, namespace.tracing
    Tracer, is_active, value_of = tracing.Tracer, tracing.is_active, tracing.value_of
    traceable, before_write = tracing.traceable, tracing.before_write
    current_tape, as_array = tracing.current_tape, namespace.as_array
    substitutes, users_codes = namespace.substitutes, namespace.users_codes


cdef inline bint is_tracer(x) noexcept:
    return <PyObject *>Py_TYPE(x) == <PyObject *>Tracer


cdef inline bint is_instance(x) noexcept:
    """Whether its class may have been written in Python."""
    return Py_TYPE(x).tp_flags & Py_TPFLAGS_HEAPTYPE != 0 and not is_tracer(x)


cdef inline bint is_sequence(x) noexcept:
    return isinstance(x, (list, tuple))


cdef inline object identity(x):
    return <size_t><PyObject *>x
