# Where a call of a fused ufunc arrives, or of one of its reductions.

cdef extern from "Python.h":
    PyObject **PySequence_Fast_ITEMS(object)

cdef enum:
    FEWEST_HOISTED = 2048  # elements
    MOST_REMEMBERED_SHAPES = 64

cdef object IGNORED = False


cdef object call_fused(PyObject *ufunc, PyObject **args, size_t nargsf, PyObject *keywords):
    cdef Variants variants = <Variants>dispatcher_of(ufunc).variants
    cdef Py_ssize_t k, given = npy.PyVectorcall_NARGS(nargsf)
    cdef Options options = Options(NULL, NULL, NULL)
    if direct_path_on and read_options(ufunc, args, given, keywords, &options):
        result = run_fused(variants, args, &options, None, NULL) if options.dtype == NULL else None
        if result is not None:
            return result
    result = call_library(ufunc, args, given, keywords)
    if result is not None:
        return result
    arguments = [<object>args[k] for k in range(given)]
    names = () if keywords == NULL else <tuple>keywords
    settings = {names[k]: <object>args[given + k] for k in range(len(names))}
    out = settings.get("out")
    others = [*(out if type(out) is tuple else (out,)), settings.get("where")]
    if given < variants.inputs or any([overrides(x) for x in arguments + others]):
        return numpy_call(ufunc, args, nargsf, keywords)
    if given == variants.inputs and any([type(x) in (list, tuple) for x in arguments]):
        arguments = [np.asarray(x) if type(x) in (list, tuple) else x for x in arguments]
        return (<object>ufunc)(*arguments, **settings)
    return (<object>variants).call(arguments, settings)


cdef object run_fused(
    Variants variants, PyObject **operands, Options *options, tuple shapes, Reducing *how
):
    """As `run_reduced` sums to `shapes`, as `run_reduction` with `how`, or as `run_directly`."""
    cdef PyObject *found = NULL
    cdef Variant variant = variants.find(operands, &found)
    if variant is None:
        return None
    cdef bytes parameters = <bytes>found
    Py_DECREF(parameters)
    if (shapes is not None or how != NULL) and reduces_complex(variant.routine.loop, shapes):
        return None
    cdef PyObject *inputs[c.UF_MAX_OPERANDS]
    cdef int k
    for k in range(variants.inputs):  # the parameters stand for the Python numbers
        inputs[k] = <PyObject *>IGNORED if type_of(operands[k]) < 0 else operands[k]
    cdef const char *name = variants.title
    cdef list stages = None, values
    # What is not selected must not warn, and so is not computed beforehand.
    if variant.hoister is not None and (options == NULL or options.mask == NULL):
        stages = stages_for(variant, inputs, variants.inputs)
    if not stages:
        return run_routine(name, variant.routine, parameters, inputs, options, shapes, how)

    values = [<object>inputs[k] for k in range(variants.inputs)]
    for routine, reads in stages[:len(stages) - 1]:
        for k, position in enumerate(reads):
            inputs[k] = <PyObject *>values[position]
        results = run_routine(name, routine, parameters, inputs, NULL, None, NULL)
        values += results if type(results) is tuple else (results,)
    routine = stages[len(stages) - 1][0]
    return run_routine(
        name, routine, parameters, PySequence_Fast_ITEMS(values), options, shapes, how
    )


cdef inline bint reduces_complex(Loop *loop, tuple shapes) except -1:
    """The driver has no totals for such terms. Without `shapes`, every output is reduced."""
    cdef int k, first = loop.driver.inputs
    for k in range(first, loop.driver.operands):
        if is_complex(loop.types[k]) and (shapes is None or shapes[k - first] is not None):
            return True
    return False


cdef inline object run_routine(
    const char *name, Routine routine, bytes parameters, PyObject **inputs, Options *options,
    tuple shapes, Reducing *how
):
    cdef uf_binding binding = routine.binding
    cdef c.uf_loop loop = routine.loop.driver
    binding.parameters = <uint64_t *>PyBytes_AS_STRING(parameters)
    loop.context = &binding
    if shapes is not None:
        return run_reduced(name, &loop, routine.loop.types, inputs, shapes, ADD)
    if how != NULL:
        return run_reduction(name, &loop, routine.loop.types, inputs, how)
    if options == NULL:
        return run_directly(name, &loop, routine.loop.types, inputs, NULL, NULL)
    return run_directly(name, &loop, routine.loop.types, inputs, options.out, options.mask)


cdef list stages_for(Variant variant, PyObject **inputs, int count):
    """None if no array is broadcast, or if the call is sure to be too small for hoisting to pay."""
    cdef PyObject *first = NULL
    cdef double most = 1  # elements
    cdef bint differ = False
    cdef int k
    for k in range(count):
        if npy.PyArray_CheckExact(inputs[k]) and cnp.PyArray_NDIM(<cnp.ndarray>inputs[k]) > 0:
            if first == NULL:
                first = inputs[k]
            elif cnp.PyArray_SAMESHAPE(<cnp.ndarray>first, <cnp.ndarray>inputs[k]):
                continue
            differ |= first != inputs[k]
            most *= cnp.PyArray_SIZE(<cnp.ndarray>inputs[k])
    if not differ or most < FEWEST_HOISTED:
        return None
    shapes = tuple([getattr(<object>inputs[k], "shape", ()) for k in range(count)])
    stages = variant.stages.get(shapes)
    if stages is None:
        if len(variant.stages) >= MOST_REMEMBERED_SHAPES:
            variant.stages.clear()
        stages = variant.stages[shapes] = variant.hoister(shapes)
    return stages


cdef class FusedReduction:
    """A subclass gives `in_general(operands, axis, keepdims)` for the calls that are declined."""

    cdef Variants variants
    cdef object reducer
    cdef bint averages

    def __init__(self, Variants variants not None, reducer, bint averages):
        self.variants, self.reducer, self.averages = variants, reducer, averages

    cdef bint adds(self) noexcept:
        return self.reducer is ADD

    def __call__(self, *operands, axis=None, keepdims=False):
        result = FusedReduction.directly(self, operands, axis, keepdims)
        return self.in_general(operands, axis, keepdims) if result is None else result

    cpdef directly(self, tuple operands, axis, bint keepdims):
        if len(operands) != self.variants.inputs or type(axis) is list:
            return None
        cdef Reducing how = Reducing(
            <PyObject *>self.reducer, <PyObject *>axis, keepdims, self.averages
        )
        return run_fused(self.variants, PySequence_Fast_ITEMS(operands), NULL, None, &how)
