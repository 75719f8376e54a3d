# The steps whose rules are written in Python.

@cython.no_gc
cdef class Operation(Rule):
    """See `_autodiff/programs/operations.py`. `reads` has, for each backward function, the bits
    of what it reads: the lowest for the result, and the others for the operands."""

    cdef readonly object forward
    cdef tuple backwards, reads
    cdef object together
    cdef bint spreads_nan, elementwise

    def __init__(
        self, forward, tuple backwards, together, tuple reads, bint selects, bint opaque,
        bint spreads_nan, bint elementwise,
    ):
        self.forward, self.backwards, self.together, self.reads = (
            forward, backwards, together, reads
        )
        self.selects, self.opaque = selects, opaque
        self.spreads_nan, self.elementwise = spreads_nan, elementwise

    def __call__(self, *operands, **options):
        for x in operands:
            if type(x) is not Tracer and not is_plain(x):
                operands = tuple([hooks.as_operand(y) for y in operands])
                break
        cdef Tape tape = common_tape(operands)
        cdef list values = [value_of(x) for x in operands]
        result = self.forward(*values, **options)
        cdef bint is_several = isinstance(result, tuple)
        if tape is None and not any([type(x) is Tracer for x in operands]):
            return result
        cdef list results = [unshared(y, values) for y in (result if is_several else (result,))]
        if tape is None:
            results = [traceable(y) for y in results]
        else:
            self.trace(tape, results, operands, options, is_several)
        if not is_several:
            return results[0]
        return tuple(results) if type(result) is tuple else type(result)(*results)

    cdef trace(self, Tape tape, list results, tuple operands, dict options, bint is_several):
        """Turns the results into tracers."""
        cdef uint64_t reads = 0
        cdef Py_ssize_t k
        if self.together is not None:
            reads = self.reads[0]
        for k in range(min(len(operands), len(self.backwards))):
            if self.backwards[k] is not None and is_active(operands[k]):
                reads |= <uint64_t>self.reads[k]
        if not is_several and not can_be_traced(results[0]):
            return
        cdef Node node = Node.__new__(Node) if is_several else node_for(results[0]), part
        record(tape, node, self, operands, reads >> 1 | reads & <uint64_t>1 << 63)
        for k in range(len(results)):
            y = results[k]
            if not is_several:
                results[k] = wrap(node, y, node)
            elif is_plain(y) and can_be_traced(y):
                part = node_for(y)
                part.tape, part.scope, part.rule = tape, node.scope, PART
                part.detail = (node, k, len(results))
                tape.nodes.append(part)
                results[k] = wrap(part, y, part)
        kept = [keep(tape, y) if reads & 1 else outline(y) for y in results]
        node.detail = (options, kept if is_several else kept[0])

    cdef backward(self, Sweep sweep, Node node, g, mask):
        options, kept = <tuple>node.detail
        if type(kept) is list:
            g, y = tuple(g), tuple([sweep.operand(x) for x in kept])
        else:
            g, y = typed(g, node), sweep.operand(kept)
        cdef list operands = sweep.operands(node, None)
        cdef list wanted = [sweep.wants(<Place>source) for source in node.sources]
        cdef Py_ssize_t k
        if mask is not None and self.spreads_nan:
            y, operands = hooks.without_idle_nans(self.forward, mask, y, operands, options)
        found = None
        if self.together is not None:
            found = self.together(g, wanted, y, *operands, **options)
        for k in range(len(wanted)):
            if not wanted[k]:
                continue
            if found is not None:
                gradient = found[k]
            elif self.backwards[k] is not None:
                gradient = self.backwards[k](g, y, *operands, **options)
            else:
                continue
            if mask is not None and self.elementwise:
                gradient = where(mask, gradient, 0)
            if gradient is not None:
                sweep.send(<Place>node.sources[k], gradient)


cdef object unshared(y, list operands):
    """A result that can be a buffer of its own."""
    if not is_array(y):
        return y
    if not is_dense(y) or not cnp.PyArray_ISWRITEABLE(y):
        return copy_of(y)
    owner = owner_of(y)
    for x in operands:
        if is_array(x) and owner_of(x) is owner:
            return copy_of(y)
    return y


cdef inline object owner_of(array):
    while is_array(array) and cnp.PyArray_BASE(array) != NULL:
        array = <object>cnp.PyArray_BASE(array)
    return (<Export>array).array if type(array) is Export else array


@cython.no_gc
@cython.final
@cython.internal
cdef class Part(Rule):
    """One of a step's several results."""

    cdef backward(self, Sweep sweep, Node node, g, mask):
        cdef Node whole
        whole, position, count = <tuple>node.detail
        if whole.gradient is None:
            whole.gradient = [None] * count
        whole.gradient[position] = typed(g, node)


cdef Rule PART = Part()
