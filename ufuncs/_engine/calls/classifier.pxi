# Tells what an operand is.

from cpython.sequence cimport PySequence_Fast_GET_ITEM, PySequence_Fast_GET_SIZE

# An array or a NumPy scalar that the loops can read as it is has its type number for a class.
cdef enum:
    # A Python number takes the dtype of the others, unless that is of a lower kind.
    PYTHON_COMPLEX = -1
    PYTHON_FLOAT = -2
    PYTHON_INT = -3
    PYTHON_BOOL = -4
    UNSURE = -5  # None, or what NumPy has to convert: a list, an unaligned array, one with metadata
    BYTE_SWAPPED = -6  # an array that is readable but for that
    WITHOUT_LOOPS = -7  # a dtype that has no kernels here, text, or a list that begins with either
    # Any other class, subclasses of ndarray included, may belong to one of the adapted libraries.
    OTHER_CLASS = -8
    OTHER_CLASS_WITHOUT_LOOPS = -9


cdef inline int classify(PyObject *operand) except -10:
    if npy.PyArray_CheckExact(operand):
        return classify_array(<cnp.ndarray>operand)
    if type(<object>operand) is float:
        return PYTHON_FLOAT
    if type(<object>operand) is int:
        return PYTHON_INT
    if type(<object>operand) is bool:
        return PYTHON_BOOL
    if type(<object>operand) is complex:
        return PYTHON_COMPLEX
    return classify_rest(<object>operand, 0)


cdef inline int classify_array(cnp.ndarray array) noexcept:
    if not has_loops(cnp.PyArray_TYPE(array)):
        return WITHOUT_LOOPS
    if not cnp.PyArray_ISALIGNED(array) or npy.PyDataType_METADATA(npy.PyArray_DESCR(array)):
        return UNSURE
    return cnp.PyArray_TYPE(array) if cnp.PyArray_ISNOTSWAPPED(array) else BYTE_SWAPPED


cdef int classify_rest(operand, int depth) except -10:
    cdef int found
    if type(operand) is list or type(operand) is tuple:
        if PySequence_Fast_GET_SIZE(operand) == 0 or depth == cnp.NPY_MAXDIMS:
            return UNSURE
        first = <object>PySequence_Fast_GET_ITEM(operand, 0)
        if type(first) is float or type(first) is int:
            return UNSURE
        found = classify_rest(first, depth + 1)
        return WITHOUT_LOOPS if found in (WITHOUT_LOOPS, OTHER_CLASS_WITHOUT_LOOPS) else UNSURE
    found = number_of_class(type(operand))
    if found != UNSURE or operand is None:
        return found
    if isinstance(operand, cnp.generic):
        found = cnp.PyArray_DescrFromScalar(operand).type_num
        return UNSURE if has_loops(found) else WITHOUT_LOOPS
    if cnp.PyArray_Check(operand) and not has_loops(cnp.PyArray_TYPE(<cnp.ndarray>operand)):
        return OTHER_CLASS_WITHOUT_LOOPS
    return OTHER_CLASS_WITHOUT_LOOPS if isinstance(operand, (str, bytes)) else OTHER_CLASS


cdef inline int type_of(PyObject *operand) except -10:
    """As `classify`, for a caller that takes only what needs no conversion."""
    return max(classify(operand), <int>UNSURE)


cdef inline bint is_complex(int kind) noexcept:
    return kind == PYTHON_COMPLEX or cnp.PyTypeNum_ISCOMPLEX(kind)


cdef inline bint is_inexact(int type_num) noexcept:
    return cnp.PyTypeNum_ISFLOAT(type_num) or cnp.PyTypeNum_ISCOMPLEX(type_num)


cdef inline int number_of_dtype(dtype) except? -5:
    """For a scalar type such as np.float32, or a dtype that is as plain."""
    if isinstance(dtype, cnp.dtype) and dtype.isbuiltin == 1:
        dtype = dtype.type
    return number_of_class(dtype)


cdef inline int number_of_class(kind) except? -5:
    # A class with a metaclass may be unhashable.
    return SCALAR_TYPES.get(kind, UNSURE) if type(kind) is type else UNSURE
