# The usual spellings of `sigmoid` and `softplus`, whose own slopes overflow in the tails, among
# steps that are computed one by one. Within a chain, `fuse` knows them.

cdef enum:
    DEEPEST = 6  # steps that are compared, where an exponential is written twice


cdef object stable_twin(Kind kind, tuple operands):
    """The step in terms of those operators, if it is such a spelling."""
    last = operands[len(operands) - 1]
    if type(last) is not Tracer or not cnp.PyTypeNum_ISFLOAT((<Tracer>last).node.dtype.type_num):
        return None
    cdef Place place = (<Tracer>last).place
    cdef Node power = step_of(place, EXP) if kind == LOG1P else added_to_one(place)
    if power is None:
        return log_of_sigmoid(place) if kind == LOG else None
    exponent = power.kept[0]
    if kind == LOG or kind == LOG1P:
        return SOFTPLUS(exponent)
    numerator = operands[0]
    if type(numerator) is Tracer and is_same_step((<Tracer>numerator).place, power, DEEPEST):
        return SIGMOID(exponent)
    share = SIGMOID(NEGATIVE(exponent))
    return share if kind == RECIPROCAL or is_one(numerator) else MULTIPLY(numerator, share)


cdef inline bint ends_spelling(Kind kind, tuple operands) except -1:
    """Whether it divides by a ``1 + exp(x)`` that has been computed, which a chain cannot see."""
    return kind == QUOTIENT and type(operands[1]) is Tracer and (
        added_to_one((<Tracer>operands[1]).place) is not None
    )


cdef inline Node step_of(Place place, Rule rule):
    """The node, if the place is all of it and still holds what this rule gave."""
    if type(place) is not Node or (<Node>place).rule is not rule:
        return None
    return None if (<Node>place).written or (<Node>place).pending else <Node>place


cdef bint is_same_step(Place a, Place b, int depth) except -1:
    if a is None or type(a) is not type(b) or node_of(a).written or node_of(b).written:
        return False
    if type(a) is Region:
        return node_of(a) is node_of(b) and (<Region>a).offset == (<Region>b).offset and (
            (a.shape, a.strides, a.dtype) == (b.shape, b.strides, b.dtype)
        )
    cdef Node first = <Node>a, second = <Node>b
    if a is b or depth == 0 or first.pending or step_of(second, first.rule) is None:
        return a is b
    if first.rule is COPY:
        is_element = type(first.sources[0]) is Region and first.kept is None is second.kept
        return is_element and is_same_step(first.sources[0], second.sources[0], 0)
    if type(first.rule) is not Elementwise:
        return False
    for k, (x, y) in enumerate(zip(first.sources, second.sources)):
        if x is not None or y is not None:
            if not is_same_step(x, y, depth - 1):
                return False
        elif not is_same_constant(first.kept[k], second.kept[k]):
            return False
    return True


cdef inline bint is_same_constant(a, b) except -1:
    return a is b or is_python_number(a) and type(a) is type(b) and a == b


cdef inline bint is_one(x) except -1:
    return (type(x) is int or type(x) is float or type(x) is float64) and x == 1


cdef Node added_to_one(Place place):
    """The exponential in ``1 + exp(x)``."""
    cdef Node total = step_of(place, ADD)
    cdef int k
    for k in range(0 if total is None else 2):
        if is_one(total.kept[k]):
            return step_of(<Place>total.sources[1 - k], EXP)
    return None


cdef object log_of_sigmoid(Place place):
    cdef Node spelt = step_of(place, COPY)
    cdef Node share = None if spelt is None else step_of(<Place>spelt.sources[0], SIGMOID)
    return None if share is None else LOG_SIGMOID(share.kept[0])
