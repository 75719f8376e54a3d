# The direct path of `take` and its gradient.


# A take, as the tables (count, n, k) that it reads and the shape of its result.
cdef struct Lookup:
    int axis, end, ndim  # the table's axes [axis, end) give way to those of the indices
    cnp.npy_intp shape[MOST_AXES]
    Run indices
    void *index_data
    int index_size
    bint index_unsigned
    int64_t one_index


cdef inline bint read_lookup(Lookup *lookup, table, indices, axis) except -1:
    if not direct_path_on or not fits_core_call(table) or cnp.PyArray_SIZE(table) == 0:
        return False
    cdef int index_ndim = 0, ndim = cnp.PyArray_NDIM(table)
    lookup.axis = 0 if axis is None else read_axis(axis, ndim)
    lookup.end = ndim if axis is None else lookup.axis + 1
    if lookup.axis < 0:
        return False
    if read_integer(indices, &lookup.one_index):
        lookup.indices, lookup.index_data = Run(1, 0), &lookup.one_index
        lookup.index_size, lookup.index_unsigned = sizeof(int64_t), False
    elif fits_core_call(indices) and cnp.PyArray_ISINTEGER(indices):
        index_ndim = cnp.PyArray_NDIM(indices)
        if not merge_axes(indices, axes_between(0, index_ndim), &lookup.indices):
            return False
        lookup.index_data = cnp.PyArray_DATA(indices)
        lookup.index_size = cnp.PyArray_ITEMSIZE(indices)
        lookup.index_unsigned = cnp.PyArray_ISUNSIGNED(indices)
    else:
        return False

    cdef int k, after = ndim - lookup.end
    lookup.ndim = lookup.axis + index_ndim + after
    for k in range(lookup.axis):
        lookup.shape[k] = cnp.PyArray_DIM(table, k)
    for k in range(index_ndim):
        lookup.shape[lookup.axis + k] = cnp.PyArray_DIM(indices, k)
    for k in range(after):
        lookup.shape[lookup.ndim - after + k] = cnp.PyArray_DIM(table, lookup.end + k)
    return True


cdef inline bint split_taken(Lookup *lookup, cnp.ndarray table, cnp.ndarray taken, Run *runs):
    return split_axes(taken, lookup.axis, lookup.end + lookup.ndim - cnp.PyArray_NDIM(table), runs)


cdef inline int solve_lookup(
    gufunc, cnp.ndarray table, Lookup *lookup, CoreCall *call, int position, double work
) except -1:
    """The routines read indices of every width, so those need no cast."""
    cdef Loop *loop = loop_for(gufunc, table)
    cdef c.uf_problems problems
    cdef c.uint8_t[4] item_size
    describe(&problems, loop, call.data, call.shape, call.strides)
    memcpy(item_size, problems.item_size, sizeof(item_size))
    item_size[position] = lookup.index_size
    problems.item_size, problems.unsigneds = item_size, lookup.index_unsigned << position
    return solve(gufunc, loop, &problems, work, lookup.axis)


cdef inline object listed_indices(indices):
    if not cnp.PyArray_CheckExact(indices) and isinstance(indices, (list, cnp.integer)):
        return cnp.PyArray_FROM_O(indices)
    return indices


cdef object take_directly(gufunc, a, indices, axis, out):
    cdef Lookup lookup
    cdef Run[3] table, taken
    if not cnp.PyArray_CheckExact(a):
        return None
    indices = listed_indices(indices)
    if not read_lookup(&lookup, a, indices, axis):
        return None
    if not split_axes(a, lookup.axis, lookup.end, table):
        return None
    if out is None:
        result = new_array(lookup.ndim, lookup.shape, cnp.PyArray_TYPE(a))
    elif (
        is_writable(<PyObject *>out, cnp.PyArray_TYPE(a)) and cnp.PyArray_IS_C_CONTIGUOUS(out)
        and has_shape(out, lookup.ndim, lookup.shape)
        and is_apart(out, a) and is_apart(out, indices)
    ):
        result = out
    else:
        return None
    split_taken(&lookup, a, result, taken)

    cdef CoreCall call
    call.operands, call.core_strides = 3, 0
    call.shape[:] = [table[0].size, table[1].size, 0, lookup.indices.size]
    push_operand(&call, 0, cnp.PyArray_DATA(a), table[0].stride, table + 1, 2)
    push_operand(&call, 1, lookup.index_data, 0, &lookup.indices, 1)
    push_operand(&call, 2, cnp.PyArray_DATA(result), taken[0].stride, taken + 1, 2)
    if out is not None:  # a take of no columns checks the indices before anything is written
        solve_lookup(gufunc, a, &lookup, &call, 1, lookup.indices.size)
    call.shape[2] = table[2].size
    solve_lookup(gufunc, a, &lookup, &call, 1, cnp.PyArray_SIZE(result))
    return as_scalar(result) if out is None else out


cdef object take_gradient_directly(gufunc, g, a, indices, axis):
    cdef Lookup lookup
    cdef Run[3] table, taken
    indices = listed_indices(indices)
    if not read_lookup(&lookup, a, indices, axis):
        return None
    g = as_upstream(g, a, lookup.ndim, lookup.shape)
    if g is None or not split_taken(&lookup, a, g, taken):
        return None
    result = new_array(cnp.PyArray_NDIM(a), cnp.PyArray_DIMS(a), cnp.PyArray_TYPE(a))
    split_axes(result, lookup.axis, lookup.end, table)

    cdef CoreCall call
    call.operands, call.core_strides = 4, 0
    call.shape[:] = [table[0].size, lookup.indices.size, table[2].size, table[1].size]
    push_operand(&call, 0, cnp.PyArray_DATA(g), taken[0].stride, taken + 1, 2)
    push_operand(&call, 1, cnp.PyArray_DATA(result), table[0].stride, table + 1, 2)
    push_operand(&call, 2, lookup.index_data, 0, &lookup.indices, 1)
    push_operand(&call, 3, cnp.PyArray_DATA(result), table[0].stride, table + 1, 2)
    solve_lookup(gufunc, a, &lookup, &call, 2, cnp.PyArray_SIZE(g) + cnp.PyArray_SIZE(result))
    return result


def direct_take(dict gufuncs):
    def decorate(general):
        AXIS, OUT, MODE = general.__defaults__

        @wraps(general)
        def take(a, indices, axis=AXIS, out=OUT, mode=MODE):
            gufunc = gufuncs.get(mode) if type(mode) is str else None
            result = None if gufunc is None else take_directly(gufunc, a, indices, axis, out)
            return general(a, indices, axis, out, mode) if result is None else result
        return take
    return decorate


def direct_take_rule(forward, dict gufuncs):
    AXIS, OUT, MODE = forward.__defaults__

    def decorate(general):
        def take(g, wanted, a, indices, axis=AXIS, out=OUT, mode=MODE):
            gufunc = gufuncs.get(mode) if type(mode) is str and 0 in wanted else None
            result = None if gufunc is None else take_gradient_directly(gufunc, g, a, indices, axis)
            if result is None:
                result = general(g, wanted, a, indices, axis, mode)
            return result, None, None, None, None
        return take
    return decorate
