# Sums and means, whose gradient is a broadcast view.

cdef object numpy_sum = np.sum, numpy_mean = np.mean


cdef object usual_total(Tracer x, bint averages, tuple arguments, dict keywords):
    """None if the call has more than one axis and `keepdims`, or needs care."""
    cdef tuple shape = shape_of(x.model())
    axis, keepdims = keywords.get("axis"), keywords.get("keepdims", False)
    if len(keywords) != ("axis" in keywords) + ("keepdims" in keywords):
        return None
    if arguments:
        if len(arguments) > 1 or "axis" in keywords:
            return None
        axis = arguments[0]
    if type(keepdims) is not bool or not shape or 0 in shape or x.dtype.itemsize == 2:
        return None
    if axis is not None:
        if type(axis) is not int or not -len(shape) <= axis < len(shape):
            return None
        axis = (axis + len(shape) if axis < 0 else axis,)
    return total(x, axis, keepdims, averages)


cpdef total(Tracer x, axis, bint keepdims, bint averages):
    """`axis` is None, or a tuple of distinct axes that are not negative."""
    cdef Tape tape = tape_of(x.node)
    cdef tuple shape = shape_of(x.model()), kept_shape = None
    cdef Place source
    if axis is not None and len(axis) == len(shape):
        axis = None
    if tape is not None and x.node.pending and not x.node.recomputed:
        value, source = sum_of_chain(tape, x.node, axis, keepdims)
    else:
        value = add_reduce(x.get(), axis, None, None, keepdims)
        source = x.where()
    if axis is not None:
        kept_shape = tuple([1 if k in axis else n for k, n in enumerate(shape)])
    count = 1
    if averages:
        count = size_of(shape if axis is None else tuple([shape[k] for k in axis]))
        value = value / count
    if tape is None:
        return traceable(value)
    cdef Node node = node_for(value)
    node.tape, node.scope, node.rule = tape, node_of(source).scope, SUMMATION
    node.sources, node.detail = (source,), (kept_shape, count)
    tape.nodes.append(node)
    return wrap(node, value, node)


@cython.no_gc
@cython.final
@cython.internal
cdef class Summation(Rule):
    cdef backward(self, Sweep sweep, Node node, g, mask):
        cdef Place source = <Place>node.sources[0]
        kept_shape, count = <tuple>node.detail
        if count > 1:
            g = g / count
        g = typed(g, node)
        if kept_shape is not None:
            g = g.reshape(kept_shape)
        sweep.send(source, spread(g, source.shape) if source.shape else g)


cdef Rule SUMMATION = Summation()


cdef object spread(g, tuple shape):
    if type(g) is not Tracer:
        return spread_plain(g, shape)
    cdef Tracer x = g
    if not is_array(x.get()):
        g = recast(x, np.array(x.value))
        x = g
    return wrap(x.node, spread_plain(x.value, shape), None)
