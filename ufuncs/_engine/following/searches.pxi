# Looks for tracers among a call's arguments. One that is missed refuses its conversion later.

cdef extern from "Python.h":
    Py_ssize_t link_count "Py_REFCNT"(PyObject *)
    unsigned long this_thread "PyThread_get_thread_ident"()

cdef enum:
    DEEPEST = 8  # lists within lists
    # Where the call itself may take no time to speak of, only so much is looked at.
    MOST_OPENED = 24
    MOST_PARTS = 256

cdef object referents = gc.get_referents
cdef object Deque = deque
cdef object Function = FunctionType, Method = MethodType


cdef inline bint has_parts(x) noexcept:
    if is_instance(x):
        return not isinstance(x, type) and not cnp.PyArray_Check(x)
    kind = type(x)
    return (
        isinstance(x, (list, tuple, dict)) or kind is Function or kind is Method or kind is Deque
    )


cdef object in_objects(x):
    """An active tracer in it, or else an inactive one, or else None. The nearest come first."""
    cdef list queue = [x]
    cdef Py_ssize_t opened = 0, seen
    found = None
    while opened < len(queue):
        x = queue[opened]
        if isinstance(x, dict):
            parts = dict.values(x)
        elif type(x) is Function:
            parts = referents(*(x.__closure__ or ()))
        else:
            parts = x if type(x) is list or type(x) is tuple else referents(x)
        opened, seen = opened + 1, 0
        for part in parts:
            if is_tracer(part):
                if is_active(part):
                    return part
                found = part
            elif len(queue) < MOST_OPENED and has_parts(part):
                queue.append(part)
            seen += 1
            if seen == MOST_PARTS:
                break
    return found


cdef object in_sequences(x, int depth):
    """Likewise, but of nested lists and tuples all is searched."""
    if type(x) is not list and type(x) is not tuple:
        return in_objects(x)
    found = None
    for part in x:
        if not is_tracer(part):
            if not depth or not is_sequence(part):
                continue
            part = in_sequences(part, depth - 1)
        if part is not None:
            if is_active(part):
                return part
            found = part
    return found


cdef object among(tuple arguments, dict keywords, bint is_bounded):
    if keywords:
        arguments += tuple(keywords.values())
    found = None
    for x in arguments:
        if is_tracer(x):
            if is_active(x):
                return x
            found = x
    for x in arguments:
        if has_parts(x):
            x = in_objects(x) if is_bounded else in_sequences(x, DEEPEST)
            if x is not None:
                if is_active(x):
                    return x
                found = x
    return found


def holds_traced(*values):
    """Whether an active tracer is found in them, or in the containers and objects they hold."""
    return is_active(among(values, None, True))


cdef inline bint is_traced(x) except -1:
    if is_tracer(x):
        return is_active(x)
    return is_sequence(x) and is_active(in_sequences(x, DEEPEST))


cpdef bint holds_buffer(x, int depth) except -1:
    """Whether it is, or begins with, a tracer that was made only to be written to. Marks that."""
    cdef int count = 0
    if is_tracer(x):
        if not is_active(x):
            x.buffer_of = this_thread()
        return x.buffer_of != 0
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
        tracer.buffer_of = this_thread()
    return tracer
