# For the tape, which watches large constants. It is here for the thread pool.

cdef extern from "fingerprint.h":
    uint64_t uf_fingerprint(const char *bytes, size_t count) nogil


def fingerprint(cnp.ndarray memory not None):
    """Of a contiguous array."""
    cdef uint64_t digest
    with nogil:
        digest = uf_fingerprint(cnp.PyArray_BYTES(memory), cnp.PyArray_NBYTES(memory))
    return digest
