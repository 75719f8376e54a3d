# Makes a ufunc out of a fused program.


cdef extern from "fused/program.h" nogil:
    ctypedef enum uf_link_kind:
        pass

    ctypedef struct uf_operation:
        const c.uf_kernel *kernel
        uf_link_kind link
        cnp.uint32_t operand "in"[c.UF_MAX_INPUTS]
        int output
        float cost

    ctypedef struct uf_program:
        uint64_t *constant
        uf_operation *operation

    uf_program *uf_new_program(size_t lane, unsigned inputs, unsigned constants, unsigned count)
    void uf_free_program(uf_program *program)
    uf_link_kind uf_link_for(const char *name)
    void uf_use_program(c.uf_loop *loop, uf_program *program)


def make_fused(str name, str doc, code):
    """The ufunc of a `_fusion.lowering.Code`, which is trusted to be well-formed."""
    cdef Dispatcher dispatcher = Dispatcher(3, code.inputs, len(code.boolean_outputs), 0)
    cdef Program single = Program(code, "f"), double = Program(code, "d")
    dispatcher.kept += [single, double]
    for char in "efd":
        outputs = "".join(["?" if boolean else char for boolean in code.boolean_outputs])
        loop = dispatcher.add_loop(f"{char * code.inputs}->{outputs}")
        uf_use_program(&loop.driver, (double if char == "d" else single).program)
    ufunc = publish(dispatcher, name, doc)
    intercept(<npy.PyUFuncObject *><PyObject *>ufunc, <void *>call_fused)
    make_collectable(ufunc)
    return ufunc


@cython.final
@cython.internal
cdef class Program:
    """Owns the program of one dtype."""

    cdef uf_program *program

    def __cinit__(self, code, str char):
        cdef size_t lane = DTYPES[char].itemsize
        self.program = uf_new_program(lane, code.inputs, len(code.constants), len(code.operations))
        if self.program == NULL:
            raise MemoryError
        cdef uf_operation *operation
        cdef Py_ssize_t i, k
        for i, constant in enumerate(code.constants):
            store_constant(constant, lane, &self.program.constant[i])
        for i, (name, on_bools, operands, cost, output) in enumerate(code.operations):
            operation = &self.program.operation[i]
            operation.kernel = <const c.uf_kernel *>find_compiled(name, "?" if on_bools else char)
            operation.link = uf_link_for(name.encode())
            operation.cost, operation.output = cost, output
            for k, operand in enumerate(operands):
                operation.operand[k] = operand

    def __dealloc__(self):
        uf_free_program(self.program)


cdef store_constant(constant, size_t lane, uint64_t *to):
    cdef double value = constant
    cdef float single = <float>value
    if type(constant) is int:
        to[0] = <uint64_t><int64_t>constant
    elif lane == sizeof(single):
        memcpy(to, &single, lane)
    else:
        memcpy(to, &value, lane)


cdef object call_fused(PyObject *ufunc, PyObject **args, size_t nargsf, PyObject *keywords):
    """Refuses the integers that NumPy would round on their way to a float loop."""
    cdef Py_ssize_t k
    cdef int given
    for k in range(min(npy.PyVectorcall_NARGS(nargsf), dispatcher_of(ufunc).inputs)):
        given = type_of(args[k])
        if given in (UNSURE, PYTHON_INT) or (given >= 0 and cnp.PyTypeNum_ISINTEGER(given)):
            check_integers(<object>args[k], (<npy.PyUFuncObject *>ufunc).name)
    return call(ufunc, args, nargsf, keywords)


cdef object ALL_EXACT = 2 ** 53
cdef Dispatcher rounding_test = None


cdef list first_rounded(cnp.ndarray integers):
    """The first of these 64-bit integers that float64 cannot hold, if there is one."""
    global rounding_test
    cdef Dispatcher test = rounding_test
    if test is None:
        test = Dispatcher(2, 1, 1, 0)
        for code in "qQ":
            kernel = <const c.uf_kernel *>find_compiled("rounds_as_float", code)
            c.uf_use_kernel(&test.add_loop(f"{code}->?").driver, kernel, 1)
        rounding_test = test
    cdef Loop *loop = &test.loops[<int>cnp.PyTypeNum_ISUNSIGNED(cnp.PyArray_TYPE(integers))]
    if type_of(<PyObject *>integers) == UNSURE or not 0 < integers.ndim <= c.UF_MAX_DIMS:
        integers = integers.astype(cnp.PyArray_DescrFromType(loop.types[0])).ravel()
    cdef PyObject *operand = <PyObject *>integers
    rounded = run_directly(NULL, &loop.driver, loop.types, &operand, NULL, NULL)
    return integers[rounded][:1].tolist() if npy.PyArray_CountNonzero(rounded) else []


cdef check_integers(operand, const char *name):
    if isinstance(operand, int):
        suspects = [operand] if abs(operand) > ALL_EXACT else []
    elif cnp.PyArray_Check(operand) or not hasattr(operand, "__array_ufunc__"):
        # Any other array type comes back with the plain arrays that it holds.
        array = cnp.PyArray_FROM_OF(operand, cnp.NPY_ARRAY_ENSUREARRAY)
        if array.dtype.kind not in "iu" or array.itemsize < 8 or array.size == 0:
            return
        suspects = first_rounded(array)
    else:
        return
    for suspect in suspects:
        if suspect.bit_length() > 1023 or float(suspect) != suspect:
            shown = suspect if suspect.bit_length() < 200 else f"of {suspect.bit_length()} bits"
            raise ValueError(
                f"{name.decode()} computes in floating point, and float64 cannot hold the integer "
                f"{shown} exactly; convert it to a float first if it may be rounded"
            )
