# Plain arrays by their shapes and strides.

cdef extern from "numpy/arrayobject.h":
    PyTypeObject PyArray_Type
    object PyArray_NewFromDescr(
        PyTypeObject *, cnp.dtype, int, cnp.npy_intp *, cnp.npy_intp *, void *, int, PyObject *
    )

cdef enum:
    MOST_AXES = 64

cdef object ndarray = np.ndarray, generic = np.generic, float64 = np.float64
cdef cnp.dtype DOUBLE = np.dtype(float), COMPLEX = np.dtype(complex)
cdef object ZEROS = np.zeros(4)


cdef inline bint is_array(x) noexcept:
    return type(x) is ndarray


cdef inline bint is_python_number(x) noexcept:
    return type(x) is float or type(x) is int or type(x) is bool or type(x) is complex


cdef inline bint is_inexact(cnp.dtype dtype) noexcept:
    return cnp.PyTypeNum_ISFLOAT(dtype.type_num) or cnp.PyTypeNum_ISCOMPLEX(dtype.type_num)


cdef inline char *address(x) noexcept:
    return cnp.PyArray_BYTES(<cnp.ndarray>x)


cdef inline tuple shape_of(x):
    if not is_array(x):
        return ()
    return as_tuple(cnp.PyArray_DIMS(<cnp.ndarray>x), cnp.PyArray_NDIM(<cnp.ndarray>x))


cdef inline tuple strides_of(cnp.ndarray x):
    return as_tuple(cnp.PyArray_STRIDES(x), cnp.PyArray_NDIM(x))


cdef inline tuple as_tuple(cnp.npy_intp *numbers, int count):
    if count == 1:
        return (numbers[0],)
    if count == 2:
        return (numbers[0], numbers[1])
    return tuple([numbers[k] for k in range(count)])


cdef inline cnp.dtype dtype_of(x):
    if is_array(x):
        return <cnp.dtype>cnp.PyArray_DESCR(<cnp.ndarray>x)
    if isinstance(x, float):
        return DOUBLE
    return COMPLEX if type(x) is complex else <cnp.dtype?>x.dtype


cdef inline object scalar_type(cnp.dtype dtype):
    return <object>dtype.typeobj


cdef inline bint has_shape(cnp.ndarray x, tuple shape) except -1:
    cdef int axis
    if cnp.PyArray_NDIM(x) != len(shape):
        return False
    for axis in range(len(shape)):
        if cnp.PyArray_DIM(x, axis) != <Py_ssize_t>shape[axis]:
            return False
    return True


cdef inline Py_ssize_t size_of(tuple shape) except -1:
    cdef Py_ssize_t size = 1
    for length in shape:
        size *= <Py_ssize_t>length
    return size


cdef bint same_steps(tuple shape, tuple strides, tuple others) except -1:
    """The stride of an axis of length one means nothing."""
    cdef int axis
    for axis in range(len(shape)):
        if <Py_ssize_t>shape[axis] > 1 and <Py_ssize_t>strides[axis] != <Py_ssize_t>others[axis]:
            return False
    return True


cdef object array_at(
    owner, char *data, tuple shape, tuple strides, cnp.dtype dtype, bint writable
):
    """Memory that `owner` keeps alive, or new memory if that is None. No strides means zeros."""
    cdef cnp.npy_intp[MOST_AXES] lengths, steps
    cdef int axis
    for axis in range(len(shape)):
        lengths[axis], steps[axis] = shape[axis], 0 if strides is None else strides[axis]
    Py_INCREF(dtype)
    cdef int flags = cnp.NPY_ARRAY_WRITEABLE if writable and owner is not None else 0
    array = PyArray_NewFromDescr(
        &PyArray_Type, dtype, len(shape), lengths, steps, data, flags, NULL
    )
    if owner is not None:
        cnp.set_array_base(array, owner)
    return array


cdef inline object stand_in(tuple shape, cnp.dtype dtype):
    """Zeros that take no memory, for a value of which only the shape and the dtype are needed."""
    return array_at(ZEROS, address(ZEROS), shape, None, dtype, False)


cdef Py_ssize_t span_of(tuple shape, tuple strides, Py_ssize_t itemsize) except -2:
    """The bytes from its first to its last in memory; -1 if two elements might coincide."""
    cdef Py_ssize_t[MOST_AXES] lengths, steps
    cdef Py_ssize_t length, step, span = itemsize
    cdef int axis, k, count = 0
    for axis in range(len(shape)):
        length, step = shape[axis], abs(<Py_ssize_t>strides[axis])
        if length == 0:
            return 0
        if length > 1:
            k, count = count, count + 1
            while k > 0 and steps[k - 1] > step:
                lengths[k], steps[k], k = lengths[k - 1], steps[k - 1], k - 1
            lengths[k], steps[k] = length, step
    for k in range(count):
        if steps[k] < span:
            return -1
        span += (lengths[k] - 1) * steps[k]
    return span


cdef bint is_dense(cnp.ndarray x) except -1:
    """Whether its elements fill the memory from its address on, in some order of the axes."""
    if cnp.PyArray_IS_C_CONTIGUOUS(x) or cnp.PyArray_IS_F_CONTIGUOUS(x):
        return True
    cdef tuple strides = strides_of(x)
    return min(strides) >= 0 and (
        span_of(shape_of(x), strides, cnp.PyArray_ITEMSIZE(x)) == cnp.PyArray_NBYTES(x)
    )


cdef bint is_in_c_order(cnp.ndarray x) noexcept:
    """Whether a ufunc would lay out its result for this operand as C does."""
    cdef Py_ssize_t step, previous = 0
    cdef int axis
    for axis in reversed(range(cnp.PyArray_NDIM(x))):
        step = abs(cnp.PyArray_STRIDE(x, axis))
        if step != 0 and cnp.PyArray_DIM(x, axis) > 1:
            if step < previous:
                return False
            previous = step
    return True


cdef inline object copy_of(x):
    return cnp.PyArray_NewCopy(<cnp.ndarray>x, cnp.NPY_KEEPORDER)


cdef object spread_plain(x, tuple shape):
    """As `np.broadcast_to`, for a number or an array with as many axes."""
    cdef cnp.ndarray array = x if is_array(x) else cnp.PyArray_FROM_O(x)
    cdef tuple strides = None
    if cnp.PyArray_SIZE(array) > 1:
        strides = tuple([
            0 if cnp.PyArray_DIM(array, axis) == 1 else cnp.PyArray_STRIDE(array, axis)
            for axis in range(cnp.PyArray_NDIM(array))
        ])
    return array_at(array, address(array), shape, strides, dtype_of(array), False)


cdef object without_repeats(cnp.ndarray x):
    """With length one along each axis along which it is broadcast."""
    if cnp.PyArray_IS_C_CONTIGUOUS(x):
        return x
    cdef tuple strides = strides_of(x)
    if 0 not in strides:
        return x
    shape = tuple([n if stride else min(n, 1) for n, stride in zip(shape_of(x), strides)])
    return array_at(x, address(x), shape, strides, dtype_of(x), False)
