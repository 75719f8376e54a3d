# A loop whose sites meet no arrays goes over to a copy of itself that has none.

cdef enum:
    PROBES = 32  # iterations

# Their iterators are Python's or NumPy's own.
cdef tuple SEQUENCES = (range, list, tuple, ndarray)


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
                site.reason = site.reason or "its loop met no arrays in its first passes"
                site.switch_off()
        return self.is_kept

    def head(self, iterable):
        """The items up to the switch. `next_value` then gives the others.

        It is built of Python's own iterators, which add no frame to a traceback and keep no item.
        `chain` hides an iterator of the program's, whose `__iter__` may begin again.
        """
        cdef Gate gate = Gate.__new__(Gate)
        gate.loop, gate.rest, gate.items = self, (), chain(iterable)
        if type(iterable) in SEQUENCES:
            with suppress(TypeError):  # of a 0-d array, which the chain raises in its turn
                gate.items = iter(iterable)
        return chain(gate.items if self.is_kept else map(next, gate), iter(gate.hand_over, None))


@cython.final
@cython.internal
cdef class Gate:
    """Gives the iterator once for each item that is to be taken from it."""

    cdef Loop loop
    cdef object items, rest

    def __iter__(self):
        return self

    def __next__(self):
        if not self.loop.goes_on():
            self.rest = self.items
            raise StopIteration
        return self.items

    def hand_over(self):
        handed_over().append(self.rest)
