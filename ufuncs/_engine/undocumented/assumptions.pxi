# This folder holds every use of what NumPy, SciPy or CPython does not document. Each use rests on
# an assumption, and what depends on one that fails steps aside.

ASSUMPTIONS = {}


@cython.final
cdef class Assumption:
    """It is checked when first needed. `feature` is what the user loses if it fails."""

    cdef readonly str name, feature
    cdef public object check
    cdef bint has_held
    cdef readonly bint has_failed

    def __cinit__(self, str name, check, str feature):
        self.name, self.check, self.feature = name, check, feature
        ASSUMPTIONS[name] = self

    cdef inline bint holds(self, evidence=None) except -1:
        return self.has_held or self.run_check(evidence)

    cdef bint run_check(self, evidence) except -1:
        if not self.has_failed:
            try:
                self.has_held = self.check() if evidence is None else self.check(evidence)
            except (AttributeError, LookupError, RuntimeError, SystemError, TypeError, ValueError):
                pass  # that is how a changed library fails; anything else is tried again
            self.has_failed = not self.has_held
        return self.has_held
