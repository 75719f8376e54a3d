# Turns the code of a fused formula into the program that C runs.

from cpython.exc cimport PyErr_WarnEx


cdef extern from "fused/program.h" nogil:
    ctypedef struct uf_function:
        int inputs, out_size
        cnp.uint8_t in_size[c.UF_MAX_INPUTS]

    ctypedef struct uf_operation:
        const uf_function *function
        cnp.uint32_t operand "in"[c.UF_MAX_INPUTS]
        cnp.uint8_t output, errors
        float cost

    ctypedef struct uf_program:
        uint64_t *constant
        uf_operation *operation
        cnp.uint8_t *size

    ctypedef struct uf_binding:
        uf_program *program
        const uint64_t *parameters

    bint uf_find_function(uf_function *function, const char *name, const char *dtype)
    uf_program *uf_new_program(
        unsigned inputs, unsigned parameters, unsigned constants, unsigned operations
    )
    void uf_finish_program(uf_program *program)
    void uf_free_program(uf_program *program)
    void uf_use_program(c.uf_loop *loop, uf_binding *binding)


@cython.final
@cython.internal
cdef class StepFunction:
    cdef uf_function function


cdef dict step_functions = {}  # by kernel and type character; programs point into them


cdef const uf_function *find_function(str kernel, str code) except NULL:
    cdef StepFunction found = step_functions.get((kernel, code))
    if found is None:
        found = StepFunction()
        if not uf_find_function(&found.function, kernel.encode(), KERNEL_DTYPES[code]):
            raise ValueError(f"there is no kernel {kernel} for {DTYPES[code]}")
        found = step_functions.setdefault((kernel, code), found)
    return &found.function


cdef int size_in_program(str code) except -1:
    return sizeof(float) if code == "e" else (<cnp.dtype>DTYPES[code]).itemsize


@cython.final
@cython.internal
cdef class Program:
    """Owns the program of a `_fusion.lowering.Code`, and has to outlive the loops that use it."""

    cdef uf_program *program

    def __cinit__(self, code):
        inputs, outputs = code.signature.split("->")
        self.program = uf_new_program(
            len(inputs), len(code.parameters), len(code.constants), len(code.operations)
        )
        if self.program == NULL:
            raise MemoryError
        cdef Py_ssize_t i, value = 0
        for given in inputs + code.parameters:
            self.program.size[value] = size_in_program(given)
            value += 1
        for i, constant in enumerate(code.constants):
            self.program.size[value] = DTYPES[constant.dtype.char].itemsize
            cnp.PyArray_ScalarAsCtype(constant, &self.program.constant[i])
            value += 1
        unwritten = dict(enumerate(outputs, len(inputs)))
        for i, operation in enumerate(code.operations):
            self.define(&self.program.operation[i], value, operation)
            if operation.output and (
                size_in_program(unwritten.pop(operation.output)) != self.program.size[value]
            ):
                raise ValueError(f"{operation} does not give the dtype of its output")
            value += 1
        if unwritten:
            raise ValueError(f"no operation gives the outputs {list(unwritten)}")
        uf_finish_program(self.program)

    def __dealloc__(self):
        uf_free_program(self.program)

    cdef define(self, uf_operation *operation, Py_ssize_t result, given):
        kernel, dtype, operands, operation.cost, operation.output, operation.errors = given
        cdef const uf_function *function = find_function(kernel, dtype)
        cdef Py_ssize_t k, value
        for k in range(function.inputs):
            value = operands[k] if k < len(operands) else -1
            if not 0 <= value < result or self.program.size[value] != function.in_size[k]:
                raise ValueError(f"operand {k} of {given} is no earlier value of the right dtype")
            operation.operand[k] = value
        operation.function = function
        self.program.size[result] = function.out_size

    cdef void use(self, c.uf_loop *loop, uf_binding *binding) noexcept:
        """Completes a loop whose operands are described. The caller sets `binding.parameters`."""
        binding.program = self.program
        uf_use_program(loop, binding)


@cython.final
@cython.internal
cdef class FixedBinding:
    cdef uf_binding binding


def make_program_ufunc(str name, code, parameters=()):
    """A ufunc whose one loop runs the code as it stands, with these NumPy scalars as parameters."""
    if [x.dtype.char for x in parameters] != [*code.parameters]:
        raise TypeError(f"the code takes parameters of the types {code.parameters!r}")
    inputs, outputs = code.signature.split("->")
    cdef Dispatcher dispatcher = Dispatcher(1, len(inputs), len(outputs), 0)
    cdef FixedBinding fixed = FixedBinding()
    cdef Program program = Program(code)
    cdef bytes cells = b"".join([x.tobytes().ljust(sizeof(uint64_t)) for x in parameters])
    dispatcher.kept += [program, fixed, cells]
    fixed.binding.parameters = <const uint64_t *><const char *>cells
    program.use(&dispatcher.add_loop(code.signature).driver, &fixed.binding)
    return publish(dispatcher, name, "")


cdef tuple ERROR_NAMES = ("divide by zero", "overflow", "underflow", "invalid value")


cdef int report_overruled(const char *name, c.uf_status status) except -1:
    """Reports the errors for which an `errstate` inside a formula overrules the caller's."""
    cdef int k
    for k in range(len(ERROR_NAMES)):
        message = f"{ERROR_NAMES[k]} encountered in {name.decode()}"
        if status >> c.UF_RAISING >> k & 1:
            raise FloatingPointError(message)
        if status >> c.UF_WARNING >> k & 1:
            PyErr_WarnEx(RuntimeWarning, message.encode(), 1)
    return 0
