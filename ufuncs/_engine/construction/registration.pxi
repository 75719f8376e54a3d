# Makes a ufunc out of a record.


cdef object ADD  # our ufunc, which sums gradients


def make_ufunc(record, str doc):
    """The ufunc of an elementwise record."""
    global ADD
    ufunc = publish(dispatcher_for(record, record.all_loops, record.numpy_twin), record.name, doc)
    if record.name == "add":
        ADD = ufunc
    return ufunc


cdef Dispatcher dispatcher_for(record, signatures, twin):
    cdef uint64_t fixed = sum(1 << record.operands.index(name) for name in record.fixed)
    cdef Dispatcher dispatcher = Dispatcher(len(signatures), len(record.operands), 1, fixed)
    dispatcher.predicate, dispatcher.twin = record.predicate, twin
    dispatcher.logical = twin in (np.logical_and, np.logical_or, np.logical_xor)
    dispatcher.of_float64 = record.primal is not None and record.primal[0].in_float64
    for name, dtypes in record.fixed.items():
        if dtypes == "?":
            dispatcher.condition = record.operands.index(name)
    for signature in signatures:
        loop = &dispatcher.add_loop(signature).driver
        c.uf_use_kernel(loop, kernel_for(record, signature), record.cost_of(signature))
        if loop.halves:
            loop.on_halves = <const c.uf_kernel *>c.uf_find(
                f"{record.name}_on_halves".encode(), "f32"
            )
    return dispatcher


cdef const c.uf_kernel *kernel_for(record, str signature) except NULL:
    name, code = record.kernel_for(signature)
    return <const c.uf_kernel *>find_compiled(name, code)


cdef const void *find_compiled(str name, str code) except NULL:
    cdef bytes dtype = KERNEL_DTYPES[code]
    cdef const void *kernel = c.uf_find(name.encode(), dtype)
    if kernel == NULL:
        raise ImportError(f"the kernel {name} was not built for {dtype.decode()}")
    return kernel


cdef publish(Dispatcher dispatcher, str name, str doc, bytes signature=None):
    """A ufunc that runs the dispatcher's loops, and for other dtypes those of its twin.

    NumPy wraps each row of the table that a ufunc is created with, and such a row cannot be given
    an indexed loop. So the ufunc starts without the rows that are ours, gets those as array
    methods, and only then gets the whole table, which its resolver and `types` read.
    """
    require_known_struct()
    cdef npy.PyUFuncObject *twin = NULL
    cdef Table start = Table(), whole
    if dispatcher.twin is not None:
        twin = <npy.PyUFuncObject *><PyObject *>dispatcher.twin
        start = foreign_rows(twin, dispatcher.by_dtype[<int>cnp.NPY_CDOUBLE] != NULL)
    name_bytes, doc_bytes = name.encode(), doc.encode()
    ufunc = npy.PyUFunc_FromFuncAndDataAndSignatureAndIdentity(
        start.functions(), start.data(), start.types, start.count, dispatcher.inputs,
        dispatcher.outputs, twin.identity if twin else <int>npy.PyUFunc_None, name_bytes, doc_bytes,
        0, <const char *>signature if signature else NULL, twin.identity_value if twin else NULL
    )
    cdef npy.PyUFuncObject *made = <npy.PyUFuncObject *><PyObject *>ufunc
    attach(made, dispatcher)
    dispatcher.kept += [start, name_bytes, doc_bytes]

    cdef int i
    for i in range(dispatcher.count):
        add_method(ufunc, &dispatcher.loops[i], dispatcher.logical)
    if twin:
        borrow_table(made, twin)
        if dispatcher.logical:
            add_promoter(ufunc, <void *>promote_to_bool, np.dtype)
        intercept_methods(ufunc)
        if not CALL_POINTER.holds():  # then no call gives the chance
            import_module("numpy.ma")
            share_mask_domain(ufunc, dispatcher)
    else:
        whole = Table()
        for i in range(dispatcher.count):
            whole.add(table_loop, &dispatcher.loops[i], dispatcher.loops[i].types[:made.nargs])
        list_loops(made, whole)
        dispatcher.kept.append(whole)
        add_promoter(ufunc, <void *>promote_by_table)
    intercept(made, <void *>call)
    return ufunc


cdef add_method(ufunc, Loop *loop, bint logical):
    cdef npy.PyUFuncObject *made = <npy.PyUFuncObject *><PyObject *>ufunc
    cdef DType[c.UF_MAX_OPERANDS] dtypes
    cdef int k, flags = 0
    for k in range(made.nargs):
        dtypes[k] = dtype_class(loop.types[k])
    if made.identity != npy.PyUFunc_None:
        flags |= npy.NPY_METH_IS_REORDERABLE
        store_identity(loop, ufunc.identity)
    if logical and loop.driver.boolean:
        flags |= FORCES_CASTS

    cdef npy.PyType_Slot[5] slots = [
        npy.PyType_Slot(npy.NPY_METH_get_loop, <void *>get_loop),
        npy.PyType_Slot(npy.NPY_METH_get_reduction_initial, <void *>get_identity),
        npy.PyType_Slot(0, NULL),
        npy.PyType_Slot(0, NULL),
        npy.PyType_Slot(0, NULL),
    ]
    if made.nargs <= 3:
        slots[2].slot = npy.NPY_METH_resolve_descriptors
        slots[2].pfunc = <void *>resolve_unary if made.nargs == 2 else <void *>resolve_binary
    if loop.driver.methods != NULL:
        slots[3] = npy.PyType_Slot(npy.NPY_METH_contiguous_indexed_loop, <void *>indexed_loop)
    cdef npy.PyArrayMethod_Spec spec = npy.PyArrayMethod_Spec(
        made.name, made.nin, made.nout, cnp.NPY_NO_CASTING, <npy.NPY_ARRAYMETHOD_FLAGS>flags,
        &dtypes[0], &slots[0]
    )
    npy.PyUFunc_AddLoopFromSpec(ufunc, &spec)


cdef store_identity(Loop *loop, identity):
    if identity is not None:
        # Through an array, so that -1 becomes all ones in an unsigned dtype.
        value = np.array(identity).astype(cnp.PyArray_DescrFromType(loop.types[0])).tobytes()
        memcpy(&loop.identity, <char *>value, len(value))
        loop.has_identity = True
