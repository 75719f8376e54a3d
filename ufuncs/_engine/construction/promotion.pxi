# Which loop serves operands of mixed dtypes. An operator that NumPy has uses NumPy's own resolver.

from cpython.pycapsule cimport PyCapsule_New

ctypedef npy.PyArray_DTypeMeta *DType


cdef inline DType dtype_class(int type_num) except NULL:
    descr = cnp.PyArray_DescrFromType(type_num)
    return <DType>(<PyObject *>descr).ob_type


cdef inline void set_promoted(DType *promoted, DType *signature, int k, DType chosen) noexcept:
    promoted[k] = signature[k] if signature[k] != NULL else chosen
    Py_INCREF(<object><PyObject *>promoted[k])


cdef int promote_by_table(
    PyObject *ufunc, DType *given, DType *signature, DType *promoted
) except -1:
    """NumPy's promotion of the operands; integers and bools that have no loop go to float64."""
    cdef Dispatcher dispatcher = dispatcher_of(ufunc)
    cdef DType[c.UF_MAX_OPERANDS] deciding
    cdef int k, count = 0, operands = dispatcher.inputs + dispatcher.outputs
    cdef DType common = NULL
    for k in range(dispatcher.inputs, operands):
        if signature[k] != NULL and signature[k].type_num != cnp.NPY_BOOL:
            common = signature[k]
    if common == NULL:
        for k in range(dispatcher.inputs):
            if given[k] != NULL and not dispatcher.fixed >> k & 1:
                deciding[count] = given[k]
                count += 1
        if count == 0:  # a reduction gives only its second operand, which may be a fixed one
            deciding[0], count = given[1], 1
        common = npy.PyArray_PromoteDTypeSequence(count, deciding)
        Py_DECREF(<object><PyObject *>common)  # a dtype's class lives for good
        if common == &npy.PyArray_PyLongDType:
            common = dtype_class(cnp.NPY_INTP)
        if common == &npy.PyArray_PyComplexDType:
            common = dtype_class(cnp.NPY_CDOUBLE)
        if common == &npy.PyArray_PyFloatDType or (
            has_loops(common.type_num) and not is_inexact(common.type_num)
            and not dispatcher.by_dtype[common.type_num]
        ):
            common = dtype_class(cnp.NPY_DOUBLE)

    cdef Loop *loop = dispatcher.by_dtype[common.type_num] if has_loops(common.type_num) else NULL
    if loop != NULL:
        loop = safest_variant(dispatcher, loop, given)
    for k in range(operands):
        set_promoted(promoted, signature, k, dtype_class(loop.types[k]) if loop else common)
    return 0


cdef Loop *safest_variant(Dispatcher dispatcher, Loop *first, DType *given) noexcept:
    """Of the loops that differ only in their fixed operands, the first that holds those given."""
    cdef Loop *loop = first
    cdef int k
    while loop < dispatcher.loops + dispatcher.count:
        for k in range(dispatcher.inputs):
            if not dispatcher.fixed >> k & 1:
                if loop.types[k] != first.types[k]:
                    return first
            elif given[k] != NULL and has_loops(given[k].type_num):
                if not cnp.PyArray_CanCastSafely(given[k].type_num, loop.types[k]):
                    break
        else:
            return loop
        loop += 1
    return first


cdef int promote_to_bool(
    PyObject *ufunc, DType *given, DType *signature, DType *promoted
) except -1:
    """The logical operators take mixed operands as bools, unless one is an object."""
    cdef bint objects = False
    cdef int k
    for k in range(3):
        objects |= given[k] != NULL and given[k].type_num == cnp.NPY_OBJECT
    if given[2] != NULL and given[2].type_num != cnp.NPY_OBJECT:
        objects = False
    cdef DType common = dtype_class(cnp.NPY_OBJECT if objects else cnp.NPY_BOOL)
    for k in range(3):
        set_promoted(promoted, signature, k, common)
    return 0


cdef int resolve(int count, DType *dtypes, PyObject **given, PyObject **resolved) except -1:
    """The native dtypes of a loop. As in NumPy's, a result inherits the first input's metadata."""
    cdef int k
    for k in range(count):
        if given[k] != NULL and cnp.PyDataType_ISNOTSWAPPED(<cnp.dtype>given[k]):
            dtype = <object>given[k]
        elif given[k] == NULL and k > 0 and dtypes[k] == dtypes[0]:
            dtype = <object>resolved[0]
        else:
            dtype = cnp.PyArray_DescrFromType(dtypes[k].type_num)
        Py_INCREF(dtype)
        resolved[k] = <PyObject *>dtype
    return cnp.NPY_NO_CASTING


# NumPy does not tell a resolver how many operands there are.
cdef int resolve_unary(
    void *method, DType *dtypes, PyObject **given, PyObject **resolved, void *view_offset
) except -1:
    return resolve(2, dtypes, given, resolved)


cdef int resolve_binary(
    void *method, DType *dtypes, PyObject **given, PyObject **resolved, void *view_offset
) except -1:
    return resolve(3, dtypes, given, resolved)


cdef add_promoter(ufunc, void *promoter, pattern=None):
    capsule = PyCapsule_New(promoter, "numpy._ufunc_promoter", NULL)
    npy.PyUFunc_AddPromoter(ufunc, (pattern,) * ufunc.nargs, capsule)
