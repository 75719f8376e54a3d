# A ufunc's table of loops: reading NumPy's, and changing that of one of ours after it is made.


@cython.final
@cython.internal
cdef class Table:
    """The three parallel arrays in which a ufunc lists its loops."""

    cdef bytes function_bytes, data_bytes, types
    cdef int count

    def __cinit__(self):
        self.function_bytes = self.data_bytes = self.types = b""

    cdef add(self, c.uf_table_loop function, void *data, bytes types):
        self.function_bytes += (<char *>&function)[:sizeof(function)]
        self.data_bytes += (<char *>&data)[:sizeof(data)]
        self.types += types
        self.count += 1

    cdef c.uf_table_loop *functions(self) except NULL:
        return <c.uf_table_loop *><char *>self.function_bytes

    cdef void **data(self) except NULL:
        return <void **><char *>self.data_bytes


cdef Table foreign_rows(npy.PyUFuncObject *twin, bint takes_complex):
    """NumPy's loops for the dtypes that have no kernels here."""
    cdef Table table = Table()
    cdef int i
    for i in range(twin.ntypes):
        types = twin.types[i * twin.nargs:(i + 1) * twin.nargs]
        if not all([has_loops(num) and (takes_complex or not is_complex(num)) for num in types]):
            table.add(twin.functions[i], twin.data[i] if twin.data else NULL, types)
    return table


cdef read_row(npy.PyUFuncObject *ufunc, const char *types, c.uf_table_loop *function, void **data):
    """The first loop of these types in the ufunc's table."""
    cdef int i
    for i in range(ufunc.ntypes):
        if memcmp(ufunc.types + i * ufunc.nargs, types, ufunc.nargs) == 0:
            function[0], data[0] = ufunc.functions[i], ufunc.data[i] if ufunc.data else NULL
            return
    raise RuntimeError(f"{<object><PyObject *>ufunc} lacks a loop that it should have")


cdef list_loops(npy.PyUFuncObject *ufunc, Table table):
    """For `ufunc.types`."""
    ufunc.functions, ufunc.data, ufunc.types = table.functions(), table.data(), table.types
    ufunc.ntypes = table.count


cdef borrow_table(npy.PyUFuncObject *ufunc, npy.PyUFuncObject *twin):
    """With the resolver that reads it, so that the ufunc chooses its loops as the twin does."""
    ufunc.functions, ufunc.data, ufunc.types = twin.functions, twin.data, twin.types
    ufunc.ntypes, ufunc.type_resolver = twin.ntypes, twin.type_resolver


# The flag of a loop to which its inputs are cast whatever the rule of the call.
cdef int FORCES_CASTS = npy._NPY_METH_FORCE_CAST_INPUTS


cdef object resolution(ufunc, str codes):
    try:
        return ufunc.resolve_dtypes((*map(np.dtype, codes[:ufunc.nin]), None))
    except TypeError:
        return None


cdef resolves_as_its_twin(ufunc):
    twin = dispatcher_of(<PyObject *>ufunc).twin
    return ufunc.types == twin.types and all(
        [resolution(ufunc, codes) == resolution(twin, codes) for codes in ("hf", "Bb", "Fd")]
    )


cdef Assumption BORROWED_TABLES = Assumption(
    "ufunc.type_resolver", resolves_as_its_twin,
    "the loops of the operators that NumPy has too, for calls off the direct path",
)
cdef Assumption FORCED_CASTS = Assumption(
    "forced casts", resolves_as_its_twin,
    "the loops of the logical operators, for calls off the direct path",
)


cdef inline bint chooses_as_its_twin(ufunc, Dispatcher dispatcher) except -1:
    return (FORCED_CASTS if dispatcher.logical else BORROWED_TABLES).holds(ufunc)
