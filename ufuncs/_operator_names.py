"""The operators under their names and aliases. The stub beside this file lists them."""

from ._registry import RECORDS, UFUNCS

_named = {
    name: UFUNCS[record.name]
    for record in RECORDS.values()
    for name in (record.name, *record.aliases)
}
globals().update(_named)
__all__ = list(_named)
