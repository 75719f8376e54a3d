# The targets of assignments. A plain array cannot take a traced value, so it is exchanged for a
# tracer in the variable, attribute or item that holds it, if nothing else does.
#
#     a[i] = v        item(a if is_direct(a) else variable(lambda: a), i).value = v
#     s.a[i] += v     item(attribute(s, "a").entered(), i).loaded().update(v, add)
#
# The lambda makes `a` a cell, which can be set from here and always counts as a reference.

cdef enum Kind:
    VARIABLE
    ATTRIBUTE
    ITEM

cdef object Flat = np.flatiter


cpdef bint is_direct(x) noexcept:
    """Whether a write into it needs no slot."""
    return not cnp.PyArray_Check(x) or cnp.PyArray_TYPE(<cnp.ndarray>x) == cnp.NPY_OBJECT


@cython.final
@cython.no_gc
@cython.freelist(8)
cdef class Slot:
    cdef Kind kind
    cdef object holder  # a slot in turn, where it is a plain array
    cdef object key, content

    cdef inline object read(self, holder):
        if type(holder) is Slot:
            holder = (<Slot>holder).content
        return get_item(holder, self.key) if self.kind == ITEM else get_attribute(holder, self.key)

    def loaded(self):
        self.content = self.read(self.holder)
        return self

    def entered(self):
        """Its content, for a write into that; but itself for a plain array."""
        self.content = self.read(self.holder)
        is_flat = type(self.content) is Flat and type(self.holder) is Slot
        return self.content if is_direct(self.content) and not is_flat else self

    @property
    def value(self):
        return self.content

    @value.setter
    def value(self, value):
        self.store(value)

    cdef store(self, value):
        holder = self.holder
        if type(holder) is Slot:
            holder = (<Slot>holder).opened(is_traced(value), True)
        if self.kind == ITEM:
            set_item(holder, self.key, value)
        else:
            set_attribute(holder, self.key, value)

    def update(self, value, Py_ssize_t which):
        self.store(self.combined(value, which))

    cdef object combined(self, value, Py_ssize_t which):
        if is_direct(self.content):
            return in_place(self.content, value, which)
        cdef bint traced = is_traced(value)
        if traced and type(self.holder) is Slot:  # a part, which is stored next
            self.content = as_buffer(self.content.copy())
            return in_place(self.content, value, which)
        return in_place(self.opened(traced, True), value, which)

    cdef object opened(self, bint traced, bint insists):
        """Its array, ready for a write: as a tracer, if that is of a `traced` value."""
        cdef Slot root = self
        while type(root.holder) is Slot:
            root = <Slot>root.holder
        before_write(root.content)
        if traced and (<cnp.ndarray>root.content).dtype.kind in "fc":
            return self.exchanged(insists)
        return self.content

    cdef object exchanged(self, bint insists):
        if type(self.holder) is Slot:
            self.content = None  # a view, which would count against the array
            return self.read((<Slot>self.holder).exchanged(insists))
        tracer = None
        if is_unshared(<PyObject *>self.content, 2):  # the holder and this slot
            tracer = hooks.exchange(self.holder, self.key, self.content, self.kind == VARIABLE)
        if tracer is None and insists:
            raise hooks.refuse_shared()
        return self.content if tracer is None else tracer


cdef inline Slot slot(Kind kind, holder, key):
    cdef Slot made = Slot.__new__(Slot)
    made.kind, made.holder, made.key = kind, holder, key
    return made


def variable(reader):
    """`reader` is ``lambda: name``."""
    cdef Slot made = slot(VARIABLE, reader, None)
    made.content = reader()
    return made


def attribute(holder, name):
    return slot(ATTRIBUTE, holder, name)


def item(holder, key):
    return slot(ITEM, holder, key)


def updated(target, value, Py_ssize_t which):
    """The new value of a variable after `+=` or its like."""
    if type(target) is Slot:
        return (<Slot>target).combined(value, which)
    return in_place(target, value, which)


def assigned(reader):
    """After an assignment to a global or nonlocal variable."""
    if holds_buffer(reader(), 2):
        hooks.remember_variable(reader)


def writing(function, /, *arguments, **keywords):
    """A call that may write into those of its arguments that are slots."""
    cdef bint traced = is_active(among(arguments, keywords, True))
    cdef list given = [*arguments, *keywords.values()]
    cdef Py_ssize_t k
    for k in range(len(given)):
        if type(given[k]) is Slot:
            open_argument(given, given[k], traced)
    k = len(arguments)
    return function(*given[:k], **dict(zip(keywords, given[k:])))


cdef open_argument(list given, Slot target, bint traced):
    """In `np.add(a, x, out=a)` two slots hold the array, and it must be left with one."""
    cdef list places = []
    for k, x in enumerate(given):
        if type(x) is Slot and (<Slot>x).content is target.content:
            places.append(k)
            if x is not target:
                (<Slot>x).content = None
    array = target.opened(traced, False)
    for k in places:
        given[k] = array


def writing_method(x, str name):
    """`method`, for one that writes into an array."""
    return partial(writing, call_method, x, name) if type(x) is Slot else method(x, name)


def call_method(x, name, /, *arguments, **keywords):
    return method(x, name)(*arguments, **keywords)
