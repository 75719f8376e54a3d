"""Arguments and results that are lists, tuples and dicts of arrays."""

from collections.abc import Callable, Iterable
from copy import copy
from typing import Any

import numpy as np

from ..._tracing import Tracer


def map_leaves(function: Callable[[Any], Any], tree: Any) -> Any:
    """The same structure. None is no leaf, and stays."""
    if type(tree) is np.ndarray or type(tree) is Tracer:
        return function(tree)
    if type(tree) is dict:
        return {key: map_leaves(function, x) for key, x in tree.items()}
    if isinstance(tree, dict):
        mapped = copy(tree)
        mapped.update({key: map_leaves(function, x) for key, x in tree.items()})
        return mapped
    if isinstance(tree, (list, tuple)):
        entries = [map_leaves(function, x) for x in tree]
        return type(tree)(*entries) if hasattr(tree, "_fields") else type(tree)(entries)
    return None if tree is None else function(tree)


def leaves_of(tree: Any) -> list[Any]:
    found: list[Any] = []
    map_leaves(found.append, tree)
    return found


def with_leaves(tree: Any, leaves: Iterable[Any]) -> Any:
    remaining = iter(leaves)
    return map_leaves(lambda _: next(remaining), tree)


def leaves_like(tree: Any, other: Any, name: str) -> list[Any]:
    """Per leaf of the tree, what stands in its place in another. None stands for all below it."""
    if other is None or tree is None:
        return [None] * len(leaves_of(tree))
    if isinstance(tree, dict):
        if not isinstance(other, dict) or other.keys() != tree.keys():
            raise TypeError(f"{name} must be a dict with the keys {list(tree)}")
        return [x for key in tree for x in leaves_like(tree[key], other[key], name)]
    if isinstance(tree, list | tuple):
        if not hasattr(other, "__len__") or isinstance(other, dict) or len(other) != len(tree):
            raise TypeError(f"{name} must be a sequence of {len(tree)} entries")
        return [x for pair in zip(tree, other, strict=True) for x in leaves_like(*pair, name)]
    return [other]
