# The stack of what accelerate() changes. It runs no Python code while it works, so no signal
# handler, no other thread and no fork comes in between, and it needs no lock that a fork could
# strand. There is one for the process, however often the package is imported.

from cpython.type cimport PyType_Modified


cdef extern from "Python.h":
    int PyGC_Disable()
    int PyGC_Enable()


cdef class Patch:
    """One change, made whole or not at all, and without running Python code.

    Whatever it puts in place lives for good, since a call on another thread may be on its way.
    """

    cdef object place  # what it changes: the stack keeps the first patch for each

    cdef tuple count(self):
        """Its name and the calls that it has served, if it serves any."""

    cdef install(self):
        raise NotImplementedError

    cdef remove(self):
        raise NotImplementedError


@cython.internal
cdef class EntryPatch(Patch):
    """Replaces an entry in the dict of a module or a class."""

    cdef dict entries
    cdef object name, ours, theirs, owner

    def __cinit__(self, dict entries, str name, ours, owner):
        self.place, self.entries, self.name = (id(owner), name), entries, name
        self.ours, self.owner = ours, owner

    cdef install(self):
        self.theirs = self.entries[self.name]
        self.put(self.ours)

    cdef remove(self):
        if self.entries.get(self.name) is self.ours:
            self.put(self.theirs)

    cdef put(self, value):
        self.entries[self.name] = value
        if isinstance(self.owner, type):
            PyType_Modified(self.owner)


@cython.final
cdef class FinderPatch(Patch):
    """Puts the finder that waits for a module first in `sys.meta_path`."""

    cdef object finder

    def __cinit__(self, str module, finder):
        self.place, self.finder = ("sys.meta_path", module), finder

    # Each makes a new list, since another thread may be going through the old one.
    cdef install(self):
        sys.meta_path = [self.finder, *sys.meta_path]

    cdef remove(self):
        if sys.meta_path is not None:  # as it is while Python exits
            sys.meta_path = [finder for finder in sys.meta_path if finder is not self.finder]


@cython.final
cdef class PatchStack:
    """Its patches are all installed while anyone holds it, and none is otherwise."""

    cdef list patches
    cdef set places
    cdef Py_ssize_t installed, holds

    def __cinit__(self):
        self.patches, self.places = [], set()

    def add(self, list patches):
        """For good. If the stack is held they are installed at once, or else not added."""
        cdef Patch patch
        with cython.critical_section(self):
            known = len(self.patches)
            for patch in patches:
                if patch.place not in self.places:
                    self.places.add(patch.place)
                    self.patches.append(patch)
            try:
                self.settle(self.holds)
            except BaseException:
                while len(self.patches) > known:
                    self.places.remove((<Patch>self.patches.pop()).place)
                raise

    def counts(self):
        counts = [(<Patch>patch).count() for patch in self.patches]
        return [count for count in counts if count is not None]

    def is_held(self):
        return self.holds > 0

    def release(self):
        with cython.critical_section(self):
            self.settle(max(self.holds - 1, 0))

    cdef hold(self):
        with cython.critical_section(self):
            self.settle(self.holds + 1)

    cdef settle(self, Py_ssize_t holds):
        cdef Py_ssize_t before = self.installed
        cdef bint collects = PyGC_Disable()  # a finalizer is Python code
        try:
            self.install_first(len(self.patches) if holds else 0)
            self.holds = holds
        except BaseException:
            self.install_first(before)
            raise
        finally:
            if collects:
                PyGC_Enable()

    cdef install_first(self, Py_ssize_t count):
        while self.installed < count:
            (<Patch>self.patches[self.installed]).install()
            self.installed += 1
        while self.installed > count:
            (<Patch>self.patches[self.installed - 1]).remove()
            self.installed -= 1


cdef PatchStack patch_stack = PatchStack()
PATCHES = patch_stack


@cython.final
cdef class Hold:
    """One call of accelerate(). Ctrl-C cannot keep a compiled `__exit__` from its work."""

    cdef bint taken
    cdef object decorate

    def __cinit__(self, decorate):
        self.decorate = decorate

    def take(self):
        patch_stack.hold()
        self.taken = True

    def cancel(self):
        if self.taken:
            self.taken = False
            patch_stack.release()

    def __call__(self, function):
        """As a decorator, it holds only while the function runs."""
        self.cancel()
        return self.decorate(function)

    def __enter__(self):
        pass

    def __exit__(self, *exception):
        patch_stack.release()
