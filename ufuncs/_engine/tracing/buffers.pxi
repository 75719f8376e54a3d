# Views and writes. NumPy makes the real view, so no view needs a rule.

cpdef object traceable(array):
    """A new plain array of floats, as a tracer into which traced values can be written."""
    if not is_array(array) or not is_inexact(dtype_of(array)) or not is_dense(array):
        return array
    if dtype_of(array).type_num in (cnp.NPY_LONGDOUBLE, cnp.NPY_CLONGDOUBLE):
        return array
    cdef Node node = node_for(array)
    return wrap(node, array, node)


@cython.no_gc
@cython.final
@cython.internal
cdef class Export:
    """The base of a plain array of a tracer's memory, and so of all views of that."""

    cdef Node node
    cdef object array

    def __dealloc__(self):
        self.node.exports -= 1


cpdef object exported(Tracer x):
    value = x.get()
    if not is_array(value):
        return value
    move_cells(x.node, value)
    cdef Export base = Export.__new__(Export)
    base.node, base.array = x.node, value
    x.node.exports += 1
    return array_at(
        base, address(value), shape_of(value), strides_of(value), dtype_of(value),
        cnp.PyArray_ISWRITEABLE(value),
    )


def reclaimed(Tracer x not None, cnp.ndarray view not None):
    """A view of what was exported, as a tracer again, which keeps no export alive."""
    return view_of(x, array_at(
        x.value, address(view), shape_of(view), strides_of(view), dtype_of(view),
        cnp.PyArray_ISWRITEABLE(view),
    ))


def released(Tracer x not None):
    """Its array, for good: no traced value may be written through another tracer of it."""
    value = x.get()
    x.node.exports += 1
    return value


cdef Region region_of(Node node, view):
    cdef Region region = Region.__new__(Region)
    region.node, region.offset = node, address(view) - node.origin
    region.shape, region.strides, region.dtype = shape_of(view), strides_of(view), dtype_of(view)
    return region


cpdef view_of(Tracer x, view):
    """What NumPy has made of the value of `x`, if that is a view of it; otherwise None."""
    if view is x.get():
        return x
    if not is_array(view) or not is_array(x.value):
        return None
    if cnp.PyArray_SIZE(view) == 0:
        return traceable(copy_of(view))
    cdef Py_ssize_t offset = address(view) - x.node.origin
    if not 0 <= offset < size_of(x.node.shape) * x.node.dtype.itemsize:
        return None
    return wrap(x.node, view, None)


cdef inline bint is_basic(index) except -1:
    """Whether NumPy answers this index with a view or an element."""
    if type(index) is not tuple:
        return is_basic_entry(index)
    for entry in <tuple>index:
        if not is_basic_entry(entry):
            return False
    return True


cdef inline bint is_basic_entry(entry) except -1:
    return (
        type(entry) is int or type(entry) is slice or entry is None or entry is Ellipsis
        or isinstance(entry, np.integer)
    )


cdef Region element_of(Tracer x, index):
    """For an index that has given a scalar."""
    cdef Region region = Region.__new__(Region)
    cdef cnp.ndarray array = x.value
    cdef Py_ssize_t position
    cdef int axis = 0
    region.node, region.offset = x.node, address(array) - x.node.origin
    region.shape, region.strides, region.dtype = (), (), dtype_of(array)
    for entry in <tuple>index if type(index) is tuple else (index,):
        position = entry
        position += cnp.PyArray_DIM(array, axis) if position < 0 else 0
        region.offset += position * cnp.PyArray_STRIDE(array, axis)
        axis += 1
    return region


cdef object read_item(Tracer x, index):
    value = x.get()
    if x.labels is not None or not is_array(value) or not is_basic(index):
        return hooks.gather(x, index)
    item = value[index]
    if is_array(item):
        return wrap(x.node, item, None)
    cdef Tape tape = tape_of(x.node)
    if tape is None:
        return item
    cdef Node node = node_for(item)
    node.tape, node.scope, node.rule = tape, x.node.scope, COPY
    node.sources = (element_of(x, index),)
    tape.nodes.append(node)
    return wrap(node, item, node)


cdef write_item(Tracer x, index, source):
    value = x.get()
    if x.labels is not None or not is_array(value) or not is_basic(index):
        return hooks.scatter(x, index, source)
    if type(source) is not Tracer and not is_plain(source):
        source = hooks.as_array(source)
    item, given = value[index], value_of(source)
    if is_array(item) and is_array(given) and is_same_view(item, given):
        return  # as after `x[a:b] += y`
    cdef Tape tape = prepare_write(x, source)
    value[index] = given
    if tape is not None:
        place = region_of(x.node, item) if is_array(item) else element_of(x, index)
        record_write(tape, place, source, None)


cdef inline bint is_same_view(cnp.ndarray a, cnp.ndarray b) except -1:
    return (
        address(a) == address(b) and cnp.PyArray_SAMESHAPE(a, b)
        and strides_of(a) == strides_of(b) and dtype_of(a) is dtype_of(b)
    )


def write_with(Tracer x not None, source, forward, backward):
    """Any other write, ``forward(x, source)`` on plain values.

    ``backward(gradient)`` gives the gradient in the source, and undoes the write in that of `x`.
    """
    value, given = x.get(), value_of(source)
    cdef Tape tape = prepare_write(x, source)
    forward(value, given)
    if tape is not None:
        record_write(tape, region_of(x.node, value), source, backward)


cdef Tape prepare_write(Tracer x, source):
    """The tape on which to record it, if any."""
    cdef Tape tape = joined(tape_of(x.node), source)
    if x.node.exports:
        before_write(x.value)
        if x.node.exports and tape is not None:
            raise hooks.refuse(
                "a traced value is written into an array that compiled code or a plain view "
                "still refers to",
                "hand that code a copy",
            )
    if x.node.cells != NULL:
        move_cells(x.node, x.value)
    return tape


cdef move_cells(Node node, view):
    """Copies what the steps so far have kept of a buffer: each part, or else the whole, once."""
    cdef list cells = []
    cdef PyObject *link = node.cells
    cdef Py_ssize_t size = 0
    cdef Tracer cell, copy
    while link != NULL:
        cells.append(<Tracer>link)
        size += cnp.PyArray_SIZE((<Tracer>link).value)
        link = (<Tracer>link).next_cell
    cdef bint as_whole = size >= size_of(node.shape)
    if as_whole and cells:
        whole = array_at(view, node.origin, node.shape, node.strides, node.dtype, False)
        value = array_at(None, NULL, node.shape, node.strides, node.dtype, True)
        cnp.PyArray_CopyInto(value, whole)
        copy = recast(wrap(node, whole, node), value)
    for cell in cells:
        if not as_whole:
            copy = recast(cell, copy_of(cell.value))
        value = copy.value
        if as_whole and cell.place is not node:
            value = array_at(
                value, address(value) + (address(cell.value) - node.origin),
                shape_of(cell.value), strides_of(cell.value), dtype_of(cell.value), False,
            )
        cell.leave()
        cell.join(copy.node, value, copy.node if value is copy.value else None)


cdef record_write(Tape tape, Region place, source, backward):
    cdef Node write = Node.__new__(Node), target = place.node
    if span_of(place.shape, place.strides, place.dtype.itemsize) < 0:
        raise hooks.refuse("a write goes through a view whose elements overlap", "write to a copy")
    if is_active(source):
        write.sources = ((<Tracer>source).where(),)
        target.scope = max(target.scope, (<Tracer>source).node.scope)
    if target.tape is not tape:
        target.tape = tape
        tape.nodes.append(target)
    target.written = True
    write.rule, write.kept, write.detail = WRITE, (place,), backward
    tape.nodes.append(write)


@cython.no_gc
@cython.final
@cython.internal
cdef class Write(Rule):
    """The gradient in the region goes to what was written, and not to what stood there."""

    cdef backward(self, Sweep sweep, Node node, g, mask):
        cdef Region place = <Region>node.kept[0]
        if node.detail is not None:
            g = node.detail(sweep.shadow_of(place))
        else:
            g = sweep.withdraw(place)
        if node.sources is not None:
            sweep.send(<Place>node.sources[0], g)


cdef Rule WRITE = Write()


cdef object update(Elementwise rule, Tracer x, other):
    """`x += other` and its like."""
    if x.value is not None and not is_array(x.value):
        return by_symbol(rule, x, other)
    result = by_symbol(rule, x, other)
    if result is NotImplemented:
        return result
    cdef Tracer new
    if type(result) is Tracer and can_take_over(x, <Tracer>result):
        new = <Tracer>result
        x.leave()
        x.join(new.node, new.value, new.node)
        return as_updated(x, result)
    cdef cnp.dtype own = dtype_of(x.model()), given = dtype_of(model_of(result))
    if given is not own and not np.can_cast(given, own, "same_kind"):
        raise TypeError(
            f"Cannot cast ufunc '{rule.name}' output from {given!r} to {own!r} with casting rule "
            "'same_kind'"
        )
    if shape_of(model_of(result)) != shape_of(x.model()):
        raise ValueError(
            f"non-broadcastable output operand with shape {x.shape} doesn't match the broadcast "
            f"shape {result.shape}"
        )
    labels, x.labels = x.labels, None
    try:
        write_item(x, Ellipsis, result)
    finally:
        x.labels = labels
    return as_updated(x, result)


cdef inline Tracer as_updated(Tracer x, result):
    """`array += series` gives a Series of the array's memory."""
    if x.labels is not None or type(result) is not Tracer or (<Tracer>result).labels is None:
        return x
    cdef Tracer view = wrap(x.node, x.get(), None)
    view.labels = (<Tracer>result).labels
    return view


cdef inline object model_of(x):
    return (<Tracer>x).model() if type(x) is Tracer else x


cdef bint can_take_over(Tracer x, Tracer new) except -1:
    """If nothing else sees its buffer, a tracer can go over to the result in place of a write."""
    cdef Node old = x.node, node = new.node
    if x.place is not old or old.holders != 1 or old.exports or x.is_cell:
        return False
    if old.dtype is not node.dtype or old.shape != node.shape or not node.shape:
        return False
    if not old.pending and not cnp.PyArray_ISWRITEABLE(x.value):
        return False
    if old.pending or node.pending:  # a chain's result is in C's order
        return all([v is None or cnp.PyArray_IS_C_CONTIGUOUS(v) for v in (x.value, new.value)])
    return same_steps(old.shape, old.strides, node.strides)
