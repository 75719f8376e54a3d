# What a differentiated function has in place of an array or a float.
#
# It is no ndarray, since compiled code would read a subclass's memory unasked.


@cython.no_gc
@cython.final
cdef class Tracer:
    cdef object value  # None while its node is pending
    cdef Node node
    cdef Place place  # None for a view, until it is needed
    cdef public object labels  # the axes that it would have as a pandas object
    cdef public unsigned long buffer_of  # the thread whose twin made or exchanged its array, or 0
    # A cell is a tracer that a step has kept. Before its buffer is written to, it moves to a copy.
    cdef bint is_cell
    cdef PyObject *next_cell
    cdef PyObject *previous_cell
    cdef object __weakref__

    # So that pandas leaves an operator, and a ufunc, to this class.
    __pandas_priority__ = 5000
    __array_priority__ = 5000

    def __init__(self, *args, **kwargs):
        raise TypeError("only a differentiation makes tracers")

    def __dealloc__(self):
        if self.node is not None:
            self.leave()

    cdef inline void join(self, Node node, value, Place place) noexcept:
        self.node, self.value, self.place = node, value, place
        with cython.critical_section(node):
            if self.is_cell:
                self.previous_cell, self.next_cell, node.cells = NULL, node.cells, <PyObject *>self
                if self.next_cell != NULL:
                    (<Tracer>self.next_cell).previous_cell = <PyObject *>self
            else:
                node.holders += 1
                if node.pending:
                    node.owner = <PyObject *>self

    cdef inline void leave(self) noexcept:
        with cython.critical_section(self.node):
            if self.is_cell:
                if self.next_cell != NULL:
                    (<Tracer>self.next_cell).previous_cell = self.previous_cell
                if self.previous_cell != NULL:
                    (<Tracer>self.previous_cell).next_cell = self.next_cell
                else:
                    self.node.cells = self.next_cell
            else:
                self.node.holders -= 1
                if self.node.owner == <PyObject *>self:
                    self.node.owner = NULL

    cdef inline object get(self):
        if self.value is None:
            compute(self.node)
        return self.value

    cdef inline object model(self):
        """Its value, or a stand-in if that has not been computed."""
        return stand_in(self.node.shape, self.node.dtype) if self.value is None else self.value

    cdef inline Place where(self):
        if self.place is None:
            self.place = region_of(self.node, self.value)
        return self.place

    cdef Tracer cell(self):
        if self.is_cell or (self.node.strides is None and not self.node.pending):
            return self
        cdef Tracer cell = Tracer.__new__(Tracer)
        cell.is_cell = True
        cell.join(self.node, self.value, self.place)
        return cell

    @property
    def __class__(self):
        """`isinstance` asks for this when the type itself does not match."""
        return ndarray if self.value is None else type(self.value)

    @property
    def shape(self):
        return self.node.shape if self.value is None else self.value.shape

    @property
    def dtype(self):
        return self.node.dtype if self.value is None else self.value.dtype

    @property
    def ndim(self):
        return len(self.node.shape) if self.value is None else self.value.ndim

    @property
    def size(self):
        return size_of(self.node.shape) if self.value is None else self.value.size

    @property
    def T(self):
        value = self.get().T
        if self.labels is not None:
            return hooks.attribute(self, "T")
        return wrap(self.node, value, None) if is_array(value) else self

    def become(self, Tracer view not None):
        """Turns into a view of itself, as an array does whose shape is set."""
        if view is not self:
            self.value, self.place = view.get(), None

    # The commonest methods have a short way for their usual calls.

    @property
    def sum(self):
        return bound_method(self, "sum")

    @property
    def mean(self):
        return bound_method(self, "mean")

    @property
    def reshape(self):
        return bound_method(self, "reshape")

    def __getattr__(self, name):
        return hooks.attribute(self, name)

    def __len__(self):
        return len(self.model())

    def __iter__(self):
        return hooks.iterate(self)

    def __getitem__(self, index):
        return read_item(self, index)

    def __setitem__(self, index, source):
        write_item(self, index, source)

    def __array_ufunc__(self, ufunc, method, *operands, **keywords):
        if not keywords and method == "__call__":
            rule = known_ufuncs.get(ufunc)
            if rule is not None:
                return apply_elementwise(<Elementwise>rule, operands, None)
            if ufunc is numpy_matmul and has_axes(operands[0]) and has_axes(operands[1]):
                return PRODUCT_OF_MATRICES(*operands)
        return hooks.call_ufunc(ufunc, method, operands, keywords)

    def __array_function__(self, function, types, arguments, keywords):
        if len(arguments) and arguments[0] is self and self.labels is None:
            if function is numpy_sum or function is numpy_mean:
                result = usual_total(self, function is numpy_mean, arguments[1:], keywords)
                if result is not None:
                    return result
            elif len(arguments) == 1 and not keywords and function in known_functions:
                return known_functions[function](self)
        return hooks.call_function(function, arguments, keywords)

    def __array__(self, dtype=None, copy=None):
        if is_active(self) and (dtype is None or np.dtype(dtype).kind not in "biuUS"):
            raise hooks.refuse_conversion("a plain array")
        return np.array(exported(self), dtype, copy=copy)

    def __float__(self):
        if is_active(self):
            raise hooks.refuse_conversion("a float")
        return float(self.get())

    def __complex__(self):
        if is_active(self):
            raise hooks.refuse_conversion("a complex")
        return complex(self.get())

    def __int__(self):
        return int(self.get())

    def __trunc__(self):
        return self.get().__trunc__()

    def __floor__(self):
        return int(np.floor(self.get()))

    def __ceil__(self):
        return int(np.ceil(self.get()))

    def __round__(self, digits=None):
        return round(self.get(), digits)

    def __bool__(self):
        return bool(self != 0)

    def __hash__(self):
        digest = hash(self.get())
        if is_active(self):
            raise hooks.refuse(
                "a traced value is used as a key, as by a cache, which would hide its gradient",
                "call the function behind the cache, or use gradients.stop_gradient(value) as key",
            )
        return digest

    def __contains__(self, x):
        return bool(np.any(self == x))

    def __richcmp__(self, other, int relation):
        if self.labels is not None or not (type(other) is Tracer or is_plain(other)):
            return hooks.compare(self, other, relation)
        result = PyObject_RichCompare(self.get(), value_of(other), relation)
        if relation == Py_EQ or relation == Py_NE:
            hooks.note_equality(self, other, result, relation == Py_NE)
        return result

    def __repr__(self):
        return repr(self.get())

    def __str__(self):
        return str(self.get())

    def __format__(self, specification):
        return format(self.get(), specification)

    def __copy__(self):
        return copied(self)

    def __deepcopy__(self, memo):
        return copied(self)

    def __reduce_ex__(self, protocol):
        if is_active(self):
            raise hooks.refuse_conversion("bytes")
        return self.get().__reduce_ex__(protocol)

    def __neg__(self):
        return apply_elementwise(NEGATIVE, (self,), operator.neg)

    def __pos__(self):
        return copied(self)

    def __abs__(self):
        return apply_elementwise(ABSOLUTE, (self,), operator.abs)

    def __add__(self, other):
        return by_symbol(ADD, self, other)

    def __radd__(self, other):
        return by_symbol(ADD, other, self)

    def __iadd__(self, other):
        return update(ADD, self, other)

    def __sub__(self, other):
        return by_symbol(SUBTRACT, self, other)

    def __rsub__(self, other):
        return by_symbol(SUBTRACT, other, self)

    def __isub__(self, other):
        return update(SUBTRACT, self, other)

    def __mul__(self, other):
        return by_symbol(MULTIPLY, self, other)

    def __rmul__(self, other):
        return by_symbol(MULTIPLY, other, self)

    def __imul__(self, other):
        return update(MULTIPLY, self, other)

    def __truediv__(self, other):
        return by_symbol(DIVIDE, self, other)

    def __rtruediv__(self, other):
        return by_symbol(DIVIDE, other, self)

    def __itruediv__(self, other):
        return update(DIVIDE, self, other)

    def __floordiv__(self, other):
        return by_symbol(FLOOR_DIVIDE, self, other)

    def __rfloordiv__(self, other):
        return by_symbol(FLOOR_DIVIDE, other, self)

    def __ifloordiv__(self, other):
        return update(FLOOR_DIVIDE, self, other)

    def __mod__(self, other):
        return by_symbol(REMAINDER, self, other)

    def __rmod__(self, other):
        return by_symbol(REMAINDER, other, self)

    def __imod__(self, other):
        return update(REMAINDER, self, other)

    def __pow__(self, other, modulus):
        return by_symbol(POWER, self, other)

    def __rpow__(self, other, modulus):
        return by_symbol(POWER, other, self)

    def __ipow__(self, other):
        return update(POWER, self, other)

    def __divmod__(self, other):
        return self // other, self % other

    def __rdivmod__(self, other):
        return other // self, other % self

    def __matmul__(self, other):
        return multiply_matrices(self, other)

    def __rmatmul__(self, other):
        return multiply_matrices(other, self)

    def __imatmul__(self, other):
        return np.matmul(self, other, out=self)


cdef object numpy_matmul = np.matmul


cdef inline bint has_axes(x) except -1:
    """Whether it is a plain array or an unlabelled tracer, and no scalar."""
    if type(x) is Tracer and (<Tracer>x).labels is None:
        x = (<Tracer>x).get()
    return is_array(x) and cnp.PyArray_NDIM(<cnp.ndarray>x) > 0


cdef inline object multiply_matrices(a, b):
    return PRODUCT_OF_MATRICES(a, b) if has_axes(a) and has_axes(b) else hooks.matmul(a, b)


cdef object bound_method(Tracer x, str name):
    if x.labels is not None or x.node.strides is None and not x.node.pending:
        return hooks.attribute(x, name)
    cdef Method method = Method.__new__(Method)
    method.x, method.name = x, name
    return method


@cython.no_gc
@cython.final
@cython.internal
cdef class Method:
    cdef Tracer x
    cdef str name

    def __call__(self, *arguments, **keywords):
        if self.name != "reshape":
            result = usual_total(self.x, self.name == "mean", arguments, keywords)
        elif keywords:
            result = None
        else:
            result = usual_reshape(self.x, arguments)
        if result is None:
            return hooks.attribute(self.x, self.name)(*arguments, **keywords)
        return result


cdef object usual_reshape(Tracer x, tuple shape):
    """None unless it is sure to be a view."""
    value = x.get()
    return view_of(x, value.reshape(*shape)) if cnp.PyArray_IS_C_CONTIGUOUS(value) else None


cdef inline Tracer wrap(Node node, value, Place place):
    cdef Tracer tracer = Tracer.__new__(Tracer)
    tracer.join(node, value, place)
    return tracer


cdef inline bint is_plain(x) except -1:
    return is_array(x) or is_python_number(x) or isinstance(x, generic)


cdef inline object traced(Tape tape, Rule rule, value, tuple operands, uint64_t reads):
    """The result of a step. One that is no float has no gradient, and stays plain."""
    if type(value) is not float and not can_be_traced(value):
        return value
    cdef Node node = node_for(value)
    record(tape, node, rule, operands, reads)
    return wrap(node, value, node)


cdef inline bint can_be_traced(value) except -1:
    if type(value) is float64 or type(value) is float or type(value) is complex:
        return True
    if is_array(value) or isinstance(value, generic):
        if dtype_of(value).type_num != cnp.NPY_OBJECT:
            return is_inexact(dtype_of(value))
    elif type(value) is int or type(value) is bool:
        return False
    raise hooks.refuse(
        f"a step on a traced value gives {getattr(value, 'dtype', type(value).__name__)}",
        "compute with plain arrays of numbers",
    )


cpdef object recast(Tracer x, value):
    """A new array or a scalar that holds what `x` does, in another layout, dtype or type."""
    cdef Tape tape = tape_of(x.node)
    if tape is not None:
        return traced(tape, COPY, value, (x,), 0)
    return traceable(value) if is_array(value) else value


cdef inline object copied(Tracer x):
    value = x.get()
    if not is_array(value):
        return x
    cdef Tracer copy = recast(x, copy_of(value))
    copy.labels = x.labels
    return copy
