# Reads the operands that the direct path is sure of, and declines all others.

from cpython.complex cimport PyComplex_ImagAsDouble, PyComplex_RealAsDouble
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.float cimport FLT_MAX, FLT_MIN
from libc.math cimport fabs, isfinite

cdef double HALF_MIN = 2.0 ** -14, HALF_MAX = 65504


cdef inline Loop *choose_loop(Dispatcher dispatcher, PyObject **inputs) except? NULL:
    """The loop that needs no array to be cast, if there is one."""
    cdef int k, given, strong = UNSURE, weak = UNSURE
    for k in range(dispatcher.inputs):
        given = type_of(inputs[k])
        if given == UNSURE:
            return NULL
        if dispatcher.fixed >> k & 1:
            if given >= 0 and given != dispatcher.loops[0].types[k]:
                return NULL
        elif given < 0:
            weak = max(weak, given)
        elif strong == UNSURE:
            strong = given
        elif given != strong:
            return NULL
    if strong == UNSURE:
        strong = (
            cnp.NPY_DOUBLE if weak == PYTHON_FLOAT
            else cnp.NPY_INTP if weak == PYTHON_INT
            else cnp.NPY_CDOUBLE if weak == PYTHON_COMPLEX
            else cnp.NPY_BOOL
        )
    elif weak == PYTHON_COMPLEX and not is_complex(strong):
        return NULL
    elif weak == PYTHON_FLOAT and not is_inexact(strong):
        return NULL
    elif weak == PYTHON_INT and strong == cnp.NPY_BOOL:
        return NULL
    elif weak != UNSURE and strong in (cnp.NPY_LONGLONG, cnp.NPY_ULONGLONG):
        return NULL  # NumPy takes the loop of `long` for some operators
    return dispatcher.by_dtype[strong]


cdef bint store_scalar(PyObject *operand, int type_num, int size, void *to) except -1:
    """Converts a scalar, unless NumPy would choose another dtype, warn or refuse."""
    cdef int overflow = 0
    cdef int64_t whole
    if type(<object>operand) is float:
        return store_float(PyFloat_AS_DOUBLE(<object>operand), type_num, to)
    if type(<object>operand) is complex:
        return store_complex(
            PyComplex_RealAsDouble(<object>operand), PyComplex_ImagAsDouble(<object>operand),
            type_num, to,
        )
    if not isinstance(<object>operand, int):
        cnp.PyArray_ScalarAsCtype(<object>operand, to)
        return True
    whole = PyLong_AsLongLongAndOverflow(<object>operand, &overflow)
    if overflow:
        return False
    if is_inexact(type_num):
        return store_float(<double>whole, type_num, to)
    if type_num == cnp.NPY_BOOL:
        overflow = type(<object>operand) is not bool
    elif cnp.PyTypeNum_ISSIGNED(type_num):
        overflow = whole >> (8 * size - 1) not in (0, -1)
    else:
        overflow = whole >> (8 * size - 1) not in (0, 1)
    memcpy(to, &whole, sizeof(whole))  # every tier is little-endian
    return not overflow


cdef bint store_complex(double real, double imag, int type_num, void *to) noexcept:
    cdef bint wide = type_num == cnp.NPY_CDOUBLE
    cdef int part = cnp.NPY_DOUBLE if wide else cnp.NPY_FLOAT
    return (
        is_complex(type_num) and store_float(real, part, to)
        and store_float(imag, part, <char *>to + (sizeof(double) if wide else sizeof(float)))
    )


cdef inline bint store_float(double value, int type_num, void *to) noexcept:
    cdef bint in_every_range = value == 0 or not isfinite(value)
    cdef float single
    if type_num == cnp.NPY_DOUBLE:
        memcpy(to, &value, sizeof(value))
        return True
    if type_num == cnp.NPY_FLOAT and (in_every_range or FLT_MIN <= fabs(value) <= FLT_MAX):
        single = <float>value
        memcpy(to, &single, sizeof(single))
        return True
    if type_num == npy.NPY_HALF and (in_every_range or HALF_MIN <= fabs(value) <= HALF_MAX):
        single = rounded_to_odd(value)
        c.uf_cpu.halves.narrow(<char *>to, <char *>&single, 1)
        return True
    return is_complex(type_num) and store_complex(value, 0, type_num, to)


cdef inline float rounded_to_odd(double value) noexcept:
    """A float32 that rounds to the same float16 as the value itself."""
    cdef uint64_t bits, dropped = (<uint64_t>1 << 29) - 1
    memcpy(&bits, &value, sizeof(bits))
    bits = (bits | ((bits & dropped) + dropped)) & ~dropped
    memcpy(&value, &bits, sizeof(bits))
    return <float>value


cdef inline bint is_writable(PyObject *out, int type_num) except -1:
    return (
        npy.PyArray_CheckExact(out) and type_of(out) == type_num
        and takes_writes_in_silence(<cnp.ndarray>out)
    )


cdef inline bint read_integer(value, int64_t *to) except -1:
    cdef int overflow = 0
    if type(value) is not int:
        return False
    to[0] = PyLong_AsLongLongAndOverflow(value, &overflow)
    return not overflow


cdef inline int read_axis(axis, int ndim) except -2:
    """-1 for anything but an int within range."""
    cdef int64_t value
    if not read_integer(axis, &value) or not -ndim <= value < ndim:
        return -1
    return value + ndim if value < 0 else value


cdef inline bint has_shape(cnp.ndarray array, int ndim, cnp.npy_intp *shape) noexcept:
    return cnp.PyArray_NDIM(array) == ndim and cnp.PyArray_CompareLists(
        cnp.PyArray_DIMS(array), shape, ndim
    )


cdef inline bint is_apart(cnp.ndarray out, operand) noexcept:
    """Whether the bytes that the two span lie apart."""
    if not cnp.PyArray_CheckExact(operand):
        return True
    return bound_of(operand, 1) <= bound_of(out, -1) or bound_of(out, 1) <= bound_of(operand, -1)


cdef inline char *bound_of(cnp.ndarray array, int side) noexcept:
    """Where its bytes begin (-1) or end (1)."""
    cdef char *bound = cnp.PyArray_BYTES(array) + (cnp.PyArray_ITEMSIZE(array) if side > 0 else 0)
    cdef ptrdiff_t reach
    cdef int axis
    for axis in range(cnp.PyArray_NDIM(array)):
        reach = (cnp.PyArray_DIM(array, axis) - 1) * cnp.PyArray_STRIDE(array, axis)
        bound += reach if reach * side > 0 else 0
    return bound
