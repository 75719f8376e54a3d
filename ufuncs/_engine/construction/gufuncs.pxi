# Makes a gufunc out of a record, and takes NumPy's calls of its loops to a routine in csrc/gufuncs.

cdef enum:
    NUMPY_RELEASES_ABOVE = 500  # elements of the output, however large the inputs are
    WORTH_RELEASING_ELEMENTS = 8192


def make_gufunc(record, str doc, mistake_in):
    """The ufunc of a record with core dimensions.

    `mistake_in(record, arguments, keywords)` may give a better error for a call that has failed.
    """
    cdef uint64_t fixed = sum(1 << record.operands.index(name) for name in record.fixed)
    signatures = record.all_loops
    cdef Dispatcher dispatcher = Dispatcher(len(signatures), len(record.operands), 1, fixed)
    cdef Loop *loop
    dispatcher.record, dispatcher.mistake_in = record, mistake_in
    for signature in signatures:
        loop = dispatcher.add_loop(signature)
        routine, code = record.kernel_for(signature)
        loop.routine = <c.uf_routine>find_compiled(routine, code)
        loop.rows = <const c.uf_row_operator *>c.uf_find(
            f"{record.name}_rows".encode(), KERNEL_DTYPES[code]
        )
        loop.dimensions = len(record.dimensions)
        for name in record.cores[len(record.operands)]:
            loop.output_dimensions |= 1 << record.dimensions.index(name)
    ufunc = publish(dispatcher, record.name, doc, record.signature.encode())
    keep_output_apart(ufunc)
    intercept(struct_of(ufunc), <void *>call_gufunc)
    return ufunc


cdef object call_gufunc(PyObject *ufunc, PyObject **args, size_t nargsf, PyObject *keywords):
    cdef Dispatcher dispatcher = dispatcher_of(ufunc)
    cdef Py_ssize_t k, given = npy.PyVectorcall_NARGS(nargsf)
    cdef tuple names = () if keywords == NULL else <tuple>keywords
    if given == 1 and keywords == NULL:
        refuse_blocks(dispatcher, args[0])
    if direct_path_on and dispatcher.loops[0].rows != NULL:
        result = call_rows_directly(ufunc, dispatcher, args, given, keywords)
        if result is not None:
            return result
    if given > dispatcher.inputs:
        refuse_if_overlapping(dispatcher.record, <object>args[dispatcher.inputs])
    elif "out" in names:
        refuse_if_overlapping(dispatcher.record, <object>args[given + names.index("out")])
    for k in range(min(given, dispatcher.inputs)):
        if classify(args[k]) <= OTHER_CLASS:
            refuse_if_misread(dispatcher.record, <object>args[k])
    try:
        result = call_library(ufunc, args, given, keywords)
        return call_numpy_apart(ufunc, args, nargsf, keywords) if result is None else result
    except (TypeError, ValueError, NotImplementedError):
        values = [<object>args[k] for k in range(given + len(names))]
        options = dict(zip(names, values[given:]))
        stand_in = stand_in_for(ufunc, args, given)
        if stand_in is not None:
            return stand_in(*values[:given], **options)
        mistake = dispatcher.mistake_in(dispatcher.record, values[:given], options)
        if mistake is None:
            raise
        raise mistake from None


cdef refuse_if_overlapping(record, out):
    """No result fits such an array, and a routine reads back what it has written to `out`."""
    if type(out) is tuple and len(<tuple>out) == 1:
        out = out[0]
    if cnp.PyArray_Check(out) and cnp.PyArray_ISWRITEABLE(out) and overlaps_itself(out):
        raise ValueError(f"{record.name} cannot write to an `out` whose elements share memory")


cdef bint overlaps_itself(cnp.ndarray array) except -1:
    if cnp.PyArray_ISONESEGMENT(array) or has_nested_axes(array):
        return False
    # Any two elements have a first axis along which their indices differ.
    rest = np.asarray(array)
    while rest.ndim:
        if np.shares_memory(rest[:1], rest[1:]):
            return True
        rest = rest[0, ...]
    return False


cdef inline bint has_nested_axes(cnp.ndarray array) noexcept:
    """Whether each axis steps over all that those with shorter strides span, as in any slice."""
    cdef int axis, inner
    cdef ptrdiff_t span
    for axis in range(array.ndim):
        span = cnp.PyArray_ITEMSIZE(array)
        for inner in range(array.ndim):
            if inner != axis and abs(array.strides[inner]) <= abs(array.strides[axis]):
                span += (array.shape[inner] - 1) * abs(array.strides[inner])
        if array.shape[axis] > 1 and abs(array.strides[axis]) < span:
            return False
    return True


cdef inline void describe(
    c.uf_problems *problems, Loop *loop, char **data, const ptrdiff_t *shape,
    const ptrdiff_t *strides
) noexcept nogil:
    """From the arguments that NumPy gives a gufunc's loop."""
    problems.data, problems.count, problems.sizes = data, shape[0], shape + 1
    problems.steps, problems.strides = strides, strides + loop.driver.operands
    problems.item_size, problems.halves = loop.driver.size, loop.driver.halves
    problems.unsigneds = loop.unsigneds


cdef inline double elements(c.uf_problems *problems, Loop *loop, unsigned chosen) noexcept nogil:
    """The number of problems times the chosen dimensions."""
    cdef double product = problems.count
    cdef int k
    for k in range(loop.dimensions):
        if chosen >> k & 1 and problems.sizes[k] > 0:
            product *= problems.sizes[k]
    return product


cdef int core_loop(
    npy.PyArrayMethod_Context *context, char **data, const ptrdiff_t *shape,
    const ptrdiff_t *strides, npy.NpyAuxData *auxiliary
) except -1 nogil:
    cdef Loop *loop = <Loop *>auxiliary
    cdef c.uf_problems problems
    cdef c.uf_status status
    describe(&problems, loop, data, shape, strides)
    if elements(&problems, loop, loop.output_dimensions) > NUMPY_RELEASES_ABOVE or (
        elements(&problems, loop, ~0u) < WORTH_RELEASING_ELEMENTS
    ):
        status = c.uf_solve(loop.routine, &problems)
    else:
        with gil:  # which this thread most likely holds already
            with nogil:
                status = c.uf_solve(loop.routine, &problems)
    if status & c.UF_FLOATING_POINT:
        c.uf_swap_flags(c.uf_get_flags() | status)
    if status & c.UF_STRAY_INDEX and loop.rows != NULL:
        with gil:
            raise stray_label(stray_index(&problems), problems.stray.size)
    return raise_core_error(status, &problems) if status & ~c.UF_FLOATING_POINT else 0


cdef int raise_core_error(
    c.uf_status status, c.uf_problems *problems, int axis=-1
) except -1 with gil:
    if status & c.UF_NO_MEMORY:
        raise MemoryError
    if status & c.UF_STRAY_INDEX:
        index = stray_index(problems)
        name = "an axis" if axis < 0 else f"axis {axis}"
        raise IndexError(
            f"index {index} is out of bounds for {name} with size {problems.stray.size}"
        )
    return 0


cdef stray_index(c.uf_problems *problems):
    return <object>problems.stray.index - (2 ** 64 if problems.stray.negative else 0)


cdef stray_label(label, size_t classes):
    return IndexError(f"label {label} is out of range for {classes} classes, counted from 0")
