"""The operators under their names and aliases. The stub beside this file lists them."""

from ._operators import OPERATORS
from ._registry import UFUNCS

_named = {
    name: UFUNCS[record.name]
    for record in OPERATORS.values()
    for name in (record.name, *record.aliases)
}
globals().update(_named)
__all__ = list(_named)
