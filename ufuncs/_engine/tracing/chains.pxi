# An elementwise step on large arrays waits until its value is needed. It then runs as one fused
# program together with the waiting steps that it reads, and so does their gradient.

cdef enum:
    FEWEST_DEFERRED = 4096  # elements
    MOST_STEPS = 64
    MOST_LEAVES = 24  # which leaves a fused ufunc room for the seeds of higher derivatives

cdef float WORTH_STORING = 8  # additions per element


cdef object defer(Tape tape, Elementwise rule, tuple operands):
    """The tracer of a pending step; None if the step is to be computed now."""
    cdef list models = [model_of(x) for x in operands]
    cdef tuple shape = ()
    for model in models:
        if is_array(model) and not is_in_c_order(model):
            return None
        shape = broadcast_shape(shape, shape_of(model))
        if shape is None:
            return None
    if size_of(shape) < FEWEST_DEFERRED:
        return None
    dtype = result_dtype(rule, models)
    errors = np.geterr()
    if dtype is None or not {"ignore", "warn"}.issuperset(errors.values()):
        return None
    if warnings.filters is not tape.filters:  # `catch_warnings` would end before the step ran
        return None

    cdef Node node = Node.__new__(Node), inner
    node.tape, node.rule, node.shape, node.dtype = tape, rule, shape, dtype
    node.pending, node.detail, node.weight, node.cost = True, errors, 1, rule.cost
    for x in operands:
        node.weight += 1
        if type(x) is not Tracer or (<Tracer>x).node.tape is not tape:
            continue
        inner = (<Tracer>x).node
        node.scope = max(node.scope, inner.scope)
        if inner.pending and (inner.shape != shape or inner.detail != errors):
            compute(inner)
        if inner.pending:
            node.weight, node.cost = node.weight + inner.weight, node.cost + inner.cost
    node.kept = tuple([keep(tape, x) for x in operands])
    if node.weight > MOST_LEAVES:
        limit_chain(node)
    return wrap(node, None, node)


cdef tuple broadcast_shape(tuple a, tuple b):
    """None if they do not fit."""
    if len(a) < len(b):
        a, b = b, a
    if not b or a == b:
        return a
    cdef list lengths = list(a)
    cdef Py_ssize_t k, extra = len(a) - len(b)
    for k in range(len(b)):
        if lengths[extra + k] == 1:
            lengths[extra + k] = b[k]
        elif b[k] != 1 and b[k] != lengths[extra + k]:
            return None
    return tuple(lengths)


cdef object result_dtype(Elementwise rule, list models):
    """None unless a fused program can have this step."""
    key = tuple([type(x) if is_python_number(x) else dtype_of(x) for x in models])
    if key not in rule.dtypes:
        rule.dtypes[key] = hooks.fusable_dtype(rule.function, key)
    return rule.dtypes[key]


cdef limit_chain(Node node):
    cdef Chain chain = Chain(node, False)
    if len(chain.steps) > MOST_STEPS or len(chain.leaves) > MOST_LEAVES:
        for x in node.kept:
            value_of(x)
        chain = Chain(node, False)
    node.weight = len(chain.steps) + len(chain.leaves)


@cython.no_gc
@cython.final
@cython.internal
cdef class Chain:
    """Its steps are tuples of a rule and its operands. Each of those is the number of an earlier
    step, -1 less that of a leaf, or a tuple that holds a constant."""

    cdef list steps, leaves, inner
    cdef dict known
    cdef bint will_run

    def __cinit__(self, Node node, bint will_run):
        self.steps, self.leaves, self.inner, self.known = [], [], [], {}
        self.will_run = will_run
        self.add_step(node)

    cdef object add_step(self, Node node):
        cdef list step = [node.rule]
        cdef Py_ssize_t k
        for k in range(len(node.kept)):
            x = node.kept[k]
            # Whole powers and the logistic function are known by their constants.
            if (type(x) is int or type(x) is float) and (
                x == 1 or node.rule is POWER and k == 1 and 0 < abs(x) <= 16 and 2 * x % 1 == 0
            ):
                step.append((x,))
            else:
                step.append(self.reference(x))
        self.steps.append(tuple(step))
        self.inner.append(node)
        return len(self.steps) - 1

    cdef object reference(self, x):
        cdef Node node = (<Tracer>x).node if type(x) is Tracer else None
        if node is None:
            key = x if type(x) is Constant else (type(x), repr(x))
        elif (<Tracer>x).place is node:
            key = node
        else:
            view = (<Tracer>x).value
            key = (node, <size_t>address(view), shape_of(view), strides_of(view), dtype_of(view))
        found = self.known.get(key)
        if found is not None:
            return found
        if node is not None and node.pending:
            if self.will_run and node.recomputed and node.cost >= WORTH_STORING:
                compute(node)
            else:
                found = self.known[key] = self.add_step(node)
                return found
        self.leaves.append(x)
        found = self.known[key] = -len(self.leaves)
        return found

    cdef Elementwise rule(self):
        cdef Node node
        for node in self.inner:
            node.recomputed = True
        return hooks.chain_rule(tuple(self.steps), len(self.leaves))


cdef compute(Node node):
    cdef Chain chain = Chain(node, True)
    cdef Elementwise rule = <Elementwise>node.rule
    cdef tuple operands = node.kept
    if len(chain.steps) > 1:
        rule, operands = chain.rule(), tuple(chain.leaves)
    cdef tuple values = tuple([plain(x) for x in operands])
    if node.detail == np.geterr():
        value = rule.run(values)
    else:
        with np.errstate(**node.detail):
            value = rule.run(values)

    describe(node, value)
    node.forget()
    node.pending = False
    if node.owner != NULL:
        (<Tracer>node.owner).value = value
    cdef PyObject *link = node.cells
    while link != NULL:
        (<Tracer>link).value = value
        link = (<Tracer>link).next_cell
    record_chain(node.tape, node, rule, operands, rule.needs(node.tape, operands))


cdef record_chain(Tape tape, Node node, Elementwise rule, tuple operands, uint64_t reads):
    """A constant that is not kept has had its last use."""
    cdef Py_ssize_t k
    for k in range(len(operands)):
        if type(operands[k]) is Constant and not (tape.is_open and reads >> k & 1):
            (<Constant>operands[k]).check()
    if tape.is_open:
        record(tape, node, rule, operands, reads)


cdef object sum_of_chain(Tape tape, Node pending, axis, bint keepdims):
    """The sums of a pending step's elements, which are not stored; and a node for those."""
    cdef Chain chain = Chain(pending, True)
    cdef Elementwise rule = chain.rule()
    cdef tuple operands = tuple(chain.leaves), values = tuple([plain(x) for x in operands])
    cdef uint64_t reads = rule.needs(tape, operands)
    cdef Node node = Node.__new__(Node)
    node.shape, node.dtype, node.strides = pending.shape, pending.dtype, ()
    found = None
    if axis is None and not keepdims and tape.first_order:
        wanted = tuple([k for k, x in enumerate(operands) if is_active(x)])
        found = hooks.sum_with_gradients(rule, values, wanted, node.shape)
    if found is not None:
        total, node.detail = scalar_type(node.dtype)(found[0]), found[1]
        reads = reads if rule.selects else 0
    else:
        with np.errstate(**pending.detail):
            total = rule.function.sum(*values, axis=axis, keepdims=keepdims)
    record_chain(tape, node, rule, operands, reads)
    return total, node
