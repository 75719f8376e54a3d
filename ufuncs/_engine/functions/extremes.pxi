# For the `argmax` and `argmin` that accelerate() puts in place.

cdef extern from "functions/extremes.h" nogil:
    ctypedef struct uf_extremes:
        const char *values
        ptrdiff_t *positions
        size_t blocks, length, columns
        bint greatest

    ctypedef void (*uf_find_extremes)(const uf_extremes *search)


def find_extremes(cnp.ndarray values not None, cnp.ndarray positions not None, bint greatest):
    """Along the middle one of three axes. Returns False if that is NumPy's to do."""
    if type_of(<PyObject *>values) not in (cnp.NPY_FLOAT, cnp.NPY_DOUBLE) or not (
        values.ndim == 3 and cnp.PyArray_IS_C_CONTIGUOUS(values) and 0 < values.shape[1] <= 1 << 24
        and cnp.PyArray_ISCARRAY(positions) and cnp.PyArray_TYPE(positions) == cnp.NPY_INTP
        and cnp.PyArray_SIZE(positions) == values.shape[0] * values.shape[2]
    ):
        return False
    cdef uf_extremes search = uf_extremes(
        cnp.PyArray_BYTES(values), <ptrdiff_t *>cnp.PyArray_DATA(positions), values.shape[0],
        values.shape[1], values.shape[2], greatest,
    )
    cdef uf_find_extremes find = <uf_find_extremes>c.uf_find(
        "find_extremes", KERNEL_DTYPES[(<object>values).dtype.char]
    )
    with nogil:
        find(&search)
    return True
