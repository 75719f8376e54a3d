"""The derivatives of the functions with NumPy's signatures, in terms of their operators'."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from .._functions import calls, take, trace
from .._functions.diagonal import diagonal_of
from .._functions.gather import Lookup, Mode, as_indices, check_mode
from .._functions.operands import as_number
from .._functions.parts import from_parts, is_complex
from .._kernels import direct_take_rule, direct_trace_rule, handler
from .._registry import UFUNCS
from .forward import array_like, fitted, in_dtype, push_forward, spread, zero_like
from .gufuncs import named
from .operands import upstream_for
from .reverse import Gradients, pull_back

_SCATTERS = {mode: UFUNCS[f"take_{mode}_grad"] for mode in ("raise", "wrap", "clip")}
_signature = cache(inspect.signature)


class Function(NamedTuple):
    operator: str
    """Its operands are the function's first parameters."""
    model: Callable[..., Any]
    """A function with the parameters."""
    vjp: Callable[..., Gradients]
    """Takes `g`, the wanted positions and the arguments, and may give more entries than those."""
    jvp: Callable[..., Any]
    """Takes the tangents and the arguments."""


def _read(reader: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> tuple[Any, ...]:
    """The primitive, its operands and its keywords."""
    selection = {"where": keywords.pop("where")} if "where" in keywords else {}
    name, operands, out = reader(*arguments, **keywords)
    if out is not None:
        raise TypeError(f"the derivatives of {reader.__name__} take no `out`")
    return named(name), operands, selection


def _operator_vjp(
    reader: Any, g: Any, wanted: Sequence[int], /, *arguments: Any, **keywords: Any
) -> Gradients:
    primitive, operands, selection = _read(reader, arguments, keywords)
    given = [k for k in wanted if arguments[k] is not None]
    return (*pull_back(primitive, g, given, *operands, **selection), None)


def _operator_jvp(reader: Any, tangents: Sequence[Any], /, *arguments: Any, **keywords: Any) -> Any:
    primitive, operands, selection = _read(reader, arguments, keywords)
    return push_forward(primitive, tangents, *operands, **selection)


def take_gradient(
    g: Any, wanted: Sequence[int], a: Any, indices: Any, axis: int | None, mode: Mode
) -> Any:
    check_mode(mode)
    if handle := handler("take_vjp", g, a, indices):
        return handle(g, wanted, a, indices, axis, mode)
    a, indices = np.asarray(as_number(a)), np.asarray(as_indices(indices))
    lookup = Lookup.of(a.shape, axis)
    g = upstream_for(g, a.dtype, lookup.result_shape(indices))
    if 0 not in wanted or a.dtype.kind not in "fc":
        return None
    if a.dtype.kind == "c":
        parts = (take_gradient(x, wanted, a.real, indices, axis, mode) for x in (g.real, g.imag))
        return from_parts(*parts)
    if g.itemsize > a.itemsize:  # so that the sums are rounded only once
        g = g.astype(np.float64, copy=False)
    rows = g.reshape(lookup.stacked(indices.size))
    total = np.empty(lookup.stacked(lookup.n), g.dtype)
    table = np.broadcast_to(np.zeros((), g.dtype), total.shape)  # only its shape counts
    lookup.run(_SCATTERS[mode], mode, indices, rows, table, out=total)
    return total.reshape(a.shape).astype(a.dtype.newbyteorder("="), copy=False)


def trace_gradient(
    g: Any, wanted: Sequence[int], a: Any, offset: int, axis1: int, axis2: int, dtype: Any
) -> Any:
    _check_trace_dtype(a, dtype)
    if handle := handler("trace_vjp", g, a):
        return handle(g, wanted, a, offset, axis1, axis2, dtype)
    a = np.asarray(as_number(a))
    if dtype is not None and np.dtype(dtype).kind == "c" and a.dtype.kind != "c":
        g = np.real(as_number(g))
    g = upstream_for(g, a.dtype, diagonal_of(a, offset, axis1, axis2).shape[:-1])
    if 0 not in wanted or a.dtype.kind not in "fc":
        return None
    result = np.zeros(a.shape, a.dtype.newbyteorder("="))
    diagonal = diagonal_of(result, offset, axis1, axis2)
    diagonal.flags.writeable = True
    diagonal[...] = g[..., None]
    return result


def _check_trace_dtype(a: Any, dtype: Any) -> None:
    kind = "c" if dtype is None else np.dtype(dtype).kind
    if kind not in "fc":
        raise TypeError(f"a trace in {np.dtype(dtype)} has no float result, so it has no gradient")
    if kind == "f" and is_complex(a):
        raise TypeError(f"a trace in {np.dtype(dtype)} discards imaginary parts: pass a.real")


def _linear_jvp(function: Callable[..., Any], tangent: Any, a: Any, *options: Any) -> Any:
    a = array_like(a)
    if tangent is None:
        return zero_like(function(a, *options))
    tangent = spread(fitted(tangent, a, "a"), a)
    own = getattr(a, "dtype", None)
    dtype = own.newbyteorder("=") if isinstance(own, np.dtype) else None
    return function(in_dtype(tangent, dtype), *options)


def _bound(
    function: Callable[..., Any], arguments: Sequence[Any], keywords: dict[str, Any]
) -> tuple[Any, ...]:
    """Every argument of a call, in order, with the function's own defaults."""
    try:
        call = _signature(function).bind(*arguments, **keywords)
    except TypeError as error:
        raise TypeError(f"{function.__name__}() {error}") from None
    call.apply_defaults()
    return call.args


def _take_jvp(tangents: Sequence[Any], /, *arguments: Any, **keywords: Any) -> Any:
    a, indices, axis, _, mode = _bound(take, arguments, keywords)
    return _linear_jvp(take, tangents[0], a, indices, axis, None, mode)


def _trace_jvp(tangents: Sequence[Any], /, *arguments: Any, **keywords: Any) -> Any:
    a, offset, axis1, axis2, dtype, _ = _bound(trace, arguments, keywords)
    _check_trace_dtype(a, dtype)
    return _linear_jvp(trace, tangents[0], a, offset, axis1, axis2, dtype)


_OPERATORS = {calls.clip: "clamp", calls.round: "round_decimals", calls.where: "where"}
_TAKE = Function("take_raise", take, direct_take_rule(take, _SCATTERS)(take_gradient), _take_jvp)
_TRACE = Function(
    "trace_offset",
    trace,
    direct_trace_rule(trace, UFUNCS["trace_offset_grad"])(trace_gradient),
    _trace_jvp,
)

FUNCTIONS: dict[object, Function] = {
    **{
        function: Function(
            _OPERATORS[reader],
            reader,
            partial(_operator_vjp, reader),
            partial(_operator_jvp, reader),
        )
        for function, reader in calls.READERS.items()
    },
    **dict.fromkeys((take, np.take), _TAKE),
    **dict.fromkeys((trace, np.trace), _TRACE),
}
