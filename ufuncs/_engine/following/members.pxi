# Attributes and items, behind which a class may have functions to follow.

cdef extern from "Python.h":
    ctypedef struct Class "PyTypeObject":
        PyObject *tp_dict
        PyObject *tp_mro

cdef object Super = super, Property = property
cdef frozenset ARRAY_METHODS = frozenset(
    [name for name, x in vars(np.ndarray).items() if callable(x) and not name.startswith("_")]
)


cdef object defined(cls, str name):
    """What a class written in Python has under this name, before any descriptor acts; or None."""
    for base in <tuple>(<Class *>cls).tp_mro:
        if (<PyTypeObject *>base).tp_flags & Py_TPFLAGS_HEAPTYPE:
            found = (<dict>(<Class *>base).tp_dict).get(name, UNKNOWN)
            if found is not UNKNOWN:
                return found
        elif base is object or name in base.__dict__:
            break
    return None


cpdef object special(x, str name):
    """The Python function that is this special method of it, or None."""
    if not is_instance(x):
        return None
    found = defined(type(x), name)
    return found if type(found) is Function else None


cpdef object get_attribute(x, str name):
    if is_instance(x):
        member = defined(type(x), name)
        if type(member) is Property or is_instance(member):
            return hooks.get_described(x, name, member)
    elif is_tracer(x):
        if name in ARRAY_METHODS and not is_active(x):
            return hooks.buffer_method(x, name)
    elif type(x) is Super:
        return hooks.get_inherited(x, name)
    return getattr(x, name)


cpdef object method(x, str name):
    """`callee(x.name)`."""
    found = get_attribute(x, name)
    return found if is_tracer(x) else callee(found)


cpdef object get_item(x, key):
    function = special(x, "__getitem__")
    return x[key] if function is None else callee(function)(x, key)


cpdef set_attribute(x, str name, value):
    if is_tracer(x):
        return hooks.set_on_tracer(x, name, value)
    if holds_buffer(value, 2):
        hooks.remember(x)
    if is_instance(x):
        function = special(x, "__setattr__")
        if function is not None:
            return callee(function)(x, name, value)
        member = defined(type(x), name)
        if type(member) is Property and member.fset is not None:
            return callee(member.fset)(x, value)
        function = special(member, "__set__")
        if function is not None:
            return callee(function)(member, x, value)
    setattr(x, name, value)


cdef set_item(x, key, value):
    function = special(x, "__setitem__")
    if function is not None:
        return callee(function)(x, key, value)
    if isinstance(x, (list, dict)) and holds_buffer(value, 2):
        hooks.remember(x)
    elif is_tracer(x) and is_instance(value) and not is_active(x) and not is_traced(value):
        return hooks.call_foreign(operator.setitem, x, key, value)
    x[key] = value


def iterable(x):
    """Python will ask the result for its iterator again, to which a generator is indifferent."""
    function = special(x, "__iter__")
    return callee(function)(x) if function is not None and is_generator(function) else x
