# ``abs(x) ** 2`` is smooth, but the kink of `abs` would give it no curvature at 0.

cdef object squared_magnitude(Elementwise rule, tuple operands, symbol):
    """The step without the `abs`, if it squares one; otherwise None."""
    if type(operands[0]) is not Tracer:
        return None
    cdef Place place = (<Tracer>operands[0]).place
    if type(place) is not Node or (<Node>place).rule is not ABSOLUTE or (<Node>place).written:
        return None
    x, last = (<Node>place).kept[0], operands[len(operands) - 1]
    if rule is MULTIPLY and last is operands[0]:
        others = (x,)
    elif rule is POWER and (type(last) is int or type(last) is float) and last == 2:
        others = (last,)
    elif rule.name == "square":
        others = ()
    else:
        return None
    if dtype_of(model_of(x)).kind != b"c":
        return apply_elementwise(rule, (x, *others), symbol)
    value = (symbol or rule.function)(*[value_of(y) for y in operands])
    with np.errstate(all="ignore"):
        twin = x.real * x.real + x.imag * x.imag
        value_of(twin)  # a pending step is not on the tape
    return recast(twin, value)
