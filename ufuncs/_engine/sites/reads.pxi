# The parts of an expression that can be evaluated early, since they run no code of the program's.
# Each function raises for any other.

cdef extern from "Python.h":
    """
    #define has_plain_attributes(x) (Py_TYPE(x)->tp_getattro == PyObject_GenericGetAttr)
    #define is_descriptor(x) (Py_TYPE(x)->tp_descr_get != NULL)
    """
    bint has_plain_attributes(object)
    bint is_descriptor(object)

cdef object ndarray = np.ndarray, generic = np.generic, float64 = np.float64, int64 = np.int64
cdef object integer = np.integer, inexact = np.inexact
cdef object MISSING = object(), PENDING = object()
cdef frozenset OF_ARRAYS = frozenset({"T", "mT", "real", "imag", "shape", "size", "ndim", "dtype"})
cdef tuple FIELDS = (MemberDescriptorType, type(namedtuple("pair", "x").x))
cdef object Builtin = type(abs)
cdef frozenset AS_IN_PYTHON = frozenset({
    operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv, operator.mod,
    operator.pow, operator.neg,
})


class Declined(Exception):
    """With the reason."""


cdef object foreign(x):
    return Declined(f"an operand is of type {type(x).__name__}")


cdef inline bint is_number(x) noexcept:
    return type(x) is float or type(x) is int or type(x) is bool or type(x) is complex


cdef inline bint is_numpy_number(x) except -1:
    if type(x) is float64 or type(x) is int64:
        return True
    return isinstance(x, generic) and x.dtype.type is type(x) and x.dtype.kind in "biufc"


cdef inline bint is_on_numbers(function) except -1:
    if type(function) is Builtin:
        return function is abs or function is max or function is min or function.__self__ is math
    return function is float or function is int


cdef object attribute_of(x, str name):
    kind = type(x)
    if kind is ModuleType:
        if name not in x.__dict__:
            raise Declined(f"the module does not hold {name} itself")
        return x.__dict__[name]
    if kind is ndarray and name in OF_ARRAYS:
        return getattr(x, name)
    if x is PENDING or not (kind is type or has_plain_attributes(x)):
        raise Declined(f"it reads {name} from an object of type {kind.__name__}")
    for owner in (x if kind is type else kind).__mro__:
        found = owner.__dict__.get(name, MISSING)
        if found is not MISSING:
            if is_descriptor(found) and type(found) not in FIELDS:
                raise Declined(f"{name} is a property or a method")
            break
    return getattr(x, name) if kind is type else PyObject_GenericGetAttr(x, name)


cdef inline bint is_position(x) except -1:
    return type(x) is int or isinstance(x, integer) and is_numpy_number(x)


cdef bint is_plain_index(index) except -1:
    if type(index) is slice:
        for end in ((<slice>index).start, (<slice>index).stop, (<slice>index).step):
            if end is not None and not is_position(end):
                return False
        return True
    return index is None or index is Ellipsis or type(index) is ndarray or is_position(index)


cdef object item_of(x, index):
    kind = type(x)
    if kind is ndarray:
        for entry in <tuple>index if type(index) is tuple else (index,):
            if entry is PENDING:
                raise Declined("an index is computed from arrays; give it a name first")
            if not is_plain_index(entry) and type(entry) is not str:
                raise Declined(f"an index is of type {type(entry).__name__}")
    elif kind is dict:
        if type(index) is not str and type(index) is not int:
            raise Declined(f"a key is of type {type(index).__name__}")
    elif kind is not list and kind is not tuple or not is_position(index):
        raise foreign(x)
    return x[index]


cdef object on_scalars(function, list operands, bint is_call):
    """What the step gives, or PENDING if it is left to the fused program. It never warns."""
    cdef bint is_python = True, is_wide = True, has_float = False
    for x in operands:
        if not is_number(x):
            is_python = False
            is_wide &= type(x) is float64 or type(x) is int64
            has_float |= isinstance(x, inexact)
        else:
            is_wide &= type(x) is float or type(x) is int and -2**53 <= x <= 2**53
    if function is operator.invert and type(operands[0]) is bool:
        raise Declined("Python may warn of ~ on a bool")
    if is_python or is_wide and is_call and function is not abs:
        return function(*operands)
    if is_wide and function in AS_IN_PYTHON:
        # Python's arithmetic is that of NumPy's scalars, wherever they do not complain.
        result = function(*[x if is_number(x) else x.item() for x in operands])
        if type(result) is int:
            return int64(result)
        is_usual = type(result) is float and isfinite(result) and (
            fabs(result) > 1e-300 or 0 in operands or function in (operator.add, operator.sub)
        )
        if is_usual and (function is not operator.pow or has_float):
            return float64(result)
    elif has_float and (function is abs or not is_call):
        return PENDING
    raise Declined("a step on NumPy's scalars may warn")
