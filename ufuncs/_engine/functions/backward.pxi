# The direct path of `vjp`: every gradient of an elementwise operator in one pass.

def direct_vjp(dict gradients_of, dict rules, by_rule):
    """Puts the direct paths before `vjp`, whose Python frame would cost as much as a small call.

    `by_rule(op)` is the `Fusion` that has an operator's gradients in complex operands.
    """
    def decorate(general):
        @wraps(general)
        def vjp(op, g, *operands, wrt=None, **keywords):
            result = None
            if not keywords and (
                type(op) is type(any_ufunc) or isinstance(op, FusedReduction)
                or callable(op) and op in rules
            ):
                result = vjp_directly(op, gradients_of.get(op), by_rule, g, operands, wrt)
            if result is None and callable(op) and op in rules and is_plain_choice(wrt, operands):
                wanted = tuple(range(len(operands))) if wrt is None else wrt
                return rules[op](g, wanted, *operands, **keywords)[:len(operands)]
            return general(op, g, *operands, wrt=wrt, **keywords) if result is None else result
        return vjp
    return decorate


cdef vjp_directly(op, tuple ufuncs, by_rule, g, tuple operands, wrt):
    """The gradients, or None for a call that is not of plain arrays and numbers."""
    cdef int k, given, count = len(operands)
    if not direct_path_on or count >= c.UF_MAX_OPERANDS // 2:
        return None
    fusion = None
    cdef bint is_total = isinstance(op, FusedReduction)
    if is_total:  # a sum of all passes its g on to each element
        fusion = op.fusion
        if not (<FusedReduction>op).adds() or not isinstance(g, float):
            return None
        if count != (<Variants>fusion.variants).inputs:
            return None
    elif ufuncs is None:
        fusion = op.__dict__.get("_fusion") if type(op) is type(any_ufunc) else None
        if fusion is None or count != (<npy.PyUFuncObject *><PyObject *>op).nin:
            return None
    elif count != len(ufuncs):
        return None
    elif type(op) is not type(any_ufunc) and not npy.PyArray_CheckExact(<PyObject *>operands[0]):
        return None  # a function makes an array of its first operand
    cdef uint64_t wanted = wanted_positions(wrt, count)
    cdef PyObject *inputs[c.UF_MAX_OPERANDS]
    cdef Extent whole
    cdef bint has_complex = False
    inputs[0], whole.ndim = <PyObject *>g, 0
    for k in range(count):
        inputs[k + 1] = PyTuple_GET_ITEM(operands, k)
        if npy.PyArray_CheckExact(inputs[k + 1]):
            if not broadcast(&whole, <cnp.ndarray>inputs[k + 1]):
                return None
        given = type_of(inputs[k + 1])
        has_complex |= is_complex(given)
        if given == PYTHON_BOOL or wrt is None and given == PYTHON_INT or (
            given >= 0 and not is_inexact(given)
        ):
            wanted &= ~(<uint64_t>1 << k)
        if ufuncs is not None and ufuncs[k] is None:
            wanted &= ~(<uint64_t>1 << k)
    if wanted == 0 or npy.PyArray_CheckExact(inputs[0]) and not fits_within(g, &whole):
        return None
    if is_total and (<FusedReduction>op).averages:
        g = <double>g / size_of(&whole)
        inputs[0] = <PyObject *>g
    shapes = shapes_of_sums(&whole, wanted, inputs + 1, count)
    if has_complex:
        fusion = by_rule(op) if fusion is None else fusion
        if shapes is None:
            results = run_complex(fusion, wanted, inputs, count)
        else:
            results = sum_complex(fusion, wanted, inputs, count, shapes) if whole.ndim else None
    elif is_complex(type_of(inputs[0])):
        return None
    elif fusion is None:
        results = run_kernels(ufuncs, wanted, inputs, count, shapes)
    else:
        results = run_derived(fusion, wanted, inputs, count, shapes)
    return None if results is None else per_operand(results, wanted, count)


cdef inline double size_of(Extent *whole) noexcept:
    cdef double size = 1
    cdef int axis
    for axis in range(whole.ndim):
        size *= whole.shape[axis]
    return size


cdef inline tuple shapes_of_sums(
    Extent *whole, uint64_t wanted, PyObject **operands, int count
):
    """The wanted gradients as `run_reduced` takes them, or None if `run_directly` will do."""
    cdef int k
    cdef uint64_t summed = 0
    for k in range(count):
        if wanted >> k & 1 and not has_whole_shape(operands[k], whole):
            summed |= <uint64_t>1 << k
    if summed == 0 and whole.ndim > 0:
        return None
    return tuple([
        None if not summed >> k & 1
        else (<object>operands[k]).shape if npy.PyArray_CheckExact(operands[k])
        else ()
        for k in range(count) if wanted >> k & 1
    ])


cdef inline run_kernels(tuple ufuncs, uint64_t wanted, PyObject **inputs, int count, tuple shapes):
    cdef int k = 0
    while not wanted >> k & 1:
        k += 1
    cdef Dispatcher first = dispatcher_of(PyTuple_GET_ITEM(ufuncs, k))
    cdef Loop *loop = choose_loop(first, inputs)
    cdef int dtype = UNSURE if loop == NULL else loop.types[count + 1]
    if first.of_float64 and dtype != cnp.NPY_DOUBLE:
        return None
    # The dtype must be the result's, in which g has no say.
    cdef bint as_they_are = dtype == cnp.NPY_DOUBLE
    for k in range(1, count + 1):
        as_they_are |= loop != NULL and not first.fixed >> k & 1 and type_of(inputs[k]) >= 0
    if not as_they_are:
        return run_with_casts(ufuncs, wanted, inputs, count, shapes, first.fixed)
    if dtype == npy.NPY_HALF and type_of(inputs[0]) < 0:
        return None
    cdef Gradients gradients
    bundle_kernels(&gradients, ufuncs, wanted, dtype)
    if shapes is None:
        return run_directly(gradients.name, gradients.loop, gradients.types, inputs, NULL, NULL)
    if dtype == npy.NPY_HALF:
        widen_summed_terms(&gradients, shapes)
    return in_dtype(
        run_reduced(gradients.name, gradients.loop, gradients.types, inputs, shapes, ADD),
        dtype,
    )


cdef tuple in_dtype(tuple arrays, int dtype):
    if arrays is None:
        return arrays
    return tuple([as_dtype(x, dtype) for x in arrays])


cdef void widen_summed_terms(Gradients *gradients, tuple shapes) noexcept:
    """Has a loop of float16 leave them in float32, as it computes them."""
    cdef c.uf_loop *loop = &gradients.bundle.loop
    cdef int k
    if gradients.loop != loop:
        loop[0] = gradients.loop[0]
        gradients.loop = loop
    for k in range(loop.inputs, loop.operands):
        if shapes[k - loop.inputs] is not None:
            gradients.types[k], loop.size[k] = cnp.NPY_FLOAT, sizeof(float)
            loop.halves &= ~(<uint64_t>1 << k)


cdef struct Gradients:
    const char *name
    c.uf_loop *loop
    char types[2 * c.UF_MAX_INPUTS]
    c.uf_bundle bundle


cdef inline int bundle_kernels(
    Gradients *gradients, tuple ufuncs, uint64_t wanted, int dtype
) except -1:
    cdef int k, members = 0
    cdef const c.uf_loop *loops[c.UF_MAX_INPUTS]
    cdef Dispatcher dispatcher
    cdef Loop *loop = NULL
    for k in range(len(ufuncs)):
        if wanted >> k & 1:
            dispatcher = dispatcher_of(PyTuple_GET_ITEM(ufuncs, k))
            loop = dispatcher.by_dtype[dtype]
            gradients.name = (<npy.PyUFuncObject *>PyTuple_GET_ITEM(ufuncs, k)).name
            gradients.types[loop.driver.inputs + members] = dtype
            loops[members] = &loop.driver
            members += 1
    memcpy(gradients.types, loop.types, loop.driver.inputs)
    gradients.loop = &loop.driver
    if members > 1:
        c.uf_bundle_loops(&gradients.bundle, loops, members)
        gradients.name, gradients.loop = "vjp", &gradients.bundle.loop
    return 0


cdef inline run_derived(fusion, uint64_t wanted, PyObject **inputs, int count, tuple shapes):
    """For gradients that all have the dtype of the result."""
    cdef int k, given
    for k in range(count):
        given = type_of(inputs[k + 1])
        if wanted >> k & 1 and given != PYTHON_FLOAT and not cnp.PyTypeNum_ISFLOAT(given):
            return None
    ufunc = fusion.derivative("gradient" if shapes is None else "terms", wanted)
    cdef Variants variants = <Variants>dispatcher_of(<PyObject *>ufunc).variants
    cdef Variant forward = (<Variants>fusion.variants).find(inputs + 1, NULL)
    if forward is None:
        return None
    cdef int dtype = (<cnp.dtype>forward.dtypes[count]).type_num
    for k in range(count):
        if wanted >> k & 1 and type_of(inputs[k + 1]) not in (dtype, PYTHON_FLOAT):
            return None
    if not cnp.PyTypeNum_ISFLOAT(dtype):
        return None
    results = run_fused(variants, inputs, NULL, shapes, NULL)
    return results if shapes is None else in_dtype(results, dtype)


cdef run_complex(fusion, uint64_t wanted, PyObject **inputs, int count):
    """For gradients that need no sum, and that come out in their operands' dtypes."""
    ufunc = fusion.derivative("gradient", wanted)
    cdef Variants variants = <Variants>dispatcher_of(<PyObject *>ufunc).variants
    cdef Variant variant = variants.find(inputs, NULL)
    if variant is None:
        return None
    cdef int k, output = count + 1
    for k in range(count):
        if wanted >> k & 1:
            if type_of(inputs[k + 1]) != variant.routine.loop.types[output]:
                return None
            output += 1
    return run_fused(variants, inputs, NULL, None, NULL)


cdef sum_complex(fusion, uint64_t wanted, PyObject **inputs, int count, tuple shapes):
    """The same where some are summed, for a `g` of the result's dtype."""
    cdef Variant forward = (<Variants>fusion.variants).find(inputs + 1, NULL)
    if forward is None:
        return None
    cdef int k, given, dtype = (<cnp.dtype>forward.dtypes[count]).type_num
    cdef bint is_double = dtype == cnp.NPY_DOUBLE or dtype == cnp.NPY_CDOUBLE
    if type_of(inputs[0]) != dtype or not is_inexact(dtype) or dtype == npy.NPY_HALF:
        return None
    ufunc = fusion.derivative("terms", wanted)
    cdef Variants variants = <Variants>dispatcher_of(<PyObject *>ufunc).variants
    cdef Variant variant = variants.find(inputs, NULL)
    if variant is None:
        return None
    cdef list dtypes = []
    for k in range(count):
        if wanted >> k & 1:
            given = type_of(inputs[k + 1])
            if given == PYTHON_FLOAT:
                given = cnp.NPY_DOUBLE if is_double else cnp.NPY_FLOAT
            elif given == PYTHON_COMPLEX:
                given = cnp.NPY_CDOUBLE if is_double else cnp.NPY_CFLOAT
            if given != variant.routine.loop.types[count + 1 + len(dtypes)]:
                return None
            dtypes.append(given)
    results = variants.summed(tuple([<object>inputs[k] for k in range(count + 1)]), shapes)
    return results and tuple([as_dtype(x, own) for x, own in zip(results, dtypes)])


cdef inline tuple per_operand(results, uint64_t wanted, int count):
    """A loop's one result or tuple of them, with None for the operands that were not wanted."""
    cdef int k
    cdef tuple computed = results if type(results) is tuple else (results,)
    if len(computed) == count:
        return computed
    remaining = iter(computed)
    return tuple([next(remaining) if wanted >> k & 1 else None for k in range(count)])


cdef inline bint is_plain_choice(wrt, tuple operands) except -1:
    """Whether `wrt` is absent, or has only positions, and of no Python int."""
    if wrt is None:
        return len(operands) > 0
    if len(operands) >= c.UF_MAX_OPERANDS or wanted_positions(wrt, len(operands)) == 0:
        return False
    for position in <tuple>wrt:
        if type(operands[position]) is int:
            return False
    return True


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


cdef inline bint fits_within(cnp.ndarray array, Extent *whole) noexcept:
    """Whether the array broadcasts to the layout's shape."""
    cdef int axis, ndim = cnp.PyArray_NDIM(array)
    if ndim > whole.ndim:
        return False
    for axis in range(ndim):
        if <size_t>cnp.PyArray_DIM(array, ndim - 1 - axis) not in (1, whole.shape[axis]):
            return False
    return True


cdef inline bint has_whole_shape(PyObject *operand, Extent *whole) noexcept:
    if not npy.PyArray_CheckExact(operand):
        return whole.ndim == 0
    return has_shape_of(whole, <cnp.ndarray>operand)
