# Puts an operator's loops and direct path into NumPy's or SciPy's ufunc, and takes them out.

cdef struct Exchange:
    Loop *loop
    int signature[c.UF_MAX_INPUTS + 1]
    c.uf_table_loop ours, theirs
    void *their_data


def twin_patch(record, ufunc, twin):
    """The patch by which one of NumPy's ufuncs runs the loops of ours."""
    cdef Dispatcher dispatcher = dispatcher_of(<PyObject *>ufunc)
    if dispatcher.twin is not twin:  # an alias that is a ufunc of its own
        dispatcher = dispatcher_for(record, record.loops, twin)
    return Takeover(dispatcher)


@cython.internal
cdef class Takeover(Patch):
    cdef Dispatcher dispatcher
    cdef npy.PyUFuncObject *target
    cdef Exchange *exchanges
    cdef void *entry  # where the target's calls arrive
    cdef void *their_entry

    def __cinit__(self, Dispatcher dispatcher):
        self.place, self.dispatcher, self.entry = dispatcher.twin, dispatcher, <void *>call
        self.target = <npy.PyUFuncObject *><PyObject *>dispatcher.twin
        self.exchanges = <Exchange *>PyMem_Calloc(dispatcher.count, sizeof(Exchange))
        if self.exchanges == NULL:
            raise MemoryError
        cdef int i, k
        for i in range(dispatcher.count):
            self.exchanges[i].loop = &dispatcher.loops[i]
            for k in range(self.target.nargs):
                self.exchanges[i].signature[k] = dispatcher.loops[i].types[k]

    cdef tuple count(self):
        return self.place.__name__, self.dispatcher.calls_of_twin

    def __dealloc__(self):
        PyMem_Free(self.exchanges)

    cdef c.uf_table_loop bind(self, Exchange *exchange) noexcept:
        return c.uf_bind(table_loop, exchange.loop)

    cdef install(self):
        if is_taken_by_another(self.target):
            raise RuntimeError(
                f"another copy of this package has accelerated {self.place.__name__} already"
            )
        cdef Exchange *exchange
        cdef int i
        for i in range(self.dispatcher.count):
            try:
                exchange = &self.exchanges[i]
                # Function pointers are never given back, so only a patch in use takes any.
                if exchange.ours == NULL:
                    exchange.ours = self.bind(exchange)
                if exchange.ours == NULL:
                    raise RuntimeError("no function pointer is left for another loop")
                read_row(self.target, exchange.loop.types, &exchange.theirs, &exchange.their_data)
                self.put(exchange, exchange.ours)
            except BaseException:
                self.give_back(i)
                raise
        attach(self.target, self.dispatcher)
        self.their_entry = intercept(self.target, self.entry)

    cdef remove(self):
        intercept(self.target, self.their_entry)
        self.give_back(self.dispatcher.count)

    cdef give_back(self, int count):
        cdef int i
        for i in range(count):
            self.put(&self.exchanges[i], self.exchanges[i].theirs)

    cdef put(self, Exchange *exchange, c.uf_table_loop function):
        cdef c.uf_table_loop previous
        npy.PyUFunc_ReplaceLoopBySignature(self.target, function, exchange.signature, &previous)
