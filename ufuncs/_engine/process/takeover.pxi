# Puts an operator's loops and direct path into NumPy's or SciPy's ufunc, and takes them out.

@cython.final
cdef class Takeover:
    """Made once per operator, since its function pointers are never given back."""

    cdef Dispatcher dispatcher
    cdef npy.PyUFuncObject *target
    cdef Table waiting  # the loops that are not in the target: ours, or NumPy's while ours are

    @staticmethod
    def of_twin(ufunc):
        return Takeover(dispatcher_of(<PyObject *>ufunc))

    @staticmethod
    def in_silence(record, target):
        """For a ufunc of SciPy, which reports no floating-point errors."""
        signatures = [signature for signature in record.loops if signature in target.types]
        cdef Dispatcher dispatcher = dispatcher_for(record, signatures, target)
        dispatcher.silent = True
        # SciPy's float32 loops come second, so only SciPy can say which calls they get.
        dispatcher.by_dtype[<int>cnp.NPY_FLOAT] = NULL
        return Takeover(dispatcher)

    def __cinit__(self, Dispatcher dispatcher):
        self.dispatcher = dispatcher
        self.target = <npy.PyUFuncObject *><PyObject *>self.dispatcher.twin
        self.waiting = Table()
        cdef c.uf_table_loop function
        cdef int i
        for i in range(self.dispatcher.count):
            function = silent_table_loop if dispatcher.silent else table_loop
            function = c.uf_bind(function, &dispatcher.loops[i])
            if function == NULL:
                raise RuntimeError("no function pointer is left for another loop")
            self.waiting.add(function, NULL, self.dispatcher.loops[i].types[:self.target.nargs])
        # This stays for good, since a call on another thread may still be on its way to it.
        attach(self.target, self.dispatcher)

    def install(self):
        self.exchange_loops()
        intercept(self.target)

    def remove(self):
        if can_intercept():
            self.target.vectorcall = numpy_call
        self.exchange_loops()

    cdef exchange_loops(self):
        cdef int[c.UF_MAX_OPERANDS] signature
        cdef c.uf_table_loop previous
        cdef Table removed = Table()
        cdef int i, k, operands = self.target.nargs
        for i in range(self.waiting.count):
            types = self.waiting.types[i * operands:(i + 1) * operands]
            for k in range(operands):
                signature[k] = types[k]
            npy.PyUFunc_ReplaceLoopBySignature(
                self.target, self.waiting.functions()[i], signature, &previous
            )
            removed.add(previous, NULL, types)
        self.waiting = removed
