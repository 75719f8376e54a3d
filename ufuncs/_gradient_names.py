"""The gradient ufuncs under their names. The stub beside this file lists them."""

from ._registry import GRADIENT_UFUNCS

_named = {ufunc.__name__: ufunc for entry in GRADIENT_UFUNCS.values() for ufunc in entry if ufunc}
globals().update(_named)
__all__ = list(_named)
