# Notices each change of what `scipy.special` does about errors. Asking `geterr` costs several small
# calls, and `seterr` can be held under any name, but it looks each new action up in a private dict.

cdef size_t scipy_changes = 0


cdef inline void note_scipy_change() noexcept:
    global scipy_changes
    scipy_changes += 1


@cython.final
@cython.internal
cdef class WatchedActions(dict):
    def __getitem__(self, key):
        if isinstance(key, str):  # `geterr` looks up numbers
            note_scipy_change()
        return dict.__getitem__(self, key)


@cython.final
@cython.internal
cdef class ActionsPatch(EntryPatch):
    cdef install(self):
        EntryPatch.install(self)
        note_scipy_change()  # for whatever happened while nobody watched


cdef Patch watch_over_seterr(special):
    module, name = sys.modules[special.seterr.__module__], "_sf_error_action_map"
    return ActionsPatch(vars(module), name, WatchedActions(vars(module)[name]), module)


cdef seterr_is_noticed(special):
    cdef Patch patch = watch_over_seterr(special)
    settings = special.geterr()
    patch.install()
    cdef size_t before = scipy_changes
    try:
        special.seterr(**settings)
    finally:
        patch.remove()
    return scipy_changes != before


cdef Assumption SETERR_IS_NOTICED = Assumption(
    "scipy.special.seterr", seterr_is_noticed, "the loops for scipy.special under accelerate()"
)
