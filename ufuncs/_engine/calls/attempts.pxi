# For the sites of `jit`, which must leave every warning to the expression as it was written.

def attempt_fused(program, tuple operands, out, axis, keepdims):
    """The result or None, and the floating-point flags, which are not reported.

    `program` is a fused ufunc, one of its reductions, or an array's method that reduces.
    """
    global held_flags
    cdef Options options = Options(NULL, NULL, NULL)
    if out is not None:
        options.out = <PyObject *>out
    cdef Variants variants
    cdef c.uf_status outer = held_flags
    held_flags = HOLDING
    try:
        if isinstance(program, FusedReduction):
            result = (<FusedReduction>program).directly(operands, axis, keepdims)
        elif type(program) is not type(any_ufunc):
            result = program(*operands, axis=axis, keepdims=keepdims)
        else:
            variants = <Variants?>dispatcher_of(<PyObject *>program).variants
            result = run_fused(variants, items_of(operands, variants.inputs), &options, None, NULL)
        return result, held_flags & c.UF_FLOATING_POINT
    finally:
        held_flags = outer
