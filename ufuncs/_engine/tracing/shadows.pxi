# Adds up the gradients that arrive at a node. One that arrives at a view goes into the buffer's
# shadow: an array of the same layout, which belongs to the sweep. While the sweep is itself being
# recorded, a shadow is a tracer.

cdef object EVERYWHERE = object()  # in place of a taint that is NaN throughout


@cython.no_gc
@cython.final
cdef class Scattered:
    """A gradient that is zero but for a few elements. `add_to(array)` adds it to a shadow."""

    cdef object add_to

    def __init__(self, add_to):
        self.add_to = add_to


@cython.no_gc
@cython.internal
cdef class Shadows:
    cdef int scope
    cdef bint traced  # whether gradients may be tracers
    cdef bint tainting  # whether they are NaN for each element that counts, and otherwise 0
    cdef set owned  # the nodes whose gradient is a shadow

    @cython.final
    cdef inline bint wants(self, Place place) except -1:
        return place is not None and node_of(place).scope >= self.scope

    @cython.final
    cdef send(self, Place place, g):
        if not self.wants(place):
            return
        cdef Node node = node_of(place)
        if node.gradient is EVERYWHERE:
            return
        if g is EVERYWHERE and place is node:
            self.take(node)
            node.gradient = g
            return
        if type(g) is Scattered:
            if place is node or span_of(place.shape, place.strides, place.dtype.itemsize) >= 0:
                return (<Scattered>g).add_to(self.shadow_of(place))
            add_to, g = (<Scattered>g).add_to, np.zeros(place.shape, place.dtype)
            g = traceable(g) if self.traced else g
            add_to(g)
        g = full_taint(place) if g is EVERYWHERE else fitted(g, place)
        if self.tainting:
            g = fitted(where(not_equal(g, 0), taint_of(place.dtype), 0), place)
        if place is not node:
            self.add_to_region(<Region>place, g)
        elif node.gradient is None:
            node.gradient = g
        elif type(g) is float and type(node.gradient) is float:
            node.gradient = PyFloat_AS_DOUBLE(node.gradient) + PyFloat_AS_DOUBLE(g)
        elif node.strides is None:
            node.gradient = fitted(node.gradient + g, node)
        elif self.has_shadow(node):
            self.add_into(node.gradient, g)
        else:
            node.gradient = fitted(add(node.gradient, g), node)

    @cython.final
    cdef add_into(self, shadow, g):
        if self.traced:
            shadow[...] = add(shadow, g)
        else:
            add(shadow, g, shadow)

    @cython.final
    cdef add_to_region(self, Region region, g):
        cdef Node node = region.node
        if type(g) is float and region.dtype is DOUBLE and not self.traced:
            (<double *>(address(self.shadow(node)) + region.offset))[0] += PyFloat_AS_DOUBLE(g)
            return
        cdef tuple shape = region.shape, strides = region.strides
        cdef Py_ssize_t span = span_of(shape, strides, region.dtype.itemsize)
        if span < 0 and 0 in strides:
            shape = tuple([n if stride else min(n, 1) for n, stride in zip(shape, strides)])
            g = hooks.fit(g, shape, region.dtype)
            span = span_of(shape, strides, region.dtype.itemsize)
        if span < 0:
            flat = restrided(self.shadow(node), 0, (bytes_of(node) // region.dtype.itemsize,),
                             (region.dtype.itemsize,), region.dtype)
            return hooks.add_overlapping(flat, region.offset, strides, g)
        cdef bint is_all = size_of(shape) * region.dtype.itemsize == bytes_of(node)
        if is_all and node.gradient is None:
            if is_laid_out_as(g, shape, strides) and region.offset == 0:
                node.gradient = restrided(g, 0, node.shape, node.strides, node.dtype)
            else:
                self.give_shadow(node, False)
                restrided(node.gradient, region.offset, shape, strides, region.dtype)[...] = g
        elif span > 0:
            view = restrided(self.shadow(node), region.offset, shape, strides, region.dtype)
            self.add_into(view, g)

    @cython.final
    cdef bint has_shadow(self, Node node) except -1:
        """An array that nothing else refers to will do."""
        cdef PyObject *g = <PyObject *>node.gradient
        if node in self.owned:
            return True
        if self.traced or not is_unique(g):
            return False
        if not is_laid_out_as(<object>g, node.shape, node.strides):
            return False
        self.owned.add(node)
        return True

    @cython.final
    cdef give_shadow(self, Node node, bint cleared):
        if cleared:
            memory = np.zeros(size_of(node.shape), node.dtype)
            shadow = array_at(memory, address(memory), node.shape, node.strides, node.dtype, True)
        else:
            shadow = array_at(None, NULL, node.shape, node.strides, node.dtype, True)
        node.gradient = traceable(shadow) if self.traced else shadow
        self.owned.add(node)

    @cython.final
    cdef object shadow(self, Node node):
        if not self.has_shadow(node):
            so_far = taint_of(node.dtype) if node.gradient is EVERYWHERE else node.gradient
            self.give_shadow(node, so_far is None)
            if so_far is not None:
                node.gradient[...] = so_far
        return node.gradient

    @cython.final
    cdef object shadow_of(self, Place place):
        shadow = self.shadow(node_of(place))
        if type(place) is Node:
            return shadow
        return restrided(shadow, (<Region>place).offset, place.shape, place.strides, place.dtype)

    @cython.final
    cdef object take(self, Node node):
        g, node.gradient = node.gradient, None
        if node.strides is not None:
            self.owned.discard(node)
        return g

    @cython.final
    cdef object withdraw(self, Region region):
        """The gradient in the region, which is zero afterwards."""
        cdef Node node = region.node
        cdef double *element
        cdef double g
        if not region.shape and region.dtype is DOUBLE and not self.traced:
            element = <double *>(address(self.shadow(node)) + region.offset)
            g, element[0] = element[0], 0
            return g
        if region.shape == node.shape and region.strides == node.strides and (
            region.dtype is node.dtype
        ):
            return self.take(node)
        view = self.shadow_of(region)
        found = copied(view) if self.traced else copy_of(view)
        view[...] = 0
        return found


cdef inline Py_ssize_t bytes_of(Node node) except -1:
    return size_of(node.shape) * node.dtype.itemsize


cdef inline bint is_unique(PyObject *g) noexcept:
    """Whether it is an array whose memory only the one reference that is given leads to."""
    if not is_array(<object>g) or Py_REFCNT(<object>g) != 1:
        return False
    return cnp.PyArray_CHKFLAGS(<cnp.ndarray>g, cnp.NPY_ARRAY_OWNDATA | cnp.NPY_ARRAY_WRITEABLE)


cdef inline bint is_laid_out_as(g, tuple shape, tuple strides) except -1:
    value = value_of(g)
    return is_array(value) and has_shape(value, shape) and (
        same_steps(shape, strides, strides_of(value))
    )


cdef object restrided(x, Py_ssize_t offset, tuple shape, tuple strides, cnp.dtype dtype):
    value = value_of(x)
    view = array_at(
        value, address(value) + offset, shape, strides, dtype, cnp.PyArray_ISWRITEABLE(value)
    )
    return wrap((<Tracer>x).node, view, None) if type(x) is Tracer else view


cdef inline object taint_of(cnp.dtype dtype):
    return scalar_type(dtype)(complex("nan+nanj") if dtype.kind == b"c" else float("nan"))


cdef inline object full_taint(Place place):
    return fitted(spread_plain(taint_of(place.dtype), place.shape), place)


cdef inline object fitted(g, Place place):
    """In the place's shape and dtype. For a real scalar, a plain gradient is a Python float."""
    if (
        not place.shape
        and type(g) is not Tracer
        and (place.strides is None or type(place) is Region)
    ):
        if type(g) is float and place.dtype.kind == b"f":
            return g
        if type(g) is not float64 or place.dtype.kind != b"f":
            g = hooks.fit(g, (), DOUBLE if place.dtype.kind == b"f" else place.dtype)[()]
        return float(g) if place.dtype.kind == b"f" else g
    model = model_of(g)
    if is_array(model):
        if dtype_of(model) is place.dtype and has_shape(model, place.shape):
            return g
    elif type(g) is Tracer and not place.shape and type(model) is scalar_type(place.dtype):
        return g
    return hooks.fit(g, place.shape, place.dtype)
