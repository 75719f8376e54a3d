"""Records what a function does, by calling it with stand-ins for its arguments."""

import inspect
import math
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from .._functions import calls
from .._registry import record_of
from . import fusion_of
from .graph import MAX_RESULTS, MAX_STEPS, RECORDS, Builder, Graph

# Between the floats and bools of a fused function, the bitwise operators are the logical ones.
_LOGICAL = {f"bitwise_{kind}": f"logical_{kind}" for kind in ("and", "or", "xor")}
_LOGICAL["invert"] = "logical_not"

# NumPy's ufuncs that no operator has, in terms of those that do.
COMPOSITES: dict[np.ufunc, Callable[..., Any]] = {
    np.fabs: abs,
    np.positive: lambda x: x * 1,
    np.deg2rad: lambda x: x * (math.pi / 180),
    np.radians: lambda x: x * (math.pi / 180),
    np.rad2deg: lambda x: x * (180 / math.pi),
    np.degrees: lambda x: x * (180 / math.pi),
    np.divmod: lambda x1, x2: (x1 // x2, x1 % x2),
}

_OUTSIDE = "do that before or after the fused call, whose gradients then do not include that step"
_BY_OPERATORS = (
    "write it with operators that have one. A result that is computed outside and passed in is an "
    "operand of its own: the gradients in what it was computed from then lack its share"
)


def trace(function: Callable[..., Any], arguments: int) -> Graph:
    builder = Builder(arguments, MAX_STEPS)
    returned = function(*(Traced(builder, k) for k in range(arguments)))
    results = returned if isinstance(returned, tuple) else (returned,)
    if returned is None or isinstance(returned, list | dict) or not results:
        raise TypeError(
            f"a fused function must return a value or a tuple of them, not {returned!r}"
        )
    if len(results) > MAX_RESULTS:
        raise ValueError(f"a fused function may have at most {MAX_RESULTS} results")
    return builder.finish([_value_of(builder, result) for result in results])


def _refuse(what: str, way_out: str) -> NoReturn:
    raise TypeError(f"cannot fuse {what}; {way_out}")


def _refusal(what: str, way_out: str) -> Callable[..., NoReturn]:
    return lambda *_, **__: _refuse(what, way_out)


def _value_of(builder: Builder, operand: Any) -> int:
    if isinstance(operand, Traced):
        if operand.builder is not builder:
            _refuse("a value from another fused function's trace", "pass it as an argument")
        return operand.value
    if isinstance(operand, np.generic) or (type(operand) is np.ndarray and operand.ndim == 0):
        if operand.dtype.kind not in "biuf":
            _refuse(f"a constant of dtype {operand.dtype}", "only real numbers can be used")
        operand = float(operand) if operand.dtype.kind == "f" else operand.item()
    if isinstance(operand, bool):
        return builder.boolean(operand)
    if isinstance(operand, int | float):
        return builder.constant(float(operand))
    if isinstance(operand, list | tuple) or hasattr(operand, "__array__"):
        _refuse(f"a captured array ({type(operand).__name__})", "pass it as an argument")
    _refuse(f"a constant of type {type(operand).__name__}", "only real numbers can be used")


def _operator_of(ufunc: np.ufunc) -> str:
    record = record_of(ufunc)
    if record and (name := _LOGICAL.get(record.name, record.name)) in RECORDS:
        return name
    if ufunc.signature:
        _refuse(f"{ufunc.__name__}, which is not elementwise", _OUTSIDE)
    _refuse(f"{ufunc.__name__}, which has no float kernel here", _BY_OPERATORS)


class Traced(NDArrayOperatorsMixin):
    """Stands for an array. As with an array, `+=` and `out=` change it under all its names."""

    __slots__ = ("builder", "value")

    def __init__(self, builder: Builder, value: int) -> None:
        self.builder, self.value = builder, value

    def __repr__(self) -> str:
        return f"<traced {'bool' if self.builder.is_boolean(self.value) else 'float'}>"

    def _values(self, operands: Sequence[Any]) -> list[int]:
        return [_value_of(self.builder, operand) for operand in operands]

    def _apply(self, name: str, *operands: Any) -> "Traced":
        return Traced(self.builder, self.builder.apply(name, *self._values(operands)))

    def _wrap(self, operand: Any) -> "Traced":
        return Traced(self.builder, _value_of(self.builder, operand))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **keywords: Any) -> Any:
        if method != "__call__":
            _refuse(f"{ufunc.__name__}.{method}, which is not elementwise", _OUTSIDE)
        outs = keywords.pop("out", (None,) * ufunc.nout)
        if keywords:
            way_out = "use np.where" if "where" in keywords else "give it to the fused ufunc"
            _refuse(f"{ufunc.__name__} with {next(iter(keywords))}=", way_out)
        if fusion := fusion_of(ufunc):
            values = self.builder.include(fusion.graph, self._values(operands))
            results = [Traced(self.builder, values[result]) for result in fusion.graph.results]
        elif ufunc in COMPOSITES:
            returned = COMPOSITES[ufunc](*map(self._wrap, operands))
            results = returned if ufunc.nout > 1 else [returned]
        else:
            results = [self._apply(_operator_of(ufunc), *operands)]
        stored = tuple(map(_stored, results, outs))
        return stored if ufunc.nout > 1 else stored[0]

    def __array_function__(self, function: Any, _: Any, arguments: Any, keywords: Any) -> Any:
        if function in calls.READERS:
            name, operands, out = calls.READERS[function](*arguments, **keywords)
            return _stored(self._apply(name, *operands), out)
        if function not in _FUNCTIONS:
            what = f"np.{function.__name__}, which is not one of the elementwise operators"
            _refuse(what, _OUTSIDE)
        given = inspect.signature(_FUNCTIONS[function])
        try:
            given.bind(self, *arguments, **keywords)
        except TypeError as error:
            _refuse(f"this call of np.{function.__name__} ({error})", "give only its operands")
        return _FUNCTIONS[function](self, *arguments, **keywords)

    def __array_namespace__(self, *, api_version: str | None = None) -> ModuleType:
        """Under SCIPY_ARRAY_API, SciPy calls its ufuncs if all operands have NumPy's namespace."""
        own = (name for name in list(sys.modules) if name.endswith(".array_api_compat.numpy"))
        return next((sys.modules[name] for name in own if name.startswith("scipy.")), np)

    def clip(self, min: Any = None, max: Any = None, out: Any = None) -> Any:
        return np.clip(self, min, max, out)

    def round(self, decimals: int = 0, out: Any = None) -> Any:
        return np.round(self, decimals, out)

    def copy(self) -> "Traced":
        return self._wrap(self)

    def astype(self, dtype: Any) -> "Traced":
        if np.dtype(dtype) not in (float, bool):
            _refuse(f"astype({np.dtype(dtype)})", "all is computed in the arguments' float type")
        convert = self.builder.truth if np.dtype(dtype).kind == "b" else self.builder.number
        return Traced(self.builder, convert(self.value))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"a traced value has no attribute {name!r}")
        _refuse(f".{name}, which is not elementwise", _OUTSIDE)

    __bool__ = _refusal(
        "`if`, `while`, `and`, `or`, `not`, `min` or `max` on a traced value",
        "use np.where(condition, a, b), the operators & | ~, np.minimum or np.maximum",
    )
    __float__ = __int__ = __index__ = __complex__ = __trunc__ = __round__ = _refusal(
        "the conversion of a traced value to a Python number, as in math.exp(x) or float(x)",
        "use NumPy's function, such as np.exp(x)",
    )
    __getitem__ = __setitem__ = _refusal(
        "indexing", "index the arrays before the call, or use np.where in place of a mask"
    )
    __len__ = __iter__ = _refusal("len() of a traced value or iteration over it", _OUTSIDE)
    __array__ = _refusal(
        "the conversion of a traced value to an array, as in np.asarray(x) or array[x]",
        "use the value as it is, and pass other arrays as arguments",
    )


def _stored(result: Traced, out: Any) -> Traced:
    if out is None:
        return result
    if not isinstance(out, Traced) or out.builder is not result.builder:
        _refuse("writing to a captured array", "return the value, and give out= to the fused ufunc")
    out.value = result.value
    return out


# NumPy's functions that are no single operator. Each first gets some traced value, for its builder.


def _select(some: Traced, condlist: Any, choicelist: Any, default: Any = 0) -> Traced:
    result = some._wrap(default)
    for condition, choice in reversed(list(zip(condlist, choicelist, strict=True))):
        result = some._apply("where", condition, choice, result)
    return result


def _full_like(some: Traced, a: Traced, fill_value: Any) -> Traced:
    return some._wrap(fill_value).astype(bool if a.builder.is_boolean(a.value) else float)


_FUNCTIONS: dict[Callable[..., Any], Callable[..., Traced]] = {
    np.select: _select,
    np.full_like: _full_like,
    np.zeros_like: lambda some, a: _full_like(some, a, 0),
    np.ones_like: lambda some, a: _full_like(some, a, 1),
}
