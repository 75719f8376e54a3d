# The steps that are elementwise ufuncs.

cdef enum:
    FEW = 256  # elements

cdef enum Kind:
    OTHER, SUM, DIFFERENCE, PRODUCT, QUOTIENT, NEGATION, EXPONENTIAL, RECIPROCAL, LOG, LOG1P

cdef dict KINDS = {
    "add": SUM, "subtract": DIFFERENCE, "multiply": PRODUCT, "divide": QUOTIENT,
    "negative": NEGATION, "exp": EXPONENTIAL, "reciprocal": RECIPROCAL, "log": LOG, "log1p": LOG1P,
}
cdef dict SYMBOLS = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul,
    "divide": operator.truediv, "floor_divide": operator.floordiv, "remainder": operator.mod,
    "power": operator.pow,
}


@cython.no_gc
@cython.final
cdef class Elementwise(Rule):
    """`reads` has, per operand, the bits of the operands that its gradient reads, or None if it
    has no gradient. A rule has a `name` if it can be a step of a chain. A `quiet` one never warns.
    """

    cdef readonly object function, name
    cdef readonly tuple reads
    cdef readonly bint quiet
    cdef public bint is_real  # whether it has no derivative for complex operands
    cdef readonly float cost
    cdef Kind kind
    cdef object symbol
    cdef tuple gradients
    cdef dict dtypes  # of the result, by those of the operands

    def __init__(self, function, name, tuple reads, bint selects, float cost, bint quiet=False):
        self.function, self.name, self.reads, self.selects = function, name, reads, selects
        self.cost, self.quiet, self.dtypes = cost, quiet, {}
        self.kind, self.symbol = KINDS.get(name, OTHER), SYMBOLS.get(name)

    def __call__(self, *operands):
        return apply_elementwise(self, operands, None)

    def result(self, value, *operands):
        """A value that was computed in another way, with this rule's derivatives."""
        cdef Tape tape = common_tape(operands)
        return value if tape is None else self.trace(tape, value, operands)

    @property
    def is_selection(self):
        return self.selects

    cdef object run(self, tuple values):
        if not self.quiet:
            return self.function(*values)
        with np.errstate(all="ignore"):
            return self.function(*values)

    cdef uint64_t needs(self, Tape tape, tuple operands) except? 0:
        cdef uint64_t reads = 0
        cdef Py_ssize_t k
        for k in range(len(operands)):
            x = operands[k]
            if type(x) is Tracer and (<Tracer>x).node.tape is tape and self.reads[k] is not None:
                reads |= <uint64_t>self.reads[k]
        return reads

    cdef object trace(self, Tape tape, value, tuple operands):
        for x in operands if self.is_real else ():
            x = value_of(x)
            if type(x) is not int and type(x) is not bool and dtype_of(x).kind == b"c":
                raise hooks.refuse(f"{self.name} has no derivative rule for complex values")
        if self.kind == QUOTIENT or self.kind >= RECIPROCAL:
            twin = stable_twin(self.kind, operands)
            if twin is not None:
                value_of(twin)  # a pending step is not on the tape
                return traced(tape, COPY, value, (twin,), 0)
        return traced(tape, self, value, operands, self.needs(tape, operands))

    cdef object gradient(self, Py_ssize_t position):
        if self.gradients is None:
            self.gradients = hooks.gradients_of(self.function)
        return self.gradients[position]

    cdef backward(self, Sweep sweep, Node node, g, mask):
        cdef Py_ssize_t k
        cdef Place source
        if type(g) is float and not sweep.lifted and self.kind != OTHER and self.kind <= NEGATION:
            if self.backward_floats(sweep, node, PyFloat_AS_DOUBLE(g)):
                return
        cdef list wanted = []
        for k in range(len(node.sources)):
            source = <Place>node.sources[k]
            if not sweep.wants(source) or self.reads[k] is None:
                continue
            if sweep.tainting and not self.selects:
                sweep.send(source, g)
            elif node.detail is not None and not sweep.tainting:
                sweep.send(source, scaled(node.detail[k], g))
            elif (self.kind == SUM or self.kind == DIFFERENCE and k == 0) and (
                source.shape == node.shape or sweep.traced
            ):
                sweep.send(source, g)
            else:
                wanted.append(k)
        if not wanted:
            return

        g = typed(g, node)
        cdef list operands = sweep.operands(node, g)
        if sweep.traced:
            for k in wanted:
                term = self.gradient(k)(g, *operands)
                sweep.send(<Place>node.sources[k], term if mask is None else where(mask, term, 0))
        elif mask is None and self.name is not None and needs_no_sum(node, wanted):
            for k in wanted:
                sweep.send(<Place>node.sources[k], self.gradient(k)(g, *operands))
        else:
            keywords = {} if mask is None else {"where": mask}
            found = list(vjp(self.function, g, *operands, wrt=tuple(wanted), **keywords))
            for k in wanted:
                term, found[k] = found[k], None
                sweep.send(<Place>node.sources[k], term)

    cdef bint backward_floats(self, Sweep sweep, Node node, double g) except -1:
        """Arithmetic on scalars. Returns whether the operands were floats."""
        cdef double[2] x
        cdef Py_ssize_t k
        for k in range(len(node.kept)):
            value = plain(node.kept[k])
            if not isinstance(value, float) and type(value) is not int:
                return False
            x[k] = value
        cdef double first = g, second = g
        if self.kind == DIFFERENCE:
            second = -g
        elif self.kind == NEGATION:
            first = -g
        elif self.kind == PRODUCT:
            first, second = g * x[1], g * x[0]
        elif self.kind == QUOTIENT:
            if not (1e-150 < abs(x[1]) < 1e150 and abs(x[0]) < 1e150):
                return False  # the kernel keeps the slope from overflowing on the way
            first, second = g / x[1], -g * (x[0] / x[1] / x[1])
        for k in range(len(node.kept)):
            if sweep.wants(<Place>node.sources[k]):
                sweep.send(<Place>node.sources[k], second if k else first)
        return True


cdef inline bint needs_no_sum(Node node, list wanted) except -1:
    """And no more than one pass over large operands."""
    for k in wanted:
        if (<Place>node.sources[<Py_ssize_t>k]).shape != node.shape:
            return False
    return len(wanted) == 1 or size_of(node.shape) <= FEW


cdef inline object typed(g, Place place):
    """The gradient in a real scalar is held as a Python float, whatever its dtype."""
    return scalar_type(place.dtype)(g) if type(g) is float else g


cdef object scaled(gradient, g):
    """For a `g` that is one number throughout."""
    factor = g.item(0)
    return gradient if factor == 1 else multiply(gradient, factor)


cdef inline object by_symbol(Elementwise rule, a, b):
    other = b if type(a) is Tracer else a
    if type(other) is not Tracer and not is_plain(other) and not hooks.is_operand(other):
        return NotImplemented
    return apply_elementwise(rule, (a, b), rule.symbol)


cdef object apply_elementwise(Elementwise rule, tuple operands, symbol):
    """`symbol` is Python's operator, which on scalars has its own types and errors."""
    cdef Tape tape = None
    cdef Py_ssize_t largest = -1
    cdef double most = 1  # elements
    for x in operands:
        value = x
        if type(x) is Tracer:
            if (<Tracer>x).labels is not None:
                return hooks.call_with_others(rule, operands)
            tape, value = joined(tape, x), (<Tracer>x).value
        elif not is_plain(x):
            return hooks.call_with_others(rule, operands)
        if value is None:
            largest, most = 1, FEWEST_DEFERRED
        elif is_array(value):
            largest = max(largest, cnp.PyArray_SIZE(value))
            most *= cnp.PyArray_SIZE(value)
    if tape is not None and not tape.first_order:
        result = squared_magnitude(rule, operands, symbol)
        if result is not None:
            return result
    if most >= FEWEST_DEFERRED and tape is not None and rule.name is not None:
        result = None if ends_spelling(rule.kind, operands) else defer(tape, rule, operands)
        if result is not None:
            return result
    cdef tuple values = (
        (value_of(operands[0]), value_of(operands[1])) if len(operands) == 2
        else tuple([value_of(x) for x in operands])
    )
    result = symbol(*values) if largest < 0 and symbol is not None else rule.run(values)
    if tape is not None:
        return rule.trace(tape, result, operands)
    return traceable(result) if any([type(x) is Tracer for x in operands]) else result
