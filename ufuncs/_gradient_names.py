"""The gradient ufuncs under their names. The stub beside this file lists them."""

from ._registry import GRADIENT_RECORDS, UFUNCS

globals().update({name: UFUNCS[name] for name in GRADIENT_RECORDS})
__all__ = list(GRADIENT_RECORDS)
