"""Finds a function's rule, and calls it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from . import views
from .indexing import add_at
from .labels import check_function, labelled, labels_of, relabelled
from .operations import Tracer, before_write, is_traced, refuse, value_of, values_in
from .refusal import refuse_plain_target
from .rules import rule_for

Function = Callable[..., Any]

_OWN: dict[object, Function] = {**views.RULES, (np.add, "at"): add_at}


def find_rule(key: Any) -> Function | None:
    return _OWN.get(key) or rule_for(key)


@cache
def function_behind(name: str) -> Any:
    """The function whose rule serves an array's method."""
    method = getattr(np.ndarray, name, None)
    return method if find_rule(method) else getattr(np, name, method)


def name_of(function: Any) -> str:
    module = getattr(function, "__module__", None)
    name = getattr(function, "__qualname__", None) or getattr(function, "__name__", repr(function))
    return f"{module}.{name}" if module else name


@cache
def _parameters(function: Any) -> tuple[str, ...]:
    """The names of those that can be given by position."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return ()
    return tuple([x.name for x in parameters if x.kind <= x.POSITIONAL_OR_KEYWORD])


def call_rule(
    rule: Function, function: Any, arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> Any:
    """Sees to `out`, which no rule has, and refuses a keyword that the rule lacks."""
    is_labelled = arguments and labels_of(arguments[0]) is not None
    if is_labelled:
        check_function(function, arguments)
    out = None
    if len(arguments) > 2 and "out" in _parameters(function)[: len(arguments)]:
        names = _parameters(function)
        position = names.index("out")
        keywords = dict(zip(names[position:], arguments[position:], strict=False), **keywords)
        arguments = arguments[:position]
    if keywords:
        # NumPy's own functions pass on their defaults.
        keywords = {name: x for name, x in keywords.items() if x is not _NO_VALUE}
        out = keywords.pop("out", None)
    try:
        result = rule(*arguments, **keywords)
    except TypeError as error:
        if error.__traceback__.tb_next is None and _fits(function, arguments, keywords):  # type: ignore[union-attr]
            raise refuse(f"{name_of(function)} has no rule for this call ({error})") from None
        raise
    if is_labelled and function is not None and out is None:
        return relabelled(result, function, arguments, keywords)
    if type(out) is tuple and len(out) > 1:
        return tuple([y if x is None else store(y, x) for y, x in zip(result, out, strict=True)])
    return result if out is None else store(result, out[0] if type(out) is tuple else out)


_NO_VALUE = inspect.signature(np.sum).parameters["keepdims"].default


def _fits(function: Any, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError:
        return False
    except ValueError:  # it has no signature
        pass
    return True


def store(result: Any, out: Any, where: Any = True, casting: Any = "same_kind") -> Any:
    """Writes a result to `out`, as a ufunc would."""
    if not isinstance(out, np.ndarray):
        raise TypeError("return arrays must be of ArrayType")
    if not np.can_cast(np.result_type(result), out.dtype, casting):
        raise TypeError(
            f"Cannot cast output from {np.result_type(result)!r} to {out.dtype!r} with casting "
            f"rule {casting!r}"
        )
    if np.broadcast_shapes(np.shape(result), out.shape) != out.shape:
        raise ValueError(f"a result of shape {np.shape(result)} does not fit out {out.shape}")
    target: Any = out
    if type(target) is Tracer:
        out[...] = result if where is True else np.where(where, result, out)
        return out if (axes := labels_of(result)) is None else labelled(out[...], axes)
    if out.dtype.kind not in "biu" and is_traced(result):
        raise refuse_plain_target()
    before_write(out)
    np.copyto(out, value_of(result), casting, values_in(where))
    return out
