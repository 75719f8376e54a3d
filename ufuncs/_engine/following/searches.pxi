# Looks for tracers among a call's arguments. One that is missed refuses its conversion later.

cdef extern from "Python.h":
    Py_ssize_t link_count "Py_REFCNT"(PyObject *)

cdef enum:
    DEEPEST = 8
    MOST_VISITED = 200  # where the call itself may take no time to speak of

cdef object referents = gc.get_referents
cdef object Deque = deque
cdef object Function = FunctionType, Method = MethodType, Module = ModuleType


cdef object search(x, int depth, int *budget, bint is_bounded):
    """An active tracer in it, or else an inactive one, or else None."""
    if is_tracer(x):
        return x
    if depth == 0 or type(x) is float or type(x) is int or cnp.PyArray_Check(x):
        return None
    if is_sequence(x) or type(x) is Deque:
        parts = x if type(x) is tuple or type(x) is list else referents(x)
    elif isinstance(x, dict):
        parts = dict.values(x)
    elif type(x) is Function:
        parts, is_bounded = referents(*(x.__closure__ or ())), True
    elif isinstance(x, type) or type(x) is Module:
        return None
    elif is_instance(x) or type(x) is Method:
        parts, is_bounded = referents(x), True
    else:
        return None
    found = None
    for part in parts:
        if is_bounded and not is_tracer(part):
            budget[0] -= 1
            if budget[0] < 0:
                break
        inner = search(part, depth - 1, budget, is_bounded)
        if inner is not None:
            if is_active(inner):
                return inner
            found = inner
    return found


cdef object among(tuple arguments, dict keywords, bint is_bounded):
    cdef int budget
    found = None
    for x in (*arguments, *keywords.values()) if keywords else arguments:
        budget = MOST_VISITED
        inner = search(x, DEEPEST, &budget, is_bounded)
        if inner is not None:
            if is_active(inner):
                return inner
            found = inner
    return found


def holds_traced(*values):
    """Whether an active tracer is found in them, or in the containers and objects they hold."""
    return is_active(among(values, None, True))


cdef inline bint is_traced(x) except -1:
    cdef int budget = MOST_VISITED
    if is_tracer(x):
        return is_active(x)
    return is_sequence(x) and is_active(search(x, DEEPEST, &budget, False))


cpdef bint holds_buffer(x, int depth) except -1:
    """Whether it is, or begins with, an array that is a tracer only so that it can be written to."""
    cdef int count = 0
    if is_tracer(x):
        if not x.is_buffer and not is_active(x):
            x.is_buffer = True
        return x.is_buffer
    if depth and (type(x) is list or type(x) is tuple or type(x) is dict):
        for part in x.values() if type(x) is dict else x:
            if holds_buffer(part, depth - 1):
                return True
            count += 1
            if count == 16:
                break
    return False


cdef bint is_unshared(PyObject *link, Py_ssize_t references) except -1:
    """Whether it is an array to whose memory nothing leads but so many references."""
    while link_count(link) == references and cnp.PyArray_CheckExact(<object>link):
        if weakref.getweakrefcount(<object>link):
            return False
        if cnp.PyArray_BASE(<cnp.ndarray>link) == NULL:
            return cnp.PyArray_CHKFLAGS(<cnp.ndarray>link, cnp.NPY_ARRAY_OWNDATA)
        link, references = cnp.PyArray_BASE(<cnp.ndarray>link), 1
    return False


cpdef object as_buffer(array):
    """An array of floats that nothing else sees, as a tracer that can take traced values."""
    tracer = traceable(array)
    if tracer is not array:
        tracer.is_buffer = True
    return tracer
