"""The methods of plain arrays that are given a tracer, and those of inactive tracers."""

from collections.abc import Callable
from functools import partial
from types import MethodDescriptorType
from typing import Any

import numpy as np

from ..._following import Guarded, Substitute, as_buffer, callee, holds_traced
from .dispatch import call_rule, find_rule, function_behind
from .foreign import call_foreign, foreign
from .operations import Tracer, before_write, is_active, refuse
from .refusal import refuse_plain_target

Function = Callable[..., Any]

_WRITING = frozenset({"fill", "sort", "partition", "put", "resize", "setfield", "byteswap"})
_WRITING |= {"__setitem__", "__iadd__", "__isub__", "__imul__", "__itruediv__"}
_COPYING = frozenset({"copy", "flatten", "astype"})


def _write(method: Any, /, *arguments: Any, **keywords: Any) -> Any:
    if method.__self__.dtype.kind in "fc" and holds_traced(*arguments, *keywords.values()):
        raise refuse_plain_target()
    before_write(method.__self__)
    return call_foreign(method, *arguments, **keywords)


def _call_traced(method: Any, /, *arguments: Any, **keywords: Any) -> Any:
    function, arguments = function_behind(method.__name__), (method.__self__, *arguments)
    if rule := find_rule(function):
        return call_rule(rule, function, arguments, keywords)
    if type(function) is MethodDescriptorType:
        return call_foreign(function, *arguments, **keywords)
    return callee(function)(*arguments, **keywords)


def _choose(method: Any, is_traced: bool) -> Function:
    if is_traced and method.__name__.startswith("__"):
        return method  # type: ignore[no-any-return]
    return partial(_call_traced, method) if is_traced else foreign(method)


def plain_method(method: Any) -> Function:
    if method.__name__ in _WRITING:
        return partial(_write, method)
    if method.__name__ == "copy":
        return Substitute(method, None, makes=True)
    return Guarded(method, _choose)


def _call_on_buffer(x: Tracer, name: str, /, *arguments: Any, **keywords: Any) -> Any:
    if is_active(x) or holds_traced(*arguments, *keywords.values()):
        return getattr(x, name)(*arguments, **keywords)
    result = call_foreign(getattr(np.ndarray, name), x, *arguments, **keywords)
    return as_buffer(result) if name in _COPYING and type(result) is np.ndarray else result


def buffer_method(x: Tracer, name: str) -> Any:
    """An inactive tracer has NumPy's own methods, whether or not they have rules."""
    if x.labels is None and isinstance(x, np.ndarray):
        return partial(_resize, x) if name == "resize" else partial(_call_on_buffer, x, name)
    return getattr(x, name)


def _resize(x: Tracer, *_: Any, **__: Any) -> None:
    raise refuse("an array that may take traced values is resized in place", "use np.resize")


def set_on_tracer(x: Tracer, name: str, value: Any) -> None:
    if name == "flat":
        x.flat[:] = value
    elif name in ("real", "imag"):
        getattr(x, name)[...] = value
    elif name == "shape":
        x.become(x.reshape(value, copy=False))
    elif hasattr(x.__class__, name):
        raise refuse(f"the {name} of an array is set", "make a new array")
    else:
        raise AttributeError(f"{x.__class__.__name__!r} object has no attribute {name!r}")
