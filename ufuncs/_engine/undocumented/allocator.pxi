# NumPy's way to set an allocator holds for one thread's context. To reach all threads, the
# functions in its default handler are replaced. Blocks may cross, since they are all NumPy's.

cdef size_t probed_bytes = 0
cdef void *(*probed_allocate)(void *, size_t) noexcept nogil


cdef extern from "cache.h":
    ctypedef struct ProbedAllocator "uf_allocator":
        void *(*allocate)(void *, size_t) noexcept nogil


cdef void *probe(void *context, size_t size) noexcept nogil:
    global probed_bytes
    probed_bytes += size
    return probed_allocate(context, size)


cdef numpy_reads_its_default_handler_afresh():
    global probed_allocate
    cdef ProbedAllocator *allocator = <ProbedAllocator *>&numpys_handler().allocator
    previous = PyDataMem_SetHandler(<object>PyDataMem_DefaultHandler)
    probed_allocate, allocator.allocate = allocator.allocate, probe
    try:
        np.empty(3)
    finally:
        allocator.allocate = probed_allocate
        PyDataMem_SetHandler(previous)
    return probed_bytes > 0


cdef Assumption DEFAULT_HANDLER = Assumption(
    "PyDataMem_DefaultHandler", numpy_reads_its_default_handler_afresh,
    "the reuse of NumPy's freed arrays under accelerate()",
)


@cython.final
@cython.internal
cdef class AllocatorPatch(Patch):
    cdef PyDataMemAllocator theirs

    def __cinit__(self):
        self.place = "PyDataMem_DefaultHandler"

    cdef install(self):
        global cache_is_default
        self.theirs = numpys_handler().allocator
        numpys_handler().allocator, cache_is_default = cache_handler.allocator, True

    cdef remove(self):
        global cache_is_default
        numpys_handler().allocator, cache_is_default = self.theirs, False


def allocator_patches():
    return [AllocatorPatch()] if cache_capsule is not None and DEFAULT_HANDLER.holds() else []
