# A fused ufunc's variants, one for each mix of dtypes. Python makes them, and they are found here.

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize


@cython.final
cdef class Routine:
    """The loop of a `_fusion.lowering.Code`. Each call gives it the parameters."""

    cdef Dispatcher owner
    cdef Loop *loop
    cdef Program program
    cdef uf_binding binding
    cdef str signature

    def __cinit__(self, code):
        self.signature, self.program = code.signature, Program(code)
        self.owner = self.make_dispatcher(&self.binding)
        self.loop = self.owner.loops

    cdef Dispatcher make_dispatcher(self, uf_binding *binding):
        inputs, outputs = self.signature.split("->")
        cdef Dispatcher dispatcher = Dispatcher(1, len(inputs), len(outputs), 0)
        self.program.use(&dispatcher.add_loop(self.signature).driver, binding)
        dispatcher.kept.append(self.program)
        return dispatcher


@cython.final
@cython.internal
cdef class Binding:
    """The parameters of a ufunc that serves one call at a time."""

    cdef uf_binding binding
    cdef bytes parameters


@cython.final
@cython.internal
cdef class Parameter:
    """A `_fusion.numbers.Feed`, in a form that is quick to read."""

    cdef Py_ssize_t slot
    cdef int type_num, size
    cdef object convert

    def __cinit__(self, feed):
        self.slot, self.convert = feed.slot, feed.convert
        self.type_num, self.size = DTYPES[feed.dtype].num, DTYPES[feed.dtype].itemsize


@cython.final
cdef class Variant:
    """A routine, with what Python computes for its parameters (see `_fusion/numbers.py`)."""

    cdef Routine routine
    cdef bytes kinds  # of its operands
    cdef tuple prelude, feeds
    cdef object hoister
    cdef dict stages  # by the operands' shapes
    cdef list idle  # ufuncs with the routine as their loop, each with its binding
    cdef readonly tuple dtypes

    def __cinit__(self, Routine routine not None, tuple prelude, tuple feeds, hoister):
        self.routine, self.hoister, self.stages, self.idle = routine, hoister, {}, []
        self.prelude = tuple([tuple(step) for step in prelude])
        self.feeds = tuple(map(Parameter, feeds))
        self.dtypes = tuple([DTYPES[code] for code in routine.signature.replace("->", "")])

    cdef bytes parameters_for(self, PyObject **operands):
        """None if these numbers call for another variant."""
        cdef Py_ssize_t k, count = self.routine.loop.driver.inputs
        cdef list values = None
        if self.prelude:
            values = [<object>operands[k] for k in range(count)]
            if not run_prelude(self.prelude, values):
                return None
        cdef bytes parameters = PyBytes_FromStringAndSize(NULL, sizeof(uint64_t) * len(self.feeds))
        cdef uint64_t *cells = <uint64_t *>PyBytes_AS_STRING(parameters)
        cdef Parameter feed
        cdef uint64_t half
        for k in range(len(self.feeds)):
            feed = <Parameter>self.feeds[k]
            number = <object>operands[feed.slot] if feed.slot < count else values[feed.slot]
            if not store_scalar(<PyObject *>number, feed.type_num, feed.size, &cells[k]):
                cnp.PyArray_ScalarAsCtype(feed.convert(number), &cells[k])
            if feed.type_num == npy.NPY_HALF:
                half = cells[k]
                c.uf_cpu.halves.widen(<char *>&cells[k], <char *>&half, 1)
        return parameters

    def call(self, str name, str method, bytes parameters, tuple arguments, dict keywords):
        """Calls a method of a ufunc that has this one loop, for NumPy's machinery to run it."""
        cdef Binding bound
        cdef Dispatcher dispatcher
        try:
            ufunc, bound = self.idle.pop()
        except IndexError:
            bound = Binding()
            dispatcher = self.routine.make_dispatcher(&bound.binding)
            dispatcher.kept.append(bound)
            ufunc = publish(dispatcher, name, "")
            make_collectable(ufunc)
        if <size_t>len(parameters) != sizeof(uint64_t) * len(self.feeds):
            raise ValueError("these are the parameters of another variant")
        bound.parameters = parameters
        bound.binding.parameters = <uint64_t *>PyBytes_AS_STRING(parameters)
        try:
            return getattr(ufunc, method)(*arguments, **keywords)
        finally:
            self.idle.append((ufunc, bound))


cdef object LEAST_INTEGER = -2 ** 63, GREATEST_INTEGER = 2 ** 64 - 1


cdef bint run_prelude(tuple steps, list values) except -1:
    """Appends each step's value. Returns whether all are as the variant expects them."""
    cdef tuple slots
    for step in steps:
        function, slots, expected = <tuple>step
        if function is None:
            values.append(slots[0])
            continue
        first = values[<Py_ssize_t>slots[0]]
        if len(slots) == 1:
            value = function(first)
        else:
            value = function(first, values[<Py_ssize_t>slots[1]])
        if type(value) is not expected and value is not expected:
            return False
        if type(value) is int and not LEAST_INTEGER <= value <= GREATEST_INTEGER:
            raise OverflowError(
                "an integer that a fused function computes from Python ints exceeds 64 bits: "
                "pass floats"
            )
        values.append(value)
    return True


cdef class Variants:
    """A subclass gives `specialise(operands)` and `call(arguments, keywords)`."""

    cdef dict known  # by the operands' kinds, the variants that differ in what they expect
    cdef PyObject *latest  # one of those, which are all kept
    cdef bytes title
    cdef int inputs

    def __init__(self, str name, int inputs):
        self.known, self.latest, self.title, self.inputs = {}, NULL, name.encode(), inputs

    cdef Variant find(self, PyObject **operands, PyObject **parameters):
        """None unless all are plain arrays or numbers. `parameters` gets a new reference."""
        cdef signed char[c.UF_MAX_OPERANDS] kinds
        cdef int k, given
        for k in range(self.inputs):
            given = type_of(operands[k])
            if given == UNSURE:
                return None
            kinds[k] = 3 * given
            if npy.PyArray_CheckExact(operands[k]):  # an update in place tells it from a scalar
                kinds[k] += 1 + (cnp.PyArray_NDIM(<cnp.ndarray>operands[k]) > 0)
        cdef PyObject *latest = self.latest
        cdef Variant variant = None if latest == NULL else <Variant>latest
        cdef bytes found = None
        if variant is not None and memcmp(<char *>variant.kinds, kinds, self.inputs) == 0:
            found = variant.parameters_for(operands)
        if found is None:
            variant, found = self.search(operands, (<char *>kinds)[:self.inputs])
            self.latest = <PyObject *>variant
        if parameters != NULL:
            Py_INCREF(found)
            parameters[0] = <PyObject *>found
        return variant

    cdef tuple search(self, PyObject **operands, bytes kinds):
        cdef list candidates = self.known.setdefault(kinds, [])
        cdef Variant variant
        for variant in candidates:
            parameters = variant.parameters_for(operands)
            if parameters is not None:
                return variant, parameters
        variant = <Variant?>self.specialise([<object>operands[k] for k in range(self.inputs)])
        variant.kinds = kinds
        candidates.append(variant)
        parameters = variant.parameters_for(operands)
        if parameters is None:
            raise RuntimeError("a fused function's Python numbers gave two different results")
        return variant, parameters

    def select(self, tuple operands):
        """The variant and its parameters."""
        cdef PyObject *parameters = NULL
        variant = self.find(items_of(operands, self.inputs), &parameters)
        if variant is None:
            raise TypeError("only plain arrays and numbers select a variant")
        found = variant, <object>parameters
        Py_DECREF(<object>parameters)
        return found

    def reduced(self, tuple operands, tuple shapes):
        """The results, each summed to its shape unless that is None; None if declined."""
        return run_fused(self, items_of(operands, self.inputs), NULL, shapes, NULL)


cdef PyObject **items_of(tuple operands, int count) except NULL:
    if len(operands) != count:
        raise TypeError(f"this fused ufunc takes {count} operands, not {len(operands)}")
    return PySequence_Fast_ITEMS(operands)


def make_fused(Variants variants not None, str doc, int outputs):
    """A ufunc without loops, whose calls go to the variants."""
    if not CALL_POINTER.holds():
        raise RuntimeError("fused ufuncs cannot be made on this NumPy: see show_config()")
    cdef Dispatcher dispatcher = Dispatcher(1, variants.inputs, outputs, 0)
    dispatcher.variants = variants
    ufunc = publish(dispatcher, variants.title.decode(), doc)
    intercept(struct_of(ufunc), <void *>call_fused)
    make_collectable(ufunc)
    return ufunc
