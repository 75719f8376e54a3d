"""Finds a library's function for an operator."""

from collections.abc import Mapping
from types import ModuleType

from ..row import Function


def look_up(name: str, special: Mapping[str, Function], *namespaces: ModuleType) -> Function:
    """The special spelling, else the function of that name in the first namespace that has one."""
    candidates = (special.get(name), *(getattr(space, name, None) for space in namespaces))
    function: Function | None = next(filter(None, candidates), None)
    if function is None:
        raise NotImplementedError(name)
    return function
