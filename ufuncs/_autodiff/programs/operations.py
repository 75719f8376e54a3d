"""What rules are made of.

A rule stands for a function whenever that is given a tracer. It is NumPy code on tracers, built
from other functions that have rules and from `Operation`s.
"""

import inspect
from collections import deque
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from ... import _tracing
from ..._tracing import Tracer, at_close, before_write, exported, is_active, traceable, value_of
from .elementwise import elementwise_rule
from .refusal import refuse

__all__ = [
    "Operation",
    "Tracer",
    "as_array",
    "at_close",
    "before_write",
    "constant_result",
    "exported",
    "is_active",
    "is_traced",
    "number",
    "refuse",
    "scalar_call",
    "traceable",
    "value_of",
]

Function = Callable[..., Any]

_ALL_BITS = 2**64 - 1
_SEQUENCES = (list, tuple)


def _reads(backward: Function, skipped: int) -> int:
    """A bit for the result and for each operand, which is set unless its name begins with `_`."""
    code = getattr(backward, "__code__", None)
    if code is None or inspect.ismethod(backward):
        return _ALL_BITS
    names = code.co_varnames[skipped : code.co_argcount]
    unread = sum(1 << k for k, name in enumerate(names) if name.startswith("_"))
    has_more = code.co_flags & inspect.CO_VARARGS
    if has_more and code.co_varnames[code.co_argcount + code.co_kwonlyargcount].startswith("_"):
        unread |= _ALL_BITS << len(names)
    return _ALL_BITS & ~unread


class Operation(_tracing.Operation):
    """A step with a derivative rule of its own, called as ``operation(*operands, **options)``.

    `forward` gets plain values. Each operand has a backward ``(g, y, *operands, **options)``, or
    None if it is an index or a mask. Or else ``together(g, wanted, y, *operands, **options)`` gives
    all gradients. With several results, `y` and `g` are tuples, with None in `g` for unused ones.

    - A parameter whose name begins with `_` is not kept alive, and has only its shape and dtype.
    - Only operands are safe from later writes, so no array of the caller's may be an option.
    - For higher orders a backward gets tracers. It is linear in `g`, and writes to no argument.
    - Its result may be broadcast, complex for a real operand, or of another width.
    - An operation `selects` if its result ignores some elements. Its backward must then pick, and
      not multiply by a mask, since NaN is sent through it to learn which elements count. An
      `opaque` one is spared that.
    - It `spreads_nan` if a NaN in an operand makes NaN of just the results that depend on it. The
      backward is then spared a NaN or an infinity that reaches no result that counts.
    - If it is `elementwise`, an element that does not count has the gradient 0 at any slope.
    """

    __slots__ = ()

    def __init__(
        self,
        forward: Function,
        *backwards: Function | None,
        together: Function | None = None,
        selects: bool = False,
        opaque: bool = False,
        spreads_nan: bool = False,
        elementwise: bool = False,
    ) -> None:
        reads = [_reads(together, 2)] if together else [_reads(x, 1) if x else 0 for x in backwards]
        super().__init__(
            forward, backwards, together, tuple(reads), selects, opaque, spreads_nan, elementwise
        )


def without_idle_nans(
    forward: Function, counts: Any, y: Any, operands: list[Any], options: dict[str, Any]
) -> tuple[Any, list[Any]]:
    """The result and the operands, with 1 for what is not finite, if that reaches none of the
    results that count. Their gradient of zero would turn into NaN on meeting it."""
    # An infinity may count, as in a softmax, while a NaN does not.
    for is_sound in (np.isfinite, lambda x: ~np.isnan(x)):
        sound = [is_sound(value_of(x)) for x in operands]
        if all(map(np.all, sound)):
            break
        probes = [
            np.where(own, 1, np.nan) if np.result_type(x).kind in "fc" else value_of(x)
            for x, own in zip(operands, sound, strict=True)
        ]
        if not np.any(np.isnan(forward(*probes, **options)) & counts):
            pairs = zip(operands, sound, strict=True)
            return np.where(counts, y, 1), [x if s.all() else np.where(s, x, 1) for x, s in pairs]
    return y, operands


def is_traced(*values: Any) -> bool:
    """Whether any of them depends on a variable, or is a list, tuple or dict that holds one."""
    for x in values:
        if type(x) is Tracer:
            if is_active(x):
                return True
        elif isinstance(x, _SEQUENCES):
            if is_traced(*x):
                return True
        elif isinstance(x, dict) and is_traced(*x.values()):
            return True
    return False


def values_in(x: Any, convert: Function = value_of) -> Any:
    """With each tracer converted, within lists and tuples too."""
    if type(x) is Tracer:
        return convert(x)
    if type(x) is list or type(x) is tuple:
        return type(x)([values_in(entry, convert) for entry in x])
    return x


def _take_apart(g: Any, wanted: Any, _y: Any, *_leaves: Any, places: Any, whole: Any) -> Any:
    return [g[place] if wants else None for place, wants in zip(places, wanted, strict=True)]


# `whole` is the result in a list, from which it is taken so that the tape does not hold it.
_from_nest = Operation(lambda *_, places, whole: whole.pop(), together=_take_apart)


def _plain_nest(x: Any, place: tuple[int, ...], found: dict[tuple[int, ...], Tracer]) -> Any:
    if type(x) is Tracer:
        found[place] = x
        return value_of(x)
    if isinstance(x, _SEQUENCES):
        return [_plain_nest(entry, (*place, k), found) for k, entry in enumerate(x)]
    return x


def as_array(x: Any) -> Any:
    """As `np.asarray`, but a tracer stays one, and so does a list that holds some."""
    if type(x) is Tracer:
        if x.labels is not None:
            return _tracing.view_of(x, value_of(x)[...])
        return x if hasattr(x, "ndim") else _tracing.recast(x, np.asarray(value_of(x))[()])
    if type(x) is np.ndarray:
        return x
    if not isinstance(x, _SEQUENCES):
        if type(x) is deque:
            return as_array(list(x))
        if isinstance(x, np.ndarray) and not isinstance(x, np.memmap):
            raise refuse(
                f"a traced value meets a {type(x).__name__}, whose operators have no rules",
                "convert it to a plain array",
            )
        return np.asarray(x)
    found: dict[tuple[int, ...], Tracer] = {}
    whole = np.array(_plain_nest(x, (), found))
    return _from_nest(*found.values(), places=list(found), whole=[whole]) if found else whole


def as_operand(x: Any) -> Any:
    """Numbers stay weak, and what is no array at all stays as it is."""
    if type(x) is Tracer or isinstance(x, np.generic):
        return x
    return as_array(x) if isinstance(x, _SEQUENCES) or hasattr(x, "__array__") else x


def constant_result(function: Function) -> Function:
    """The rule for a function whose result does not change with a small change of its input."""

    @wraps(function)
    def rule(*arguments: Any, **keywords: Any) -> Any:
        options = {name: values_in(x) for name, x in keywords.items()}
        return function(*values_in(arguments), **options)

    return rule


def number(x: Tracer, kind: type | None = None) -> Any:
    """What `float` or `complex` gives; by default, the one that fits."""
    value = value_of(x)
    converted = (kind or (complex if np.iscomplexobj(value) else float))(value)
    return _tracing.recast(x, converted)


def scalar_call(value: Any, ufunc: np.ufunc, *operands: Any) -> Any:
    """A value that Python has computed, with the derivatives of this call of a ufunc."""
    rule = elementwise_rule(ufunc)
    assert rule is not None
    return rule.result(value, *operands)
