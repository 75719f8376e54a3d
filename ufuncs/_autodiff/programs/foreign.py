"""Calls of code that is not followed. It gets a plain array for each inactive tracer."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..._following import holds_traced
from ..._tracing import view_of
from ..errors import NotDifferentiable
from .dispatch import name_of
from .operations import Tracer, exported, is_active, refuse, value_of

Function = Callable[..., Any]

_DEEPEST = 8


class _Loan:
    """The plain arrays that stand for tracers during one call."""

    def __init__(self, convert: Function) -> None:
        self._convert = convert
        self._arrays: dict[int, Any] = {}
        self.tracers: dict[int, Tracer] = {}
        """By the `id` of their arrays."""
        self._copies: list[tuple[Any, Any]] = []

    def lent(self, x: Any, depth: int = _DEEPEST) -> Any:
        if type(x) is Tracer:
            if id(x) not in self._arrays:
                array = self._arrays[id(x)] = self._convert(x)
                self.tracers[id(array)] = x
            return self._arrays[id(x)]
        if not depth or type(x) not in (list, tuple, dict):
            return x
        own = list(x.values()) if type(x) is dict else x
        parts = [self.lent(part, depth - 1) for part in own]
        if all(a is b for a, b in zip(parts, own, strict=True)):
            return x
        copy = dict(zip(x, parts, strict=True)) if type(x) is dict else type(x)(parts)
        self._copies.append((x, copy))
        return copy

    def returned(self, x: Any) -> Any:
        for original, copy in self._copies:
            if x is copy:
                return original
        return self.tracers.get(id(x), x)

    def call(self, function: Function, arguments: Any, keywords: dict[str, Any]) -> Any:
        result = function(
            *map(self.lent, arguments), **{name: self.lent(x) for name, x in keywords.items()}
        )
        for original, copy in self._copies:  # which it may have changed, as a shuffle does
            if type(copy) is list:
                original[:] = map(self.returned, copy)
            elif type(copy) is dict:
                original.clear()
                original.update({key: self.returned(x) for key, x in copy.items()})
        return self.returned(result)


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
    return _Loan(lambda x: value_of(x.__copy__())).call(function, arguments, keywords)


def _writable_value(x: Tracer) -> Any:
    exported(x)  # so that the tape copies what it has kept of it
    return value_of(x)


def call_numpy_on_buffers(function: Function, /, *arguments: Any, **keywords: Any) -> Any:
    """NumPy's functions keep no argument, so a view that one returns can be a tracer again."""
    loan = _Loan(_writable_value)
    result = loan.call(function, arguments, keywords)

    several = type(result) in (list, tuple)
    found = list(result) if several else [result]
    for k, y in enumerate(found):
        for x in loan.tracers.values() if issubclass(type(y), np.ndarray) else ():
            if np.may_share_memory(y, value_of(x)):
                if type(y) is not np.ndarray or y.real.dtype != value_of(x).real.dtype:
                    return call_foreign(function, *arguments, **keywords)  # no tracer can be this
                found[k] = view_of(x, y)
                break
    return type(result)(found) if several else found[0]


def as_text_operand(x: Any) -> Any:
    """The right operand of `text % x`. Text has no gradient."""
    return _Loan(value_of).lent(x, 1)
