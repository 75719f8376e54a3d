"""What NumPy's and Python's public headers have beyond Cython's own declarations of them."""

cimport numpy as cnp
from cpython.object cimport PyObject

from ufuncs._engine.driver cimport uf_table_loop


cdef extern from "Python.h":
    ctypedef object (*vectorcallfunc)(PyObject *, PyObject **, size_t, PyObject *)

    ctypedef struct PyTypeObject:
        Py_ssize_t tp_vectorcall_offset

    ctypedef struct PyType_Slot:
        int slot
        void *pfunc

    ctypedef object (*PyCFunction)(object, object)

    ctypedef struct PyMethodDef:
        const char *ml_name
        PyCFunction ml_meth
        int ml_flags
        const char *ml_doc

    enum:
        METH_FASTCALL
        METH_KEYWORDS

    object PyCFunction_New(PyMethodDef *definition, object owner)
    PyCFunction PyCFunction_GetFunction(object method) except NULL
    int PyCFunction_GetFlags(object method) except -1
    Py_ssize_t PyVectorcall_NARGS(size_t nargsf)
    object PyObject_Vectorcall(object, PyObject **args, size_t nargsf, PyObject *kwnames)


cdef extern from "numpy/arrayobject.h":
    ctypedef struct PyArray_DTypeMeta:
        int type_num

    ctypedef struct Descr "PyArray_Descr":
        int type_num

    ctypedef struct NpyAuxData:
        void (*free)(NpyAuxData *) noexcept nogil
        NpyAuxData *(*clone)(NpyAuxData *) noexcept nogil

    ctypedef struct NpyIter:
        pass

    ctypedef struct PyArrayMethod_Context:
        PyObject *caller
        Descr *const *descriptors

    ctypedef enum NPY_ARRAYMETHOD_FLAGS:
        NPY_METH_IS_REORDERABLE
        _NPY_METH_FORCE_CAST_INPUTS

    ctypedef struct PyArrayMethod_Spec:
        const char *name
        int nin, nout
        cnp.NPY_CASTING casting
        NPY_ARRAYMETHOD_FLAGS flags
        PyArray_DTypeMeta **dtypes
        PyType_Slot *slots

    enum:
        NPY_METH_resolve_descriptors
        NPY_METH_get_loop
        NPY_METH_get_reduction_initial
        NPY_METH_contiguous_indexed_loop
        NPY_HALF
        NPY_NTYPES_LEGACY
        NPY_ITER_READONLY
        NPY_ITER_WRITEONLY
        NPY_ITER_ALLOCATE
        NPY_ITER_NO_SUBTYPE
        NPY_ITER_NO_BROADCAST
        NPY_ITER_UPDATEIFCOPY
        NPY_ITER_ALIGNED

    PyArray_DTypeMeta PyArray_PyLongDType, PyArray_PyFloatDType, PyArray_PyComplexDType

    PyArray_DTypeMeta *PyArray_PromoteDTypeSequence(
        cnp.npy_intp length, PyArray_DTypeMeta **dtypes
    ) except NULL
    bint PyArray_CheckExact(PyObject *operand)
    Descr *PyArray_DESCR(cnp.ndarray array)
    PyObject *PyDataType_METADATA(Descr *descr)
    object PyArray_NewLikeArray(cnp.ndarray like, cnp.NPY_ORDER order, Descr *dtype, bint subok)
    object PyArray_Scalar(void *data, cnp.dtype dtype, PyObject *base)
    cnp.npy_intp PyArray_CountNonzero(cnp.ndarray array) except -1
    int PyArray_Pack(Descr *dtype, void *item, object value) except -1
    object PyArray_Return(cnp.ndarray stolen)
    NpyIter *NpyIter_MultiNew(
        int nop, void *op, cnp.npy_uint32 flags, cnp.NPY_ORDER order, cnp.NPY_CASTING casting,
        cnp.npy_uint32 *op_flags, Descr **op_dtypes
    ) except NULL
    void *NpyIter_GetOperandArray(NpyIter *iterator)
    int NpyIter_Deallocate(NpyIter *iterator) except 0


cdef extern from "numpy/ufuncobject.h":
    ctypedef struct PyUFuncObject:
        int nin, nout, nargs, identity, ntypes
        uf_table_loop *functions
        void *const *data
        const char *name
        const char *types
        PyObject *obj
        void *type_resolver
        vectorcallfunc vectorcall
        PyObject *identity_value
        cnp.npy_uint32 *op_flags

    enum:
        PyUFunc_None

    object PyUFunc_FromFuncAndDataAndSignatureAndIdentity(
        uf_table_loop *functions, void **data, const char *types, int ntypes, int nin, int nout,
        int identity, const char *name, const char *doc, int unused, const char *signature,
        PyObject *identity_value
    )
    int PyUFunc_AddLoopFromSpec(object ufunc, PyArrayMethod_Spec *spec) except -1
    int PyUFunc_AddPromoter(object ufunc, object dtypes, object promoter) except -1
    int PyUFunc_GiveFloatingpointErrors(const char *name, int flags) except -1
    int PyUFunc_ReplaceLoopBySignature(
        PyUFuncObject *ufunc, uf_table_loop new, const int *signature, uf_table_loop *old
    ) except -1
