# The direct path for operands that need a cast. NumPy is asked once which loop serves each mix.

cdef object WEAK_TYPES = {
    PYTHON_BOOL: np.dtype(bool), PYTHON_INT: int, PYTHON_FLOAT: float, PYTHON_COMPLEX: complex
}


@cython.final
@cython.internal
cdef class Casting:
    cdef c.uf_casting driver
    cdef const char *types


cdef enum:
    SWAPPED = 32  # added to a type number


cdef Casting choose_casting(
    PyObject *ufunc, Dispatcher dispatcher, PyObject **inputs, PyObject *dtype
):
    """None if the call is NumPy's to make. `dtype` is that keyword's value, or NULL."""
    cdef int k, wanted = PYTHON_FLOAT if dtype == NULL else number_of_dtype(<object>dtype)
    cdef uint64_t mix = wanted - UNSURE
    cdef int[c.UF_MAX_INPUTS] given
    if dispatcher.inputs > c.UF_MAX_INPUTS or wanted == UNSURE:
        return None
    for k in range(dispatcher.inputs):
        given[k] = classify(inputs[k])
        if given[k] == BYTE_SWAPPED:
            given[k] = SWAPPED + cnp.PyArray_TYPE(<cnp.ndarray>inputs[k])
        if given[k] <= UNSURE:
            return None
        mix = 2 * SWAPPED * mix + <uint64_t>(given[k] - UNSURE)
    casting = dispatcher.castings.get(mix, False)
    if casting is False:
        casting = dispatcher.castings[mix] = plan_casting(<object>ufunc, dispatcher, given, wanted)
    return casting


cdef Casting plan_casting(ufunc, Dispatcher dispatcher, const int *given, int wanted):
    if dispatcher.inputs == 1 and given[0] < 0 and wanted >= 0:
        return None  # NumPy casts a lone Python number as an array, which `resolve_dtypes` does not
    cdef int k
    dtypes = [
        WEAK_TYPES[given[k]] if given[k] < 0 else cnp.PyArray_DescrFromType(given[k] % SWAPPED)
        for k in range(dispatcher.inputs)
    ]
    result = None if wanted < 0 else cnp.PyArray_DescrFromType(wanted)
    try:
        resolved = ufunc.resolve_dtypes(
            (*dtypes, *[None] * dispatcher.outputs),
            signature=(*[None] * dispatcher.inputs, *[result] * dispatcher.outputs),
        )
    except TypeError:
        return None
    cdef npy.Descr *descriptors[c.UF_MAX_INPUTS]
    for k in range(dispatcher.inputs):
        descriptors[k] = <npy.Descr *><PyObject *>resolved[k]
    cdef Loop *loop = dispatcher.find(descriptors)
    if loop == NULL or loop.driver.halves:
        return None

    cdef Casting casting = Casting()
    cdef c.uf_cast cast
    casting.types = loop.types
    c.uf_start_casting(&casting.driver, &loop.driver)
    for k in range(dispatcher.inputs):
        if given[k] >= SWAPPED:
            cast = byte_swap(dtypes[k].num) if dtypes[k] == resolved[k] else NULL
        elif given[k] >= 0 and dtypes[k] != resolved[k]:
            safe = cnp.PyArray_CanCastSafely(given[k], loop.types[k])
            cast = cast_between(given[k], loop.types[k]) if safe else NULL
        else:
            continue
        if cast == NULL:
            return None
        c.uf_cast_operand(&casting.driver, k, cast, dtypes[k].itemsize)
    return casting


cdef c.uf_cast[<int>npy.NPY_NTYPES_LEGACY] known_swaps


cdef c.uf_cast byte_swap(int type_num) except? NULL:
    if known_swaps[type_num] == NULL:
        bits = 8 * cnp.PyArray_DescrFromType(type_num).itemsize
        width = f"c{bits}" if is_complex(type_num) else f"u{bits}"
        known_swaps[type_num] = <c.uf_cast>c.uf_find("swap_bytes", width.encode())
    return known_swaps[type_num]


cdef c.uf_cast[<int>npy.NPY_NTYPES_LEGACY][<int>npy.NPY_NTYPES_LEGACY] known_casts


cdef c.uf_cast cast_between(int source, int target) except? NULL:
    """NULL if there is none: from a float to an integer, to float16, or from it to a bool."""
    if known_casts[source][target] == NULL:
        given, wanted = [<object>cnp.PyArray_DescrFromType(num) for num in (source, target)]
        name = f"to_{wanted.kind.replace('u', 'i')}{8 * wanted.itemsize}"
        if source == npy.NPY_HALF and target == cnp.NPY_FLOAT:
            known_casts[source][target] = c.uf_cpu.halves.widen
        else:
            name = f"cast_half_{name}" if source == npy.NPY_HALF else f"cast_{name}"
            known_casts[source][target] = <c.uf_cast>c.uf_find(
                name.encode(), KERNEL_DTYPES[given.char]
            )
    return known_casts[source][target]
