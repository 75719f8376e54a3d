# What the direct path knows of arrays and scalars beyond the manual.

cdef extern from "numpy/arrayscalars.h":
    ctypedef struct PyDoubleScalarObject:
        double obval

    object PyArrayScalar_New(int kind)
    int DOUBLE "Double"


cdef float64_holds_its_value_in_place():
    scalar = np.float64(1.5)
    return (<PyDoubleScalarObject *><PyObject *>scalar).obval == 1.5


cdef Assumption FLOAT64_STRUCT = Assumption(
    "PyDoubleScalarObject", float64_holds_its_value_in_place, "the quick making of float64 scalars"
)


cdef inline object new_scalar(void *value, int type_num):
    """As PyArray_Scalar, but without its search for the commonest type."""
    if type_num != cnp.NPY_DOUBLE or not FLOAT64_STRUCT.holds():
        return npy.PyArray_Scalar(value, cnp.PyArray_DescrFromType(type_num), NULL)
    scalar = PyArrayScalar_New(DOUBLE)
    (<PyDoubleScalarObject *><PyObject *>scalar).obval = (<const double *>value)[0]
    return scalar


# Beyond its public flags, NumPy marks the arrays that warn when they are written to.

cdef inline bint is_freely_writable(cnp.ndarray array) noexcept:
    return cnp.PyArray_ISWRITEABLE(array) and cnp.PyArray_FLAGS(array) >> 16 == 0


cdef arrays_that_warn_are_marked():
    plain = np.zeros(2)
    stretched, _ = np.broadcast_arrays(plain[:1], plain)
    return is_freely_writable(plain) and not is_freely_writable(stretched)


cdef Assumption WRITE_WARNINGS = Assumption(
    "the flags of arrays", arrays_that_warn_are_marked, "the direct path of calls with `out`"
)


cdef inline bint takes_writes_in_silence(cnp.ndarray array) except -1:
    return WRITE_WARNINGS.holds() and is_freely_writable(array)


# What `ndarray.sum` and its like pass on for an `initial` that was not given.

cdef object NO_VALUE = getattr(np, "_NoValue", object())


cdef no_value_means_none_given():
    return np.frompyfunc(max, 2, 1).reduce([1, 2], initial=NO_VALUE) == 2


cdef Assumption NO_VALUE_IS_ABSENCE = Assumption(
    "numpy._NoValue", no_value_means_none_given,
    "the direct path and the drift-free sums of ndarray.sum and its like under accelerate()",
)
