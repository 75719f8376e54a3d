# The ways into NumPy's functions, its arrays' methods, and indexing: one pointer for each.
#
# A call on a large plain array is offered to a replacement first. If that declines or raises,
# NumPy's own code runs, so every error and every warning is NumPy's.

cdef extern from *:
    """
    static _Thread_local int is_replacing;

    typedef PyObject *(*fast_method)(PyObject *, PyObject *const *, Py_ssize_t, PyObject *);
    static PyObject *(*method_arrives)(int, PyObject *, PyObject **, Py_ssize_t, PyObject *);
    #define METHOD_ENTRY(k) \\
        static PyObject *entry_##k(PyObject *x, PyObject *const *a, Py_ssize_t n, PyObject *kw) \\
        { return method_arrives(k, x, (PyObject **)a, n, kw); }
    METHOD_ENTRY(0) METHOD_ENTRY(1) METHOD_ENTRY(2) METHOD_ENTRY(3) METHOD_ENTRY(4)
    METHOD_ENTRY(5) METHOD_ENTRY(6) METHOD_ENTRY(7) METHOD_ENTRY(8) METHOD_ENTRY(9)
    static const fast_method method_entries[] = {
        entry_0, entry_1, entry_2, entry_3, entry_4, entry_5, entry_6, entry_7, entry_8, entry_9};
    enum { METHOD_ENTRIES = sizeof method_entries / sizeof *method_entries };

    #define method_of(descriptor) (((PyMethodDescrObject *)(descriptor))->d_method)
    #define is_fast_method(x) (Py_IS_TYPE(x, &PyMethodDescr_Type) && \\
        (method_of(x)->ml_flags & ~METH_COEXIST) == (METH_FASTCALL | METH_KEYWORDS))
    #define method_pointer(descriptor) ((void **)&method_of(descriptor)->ml_meth)
    #define call_pointer(x) ((void **)((char *)(x) + Py_TYPE(x)->tp_vectorcall_offset))
    #define has_call_pointer(x) PyType_HasFeature(Py_TYPE(x), Py_TPFLAGS_HAVE_VECTORCALL)
    #define subscript_pointer() ((void **)&PyArray_Type.tp_as_mapping->mp_subscript)
    #define assignment_pointer() ((void **)&PyArray_Type.tp_as_mapping->mp_ass_subscript)
    """
    bint is_replacing
    enum:
        METHOD_ENTRIES
    object (*method_arrives)(int, PyObject *, PyObject **, Py_ssize_t, PyObject *)
    void *method_entries[]
    bint is_fast_method(object)
    bint has_call_pointer(object)
    void **method_pointer(object)
    void **call_pointer(object)
    void **subscript_pointer()
    void **assignment_pointer()

ctypedef object (*FastMethod)(PyObject *, PyObject **, Py_ssize_t, PyObject *)
ctypedef object (*Subscript)(PyObject *, PyObject *)
ctypedef int (*Assignment)(PyObject *, PyObject *, PyObject *) except -1

cdef Py_ssize_t fewest_replaced = 4096  # elements


@cython.final
cdef class Replacement(Patch):
    """`function` has the parameters of what it replaces, and declines with NotImplemented. It is
    offered the calls that have a plain array of `fewest` elements among their first arguments."""

    cdef readonly str name
    cdef readonly size_t calls  # that it has served
    cdef object function
    cdef Py_ssize_t fewest
    cdef bint is_take
    cdef int fewest_given  # positional arguments of a function
    cdef void **pointer
    cdef void *ours
    cdef void *theirs
    cdef bint is_installed  # a subclass of ndarray may inherit our pointer, and keep it

    cdef tuple count(self):
        return self.name, self.calls

    cdef install(self):
        self.pointer[0], self.is_installed = self.ours, True

    cdef remove(self):
        self.pointer[0], self.is_installed = self.theirs, False

    cdef object offer(self, tuple arguments, dict keywords):
        global is_replacing
        if is_replacing or not self.is_installed:
            return NotImplemented
        is_replacing = True
        try:
            result = self.function(*arguments, **keywords)
        except Exception:
            return NotImplemented
        finally:
            is_replacing = False
        self.calls += result is not NotImplemented
        return result

    cdef object offer_call(
        self, PyObject *owner, PyObject **args, Py_ssize_t given, PyObject *keywords
    ):
        arguments = [<object>args[k] for k in range(given)]
        names = () if keywords == NULL else <tuple>keywords
        return self.offer(
            tuple(arguments) if owner == NULL else (<object>owner, *arguments),
            {names[k]: <object>args[given + k] for k in range(len(names))},
        )


cdef Replacement new_replacement(str name, function, Py_ssize_t fewest, void **pointer, void *ours):
    cdef Replacement made = Replacement()
    made.place, made.name, made.function, made.fewest = <size_t>pointer, name, function, fewest
    made.pointer, made.ours, made.theirs = pointer, ours, pointer[0]
    return made


cdef inline Py_ssize_t elements_in(PyObject *x) noexcept:
    """0 unless it is a plain array."""
    cdef Py_ssize_t size = npy.PyArray_CheckExact(x)
    cdef int axis
    for axis in range(cnp.PyArray_NDIM(<cnp.ndarray>x) if size else 0):
        size *= cnp.PyArray_DIM(<cnp.ndarray>x, axis)
    return size


cdef inline bint picks_many(PyObject *array, PyObject *index) noexcept:
    """Along the first axis. To decline a few elements of a large table would treble their cost."""
    cdef Py_ssize_t picked = elements_in(index)
    cdef int axis
    if picked == 0 or cnp.PyArray_TYPE(<cnp.ndarray>index) == cnp.NPY_BOOL:
        return picked > 0
    for axis in range(1, cnp.PyArray_NDIM(<cnp.ndarray>array)):
        picked = min(picked, fewest_replaced) * cnp.PyArray_DIM(<cnp.ndarray>array, axis)
    return picked >= fewest_replaced


REPLACEMENTS = {}
"""By name. They live for good."""


def replace_at_every_size():
    """For tests written with small arrays. It holds for the replacements made so far, for good."""
    global fewest_replaced
    fewest_replaced = 1
    for replacement in REPLACEMENTS.values():
        (<Replacement>replacement).fewest = 1


# A function such as np.where is an object with a `vectorcall` pointer. All have the same one.

cdef dict replaced_functions = {}
cdef npy.vectorcallfunc numpys_dispatch


cdef object call_function(PyObject *function, PyObject **args, size_t nargsf, PyObject *keywords):
    cdef Py_ssize_t k, size = 0, given = npy.PyVectorcall_NARGS(nargsf)
    cdef Replacement replacement
    for k in range(min(given, 3)):
        size = max(size, elements_in(args[k]))
    if size >= fewest_replaced:
        replacement = <Replacement>replaced_functions[<object>function]
        if size >= replacement.fewest and given >= replacement.fewest_given:
            result = replacement.offer_call(NULL, args, given, keywords)
            if result is not NotImplemented:
                return result
    return numpys_dispatch(function, args, nargsf, keywords)


cdef functions_share_a_call_pointer():
    global numpys_dispatch
    if not has_call_pointer(np.unwrap) or type(np.unwrap) is not type(np.kron):
        return False
    numpys_dispatch = <npy.vectorcallfunc>call_pointer(np.unwrap)[0]
    return call_pointer(np.kron)[0] == <void *>numpys_dispatch


cdef Assumption DISPATCHERS = Assumption(
    "array functions", functions_share_a_call_pointer,
    "np.where, np.var and the other functions under accelerate()",
)


def replace_function(str name, function, Py_ssize_t fewest, int fewest_given=1):
    """The patch for NumPy's function of this name; None if there is no way in."""
    theirs = getattr(np, name)
    if name not in REPLACEMENTS and DISPATCHERS.holds() and type(theirs) is type(np.kron):
        if call_pointer(theirs)[0] == <void *>numpys_dispatch:
            REPLACEMENTS[name] = replaced_functions[theirs] = new_replacement(
                name, function, fewest, call_pointer(theirs), <void *>call_function
            )
            (<Replacement>REPLACEMENTS[name]).fewest_given = fewest_given
    return REPLACEMENTS.get(name)


# A method is an entry in ndarray's table, which even specialised bytecode reads at each call.

cdef PyObject *replaced_methods[<int>METHOD_ENTRIES]
cdef int replaced_method_count = 0


cdef object call_array_method(
    int entry, PyObject *array, PyObject **args, Py_ssize_t given, PyObject *keywords
):
    cdef PyObject *replacement = replaced_methods[entry]
    cdef Py_ssize_t size = elements_in(array)
    if size and given and (<Replacement>replacement).is_take:
        size = max(size, elements_in(args[0]))
        if cnp.PyArray_NDIM(<cnp.ndarray>array) == 1 and not picks_many(array, args[0]):
            size = 0
    if size >= (<Replacement>replacement).fewest:
        result = (<Replacement>replacement).offer_call(array, args, given, keywords)
        if result is not NotImplemented:
            return result
    return (<FastMethod>(<Replacement>replacement).theirs)(array, args, given, keywords)


cdef methods_take_fast_calls():
    return is_fast_method(np.ndarray.astype) and is_fast_method(np.ndarray.copy)


cdef Assumption METHOD_TABLE = Assumption(
    "ndarray's methods", methods_take_fast_calls,
    "astype, copy, argmax and the other methods of arrays under accelerate()",
)


def replace_method(str name, function, Py_ssize_t fewest):
    """The same for a method of arrays."""
    global method_arrives, replaced_method_count
    theirs, name = getattr(np.ndarray, name), f"ndarray.{name}"
    if name not in REPLACEMENTS and METHOD_TABLE.holds() and is_fast_method(theirs):
        if replaced_method_count == METHOD_ENTRIES:
            raise RuntimeError("no function pointer is left for another method")
        REPLACEMENTS[name] = made = new_replacement(
            name, function, fewest, method_pointer(theirs),
            <void *>method_entries[replaced_method_count],
        )
        (<Replacement>made).is_take = name == "ndarray.take"
        method_arrives = call_array_method
        replaced_methods[replaced_method_count] = <PyObject *>made
        replaced_method_count += 1
    return REPLACEMENTS.get(name)


# Indexing goes through two slots of the type. Every subscript passes here, so the guards are short.

cdef Replacement reading, writing, copying


cdef object read_subscript(PyObject *array, PyObject *index):
    if npy.PyArray_CheckExact(index) and npy.PyArray_CheckExact(array):
        if max(elements_in(array), elements_in(index)) >= reading.fewest and (
            picks_many(array, index)
        ):
            result = reading.offer((<object>array, <object>index), {})
            if result is not NotImplemented:
                return result
    return (<Subscript>reading.theirs)(array, index)


cdef int write_subscript(PyObject *array, PyObject *index, PyObject *value) except -1:
    if value != NULL and npy.PyArray_CheckExact(index):
        if npy.PyArray_CheckExact(array) and elements_in(index) >= writing.fewest:
            if writing.offer((<object>array, <object>index, <object>value), {}) is None:
                return 0
    elif value != NULL and elements_in(value) >= fewest_replaced:
        if copy_to_slices(<object>array, <object>index, <cnp.ndarray>value):
            return 0
    return (<Assignment>writing.theirs)(array, index, value)


cdef bint copy_to_slices(array, index, cnp.ndarray value) except -1:
    """A copy on one thread, between operators on several, would move the data between cores."""
    if not (copying.is_installed and npy.PyArray_CheckExact(<PyObject *>array)):
        return False
    if cnp.PyArray_NBYTES(value) < copying.fewest or value.dtype is not array.dtype:
        return False
    for entry in <tuple>index if type(index) is tuple else (index,):
        if not (type(entry) is slice or type(entry) is int or entry is Ellipsis or entry is None):
            return False
    try:
        target = (<Subscript>reading.theirs)(<PyObject *>array, <PyObject *>index)
    except (IndexError, TypeError, ValueError):
        return False
    if not npy.PyArray_CheckExact(<PyObject *>target) or (
        cnp.PyArray_DATA(<cnp.ndarray>target) == cnp.PyArray_DATA(value)  # as after `a[i] += b`
    ):
        return False
    cdef bint is_done = transfer(value, target)
    copying.calls += is_done
    return is_done


cdef indexing_goes_through_slots():
    array = np.zeros(3)
    index, one = slice(1, 2), np.float64(1)
    (<Assignment>assignment_pointer()[0])(<PyObject *>array, <PyObject *>index, <PyObject *>one)
    view = (<Subscript>subscript_pointer()[0])(<PyObject *>array, <PyObject *>index)
    return view.base is array and view.tolist() == [1]


cdef Assumption MAPPING_SLOTS = Assumption(
    "ndarray's slots", indexing_goes_through_slots,
    "indexing and assignment under accelerate()",
)


def replace_indexing(read, write, Py_ssize_t fewest, Py_ssize_t fewest_copied_bytes):
    """The patches for an index that is an array, and for assignment to slices."""
    global reading, writing, copying
    if reading is None and MAPPING_SLOTS.holds():
        reading = new_replacement(
            "a[array]", read, fewest, subscript_pointer(), <void *>read_subscript
        )
        writing = new_replacement(
            "a[mask] = b", write, fewest, assignment_pointer(), <void *>write_subscript
        )
        copying = new_replacement(
            "a[slices] = b", None, fewest_copied_bytes, assignment_pointer(), writing.ours
        )
        copying.place = copying.name
        REPLACEMENTS.update({x.name: x for x in (reading, writing, copying)})
    return [] if reading is None else [reading, writing, copying]
