# Makes a ufunc out of a fused program.


@cython.final
@cython.internal
cdef class Binding:
    cdef uf_binding binding


def make_fused(str name, str doc, codes):
    """The ufunc with a loop for each `_fusion.lowering.Code`."""
    inputs, outputs = codes[0].signature.split("->")
    cdef Dispatcher dispatcher = Dispatcher(len(codes), len(inputs), len(outputs), 0)
    for code in codes:
        program, binding = Program(code), Binding()
        dispatcher.kept += [program, binding]
        program.use(&dispatcher.add_loop(code.signature).driver, &binding.binding)
    ufunc = publish(dispatcher, name, doc)
    intercept(<npy.PyUFuncObject *><PyObject *>ufunc, <void *>call_fused)
    make_collectable(ufunc)
    return ufunc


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
