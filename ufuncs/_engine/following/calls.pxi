# `f(x)` runs as `callee(f)(x)`, so the twin's own frame makes the call.

cdef object Builtin = BuiltinFunctionType, Ufunc = np.ufunc, Dispatcher = type(np.sum)
cdef object UNKNOWN = object()
cdef frozenset STORING = frozenset({"append", "insert", "extend", "setdefault", "update"})


cpdef object callee(f):
    """What to call in its place."""
    kind = type(f)
    if kind is Ufunc:
        return wrapped(UfuncCall.__new__(UfuncCall), f)
    if kind is Method:
        inner = callee(f.__func__)
        return f if inner is f.__func__ else Method(inner, f.__self__)
    if kind is Function:
        code = users_codes.get(identity(f.__code__), UNKNOWN)
        if code is not UNKNOWN:
            return f if code is None else twin(f, code)
    found = substitutes.get(identity(f))
    if found is not None:
        return found
    if kind is Dispatcher:
        return wrapped(NumpyCall.__new__(NumpyCall), f)
    if kind is Builtin:
        owner = f.__self__
        if type(owner) is Ufunc:
            return wrapped(UfuncCall.__new__(UfuncCall), f)
        if type(owner) is list or type(owner) is dict:
            return wrapped(StoringCall.__new__(StoringCall), f) if f.__name__ in STORING else f
    return hooks.choose_callee(f)


cdef object twin(f, code):
    made = Function(code, f.__globals__, f.__name__, f.__defaults__, f.__closure__)
    made.__qualname__ = f.__qualname__
    if f.__kwdefaults__ is not None:
        made.__kwdefaults__ = f.__kwdefaults__
    return made


cdef class Call:
    cdef object function


cdef inline Call wrapped(Call call, function):
    call.function = function
    return call


@cython.final
cdef class Substitute(Call):
    """Calls the replacement if there is a tracer among the arguments.

    If the function `makes` an array to be written to, that comes back as an inactive tracer.
    """

    cdef object replacement
    cdef bint makes

    def __init__(self, function, replacement, bint makes=False):
        self.function, self.replacement, self.makes = function, replacement, makes

    def __call__(self, /, *arguments, **keywords):
        if self.replacement is None or among(arguments, keywords, False) is None:
            result = self.function(*arguments, **keywords)
        else:
            result = self.replacement(*arguments, **keywords)
        if self.makes and is_unshared(<PyObject *>result, 1) and current_tape() is not None:
            return as_buffer(result)
        if self.makes:
            holds_buffer(result, 0)
        return result


@cython.final
cdef class Guarded(Call):
    """Given a tracer, it calls what ``choose(function, is_traced)`` returns."""

    cdef object choose

    def __init__(self, function, choose):
        self.function, self.choose = function, choose

    def __call__(self, /, *arguments, **keywords):
        found = among(arguments, keywords, True)
        f = self.function if found is None else self.choose(self.function, is_active(found))
        return f(*arguments, **keywords)


@cython.final
cdef class NumpyCall(Call):
    """NumPy's own dispatch looks neither into lists nor at every parameter."""

    def __call__(self, /, *arguments, **keywords):
        found = among(arguments, keywords, False)
        if found is None:
            return self.function(*arguments, **keywords)
        if is_active(found):
            return found.__array_function__(self.function, (), arguments, keywords)
        return hooks.call_foreign(self.function, *arguments, **keywords)


@cython.final
cdef class UfuncCall(Call):
    def __call__(self, /, *arguments, **keywords):
        cdef bint is_usual = not keywords and type(self.function) is Ufunc
        if is_usual and len(arguments) == 1 and is_tracer(arguments[0]) and self.function.nin == 1:
            # As NumPy would, after a search that costs more than a small step.
            return arguments[0].__array_ufunc__(self.function, "__call__", arguments[0])
        for x in arguments:
            is_usual = is_usual and not is_sequence(x) and not is_instance(x)
        if not is_usual:
            found = among(arguments, keywords, False)
            if found is not None and not is_active(found):
                return hooks.call_foreign(self.function, *arguments, **keywords)
            if found is not None and self.function is np.matmul and len(arguments) == 2:
                if not keywords:  # pandas would take this call, and convert the tracer
                    return found.__array_ufunc__(self.function, "__call__", *arguments)
            arguments = tuple([stacked(y) for y in arguments])
        if len(arguments) > 1 and type(self.function) is Ufunc:
            for x in arguments[self.function.nin:]:  # the outputs
                if cnp.PyArray_Check(x):
                    before_write(x)
        return self.function(*arguments, **keywords)


cdef inline object stacked(x):
    return as_array(x) if is_sequence(x) and is_traced(x) else x


@cython.final
cdef class StoringCall(Call):
    """A method that puts its arguments into a list or a dict."""

    def __call__(self, /, *arguments, **keywords):
        if holds_buffer(arguments, 3):
            hooks.remember(self.function.__self__)
        return self.function(*arguments, **keywords)


@cython.final
cdef class MathCall(Call):
    """A function of one float from `math`. ``result(value, x)`` records its step."""

    cdef object result, otherwise

    def __init__(self, function, result, otherwise):
        self.function, self.result, self.otherwise = function, result, otherwise

    def __call__(self, *arguments):
        if len(arguments) == 1:
            x = arguments[0]
            if type(x) is float or type(x) is int:
                return self.function(x)
            if is_tracer(x) and is_active(x):
                value = value_of(x)
                if isinstance(value, float):
                    return self.result(self.function(value), x)
        return self.otherwise(*arguments)


def type_of(*arguments, **keywords):
    """Stands for `type`."""
    if len(arguments) == 1 and is_tracer(arguments[0]):
        return arguments[0].__class__
    return (<object>type)(*arguments, **keywords)


def is_instance_of(x, classes, /):
    """Stands for `isinstance`, which also finds the abstract classes that a tracer itself fits."""
    if is_tracer(x) and (type(classes) is not type or x.labels is not None):
        x = hooks.look_alike(x)
    return isinstance(x, classes)


def has_attribute(x, name, /):
    """Stands for `hasattr`, by which a number is told from an array."""
    if not is_tracer(x):
        return hasattr(x, name)
    return hasattr(hooks.look_alike(x), name) and (not name.startswith("_") or hasattr(x, name))
