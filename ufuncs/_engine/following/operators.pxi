# An operator is known by its position in `OPERATORS`.

OPERATORS = (
    "add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul",
    "lshift", "rshift", "and", "or", "xor",
)
cdef tuple NAMES = OPERATORS
cdef tuple BINARY = tuple([getattr(operator, f"__{name}__") for name in NAMES])
cdef tuple IN_PLACE = tuple([getattr(operator, f"__i{name}__") for name in NAMES])
cdef Py_ssize_t ADD = NAMES.index("add"), SUBTRACT = NAMES.index("sub")
cdef Py_ssize_t MULTIPLY = NAMES.index("mul"), MODULO = NAMES.index("mod")


cpdef object binary(a, b, Py_ssize_t which):
    if is_instance(a) or is_instance(b):
        return hooks.operate(a, b, NAMES[which], False)
    if type(a) is str and which == MODULO:
        b = hooks.as_text_operand(b)
    elif cnp.PyArray_Check(a):
        b = stacked(b)
    elif cnp.PyArray_Check(b):
        a = stacked(a)
    if which == ADD:
        return a + b
    if which == SUBTRACT:
        return a - b
    return a * b if which == MULTIPLY else BINARY[which](a, b)


cdef object in_place(a, b, Py_ssize_t which):
    if is_instance(a) or is_instance(b):
        return hooks.operate(a, b, NAMES[which], True)
    return IN_PLACE[which](a, b)


def negative(x):
    function = special(x, "__neg__")
    return -x if function is None else callee(function)(x)


def absolute(x):
    function = special(x, "__abs__")
    return abs(x) if function is None else callee(function)(x)
