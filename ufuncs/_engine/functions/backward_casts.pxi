# The gradients of an elementwise operator whose inputs differ in dtype, or are summed float16.

cdef enum:
    COMPARED_AT_ONCE = 256  # elements


cdef run_with_casts(
    tuple ufuncs, uint64_t wanted, PyObject **inputs, int count, tuple shapes, uint64_t fixed
):
    """As `run_kernels`, by the rules of `_autodiff.totals`. Bit k of `fixed` is about input k."""
    cdef int k
    for k in range(count + 1):
        if type_of(inputs[k]) == UNSURE:
            return None
    cdef list typed = [<object>inputs[k] for k in range(count + 1)]
    dtype = np.result_type(*[typed[k] for k in range(1, count + 1) if not fixed >> k & 1], 0.0)
    working = dtype if dtype.itemsize > 2 else DTYPES["f"]
    cdef int given = type_of(inputs[0])
    if given < 0:
        if working is not dtype:
            return None  # a term that is not summed takes it as a float16
        typed[0] = working.type(typed[0])
    elif not cnp.PyArray_CanCastSafely(given, working.num):
        if given != cnp.NPY_DOUBLE:
            return None
        values = np.asarray(typed[0])
        if not cnp.PyArray_ISONESEGMENT(values):
            return None
        flags = c.uf_get_flags()
        if not fits_float32(<const double *>cnp.PyArray_DATA(values), values.size):
            working = values.dtype
        c.uf_swap_flags(flags)
    for k in range(1, count + 1):
        if type_of(inputs[k]) < 0 and not fixed >> k & 1:
            typed[k] = dtype.type(typed[k])

    cdef list positions = [k for k in range(count) if wanted >> k & 1]
    cdef list own = [typed[k + 1].dtype for k in positions]
    found = sum_kernels(
        tuple([ufuncs[k] for k in positions]), tuple(typed), shapes or (None,) * len(own), working,
        own
    )
    if found is None:
        return None
    return tuple([as_dtype(x, to.num) for x, to in zip(found, own)])


cdef bint fits_float32(const double *values, size_t count) except -1:
    cdef c.uf_cast narrow = cast_between(cnp.NPY_DOUBLE, cnp.NPY_FLOAT)
    cdef c.uf_cast widen = cast_between(cnp.NPY_FLOAT, cnp.NPY_DOUBLE)
    cdef float[COMPARED_AT_ONCE] singles
    cdef double[COMPARED_AT_ONCE] again
    cdef size_t i, now
    while count > 0:
        now = min(count, <size_t>COMPARED_AT_ONCE)
        narrow(<char *>singles, <const char *>values, now)
        widen(<char *>again, <const char *>singles, now)
        for i in range(now if memcmp(again, values, now * sizeof(double)) else 0):
            if again[i] != values[i] and values[i] == values[i]:
                return False
        values, count = values + now, count - now
    return True


def sum_kernels(tuple ufuncs, tuple operands, tuple shapes, cnp.dtype dtype, list own=None):
    """`run_reduced` for some of an operator's gradient ufuncs, on their operands cast to `dtype`.

    None if it declines, or if there is no such cast. A caller that gives `own` knows that `dtype`
    holds g, and lets each result that is not summed be narrowed to its entry there.
    """
    cdef Gradients gradients
    cdef c.uf_casting casting
    cdef c.uf_cast cast
    cdef PyObject *inputs[c.UF_MAX_INPUTS]
    cdef int k, given
    bundle_kernels(&gradients, ufuncs, (<uint64_t>1 << len(ufuncs)) - 1, dtype.type_num)
    c.uf_start_casting(&casting, gradients.loop)
    for k in range(casting.loop.inputs):
        inputs[k] = PyTuple_GET_ITEM(operands, k)
        given = type_of(inputs[k])
        if classify(inputs[k]) == BYTE_SWAPPED and operands[k].dtype.num == gradients.types[k]:
            c.uf_cast_operand(&casting, k, byte_swap(gradients.types[k]), operands[k].itemsize)
            gradients.loop = &casting.loop
        elif given == UNSURE:
            return None
        elif given >= 0 and given != gradients.types[k]:
            safe = cnp.PyArray_CanCastSafely(given, gradients.types[k])
            safe = safe or k == 0 and own is not None
            cast = cast_between(given, gradients.types[k]) if safe else NULL
            if cast == NULL:
                return None
            c.uf_cast_operand(&casting, k, cast, operands[k].itemsize)
            gradients.loop = &casting.loop
    for k in range(0 if own is None or dtype.type_num != cnp.NPY_DOUBLE else len(own)):
        if shapes[k] is None and own[k].num == cnp.NPY_FLOAT:
            cast = cast_between(cnp.NPY_DOUBLE, cnp.NPY_FLOAT)
            c.uf_cast_operand(&casting, casting.loop.inputs + k, cast, sizeof(float))
            gradients.loop, gradients.types[casting.loop.inputs + k] = &casting.loop, cnp.NPY_FLOAT
    return run_reduced(gradients.name, gradients.loop, gradients.types, inputs, shapes, ADD)
