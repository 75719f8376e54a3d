# NumPy crashes on `where=` when it compares integers with a Python int outside their range. Every
# element has the same answer then, which comparing the integers with themselves gives too.

cdef tuple COMPARISONS = (
    np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal
)


cdef object compare_out_of_range(twin, PyObject **args, Py_ssize_t given, tuple keywords):
    """None unless it is such a call."""
    if given < 2 or "where" not in keywords or twin not in COMPARISONS:
        return None
    cdef int position = type(<object>args[1]) is int
    number, integers = <object>args[position], <object>args[1 - position]
    if type(number) is not int or isinstance(integers, (int, float)):
        return None
    if not hasattr(integers, "__array_ufunc__") and not isinstance(integers, cnp.generic):
        integers = np.asanyarray(integers)
    dtype = getattr(integers, "dtype", None)
    if not isinstance(dtype, cnp.dtype) or dtype.kind not in "iu":
        return None
    limits = np.iinfo(dtype)
    if limits.min <= number <= limits.max:
        return None

    options = {keywords[k]: <object>args[given + k] for k in range(len(keywords))}
    signature = options.get("signature", (None, None))
    if type(signature) is not tuple or len(signature) < 2 or signature[position] is not None:
        return None  # the number is to be cast, which NumPy refuses
    sign = 1 if number > 0 else -1
    answer = twin(0, sign) if position else twin(sign, 0)
    outs = [<object>args[k] for k in range(2, given)]
    return (np.equal if answer else np.not_equal)(integers, integers, *outs, **options)
