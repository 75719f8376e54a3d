"""Runs a function from rewritten source, and decides what stands for each thing that it calls.

A tracer alone cannot follow `np.asarray(x)`, `float(x)` or a write into `np.zeros(n)`. So the
user's functions always run as twins, and a library's when they are given a traced value.

rewriting      the transformation, whose hooks are in `_following`
conversions, mathematics, methods    what is substituted
objects        constructors, properties and operators
holders        plain arrays that receive traced values
foreign        code that is not followed
"""

import builtins
import functools
import itertools
import operator
from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, SimpleNamespace
from typing import Any

import numpy as np

from ... import _following, _tracing
from ..._following import OPERATORS, Guarded, callee, special
from ..._rewrite import Twins
from . import conversions, foreign, holders, methods, objects
from .dispatch import call_rule, find_rule, name_of
from .labels import look_alike
from .operations import Tracer, as_array, refuse
from .origins import is_own, is_users
from .rewriting import rewrite

Function = Callable[..., Any]

_USERS, _LIBRARIES = Twins(rewrite, _following), Twins(rewrite, _following)

# These hold or pass on what they are given, and never read its memory.
_PASSING = frozenset(
    {"builtins", "itertools", "operator", "_operator", "functools", "_functools", "collections"}
    | {"_collections", "types", "typing", "copy", "dataclasses", "contextlib", "heapq", "_heapq"}
)
_READING_MEMORY = (bytes, bytearray, memoryview)
# These only show or check what they are given.
_SHOWING = {
    "logging": ("debug", "info", "warning", "error", "exception", "critical", "log"),
    "_warnings": ("warn",),
    "pprint": ("pp", "pprint", "pformat"),
    "json": ("dump", "dumps"),
    "numpy": (
        *("assert_allclose", "assert_equal", "assert_almost_equal"),
        *("assert_array_equal", "assert_array_almost_equal", "assert_array_less"),
    ),
}
_PANDAS_OPERATORS = {name: name for name in OPERATORS} | {"dot": "matmul", "div": "truediv"}
_PANDAS_OPERATORS |= {"multiply": "mul", "subtract": "sub", "divide": "truediv"}


def follow(f: Function, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """Calls it within an open tape. NumPy's source of a function is followed for any tracer."""
    if type(f) is FunctionType and _package_of(f) == "numpy" and _dispatches_to(f):
        return follow_source(f, arguments, keywords)
    return callee(f)(*arguments, **keywords)


def follow_source(f: FunctionType, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """Of a library's function, whether or not it has a rule."""
    return _LIBRARIES.of(f)(*arguments, **keywords)


def _dispatches_to(f: FunctionType) -> bool:
    return getattr(f.__globals__.get(f.__name__), "__wrapped__", None) is f


def _package_of(f: Any) -> str:
    if type(f) is FunctionType:  # a wrapper takes the `__module__` of what it wraps
        module = f.__globals__.get("__name__")
    else:
        module = getattr(getattr(f, "__objclass__", f), "__module__", None)
    if module is None and hasattr(f, "__self__"):
        module = (f.__self__ if isinstance(f.__self__, type) else type(f.__self__)).__module__
    return module.partition(".")[0] if type(module) is str else ""


def _ruled(function: Any) -> Function | None:
    try:
        rule = find_rule(function)
    except TypeError:  # it has no hash
        return None
    return rule and partial(_call_rule, rule, function)


def _call_rule(rule: Function, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return call_rule(rule, function, arguments, keywords)


def _call_pandas(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    name = _PANDAS_OPERATORS.get(function.__name__)
    if name and len(arguments) == 2 and not keywords:
        return objects.operate(arguments[0], arguments[1], name, False)
    raise refuse(
        f"{name_of(function)} is given a traced value, which pandas cannot hold",
        "convert the pandas objects with .to_numpy()",
    )


def _choose_in_library(f: Any, is_traced: bool) -> Any:
    """For a library's function or class that is given a tracer."""
    package = _package_of(f)
    if package in _SHOWING and getattr(f, "__name__", "") in _SHOWING[package]:
        return partial(foreign.call_on_values, f)
    if package == "copy":  # which asks the tracer, if it sees its true type
        return f
    if not is_traced and package not in _PASSING:
        return foreign.foreign(f)
    if rule := _ruled(f):
        return rule
    if package == "numpy" and getattr(f, "__name__", "") == "shuffle":
        return partial(conversions.shuffle, f)
    if package == "pandas":
        return partial(_call_pandas, f)
    if type(f) is FunctionType:
        return _LIBRARIES.of(f)
    if objects.has_constructor(f):
        return partial(objects.construct, f)
    return f if package in _PASSING else foreign.foreign(f)


def _choose_own(f: Any, _is_traced: bool) -> Any:
    return _ruled(f) or f


def _for_function(f: FunctionType) -> Function:
    file = f.__code__.co_filename
    if objects.is_generated_init(f):
        return partial(objects.initialize, f)
    if is_users(file):
        return _USERS.of(f)
    return Guarded(f, _choose_own if is_own(file) else _choose_in_library)


def _for_class(cls: type) -> Function:
    if call := special(cls, "__call__"):  # its metaclass's
        return partial(callee(call), cls)
    if cls.__module__ in _PASSING and cls not in _READING_MEMORY:
        return cls
    if cls in _READING_MEMORY:
        return Guarded(cls, foreign.foreign)
    if objects.has_users_constructor(cls):
        return partial(objects.construct, cls)
    return Guarded(cls, _choose_in_library)


def _choose_callee(f: Any) -> Any:
    """For all that `callee` has no quick answer to."""
    if type(f) is FunctionType:
        return _for_function(f)
    if issubclass(type(f), type):
        return _for_class(f)
    if type(f) is partial:
        return partial(callee(f.func), *f.args, **f.keywords)
    if type(f) is np.vectorize and f.signature is None:
        return partial(conversions.call_vectorized, f)
    if call := special(f, "__call__"):
        return partial(callee(call), f)
    if type(f) is BuiltinFunctionType:
        if issubclass(type(f.__self__), np.ndarray):
            return methods.plain_method(f)
        if f.__module__ in ("math", "cmath"):
            mathematics = import_module(f"{__package__}.mathematics")  # which few programs need
            return _substitute(f, mathematics.substitute_for(f))
    elif type(f) is MethodDescriptorType and issubclass(f.__objclass__, np.ndarray | np.generic):
        return partial(_call_unbound, f)
    elif type(f) is staticmethod:
        return callee(f.__func__)
    package = _package_of(f)
    if not callable(f) or package in _PASSING:
        return f
    return Guarded(f, _choose_own if package == "ufuncs" else _choose_in_library)


def _call_unbound(f: Any, x: Any, /, *arguments: Any, **keywords: Any) -> Any:
    if type(x) is Tracer:
        return _following.method(x, f.__name__)(*arguments, **keywords)
    return callee(f.__get__(x))(*arguments, **keywords)


# By `id`, since a callable need have no hash. `_ORIGINALS` keeps each id taken.
_SUBSTITUTES: dict[int, Function] = {}
_ORIGINALS: list[Any] = []


def _substitute(original: Any, replacement: Function) -> Function:
    _ORIGINALS.append(original)
    _SUBSTITUTES[id(original)] = replacement
    return replacement


def _with_callback(function: Function, position: int, /, *arguments: Any, **keywords: Any) -> Any:
    """A builtin that calls its argument at this position, or its `key` or `func`."""
    given = [callee(x) if k == position else x for k, x in enumerate(arguments)]
    for name in keywords.keys() & {"key", "func"}:
        keywords[name] = callee(keywords[name])
    return function(*given, **keywords)


def _operator(which: int, a: Any, b: Any) -> Any:
    return _following.binary(a, b, which)


def _sum(iterable: Any, /, start: Any = 0) -> Any:
    items = iter(_following.iterable(iterable))
    for first in items:
        if special(first, "__add__") and not isinstance(start, str):
            add = partial(_operator, OPERATORS.index("add"))
            return functools.reduce(add, items, add(start, first))
        return sum(itertools.chain((first,), items), start)
    return start


def _getattr(x: Any, name: str, /, *default: Any) -> Any:
    try:
        return _following.get_attribute(x, name) if type(name) is str else getattr(x, name)
    except AttributeError:
        if len(default) != 1:
            raise
    return default[0]


def _connect() -> None:
    for f in list(vars(builtins).values()):
        is_builtin = type(f) in (BuiltinFunctionType, type) and f.__module__ == "builtins"
        if is_builtin and f not in _READING_MEMORY:
            _substitute(f, f)
    callbacks: dict[Any, int] = {map: 0, filter: 0, functools.reduce: 0, itertools.starmap: 0}
    callbacks |= {itertools.accumulate: 1, sorted: -1}
    substitutes: dict[Any, Any] = {
        **conversions.SUBSTITUTES,
        **{f: partial(_with_callback, f, position) for f, position in callbacks.items()},
        **{getattr(operator, f"__{x}__"): partial(_operator, k) for k, x in enumerate(OPERATORS)},
        operator.neg: _following.negative,
        operator.getitem: _following.get_item,
        abs: _following.absolute,
        getattr: _getattr,
        hasattr: _following.has_attribute,
        isinstance: _following.is_instance_of,
        setattr: _following.set_attribute,
        sum: _sum,
    }
    for original, replacement in substitutes.items():
        _substitute(original, replacement)
    _following.connect(
        SimpleNamespace(
            tracing=_tracing,
            as_array=as_array,
            look_alike=look_alike,
            # Calls.
            substitutes=_SUBSTITUTES,
            users_codes=_USERS.codes,
            choose_callee=_choose_callee,
            call_foreign=foreign.call_foreign,
            buffer_method=methods.buffer_method,
            # Operators, reads and writes.
            operate=objects.operate,
            as_text_operand=foreign.as_text_operand,
            get_described=objects.get_described,
            get_inherited=objects.get_inherited,
            set_on_tracer=methods.set_on_tracer,
            # Arrays that take traced values.
            exchange=holders.exchange,
            refuse_shared=holders.refuse_shared,
            remember=holders.remember,
            remember_variable=holders.remember_variable,
        )
    )


_connect()
