# The way back along the tape.
#
# A zero that comes from a selection must stay zero through an infinite slope, and no other zero
# may. So if a plain sweep ends in NaN, a second one sends NaN back from the elements that count,
# to learn which those are at each step, and a third leaves out the others.

cdef object errstate = np.errstate


@cython.no_gc
@cython.final
@cython.internal
cdef class Sweep(Shadows):
    cdef bint lifted  # whether the kept values are handed to the rules as tracers
    cdef bint probing  # whether its result is only looked at
    cdef dict masks  # by node: which elements count if not all do, or False if none does

    cdef object operand(self, kept):
        cdef Tracer x
        if type(kept) is not Tracer or not self.lifted:
            return plain(kept)
        x = <Tracer>kept
        return wrap(x.node, x.get(), x.place) if x.node.tape is not None else x.get()

    cdef list operands(self, Node node, g):
        """A small `g` may stand for an operand that is not read, which is the quickest."""
        cdef list found = []
        cdef Py_ssize_t k
        cdef Place source
        for k in range(len(node.kept)):
            source = <Place>node.sources[k]
            if node.kept[k] is not None or source is None:
                found.append(self.operand(node.kept[k]))
            elif is_array(g) and cnp.PyArray_SIZE(g) <= FEW and (
                source.dtype is node.dtype and source.shape == node.shape
            ):
                found.append(g)
            else:
                found.append(stand_in(source.shape, source.dtype))
        return found

    cdef list run(self, Scope scope, list outputs, list seeds):
        cdef list nodes = scope.tape.nodes, written = []
        cdef Py_ssize_t k
        cdef Node node
        self.scope, self.owned = scope.number, set()
        try:
            for output, seed in zip(outputs, seeds):
                if seed is not None and is_active(output):
                    self.send((<Tracer>output).where(), seed)
            for k in range(scope.end - 1, scope.start - 1, -1):
                node = <Node>nodes[k]
                if node.rule is WRITE:
                    written.append((<Region>node.kept[0]).node)
                    if (<Region>node.kept[0]).node.gradient is not None:
                        WRITE.backward(self, node, None, None)
                elif node.gradient is not None:
                    self.step(node, self.take(node))
            return [self.result(node) for node in scope.variables]
        except BaseException:
            for node in nodes:
                node.gradient = None
            raise
        finally:
            for node in written:  # it may be older than the scope
                node.gradient = None

    cdef inline step(self, Node node, g):
        if node.rule is None:
            return
        if self.tainting:
            return self.taint(node, g)
        mask = None if self.masks is None else self.masks.get(node)
        if mask is not False:
            node.rule.backward(self, node, g, mask)

    cdef taint(self, Node node, g):
        cdef Rule rule = node.rule
        mask = None
        if type(g) is not list and g is not EVERYWHERE:
            mask = not_equal(g, 0)
            if not mask.any():
                self.masks[node] = False
                return
            if mask.all():
                mask = None
            else:
                self.masks[node] = mask
        if rule is PART or not rule.opaque and (rule.selects or mask is not None):
            rule.backward(self, node, full_taint(node) if g is EVERYWHERE else g, mask)
        elif rule is not STALE:
            for source in node.sources:
                self.send(<Place>source, EVERYWHERE)

    cdef object result(self, Node node):
        """An array that is the caller's own."""
        if self.tainting or node.gradient is None:
            node.gradient = None
            return None
        cdef bint is_own = node.strides is None or self.has_shadow(node)
        g = self.take(node)
        if type(g) is Tracer:
            return g if is_own and node.strides is not None else copied(g)
        return typed(g, node) if is_own else np.array(g)


cdef bint has_nan(list gradients) except -1:
    cdef Py_ssize_t k
    for g in gradients:
        if is_array(g) and dtype_of(g) is DOUBLE and cnp.PyArray_SIZE(g) <= FEW:
            for k in range(cnp.PyArray_SIZE(g)):
                if isnan((<double *>address(g))[k]):
                    return True
        elif g is not None and not_equal(g, g).any():
            return True
    return False


@cython.no_gc
@cython.final
cdef class Scope:
    """One differentiation. Those that are nested share the tape, and differ in their variables.

    `is_swept_once` promises that no sweep of this scope is recorded, unless it is nested.
    """

    cdef readonly Tape tape
    cdef readonly bint is_nested
    cdef int number
    cdef list variables
    cdef Py_ssize_t start, end
    cdef bint is_swept_once, outer_first_order

    def __init__(self, bint is_swept_once=True):
        self.is_swept_once, self.variables = is_swept_once, []

    def __enter__(self):
        self.tape = current_tape()
        self.is_nested = self.tape is not None
        if not self.is_nested:
            self.tape = per_thread.tape = Tape()
        self.tape.scopes += 1
        self.number, self.outer_first_order = self.tape.scopes, self.tape.first_order
        self.tape.first_order = self.is_swept_once and not self.is_nested
        self.start = len(self.tape.nodes)
        return self

    def __exit__(self, *exception):
        self.tape.first_order = self.outer_first_order
        if not self.is_nested:
            per_thread.tape = None
            self.tape.close()

    def variable(self, x):
        """A copy of a float array or scalar, in which to differentiate."""
        value = value_of(x)
        value = copy_of(value) if is_array(value) else value
        cdef Node node = node_for(value)
        if joined(self.tape, x) is self.tape and is_active(x):
            record(self.tape, node, COPY, (x,), 0)
        else:
            node.tape = self.tape
            self.tape.nodes.append(node)
        node.scope, self.start = self.number, len(self.tape.nodes)
        self.variables.append(node)
        return wrap(node, value, node)

    def finish(self, outputs):
        """Ends the recording, with these values computed."""
        for x in outputs:
            joined(self.tape, x)
            value_of(x)
        self.end = len(self.tape.nodes)
        check_constants(self.tape, self.number)

    def pull_back(
        self, list outputs, list seeds, *, bint traced, bint lifted, bint selected=False,
        bint probing=False,
    ):
        """Per variable, its gradient or None. A `traced` sweep is recorded, and follows the values
        of outer scopes too if it is `lifted`. If `selected`, the seeds' zeros are a selection."""
        cdef Sweep sweep = Sweep()
        sweep.traced, sweep.lifted, sweep.probing = traced, lifted, probing
        with errstate(all="ignore"):
            # A finite gradient may have a NaN for its derivative, so a recorded sweep takes care.
            if not traced:
                found = self.sweep_plainly(sweep, outputs, seeds)
                if not has_nan(found):
                    return found
            sweep.masks = self.find_masks(outputs, seeds, selected)
            if traced:
                return sweep.run(self, outputs, seeds)
            return self.sweep_plainly(sweep, outputs, seeds) if sweep.masks else found

    cdef list sweep_plainly(self, Sweep sweep, list outputs, list seeds):
        """With no tape, in case a user's rule differentiates something itself."""
        per_thread.tape = None
        try:
            return sweep.run(self, outputs, seeds)
        finally:
            per_thread.tape = self.tape

    cdef dict find_masks(self, list outputs, list seeds, bint selected):
        cdef Sweep sweep = Sweep()
        sweep.tainting, sweep.probing, sweep.masks = True, True, {}
        taints = [x if selected or x is None else EVERYWHERE for x in seeds]
        self.sweep_plainly(sweep, outputs, taints)
        return sweep.masks
