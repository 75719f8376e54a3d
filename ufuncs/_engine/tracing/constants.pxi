# A plain array that a step has used may be overwritten before the sweep reads it. So a small one
# is copied, and of a large one a fingerprint is taken, which must still hold then.

cdef enum:
    MOST_COPIED = 1 << 16  # bytes


@cython.no_gc
@cython.final
@cython.internal
cdef class Constant:
    cdef object value
    cdef object memory  # the bytes that are watched; None for a copy
    cdef object digest
    cdef int scope
    cdef object __weakref__

    cdef check(self):
        if self.memory is not None and fingerprint(self.memory) != self.digest:
            raise hooks.refuse(
                f"an array of shape {self.value.shape} was overwritten after its use with a "
                "traced value, and the gradient needs what it held",
                "use a copy of it, or make a new array instead of reusing that one",
            )

    cdef detach(self):
        self.check()
        self.value, self.memory = compact_copy(self.value), None


cdef object compact_copy(cnp.ndarray array):
    distinct = without_repeats(array)
    if distinct is array:
        return copy_of(array)
    return spread_plain(copy_of(distinct), shape_of(array))


cdef Constant constant_for(Tape tape, cnp.ndarray array):
    cdef cnp.ndarray distinct = without_repeats(array)
    cdef Py_ssize_t size = cnp.PyArray_NBYTES(distinct)
    memory = memory_of(distinct) if size > MOST_COPIED else None
    if memory is not None:
        return watch(tape, array, memory)

    # A loop that uses the same array at each step keeps one copy.
    key = <size_t>address(array)
    cdef Constant constant = tape.copies.get(key)
    if constant is None or not is_same(constant.value, array):
        constant = Constant.__new__(Constant)
        constant.value = compact_copy(array)
        if size <= MOST_COPIED:
            tape.copies[key] = constant
    return constant


cdef bint is_same(cnp.ndarray copy, cnp.ndarray array) except -1:
    if not cnp.PyArray_SAMESHAPE(copy, array) or dtype_of(copy) is not dtype_of(array):
        return False
    if cnp.PyArray_IS_C_CONTIGUOUS(copy) and cnp.PyArray_IS_C_CONTIGUOUS(array) or (
        strides_of(copy) == strides_of(array) and is_dense(array)
    ):
        return memcmp(address(copy), address(array), cnp.PyArray_NBYTES(array)) == 0
    return cnp.PyArray_NBYTES(array) <= MOST_COPIED and copy.tobytes() == array.tobytes()


cdef object memory_of(cnp.ndarray array):
    """The bytes among which its elements lie, unless most are not its own."""
    cdef Py_ssize_t first = 0, end = cnp.PyArray_ITEMSIZE(array), reach
    cdef int axis
    for axis in range(cnp.PyArray_NDIM(array)):
        reach = (cnp.PyArray_DIM(array, axis) - 1) * cnp.PyArray_STRIDE(array, axis)
        first, end = first + min(reach, 0), end + max(reach, 0)
    if 4 * (end - first) > 5 * cnp.PyArray_NBYTES(array):
        return None
    return array_at(array, address(array) + first, (end - first,), (1,), np.dtype("B"), False)


cdef Constant watch(Tape tape, cnp.ndarray array, memory):
    if tape.watched is None:
        tape.watched = WeakValueDictionary()
    key = (<size_t>address(array), shape_of(array), strides_of(array), dtype_of(array))
    cdef Constant constant = tape.watched.get(key)
    if constant is not None and constant.memory is not None:
        constant.check()
    else:
        constant = tape.watched[key] = Constant.__new__(Constant)
        # A view of its own, since an array's shape can be set.
        constant.value, constant.memory = array.view(), memory
        constant.digest = fingerprint(memory)
    constant.scope = tape.scopes
    return constant


cdef check_constants(Tape tape, int scope):
    cdef Constant constant
    for constant in list(tape.watched.values()) if tape.watched else ():
        if constant.scope >= scope:
            constant.check()


cpdef before_write(array):
    """Tells the tape that a plain array is about to change."""
    cdef Tape tape = current_tape()
    cdef Constant constant
    if tape is None or tape.watched is None:
        return
    if is_array(array) and cnp.PyArray_BASE(array) == NULL and array.nbytes <= MOST_COPIED:
        return
    for key, constant in list(tape.watched.items()):
        if np.may_share_memory(constant.memory, array):
            constant.detach()
            del tape.watched[key]
