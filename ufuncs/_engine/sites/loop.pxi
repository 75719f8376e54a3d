# A loop whose sites meet no arrays goes over to a copy of itself that has none.

cdef extern from "Python.h":
    unsigned long Py_TPFLAGS_IMMUTABLETYPE

cdef enum:
    PROBES = 32  # iterations

cdef object SECOND = operator.itemgetter(1)


cdef class Loop:
    """A subclass has the attribute `on`."""

    cdef tuple sites
    cdef int iterations
    cdef bint is_kept

    def __init__(self, tuple sites):
        self.sites = sites

    cpdef bint goes_on(self) except -1:
        """Called before each iteration."""
        if self.is_kept:
            return True
        self.iterations += self.iterations < PROBES
        if self.iterations < PROBES:
            return True
        self.is_kept = any([(<Site>site).has_seen_arrays for site in self.sites])
        if not self.is_kept:
            self.on = False
            for site in self.sites:
                site.switch_off()
        return self.is_kept

    def head(self, iterable):
        """The items up to the switch. `next_value` then gives the others.

        It is built of Python's own iterators, which add no frame to a traceback. One of the
        program's is not handed over, since its `__iter__` may begin again.
        """
        cdef Gate gate = Gate.__new__(Gate)
        gate.loop, gate.rest = self, ()
        if is_compiled(iterable):
            with suppress(TypeError):
                gate.items = iter(iterable)
        if gate.items is not None:
            iterable = map(SECOND, zip(gate, gate.items)) if is_compiled(gate.items) else (
                iter(partial(next, gate.items), MISSING)
            )
        return chain(iterable, iter(gate.hand_over, None))


cdef inline bint is_compiled(x) except -1:
    return type(x).__flags__ & Py_TPFLAGS_IMMUTABLETYPE != 0


@cython.final
cdef class Gate:
    cdef Loop loop
    cdef object items, rest

    def __iter__(self):
        return self

    def __next__(self):
        if not self.loop.goes_on():
            self.rest = self.items
            raise StopIteration

    def hand_over(self):
        handed_over().append(self.rest)
