"""Puts a tracer where a plain array was held, and plain arrays back when the tape closes.

A holder is a cell, a dict (a module's globals too), a list, or an object with attributes.
"""

import gc
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from types import CellType, FunctionType, MemberDescriptorType
from typing import Any

from ..._following import as_buffer
from ..._tracing import Tracer, at_close, current_tape, is_active, released
from .refusal import refuse

_FEWEST_PRUNED = 16
_DEEPEST = 3

Entry = tuple[Any, Callable[[Any], None]]
"""What is held, and the function that replaces it."""


def _entries(holder: Any, wanted: Callable[[Any], bool]) -> Iterator[Entry]:
    """Only what it stores, so that no code of the user's runs."""
    if type(holder) is CellType:
        for x in filter(wanted, gc.get_referents(holder)):
            yield x, partial(setattr, holder, "cell_contents")
    elif isinstance(holder, type):
        for name, x in list(vars(holder).items()):
            if wanted(x):
                yield x, partial(type.__setattr__, holder, name)
    elif isinstance(holder, dict | list):
        kind: Any = dict if isinstance(holder, dict) else list
        for key, x in list(dict.items(holder) if kind is dict else enumerate(list.copy(holder))):  # type: ignore[arg-type]
            if wanted(x):
                yield x, partial(kind.__setitem__, holder, key)
    if type(holder).__dictoffset__ and not isinstance(holder, type):
        yield from _entries(object.__getattribute__(holder, "__dict__"), wanted)
    for cls in type(holder).__mro__:
        for member in list(vars(cls).values()) if "__slots__" in vars(cls) else ():
            try:
                if type(member) is MemberDescriptorType and wanted(x := member.__get__(holder)):
                    yield x, partial(member.__set__, holder)
            except AttributeError:  # an empty slot
                continue


def _holder_behind(reader: FunctionType) -> Any:
    """That of the variable in ``lambda: variable``."""
    return reader.__closure__[0] if reader.__closure__ else reader.__globals__


def _replacer(holder: Any, key: Any, array: Any) -> Callable[[Any], None] | None:
    is_position = type(holder) is list and type(key) is int
    if (is_position and holder[key] is array) or (
        type(holder) is dict and holder.get(key) is array
    ):
        return partial(holder.__setitem__, key)
    return next((put for _, put in _entries(holder, lambda x: x is array)), None)


def exchange(holder: Any, key: Any, array: Any, is_variable: bool) -> Any:
    """The tracer that now stands where the one reference to this array was; None if none can."""
    if is_variable:
        holders = [_holder_behind(holder)]
    else:  # a property, or an attribute of the class
        holders = [holder, *(holder if isinstance(holder, type) else type(holder)).__mro__]
    for own in holders:
        if (put := _replacer(own, key, array)) and (tracer := as_buffer(array)) is not array:
            put(tracer)
            remember(own)
            return tracer
    return None


def refuse_shared() -> Exception:
    return refuse(
        "a traced value is written into a plain array that has another name or a view, or is a "
        "view itself, so the write would be seen there without its gradient",
        "make that array within the function, as with np.zeros or .copy(), or keep one reference "
        "to it",
    )


class _Remembered(threading.local):
    """The holders in which this thread's tape may leave a buffer."""

    holders: dict[int, Any] | None = None
    limit = _FEWEST_PRUNED


_remembered = _Remembered()


def remember(holder: Any) -> None:
    holders = _remembered.holders
    if holders is None:
        if current_tape() is None:
            return
        holders = _remembered.holders = {}
        at_close(_restore)
    if len(holders) >= _remembered.limit:
        _forget_unused(holders)
        _remembered.limit = max(2 * len(holders), _FEWEST_PRUNED)
    holders[id(holder)] = holder


def remember_variable(reader: FunctionType) -> None:
    remember(_holder_behind(reader))


def _forget_unused(holders: dict[int, Any]) -> None:
    unused = {0: object()}
    for key in list(holders):
        if sys.getrefcount(holders[key]) <= sys.getrefcount(unused[0]):
            del holders[key]


def _restore() -> None:
    holders = _remembered.holders or {}
    _remembered.holders, _remembered.limit = None, _FEWEST_PRUNED
    _forget_unused(holders)
    for holder in holders.values():
        _restore_in(holder, _DEEPEST)


def _may_be_buffer(x: Any) -> bool:
    return type(x) in (Tracer, list, tuple, dict)


def _restore_in(holder: Any, depth: int) -> None:
    for x, put in _entries(holder, _may_be_buffer):
        if (plain := _restored(x, depth)) is not x:
            put(plain)


def _restored(x: Any, depth: int) -> Any:
    if type(x) is Tracer:
        # Another thread's tape may still be open, and share this holder.
        is_done = x.buffer_of == threading.get_ident() and not is_active(x)
        return released(x) if is_done and x.labels is None else x
    # Data in bulk is not searched.
    parts = x.values() if type(x) is dict else x
    if not depth or not any(map(_may_be_buffer, islice(parts, _FEWEST_PRUNED))):
        return x
    if type(x) is not tuple:
        _restore_in(x, depth - 1)
        return x
    plain = [_restored(part, depth - 1) if _may_be_buffer(part) else part for part in x]
    return x if all(a is b for a, b in zip(plain, x, strict=True)) else tuple(plain)
