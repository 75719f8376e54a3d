# SciPy's ufuncs report no floating-point errors to NumPy. They have settings of their own for each
# thread, and only their own loops know what those report. So ours serve while all is ignored.

cdef extern from "Python.h" nogil:
    ctypedef struct Py_tss_t:
        pass

    Py_tss_t *PyThread_tss_alloc()
    int PyThread_tss_create(Py_tss_t *key)
    void *PyThread_tss_get(Py_tss_t *key)
    int PyThread_tss_set(Py_tss_t *key, void *value)


cdef object scipy_geterr
# Per thread: twice `scipy_changes` as it was when the thread last asked, plus the answer.
cdef Py_tss_t *scipy_answer = PyThread_tss_alloc()
if scipy_answer == NULL or PyThread_tss_create(scipy_answer) != 0:
    raise MemoryError


def scipy_patches(special, dict ufuncs):
    """For `scipy.special`, and its ufuncs by their records."""
    global scipy_geterr
    if not SETERR_IS_NOTICED.holds(special):
        return []
    scipy_geterr = special.geterr
    patches = [watch_over_seterr(special)]
    for record, ufunc in ufuncs.items():
        signatures = [signature for signature in record.loops if signature in ufunc.types]
        patches.append(ScipyTakeover(dispatcher_for(record, signatures, ufunc)))
    return patches


@cython.final
@cython.internal
cdef class ScipyTakeover(Takeover):
    def __cinit__(self, Dispatcher dispatcher):
        self.entry, dispatcher.silent = <void *>call_scipy, True
        # SciPy's float32 loops come second, so only SciPy can say which calls they get.
        dispatcher.by_dtype[<int>cnp.NPY_FLOAT] = NULL

    cdef c.uf_table_loop bind(self, Exchange *exchange) noexcept:
        return c.uf_bind(scipy_table_loop, exchange)


cdef object call_scipy(PyObject *ufunc, PyObject **args, size_t nargsf, PyObject *keywords):
    if scipy_ignores_errors():
        return call(ufunc, args, nargsf, keywords)
    return numpy_call(ufunc, args, nargsf, keywords)


cdef void scipy_table_loop(
    char **data, const ptrdiff_t *count, const ptrdiff_t *strides, void *context
) noexcept nogil:
    cdef Exchange *exchange = <Exchange *>context
    cdef c.uf_status before = c.uf_get_flags()
    if scipy_ignores_errors():
        table_loop(data, count, strides, exchange.loop)
        c.uf_swap_flags(before)
    else:
        exchange.theirs(data, count, strides, exchange.their_data)


cdef inline bint scipy_ignores_errors() noexcept nogil:
    cdef size_t answer = <size_t>PyThread_tss_get(scipy_answer)
    return answer & 1 if answer >> 1 == scipy_changes else ask_scipy()


cdef bint ask_scipy() noexcept with gil:
    if PyErr_Occurred():  # ufunc.at goes on calling a table's loop after it has failed
        return False
    cdef size_t changes = scipy_changes
    settings = scipy_geterr()
    settings.pop("memory", None)  # raised by default, and not by these functions
    cdef bint ignores = set(settings.values()) == {"ignore"}
    PyThread_tss_set(scipy_answer, <void *>(2 * changes + ignores))
    return ignores
