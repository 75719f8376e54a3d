# The direct path of `vjp`: every gradient of an elementwise operator in one pass.

def direct_vjp(dict gradients_of, dict rules):
    """Puts the direct paths before `vjp`, whose Python frame would cost as much as a small call."""
    def decorate(general):
        @wraps(general)
        def vjp(op, g, *operands, wrt=None, **keywords):
            result = None
            if type(op) is type(any_ufunc) and not keywords:
                result = vjp_directly(op, gradients_of.get(op), g, operands, wrt)
            if result is None and wrt is None and callable(op) and op in rules:
                wanted = tuple(range(len(operands)))
                return rules[op](g, wanted, *operands, **keywords)[:len(operands)]
            return general(op, g, *operands, wrt=wrt, **keywords) if result is None else result
        return vjp
    return decorate


cdef vjp_directly(op, tuple ufuncs, g, tuple operands, wrt):
    """The gradients, if all that are wanted have the shape and dtype of `g`; otherwise None."""
    cdef int k, count = len(operands)
    if not direct_path_on or not cnp.PyArray_CheckExact(g) or cnp.PyArray_NDIM(<cnp.ndarray>g) == 0:
        return None
    fusion = op.__dict__.get("_fusion") if ufuncs is None else None
    if ufuncs is None and fusion is None or count != (<npy.PyUFuncObject *><PyObject *>op).nin:
        return None
    if count >= c.UF_MAX_OPERANDS // 2:
        return None
    cdef uint64_t wanted = wanted_positions(wrt, count)
    cdef PyObject *inputs[c.UF_MAX_OPERANDS]
    inputs[0] = <PyObject *>g
    for k in range(count):
        inputs[k + 1] = PyTuple_GET_ITEM(operands, k)
        if ufuncs is not None and ufuncs[k] is None or wrt is None and type(operands[k]) is int:
            wanted &= ~(<uint64_t>1 << k)
        if not npy.PyArray_CheckExact(inputs[k + 1]):
            if wanted >> k & 1:
                return None
        elif not (same_shape(operands[k], g) if wanted >> k & 1 else fits_within(operands[k], g)):
            return None
    if wanted == 0:
        return None
    if fusion is None:
        results = run_kernels(ufuncs, wanted, inputs, count)
    else:
        results = run_derived(fusion, wanted, inputs, count)
    return None if results is None else per_operand(results, wanted, count)


cdef inline run_kernels(tuple ufuncs, uint64_t wanted, PyObject **inputs, int count):
    cdef int k, members = 0
    cdef const c.uf_loop *loops[c.UF_MAX_INPUTS]
    cdef char[2 * c.UF_MAX_INPUTS] types
    cdef Loop *loop = NULL
    cdef PyObject *ufunc = NULL
    for k in range(count):
        if wanted >> k & 1:
            ufunc = PyTuple_GET_ITEM(ufuncs, k)
            loop = choose_loop(dispatcher_of(ufunc), inputs)
            if loop == NULL:
                return None
            loops[members] = &loop.driver
            types[count + 1 + members] = loop.types[count + 1]
            members += 1

    cdef c.uf_bundle bundle
    cdef c.uf_loop *driver = &loop.driver
    if members > 1:
        c.uf_bundle_loops(&bundle, loops, members)
        driver = &bundle.loop
    memcpy(types, loop.types, count + 1)
    name = <const char *>"vjp" if members > 1 else (<npy.PyUFuncObject *>ufunc).name
    return run_directly(name, driver, types, inputs, NULL, NULL)


cdef inline run_derived(fusion, uint64_t wanted, PyObject **inputs, int count):
    cdef int k, dtype = type_of(inputs[0])
    if dtype < 0 or not cnp.PyTypeNum_ISFLOAT(dtype):
        return None
    for k in range(count):
        if type_of(inputs[k + 1]) not in (dtype, PYTHON_FLOAT):
            return None
    ufunc = fusion.gradient(wanted)
    return call(<PyObject *>ufunc, inputs, count + 1, NULL)


cdef inline tuple per_operand(results, uint64_t wanted, int count):
    """A loop's one result or tuple of them, with None for the operands that were not wanted."""
    cdef int k
    cdef tuple computed = results if type(results) is tuple else (results,)
    if len(computed) == count:
        return computed
    remaining = iter(computed)
    return tuple([next(remaining) if wanted >> k & 1 else None for k in range(count)])


cdef inline uint64_t wanted_positions(wrt, int count) except? 0:
    """One bit for each; none if `wrt` is anything but a tuple of plain positions."""
    cdef uint64_t wanted = 0
    if wrt is None:
        return (<uint64_t>1 << count) - 1
    if type(wrt) is tuple:
        for position in <tuple>wrt:
            if type(position) is not int or not 0 <= position < count:
                return 0
            wanted |= <uint64_t>1 << <int>position
    return wanted


cdef inline bint fits_within(cnp.ndarray operand, cnp.ndarray whole) noexcept:
    """Whether the operand broadcasts to the shape of the other."""
    cdef int axis, extra = cnp.PyArray_NDIM(whole) - cnp.PyArray_NDIM(operand)
    if extra < 0:
        return False
    for axis in range(cnp.PyArray_NDIM(operand)):
        if cnp.PyArray_DIM(operand, axis) not in (1, cnp.PyArray_DIM(whole, extra + axis)):
            return False
    return True


cdef inline bint same_shape(cnp.ndarray a, cnp.ndarray b) noexcept:
    return cnp.PyArray_SAMESHAPE(a, b)
