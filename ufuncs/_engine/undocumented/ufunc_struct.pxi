# The members of a ufunc's struct, which NumPy's manual describes but calls internal.

cdef void attach(npy.PyUFuncObject *ufunc, Dispatcher dispatcher) noexcept:
    Py_INCREF(dispatcher)
    ufunc.obj = <PyObject *>dispatcher


cdef read_row(npy.PyUFuncObject *ufunc, const char *types, c.uf_table_loop *function, void **data):
    """The first loop of these types in the ufunc's table."""
    cdef int i
    for i in range(ufunc.ntypes):
        if memcmp(ufunc.types + i * ufunc.nargs, types, ufunc.nargs) == 0:
            function[0], data[0] = ufunc.functions[i], ufunc.data[i] if ufunc.data else NULL
            return
    raise RuntimeError(f"{<object><PyObject *>ufunc} lacks a loop that it should have")
