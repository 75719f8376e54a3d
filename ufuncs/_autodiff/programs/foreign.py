"""Calls of code that is not followed. It gets a plain array for each inactive tracer."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from ..._following import holds_traced
from ..._tracing import reclaimed
from ..errors import NotDifferentiable
from .dispatch import name_of
from .operations import Tracer, exported, is_active, refuse, value_of

Function = Callable[..., Any]

_DEEPEST = 8


def _is_view(x: Any, array: Any) -> bool:
    """Whether it is one that a tracer can be."""
    if type(array) is not np.ndarray or not np.may_share_memory(x, array):
        return False
    (first, end), (low, high) = byte_bounds(x), byte_bounds(array)
    is_aligned = not any(step % x.itemsize for step in (first - low, *x.strides))
    return low <= first and end <= high and is_aligned and x.real.dtype == array.real.dtype


class _Loan:
    """The plain arrays that stand for tracers during one call."""

    def __init__(self, convert: Function) -> None:
        self._convert = convert
        self._arrays: dict[int, Any] = {}
        self._tracers: dict[int, Tracer] = {}  # by the `id` of their arrays
        self._copies: dict[int, tuple[Any, Any]] = {}  # of containers, with their originals

    def lent(self, x: Any, depth: int = _DEEPEST) -> Any:
        if type(x) is Tracer:
            if id(x) not in self._arrays:
                array = self._arrays[id(x)] = self._convert(x)
                self._tracers[id(array)] = x
            return self._arrays[id(x)]
        if not depth or type(x) not in (list, tuple, dict):
            return x
        own = list(x.values()) if type(x) is dict else x
        parts = [self.lent(part, depth - 1) for part in own]
        if all(a is b for a, b in zip(parts, own, strict=True)):
            return x
        copy = dict(zip(x, parts, strict=True)) if type(x) is dict else type(x)(parts)
        self._copies[id(copy)] = x, copy
        return copy

    def returned(self, x: Any) -> Any:
        if id(x) in self._copies:
            return self._copies[id(x)][0]
        if type(x) is not np.ndarray:
            return x
        if id(x) in self._tracers:
            return self._tracers[id(x)]
        for tracer in self._tracers.values() if x.base is not None else ():
            if _is_view(x, self._arrays[id(tracer)]):
                return reclaimed(tracer, x)
        return x

    def call(self, function: Function, arguments: Any, keywords: dict[str, Any]) -> Any:
        result = function(
            *map(self.lent, arguments), **{name: self.lent(x) for name, x in keywords.items()}
        )
        for original, copy in self._copies.values():  # it may have changed them, as by a shuffle
            if type(copy) is list:
                original[:] = map(self.returned, copy)
            elif type(copy) is dict:
                original.clear()
                original.update({key: self.returned(x) for key, x in copy.items()})
        whole = self.returned(result)
        if whole is result and type(result) in (list, tuple):
            parts = list(map(self.returned, result))
            if any(a is not b for a, b in zip(parts, result, strict=True)):
                return type(result)(parts)
        return whole


def _exported_if_inactive(x: Tracer) -> Any:
    return x if is_active(x) else exported(x)


def call_foreign(function: Function, /, *arguments: Any, **keywords: Any) -> Any:
    try:
        return _Loan(_exported_if_inactive).call(function, arguments, keywords)
    except NotDifferentiable:
        raise
    except Exception as error:
        is_about_type = isinstance(error, TypeError) or "Tracer" in str(error)
        if is_about_type and holds_traced(*arguments, *keywords.values()):
            raise refuse(f"{name_of(function)} is compiled, and has no derivative rule") from error
        raise


def foreign(function: Function, _is_traced: bool = False) -> Function:
    return partial(call_foreign, function)


def call_on_values(function: Function, /, *arguments: Any, **keywords: Any) -> Any:
    """For a function that only shows or checks what it is given."""
    loan = _Loan(lambda x: value_of(x.__copy__()))
    return function(*map(loan.lent, arguments), **{k: loan.lent(x) for k, x in keywords.items()})


def as_text_operand(x: Any) -> Any:
    """The right operand of `text % x`. Text has no gradient."""
    return _Loan(value_of).lent(x, 1)
