# One expression. Its steps read slots: first the values that the code passes, then the steps'.

cpdef enum Kind:
    CONSTANT  # its detail
    ATTRIBUTE  # of its operand, by its detail
    ITEM
    TUPLE
    SLICE
    OPERATOR  # its detail, called with its operands
    CALL  # of its first operand

cdef enum:
    MOST_MISSES = 8  # in a row, after which a site that has never fused switches itself off
    LARGE = 1 << 17  # elements
    FEWEST_WRITTEN_DIRECTLY = 4096

cdef object per_thread = threading.local()
cdef object Ufunc = np.ufunc, Dispatcher = type(np.where), Builtin = type(abs)
cdef tuple FLAGS = ("divide", "over", "under", "invalid")
cdef object attempt_fused


def connect(attempt):
    global attempt_fused
    attempt_fused = attempt


cdef list handed_over():
    """Values on their way from one hook to the next, which the program's code never separates."""
    stack = getattr(per_thread, "stack", None)
    if stack is None:
        stack = per_thread.stack = []
    return stack


def next_value():
    return handed_over().pop()


@cython.final
cdef class Step:
    cdef readonly Kind kind
    cdef readonly object detail
    cdef readonly tuple operands

    def __cinit__(self, Kind kind, detail, tuple operands):
        self.kind, self.detail, self.operands = kind, detail, operands


@cython.final
cdef class Plan:
    """For one way in which the steps have turned out. `program` is None until it pays."""

    cdef public object program
    cdef public double credit  # the nanoseconds that it would have saved
    cdef int pause


cdef class Site:
    """A subclass gives `compile(plan, ...)` and `switch_off()`, and has the attribute `on`.

    The first `held` values have been computed for the attempt, so if that is given up, `next_value`
    hands them back. `value` is the slot of the result. `reduction` is None, or the slots of a
    function, `axis` and `keepdims`. `target` is None, or the slots of an array and an index.
    """

    cdef readonly tuple steps, reduction
    cdef readonly size_t fused
    cdef readonly bint is_off, has_seen_arrays
    cdef public object reason
    cdef tuple target
    cdef dict plans
    cdef int held, value, misses
    cdef bint is_eager

    def __init__(
        self, tuple steps, int held, int value, tuple reduction, tuple target, bint is_eager
    ):
        self.steps, self.held, self.value, self.plans = steps, held, value, {}
        self.reduction, self.target, self.is_eager = reduction, target, is_eager

    def run(self, *inputs):
        """A tuple of the result, or None."""
        result = None
        if not self.is_off:
            try:
                result = self.attempt(list(inputs))
            except Exception as error:
                self.reason = str(error) if type(error) is Declined else repr(error)
                self.misses += self.fused == 0
                if self.misses >= MOST_MISSES:
                    self.is_off = True
                    self.switch_off()
        if result is not None:
            self.fused += 1
            return (result,)
        if self.held:
            handed_over().extend(inputs[self.held - 1::-1])
        return None

    cdef object attempt(self, list values):
        cdef list key = [], leaves = [], slots = [], operands
        cdef Py_ssize_t first = len(values), slot
        cdef Step step
        cdef bint has_arrays
        for step in self.steps:
            if step.kind == CONSTANT:
                values.append(step.detail)
                continue
            operands = [values[<Py_ssize_t>x] for x in step.operands]
            if step.kind < OPERATOR:
                values.append(read(step, operands))
                continue
            function = step.detail if step.kind == OPERATOR else operands.pop(0)
            if step.kind == CALL and type(function) not in (Ufunc, Dispatcher, Builtin, type):
                raise Declined("it calls a function that is not NumPy's")
            if function is len and type(operands[0]) in (ndarray, list, tuple):
                values.append(len(*operands))
                continue
            if type(function) is FunctionType and is_number(operands[0]):
                raise Declined("a Python number has no such method")
            has_arrays = False
            for x in operands:
                if x is PENDING or type(x) is ndarray:
                    has_arrays = True
                elif not is_number(x) and not is_numpy_number(x) and not is_setting(x):
                    raise foreign(x)
            values.append(PENDING if has_arrays else on_scalars(function, operands))
            if values[len(values) - 1] is not PENDING:
                continue
            key += (len(values) - 1, function)
            for slot in step.operands[step.kind == CALL:]:
                x = values[slot]
                if x is PENDING or slot in slots:
                    continue
                if is_setting(x):
                    key.append(x)
                else:
                    slots.append(slot)
                    leaves.append(x)
        if values[self.value] is not PENDING:
            raise Declined("its operands are scalars")
        cdef double size = size_of_result(leaves)
        self.has_seen_arrays = True
        return self.compute(values, key, slots, leaves, size) if size else None

    cdef object compute(self, list values, list key, list slots, list leaves, double size):
        # Until a small expression has been worth compiling it runs as written, so a program for
        # one must give the very same bits. That rules out its own ways to sum and to raise.
        cdef bint is_free = self.is_eager or size >= LARGE
        reducer = None if self.reduction is None else values[<Py_ssize_t>self.reduction[0]]
        key += (is_free, reducer if type(reducer) in (str, Dispatcher) else reducer is None)
        cdef Plan plan = self.plans.get(tuple(key))
        if plan is None:
            plan = self.plans.setdefault(tuple(key), Plan())
        if plan.program is None:
            pending = [x is PENDING for x in values]
            self.compile(plan, values, pending, slots, size, is_free)
            if plan.program is None:
                self.misses = 0
                return None
        if plan.pause:
            plan.pause -= 1
            return None
        program, positions, finish = <tuple>plan.program
        operands = tuple([leaves[<Py_ssize_t>k] for k in <tuple>positions])
        check_numbers(leaves)

        axis = keepdims = out = None
        if self.reduction is not None:
            axis, keepdims = [values[<Py_ssize_t>k] for k in self.reduction[1:]]
            if not (axis is None or type(axis) in (int, tuple)) or type(keepdims) is not bool:
                raise Declined("the axis is not an int or a tuple")
        elif self.target is not None:
            out = self.view_of_target(values)
        if out is None and not has_one_order(leaves):
            raise Declined("its operands have different orders in memory")
        cdef bint is_direct = out is not None and can_write_directly(out, leaves, size)
        result, flags = attempt_fused(program, operands, out if is_direct else None, axis, keepdims)
        if result is None and is_direct:
            result, flags = attempt_fused(program, operands, None, None, None)
        if result is None:
            raise Declined("its dtypes or shapes are NumPy's to deal with")
        if flags and is_noticed(flags):
            self.reason, plan.pause = "it warns, which NumPy must do", 0 if is_free else 16
            return None
        if finish is not None:
            return self.finished(finish, result, axis, keepdims)
        if out is None or result is out:
            return result
        if result.dtype is not out.dtype and not np.can_cast(result.dtype, out.dtype):
            raise Declined("the target has another dtype")
        out[...] = result
        return out

    cdef object finished(self, finish, result, axis, keepdims):
        total, flags = attempt_fused(finish, (result,), None, axis, keepdims)
        return None if flags and is_noticed(flags) else total

    cdef object view_of_target(self, list values):
        array, index = [values[<Py_ssize_t>k] for k in self.target]
        if type(array) is not ndarray:
            raise foreign(array)
        view = item_of(array, index)
        cdef bint is_view = type(view) is ndarray
        for entry in <tuple>index if type(index) is tuple else (index,):
            is_view &= type(entry) is not ndarray
        if not is_view:
            raise Declined("the target is no slice")
        return view


cdef object read(Step step, list operands):
    if step.kind == ATTRIBUTE:
        return attribute_of(operands[0], step.detail)
    if step.kind == ITEM:
        return item_of(operands[0], operands[1])
    return tuple(operands) if step.kind == TUPLE else slice(*operands)


cdef inline bint is_setting(x) except -1:
    """As the dtype of `astype`, or an absent bound."""
    return x is None or type(x) is type or isinstance(x, cnp.dtype)


cdef double size_of_result(list leaves) except -1:
    cdef cnp.npy_intp[64] lengths
    cdef int axis, ndim = 0, own
    cdef double size = 1
    for x in leaves:
        own = cnp.PyArray_NDIM(<cnp.ndarray>x) if type(x) is ndarray else 0
        for axis in range(own):
            if axis >= ndim or lengths[axis] == 1:
                lengths[axis] = cnp.PyArray_DIM(<cnp.ndarray>x, own - 1 - axis)
        ndim = max(ndim, own)
    if ndim == 0:
        raise Declined("its operands are scalars")
    for axis in range(ndim):
        size *= lengths[axis]
    return size


cdef check_numbers(list leaves):
    """NumPy warns of a Python number that an array's dtype does not hold."""
    cdef double largest = 0
    for x in leaves:
        if is_number(x) and largest < abs(x) < math.inf:
            largest = abs(x)
    for x in leaves if largest > 6e4 else ():
        if not is_number(x) and (x.dtype.char in "ebB?" or x.dtype.char != "d" and largest > 3e38):
            raise Declined("a number may not fit an operand's dtype")


cdef bint has_one_order(list leaves) except -1:
    """Whether step by step would lay the result out as one pass does."""
    cdef bint is_c = True, is_fortran = True
    cdef Py_ssize_t step, previous
    cdef int axis
    shape = None
    for x in leaves:
        if type(x) is not ndarray or cnp.PyArray_NDIM(<cnp.ndarray>x) == 0:
            continue
        previous = 0
        for axis in reversed(range(cnp.PyArray_NDIM(<cnp.ndarray>x))):
            step = abs(cnp.PyArray_STRIDE(<cnp.ndarray>x, axis))
            if step != 0 and cnp.PyArray_DIM(<cnp.ndarray>x, axis) > 1:
                is_c, previous = is_c and step >= previous, step
        shape = x if shape is None else shape
        is_fortran &= cnp.PyArray_IS_F_CONTIGUOUS(<cnp.ndarray>x)
        is_fortran &= cnp.PyArray_SAMESHAPE(<cnp.ndarray>x, <cnp.ndarray>shape)
    return is_c or is_fortran


cdef bint can_write_directly(out, list leaves, double size) except -1:
    """If the pass warns, the statement runs again as written. So no input may have been lost, and
    it must not raise, which would have left the target as it was."""
    if size < FEWEST_WRITTEN_DIRECTLY or out.dtype.kind not in "fc":
        return False
    for x in leaves:
        if type(x) is ndarray and (x.dtype.kind == "i" or np.may_share_memory(x, out)):
            return False  # a negative integer power raises on the way
    for entry in warnings.filters:
        if entry[0] == "error":
            return False
    return {"ignore", "warn"}.issuperset(np.geterr().values())


cdef bint is_noticed(int flags) except -1:
    settings = np.geterr()
    return any([flags >> k & 1 and settings[flag] != "ignore" for k, flag in enumerate(FLAGS)])
