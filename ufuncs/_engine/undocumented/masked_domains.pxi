# Masked arrays hide the results outside a ufunc's domain, which they look up by the ufunc.

cdef domains_are_looked_up(masked):
    return np.log in masked.core.ufunc_fills and np.log in masked.core.ufunc_domain


cdef Assumption MASKED_DOMAINS = Assumption(
    "numpy.ma.core", domains_are_looked_up,
    "the loops of the operators that NumPy has too, for calls off the direct path",
)


cdef bint share_mask_domain(ufunc, Dispatcher dispatcher) except -1:
    """Whether masked arrays, if there can be any, now treat the ufunc as they do its twin."""
    masked = imported.get("numpy.ma")
    if masked is None or not hasattr(masked, "core"):  # which is set once that has been imported
        return True
    if MASKED_DOMAINS.holds(masked):
        for table in (masked.core.ufunc_fills, masked.core.ufunc_domain):
            if dispatcher.twin in table:
                table[ufunc] = table[dispatcher.twin]
        dispatcher.masks_shared = True
    return dispatcher.masks_shared
