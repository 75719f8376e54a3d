# The dtypes that have kernels here, as the package lists them.

cdef dict DTYPES = {}  # by type character
cdef dict KERNEL_DTYPES = {}  # by type character, the suffix of its kernels' names
cdef dict SCALAR_TYPES = {}  # the type number of each scalar class
cdef uint64_t with_loops = 0  # bit k: the dtype of type number k is one of them


cdef learn_dtypes(dict widths):
    """From the width of each type character."""
    global with_loops
    cdef cnp.dtype dtype
    for code, width in widths.items():
        dtype = DTYPES[code] = np.dtype(code)
        KERNEL_DTYPES[code] = ("f32" if dtype.type_num == npy.NPY_HALF else width).encode()
        SCALAR_TYPES[(<object>dtype).type] = dtype.type_num  # in C, `type` is the character
        with_loops |= <uint64_t>1 << dtype.type_num


cdef inline bint has_loops(int type_num) noexcept:
    return 0 <= type_num < npy.NPY_NTYPES_LEGACY and with_loops >> type_num & 1
