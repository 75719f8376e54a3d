# The tape lists, in order, each value that depends on a variable and each write into one.
#
# None of these classes is known to the garbage collector, which would walk a long tape again and
# again. Closing a tape breaks its cycles.

cdef object per_thread = threading.local()


@cython.no_gc
cdef class Rule:
    """How a step passes a gradient on."""

    cdef bint selects  # whether its result may ignore some elements of an operand
    cdef bint opaque  # whether it must see true gradients only

    cdef backward(self, Sweep sweep, Node node, g, mask):
        """Only the elements within `mask` count, unless that is None."""
        sweep.send(<Place>node.sources[0], g)


cdef Rule COPY = Rule()


@cython.no_gc
@cython.final
@cython.internal
cdef class Stale(Rule):
    """Stands for the steps of a tape that has been closed."""

    cdef backward(self, Sweep sweep, Node node, g, mask):
        if not sweep.probing and np.any(value_of(g)):
            raise hooks.refuse(
                "the result depends on a value that was kept from an earlier differentiation",
                "compute it afresh, or keep gradients.stop_gradient(value)",
            )


cdef Rule STALE = Stale()


@cython.no_gc
@cython.internal
cdef class Place:
    """Where a gradient goes. A scalar has no strides."""

    cdef tuple shape, strides
    cdef cnp.dtype dtype


@cython.no_gc
@cython.final
@cython.internal
cdef class Region(Place):
    """A view of a buffer. Its gradient has the same offset and strides in the buffer's."""

    cdef Node node
    cdef Py_ssize_t offset


@cython.no_gc
@cython.final
@cython.internal
cdef class Node(Place):
    """A scalar or a buffer, and the step that made it. It does not keep the value alive."""

    cdef Tape tape  # None while it depends on no variable
    cdef int scope  # the newest scope on whose variables it depends
    cdef Rule rule
    cdef tuple sources  # per operand, its place, or None for a constant
    cdef tuple kept  # per operand, what the rule will read
    cdef object detail
    cdef object gradient

    cdef char *origin
    cdef int holders  # the tracers of it and of its views, but for cells
    cdef int exports  # the plain arrays of it that have been handed out
    cdef bint written
    cdef PyObject *cells  # the first of a linked list

    cdef bint pending  # whether it is a step of a chain that has not been computed
    cdef bint recomputed  # whether another chain has computed it on the way
    cdef int weight  # at least the steps and leaves of its chain
    cdef float cost
    cdef PyObject *owner  # the tracer that waits for the value

    cdef inline void forget(self) noexcept:
        self.rule, self.sources, self.kept = None, None, None
        self.detail = self.gradient = None


cdef inline Node node_of(Place place):
    return <Node>place if type(place) is Node else (<Region>place).node


@cython.no_gc
@cython.final
cdef class Tape:
    cdef list nodes
    cdef bint is_open
    cdef readonly bint first_order  # whether what is recorded now is swept with plain values only
    cdef int scopes  # how many have been opened
    cdef dict copies  # of small constants
    cdef object watched  # the large ones
    cdef list callbacks
    cdef object filters  # of warnings, when it was opened
    cdef public object refusal
    cdef public object labels
    cdef readonly list equalities
    cdef public bint has_custom_rules

    def __cinit__(self):
        self.nodes, self.is_open, self.copies = [], True, {}
        self.callbacks, self.equalities, self.filters = [], [], warnings.filters

    cdef close(self):
        self.is_open = False
        try:
            while self.callbacks:
                self.callbacks.pop()()
        finally:
            # From the end, so that freeing one node never leads on to a long line of others.
            while self.nodes:
                (<Node>self.nodes.pop()).forget()
            self.copies = self.watched = self.refusal = self.labels = self.equalities = None


cpdef Tape current_tape():
    return getattr(per_thread, "tape", None)


def at_close(callback):
    """Has it called when this thread's outermost differentiation ends."""
    cdef Tape tape = current_tape()
    if tape is None:
        callback()
    else:
        tape.callbacks.append(callback)


cdef inline Tape tape_of(Node node):
    """None if the node is a constant."""
    if node.tape is None or node.tape.is_open:
        return node.tape
    return adopt(node)


cdef Tape adopt(Node node):
    cdef Tape tape = current_tape()
    if tape is not None:
        if node.pending:
            compute(node)
        node.tape, node.scope, node.rule = tape, 1, STALE
        tape.nodes.append(node)
    return tape


cdef inline Tape joined(Tape tape, x):
    """The tape of a step that has this operand too."""
    if type(x) is not Tracer:
        return tape
    cdef Tape own = tape_of((<Tracer>x).node)
    if own is None or own is tape:
        return tape
    if tape is None:
        return own
    raise hooks.refuse(
        "a step mixes values from the differentiations of two threads",
        "nest the calls within one thread",
    )


cdef inline Tape common_tape(tuple operands):
    cdef Tape tape = None
    for x in operands:
        tape = joined(tape, x)
    return tape


cdef Node node_for(value):
    """An array must be dense, and shared with nothing."""
    cdef Node node = Node.__new__(Node)
    describe(node, value)
    return node


cdef inline describe(Node node, value):
    node.dtype, node.shape = dtype_of(value), shape_of(value)
    if is_array(value):
        node.strides, node.origin = strides_of(value), address(value)
    if node.dtype.type_num in (cnp.NPY_LONGDOUBLE, cnp.NPY_CLONGDOUBLE):
        raise hooks.refuse("longdouble has no derivatives here", "compute in float64")


cdef record(Tape tape, Node node, Rule rule, tuple operands, uint64_t reads):
    """Puts a step on the tape. It keeps the scalars, and the arrays whose bits are set.

    The last bit stands for all further operands.
    """
    cdef Py_ssize_t k
    cdef list sources = [], kept = []
    cdef Tracer tracer
    for k in range(len(operands)):
        x = operands[k]
        is_read = reads >> min(k, 63) & 1
        if type(x) is Tracer and (<Tracer>x).node.tape is tape:
            tracer = <Tracer>x
            sources.append(tracer.where())
            node.scope = max(node.scope, tracer.node.scope)
            kept.append(keep(tape, x) if is_read or tracer.node.strides is None else None)
        else:
            sources.append(None)
            kept.append(keep(tape, x) if is_read else outline(x))
    node.tape, node.rule, node.sources, node.kept = tape, rule, tuple(sources), tuple(kept)
    tape.nodes.append(node)


cdef inline object outline(x):
    value = plain(x)
    return stand_in(shape_of(value), dtype_of(value)) if is_array(value) else value


cdef object keep(Tape tape, x):
    """The operand in a form that no later write changes."""
    if type(x) is Tracer:
        if (<Tracer>x).node.exports:
            return constant_for(tape, (<Tracer>x).value)
        return (<Tracer>x).cell()
    return constant_for(tape, x) if is_array(x) else x


cdef inline object plain(x):
    """The value of an operand, or of what has been kept of one."""
    if type(x) is Tracer:
        return (<Tracer>x).get()
    return (<Constant>x).value if type(x) is Constant else x


cpdef object value_of(x):
    return (<Tracer>x).get() if type(x) is Tracer else x


cpdef bint is_active(x) except -1:
    """Whether it is a tracer that depends on a variable."""
    return type(x) is Tracer and tape_of((<Tracer>x).node) is not None
