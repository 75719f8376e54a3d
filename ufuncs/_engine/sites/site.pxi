# One expression. Its steps read slots: first the values that the code passes, then the steps'.

cpdef enum Kind:
    CONSTANT  # its detail
    ATTRIBUTE  # of its operand, by its detail
    ITEM
    TUPLE
    SLICE
    FACTOR  # of np.outer, the first operand: the second as a column or a row, by its detail
    OPERATOR  # its detail, called with its operands
    CALL  # of its first operand

cdef enum:
    LEAST_PATIENCE = 8  # the misses in a row after which a site switches itself off
    ELEMENTS_PER_MISS = 4096  # fusing that many saves what a miss costs
    LONGEST_PAUSE = 255  # passes that are not attempted, after one that warned or was too small
    LARGE = 1 << 17  # elements
    FEWEST_WRITTEN_DIRECTLY = 8192

cdef object per_thread = threading.local()
cdef object Ufunc = np.ufunc, Dispatcher = type(np.where)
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
    cdef public double least_size  # of a result, for which it is faster than the steps
    cdef public bint may_raise  # on the way, as a negative power of an integer does
    cdef public object is_watched  # None, or tells whether SciPy would report an error


cdef class Site:
    """A subclass gives `compile(plan, ...)` and `switch_off()`, and has the attribute `on`.

    The first `held` values have been computed for the attempt, so if that is given up, `next_value`
    hands them back. `value` is the slot of the result. `reduction` is None, or the slots of a
    function, `axis` and `keepdims`. `target` is None, or more steps and the slots of an array and
    an index. The code assigns the result there, so if that is this very view, nothing is copied.
    """

    cdef readonly tuple steps, reduction
    cdef readonly size_t fused, missed
    cdef readonly bint is_off, has_seen_arrays
    cdef public object reason
    cdef tuple target
    cdef dict plans
    cdef int held, value, pause, next_pause
    cdef double patience
    cdef bint is_eager
    cdef public bint is_single_step

    def __init__(
        self, tuple steps, int held, int value, tuple reduction, tuple target, bint is_eager
    ):
        self.steps, self.held, self.value, self.plans = steps, held, value, {}
        self.reduction, self.target, self.is_eager = reduction, target, is_eager
        self.patience = LEAST_PATIENCE

    def run(self, *inputs):
        """A tuple of the result, or None."""
        result = None
        if self.pause > 0:
            self.pause -= 1
        elif not self.is_off:
            try:
                result = self.attempt(list(inputs))
            except Exception as error:
                self.reason = str(error) if type(error) is Declined else f"it met {error!r}"
                self.patience -= 1
                if self.patience <= 0:
                    self.is_off = True
                    self.switch_off()
        if result is not None:
            self.fused += 1
            self.next_pause = 0
            return (result,)
        self.missed += 1
        if self.held:
            handed_over().extend(inputs[self.held - 1::-1])
        return None

    cdef object attempt(self, list values):
        cdef list key = [], slots = []
        evaluate(self.steps, values, key, slots)
        if values[self.value] is not PENDING:
            raise Declined("its arithmetic is on scalars")
        cdef list leaves = [values[<Py_ssize_t>slot] for slot in slots]
        cdef double size = size_of_result(leaves)
        self.has_seen_arrays = True
        if size == 0:
            return None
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
        if size < plan.least_size:
            if not self.fused:  # or a pause might miss the large ones
                self.back_off()
            raise Declined("its arrays are too small to gain")
        result = None if plan.program is None else self.compute(plan, values, leaves, size)
        self.patience = max(self.patience, LEAST_PATIENCE)
        if result is not None:
            self.patience += size / ELEMENTS_PER_MISS
        return result

    cdef object compute(self, Plan plan, list values, list leaves, double size):
        program, positions, finish = <tuple>plan.program
        operands = tuple([leaves[<Py_ssize_t>k] for k in <tuple>positions])
        check_numbers(leaves)
        if plan.is_watched is not None and plan.is_watched():
            raise Declined("scipy.special is to report its errors")

        axis = keepdims = view = out = None
        if self.reduction is not None:
            axis = values[<Py_ssize_t>self.reduction[1]]
            keepdims = values[<Py_ssize_t>self.reduction[2]]
            if not is_plain_axis(axis) or type(keepdims) is not bool:
                raise Declined("its axis is not an int or a tuple, or its keepdims not a bool")
        elif self.target is not None and size >= FEWEST_WRITTEN_DIRECTLY:
            view = self.view_of_target(values)
            if view is not None and not plan.may_raise and can_write_directly(view, leaves):
                out = view
        if view is None and not has_one_order(leaves):
            raise Declined("its operands have different orders in memory")
        if out is None and self.is_single_step:
            raise Declined("it has a single step, which cannot be written straight to its target")
        result, flags = attempt_fused(program, operands, out, axis, keepdims)
        if result is None and out is not None:
            result, flags = attempt_fused(program, operands, None, None, None)
        if result is None:
            raise Declined("its dtypes or shapes are NumPy's to deal with")
        if finish is not None:
            result, more_flags = attempt_fused(finish, (result,), None, axis, keepdims)
            flags |= more_flags
        if flags and is_noticed(flags):
            self.reason = "it warns, which NumPy must do"
            self.back_off()
            return None
        return result

    cdef void back_off(self) noexcept:
        self.pause = self.next_pause
        self.next_pause = min(2 * self.next_pause + 1, <int>LONGEST_PAUSE)

    cdef object view_of_target(self, list values):
        """None if it is no slice of a plain array."""
        steps, array_slot, index_slot = self.target
        try:
            evaluate(steps, values, [], [])
            array, index = values[<Py_ssize_t>array_slot], values[<Py_ssize_t>index_slot]
            for entry in <tuple>index if type(index) is tuple else (index,):
                if type(entry) is ndarray:
                    return None
            view = item_of(array, index) if type(array) is ndarray else None
        except Exception:
            return None
        return view if type(view) is ndarray else None


cdef evaluate(tuple steps, list values, list key, list slots):
    """Appends each step's value, or PENDING. `key` tells the pending steps apart from any others,
    and `slots` are their arrays and numbers."""
    cdef list operands
    cdef Step step
    for step in steps:
        if step.kind == CONSTANT:
            values.append(step.detail)
            continue
        operands = [values[<Py_ssize_t>x] for x in step.operands]
        if step.kind < OPERATOR:
            values.append(read(step, operands))
            continue
        function = step.detail if step.kind == OPERATOR else operands.pop(0)
        value = operate(step, function, operands)
        if value is PENDING:
            key += (len(values), function)
            for slot in step.operands[step.kind == CALL:]:
                x = values[<Py_ssize_t>slot]
                if is_setting(x):
                    key.append((slot, x))
                elif x is not PENDING and slot not in slots:
                    slots.append(slot)
        values.append(value)


cdef object operate(Step step, function, list operands):
    cdef bint has_arrays = False
    cdef bint is_numpys = type(function) is Ufunc or type(function) is Dispatcher
    if function is len and type(operands[0]) in (ndarray, list, tuple):
        return len(operands[0])
    if step.kind == CALL and not is_numpys and not is_on_numbers(function):
        raise Declined("it calls a function that is not NumPy's")
    if type(function) is FunctionType and is_number(operands[0]):
        raise Declined("a Python number has no such method")
    for x in operands:
        if x is PENDING or type(x) is ndarray:
            has_arrays = True
        elif not is_number(x) and not is_numpy_number(x) and not is_setting(x):
            raise foreign(x)
    if is_numpys or type(function) is FunctionType:
        return PENDING
    if not has_arrays:
        return on_scalars(function, operands, step.kind == CALL)
    if step.kind == CALL and function is not abs:
        raise Declined(f"{function.__name__} is Python's, and is given a result of NumPy's")
    return PENDING


cdef object read(Step step, list operands):
    if step.kind == ATTRIBUTE:
        return attribute_of(operands[0], step.detail)
    if step.kind == ITEM:
        return item_of(operands[0], operands[1])
    if step.kind == FACTOR:
        if operands[0] is not np.outer:
            raise Declined("it calls a function that is not NumPy's")
        if type(operands[1]) is not ndarray:
            raise foreign(operands[1])
        return operands[1].reshape(step.detail)
    return tuple(operands) if step.kind == TUPLE else slice(*operands)


cdef bint is_plain_axis(axis) except -1:
    for entry in <tuple>axis if type(axis) is tuple else (axis,):
        if type(entry) is not int:
            return axis is None
    return True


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
        raise Declined("its arithmetic is on scalars")
    for axis in range(ndim):
        size *= lengths[axis]
    return size


cdef check_numbers(list leaves):
    """NumPy warns of a Python number that an array's dtype does not hold."""
    cdef double largest = 0, magnitude
    for x in leaves:
        if is_number(x):
            magnitude = abs(x)
            largest = magnitude if isfinite(magnitude) and magnitude > largest else largest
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
            if cnp.PyArray_DIM(<cnp.ndarray>x, axis) > 1:  # a copy puts a step of 0 innermost too
                is_c, previous = is_c and step >= previous, step
        shape = x if shape is None else shape
        is_fortran &= cnp.PyArray_IS_F_CONTIGUOUS(<cnp.ndarray>x)
        is_fortran &= cnp.PyArray_SAMESHAPE(<cnp.ndarray>x, <cnp.ndarray>shape)
    return is_c or is_fortran


cdef (size_t, size_t) extent_of(cnp.ndarray x) noexcept:
    cdef size_t low = <size_t>cnp.PyArray_DATA(x), high = low + cnp.PyArray_ITEMSIZE(x)
    cdef Py_ssize_t reach
    cdef int axis
    for axis in range(cnp.PyArray_NDIM(x)):
        reach = (cnp.PyArray_DIM(x, axis) - 1) * cnp.PyArray_STRIDE(x, axis)
        low, high = low + min(reach, 0), high + max(reach, 0)
    return low, high


cdef bint can_write_directly(out, list leaves) except -1:
    """If the pass warns, the expression runs again as written. So no input may have been lost, and
    it must not raise, which would have left the target as it was."""
    cdef (size_t, size_t) written = extent_of(out), given
    for x in leaves:
        if type(x) is ndarray:
            given = extent_of(x)
            if given[0] < written[1] and written[0] < given[1]:
                return False
    for entry in warnings.filters:
        if entry[0] == "error":
            return False
    return {"ignore", "warn"}.issuperset(np.geterr().values())


cdef bint is_noticed(int flags) except -1:
    settings = np.geterr()
    return any([flags >> k & 1 and settings[flag] != "ignore" for k, flag in enumerate(FLAGS)])
