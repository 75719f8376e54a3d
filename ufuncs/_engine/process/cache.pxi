# Gives large results their memory from the cache of freed arrays, by NumPy's own means for that.

from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from libc.string cimport strcpy


cdef extern from "cache.h":
    enum:
        UF_LEAST_CACHED

    ctypedef struct uf_allocator:
        void *context

    uf_allocator uf_start_cache(uf_allocator behind, ptrdiff_t bound)
    size_t uf_cache_hits()
    size_t uf_cache_bytes()


cdef extern from "numpy/arrayobject.h":
    ctypedef struct PyDataMemAllocator:
        pass

    ctypedef struct PyDataMem_Handler:
        char name[127]
        unsigned char version
        PyDataMemAllocator allocator

    PyObject *PyDataMem_DefaultHandler
    object PyDataMem_GetHandler()
    object PyDataMem_SetHandler(object handler)


cdef type ndarray = np.ndarray
cdef PyDataMem_Handler cache_handler
cdef object cache_capsule = None  # stays None if the cache is off
cdef bint cache_is_default = False


cdef inline PyDataMem_Handler *numpys_handler() except NULL:
    return <PyDataMem_Handler *>PyCapsule_GetPointer(
        <object>PyDataMem_DefaultHandler, "mem_handler"
    )


def start_cache(ptrdiff_t bound):
    """Called at most once. `bound` is in bytes, or negative for the default."""
    global cache_capsule
    cdef uf_allocator allocator
    memcpy(&allocator, &numpys_handler().allocator, sizeof(allocator))
    cdef void *context = allocator.context
    allocator = uf_start_cache(allocator, bound)
    allocator.context = context  # so that it can stand in NumPy's own handler, pointer by pointer
    memcpy(&cache_handler.allocator, &allocator, sizeof(allocator))
    strcpy(cache_handler.name, "ufuncs")
    cache_handler.version = 1
    cache_capsule = PyCapsule_New(&cache_handler, "mem_handler", NULL)


def cache_state():
    """The bytes that are kept, and how many blocks have been reused; None if the cache is off."""
    return None if cache_capsule is None else (uf_cache_bytes(), uf_cache_hits())


cpdef bint enter_cache() except -1:
    """Has this thread's arrays come from the cache, unless the program has a handler of its own.

    If it returns true, `leave_cache` must follow.
    """
    if cache_capsule is None or cache_is_default:
        return False
    if PyDataMem_GetHandler() is not <object>PyDataMem_DefaultHandler:
        return False
    PyDataMem_SetHandler(cache_capsule)
    return True


cpdef leave_cache():
    PyDataMem_SetHandler(<object>PyDataMem_DefaultHandler)


cdef inline object new_array(
    int ndim, cnp.npy_intp *shape, int type_num, cnp.npy_intp *strides=NULL, bint fortran=False
):
    cdef double size = 1
    cdef int axis
    for axis in range(ndim):
        size *= shape[axis]
    cdef bint is_cached = 16 * size >= UF_LEAST_CACHED and (
        size * cnp.PyArray_DescrFromType(type_num).itemsize >= UF_LEAST_CACHED and enter_cache()
    )
    try:
        return cnp.PyArray_New(
            ndarray, ndim, shape, type_num, strides, NULL, 0, fortran, <object>NULL
        )
    finally:
        if is_cached:
            leave_cache()


cdef object new_array_like(cnp.ndarray x):
    cdef bint is_cached = cnp.PyArray_NBYTES(x) >= UF_LEAST_CACHED and enter_cache()
    try:
        return npy.PyArray_NewLikeArray(x, cnp.NPY_KEEPORDER, NULL, False)
    finally:
        if is_cached:
            leave_cache()
