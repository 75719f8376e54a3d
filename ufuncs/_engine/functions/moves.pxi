# Copies, casts and masks on all threads, for the functions that accelerate() replaces.

cdef extern from "functions/masks.h" nogil:
    enum:
        UF_MASK_PIECES

    ctypedef struct uf_selection:
        size_t *before

    ctypedef enum uf_masked_move:
        UF_GATHER, UF_SCATTER, UF_FILL

    void uf_select(uf_selection *selection, const char *mask, size_t count)
    void uf_move_selected(
        const uf_selection *selection, uf_masked_move move, char *array, char *values, size_t size
    )


cpdef bint transfer(source, target) except -1:
    """`target[...] = source`. Returns False, with nothing written, if that is NumPy's to do."""
    cdef PyObject *given = <PyObject *>source
    if not (npy.PyArray_CheckExact(given) and npy.PyArray_CheckExact(<PyObject *>target)):
        return False
    cdef char[2] types = [type_of(given), type_of(<PyObject *>target)]
    cdef int size = cnp.PyArray_ITEMSIZE(<cnp.ndarray>source)
    if <signed char>types[0] < 0 or <signed char>types[1] < 0:
        return False
    if cnp.PyArray_NDIM(<cnp.ndarray>source) > cnp.PyArray_NDIM(<cnp.ndarray>target):
        return False
    if size > 8:
        return types[0] == types[1] and transfer_parts(source, target)
    cdef c.uf_loop copy
    cdef c.uf_loop *loop = &copy
    cdef c.uf_casting casting
    cdef c.uf_cast cast
    memset(&copy, 0, sizeof(copy))
    copy.inputs, copy.size[0], copy.size[1] = 1, size, size
    c.uf_use_kernel(&copy, c.uf_cpu.copies[size], 1)
    if types[0] != types[1]:
        cast = unsafe_cast_between(types[0], types[1])
        if cast == NULL:
            return False
        copy.true_flags = True  # else the invalid flag of a float that no integer holds is dropped
        c.uf_start_casting(&casting, &copy)
        c.uf_cast_operand(&casting, 1, cast, cnp.PyArray_ITEMSIZE(<cnp.ndarray>target))
        loop = &casting.loop
    return run_directly("cast", loop, types, &given, <PyObject *>target, NULL) is not None


cdef bint transfer_parts(source, target) except -1:
    """No kernel copies a complex128, so its rows go as rows of float64."""
    rows = [(x.shape[x.ndim - 1], x.strides[x.ndim - 1]) for x in (source, target) if x.ndim]
    if len(rows) < 2 or rows[0] != rows[1] or rows[0][1] != source.itemsize:
        return False
    return takes_writes_in_silence(target) and transfer(source.view("d"), target.view("d"))


cdef c.uf_cast unsafe_cast_between(int source, int target) except? NULL:
    if not is_integer_or_wide_float(source) or not is_integer_or_wide_float(target):
        return NULL
    if not cnp.PyTypeNum_ISFLOAT(source) or not cnp.PyTypeNum_ISINTEGER(target):
        return cast_between(source, target)
    if not cnp.PyTypeNum_ISSIGNED(target) or cnp.PyArray_DescrFromType(target).itemsize < 4:
        return NULL  # whether NumPy warns of what does not fit depends on how it was compiled
    given, wanted = [<object>cnp.PyArray_DescrFromType(num) for num in (source, target)]
    name = f"round_to_{wanted.kind}{8 * wanted.itemsize}"
    return <c.uf_cast>c.uf_find(name.encode(), KERNEL_DTYPES[given.char])


cdef inline bint is_integer_or_wide_float(int type_num) noexcept:
    return type_num <= cnp.NPY_DOUBLE


cdef inline bint is_masked_by(cnp.ndarray array, cnp.ndarray mask) except -1:
    return (
        cnp.PyArray_TYPE(mask) == cnp.NPY_BOOL and cnp.PyArray_SAMESHAPE(array, mask)
        and type_of(<PyObject *>array) >= 0
        and cnp.PyArray_IS_C_CONTIGUOUS(array) and cnp.PyArray_IS_C_CONTIGUOUS(mask)
    )


def read_masked(cnp.ndarray array not None, cnp.ndarray mask not None):
    """`array[mask]`, or None if that is NumPy's to do."""
    if not is_masked_by(array, mask):
        return None
    cdef uf_selection selection
    with nogil:
        uf_select(&selection, cnp.PyArray_BYTES(mask), cnp.PyArray_SIZE(mask))
    cdef cnp.ndarray values = np.empty(selection.before[UF_MASK_PIECES], array.dtype)
    move_selected(&selection, UF_GATHER, array, values)
    return values


def write_masked(
    cnp.ndarray array not None, cnp.ndarray mask not None, cnp.ndarray values not None
):
    """`array[mask] = values`, for arrays that do not overlap. Returns whether it has done so."""
    if not (
        is_masked_by(array, mask) and takes_writes_in_silence(array)
        and values.dtype == array.dtype and values.ndim <= 1 and cnp.PyArray_IS_C_CONTIGUOUS(values)
    ):
        return False
    cdef uf_selection selection
    with nogil:
        uf_select(&selection, cnp.PyArray_BYTES(mask), cnp.PyArray_SIZE(mask))
    cdef size_t count = cnp.PyArray_SIZE(values)
    if count != 1 and count != selection.before[UF_MASK_PIECES]:
        return False
    move_selected(&selection, UF_FILL if count == 1 else UF_SCATTER, array, values)
    return True


cdef inline void move_selected(
    uf_selection *selection, uf_masked_move move, cnp.ndarray array, cnp.ndarray values
) noexcept:
    with nogil:
        uf_move_selected(
            selection, move, cnp.PyArray_BYTES(array), cnp.PyArray_BYTES(values),
            cnp.PyArray_ITEMSIZE(array),
        )
