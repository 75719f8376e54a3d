"""Stands in for the conversions and constructors that no protocol of NumPy's reaches."""

from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..._following import Substitute, as_buffer, callee, holds_traced, special, type_of
from ..._tracing import recast
from .foreign import call_foreign
from .operations import Tracer, is_traced, number, refuse, value_of, values_in
from .views import with_buffer

Function = Callable[..., Any]


def _unwrapped(x: Any, *methods: str) -> Any:
    """What an object of the user's converts itself to."""
    for name in methods:
        if function := special(x, name):
            return callee(function)(x)
    return x


def as_float(x: Any) -> Any:
    x = _unwrapped(x, "__float__")
    return number(x, float) if type(x) is Tracer else float(x)


def as_complex(real: Any = 0, imag: Any = None) -> Any:
    real = _unwrapped(real, "__complex__", "__float__")
    if imag is None:
        return number(real, complex) if type(real) is Tracer else complex(real)
    whole = as_complex(real) + as_complex(imag) * 1j
    exact = complex(value_of(real), value_of(imag))  # the product has NaN for an infinite part
    return recast(whole, exact) if type(whole) is Tracer else exact


def _keeps_gradient(dtype: np.dtype[Any]) -> bool:
    """Integers and text are constants."""
    if dtype.kind not in "fcbiuUS":
        raise refuse(f"traced values are put in an array of {dtype}", "use floats")
    return dtype.kind in "fc"


def _converted(function: Function, first: str, /, *arguments: Any, **keywords: Any) -> Any:
    """`np.array` or one of its kin: NumPy's own result, as a view of the tracer or as a copy."""
    x, *rest = arguments or (keywords.pop(first),)
    keywords.pop("like", None)
    rest = values_in(rest)
    if holds_traced(x):
        x = list(x) if type(x) is deque else _unwrapped(x, "__array__")
    if not is_traced(x):
        return call_foreign(function, x, *rest, **keywords)
    dtype = rest[0] if rest and function is not np.copy else keywords.get("dtype")
    if dtype is not None and not _keeps_gradient(np.dtype(dtype)):
        return function(values_in(x), *rest, **keywords)
    source = with_buffer(x)
    value = value_of(source)
    result = function(value, *rest, **keywords)
    if np.may_share_memory(result, value) or result is value:
        return source if result is value else source.reshape(result.shape)
    whole = result.reshape(value.shape) if result.shape != value.shape else result
    if not whole.dtype.isnative:
        whole = whole.astype(whole.dtype.char)
    copy = recast(source, whole)
    return copy if whole.shape == result.shape else copy.reshape(result.shape)


def _scalar(kind: type, x: Any) -> Any:
    """`np.float64(x)`, which makes an array of an array."""
    array = _converted(np.array, "object", _unwrapped(x, "__float__"), kind)
    return array[()] if array.ndim == 0 else array


def _at_least(function: Function, *arrays: Any) -> Any:
    """`np.atleast_1d` or one of its kin."""
    if len(arrays) != 1:
        return tuple([_at_least(function, x) for x in arrays])
    array = _converted(np.asanyarray, "a", arrays[0])
    shape = function(np.broadcast_to(0, array.shape)).shape
    return array if shape == array.shape else array.reshape(shape)


def _filled(function: Function, first: str, /, *arguments: Any, **keywords: Any) -> Any:
    """`np.full` or `np.full_like`."""
    keywords = dict(zip((first, "fill_value"), arguments, strict=False), **keywords)
    model, fill = keywords.pop(first), keywords.pop("fill_value")
    result = function(values_in(model), values_in(fill), *arguments[2:], **keywords)
    if is_traced(fill) and _keeps_gradient(result.dtype):
        result = as_buffer(result)
        result[...] = fill
    return result


def _empty(function: Function, /, *arguments: Any, **keywords: Any) -> Any:
    """A constructor that reads no value of its arguments."""
    keywords.pop("like", None)
    return function(*values_in(arguments), **{name: values_in(x) for name, x in keywords.items()})


def _from_iterable(iter: Any, dtype: Any, count: int = -1, *, like: Any = None) -> Any:
    items = list(iter if count < 0 else islice(iter, count))
    plain = np.fromiter(values_in(items), dtype, count)
    return _converted(np.array, "object", items, plain.dtype.base) if is_traced(items) else plain


def call_vectorized(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """A call of an `np.vectorize` that has no signature."""
    if not holds_traced(*arguments, *keywords.values(), self.pyfunc):
        return call_foreign(self, *arguments, **keywords)
    given: dict[Any, Any] = dict(enumerate(arguments))
    given.update(keywords)
    looped = {key: with_buffer(x) for key, x in given.items() if key not in self.excluded}
    shape = np.broadcast_shapes(*[x.shape for x in looped.values()])
    if not looped:
        return callee(self.pyfunc)(*arguments, **keywords)
    if 0 in shape:
        return self(*values_in(arguments), **{name: values_in(x) for name, x in keywords.items()})
    columns = [np.broadcast_to(x, shape).ravel().tolist() for x in looped.values()]
    function = callee(self.pyfunc)

    def results_at(row: Any) -> tuple[Any, ...]:
        call = {**given, **dict(zip(looped, row, strict=True))}
        result = function(*[call.pop(k) for k in range(len(arguments))], **call)
        return result if isinstance(result, tuple) else (result,)

    # NumPy learns the dtypes from a call of its own, on NumPy scalars.
    firsts = [x[(0,) * x.ndim] for x in looped.values()]
    types = self.otypes or [np.asarray(value_of(y)).dtype.char for y in results_at(firsts)]
    outputs = zip(*map(results_at, zip(*columns, strict=True)), strict=True)
    arrays = [
        _converted(np.array, "object", list(column), kind).reshape(shape)
        for column, kind in zip(outputs, types, strict=True)
    ]
    return tuple(arrays) if len(arrays) > 1 else arrays[0]


def shuffle(function: Function, /, *arguments: Any, **keywords: Any) -> None:
    """NumPy would take a tracer for a list, and swap rows that are views."""
    x = next((x for x in (*arguments, *keywords.values()) if type(x) is Tracer), None)
    if x is None:
        function(*arguments, **keywords)
        return
    order = np.arange(x.size).reshape(x.shape)
    options = {name: order if y is x else y for name, y in keywords.items()}
    function(*[order if y is x else y for y in arguments], **options)
    x[...] = x.ravel()[order]


def _enumerated(arr: Any) -> Any:
    array = with_buffer(arr)
    return zip(np.ndindex(array.shape), array.flat, strict=True)


def _substitutes() -> dict[Any, Function]:
    empty = (np.zeros, np.ones, np.empty, np.eye, np.identity, np.tri)
    empty += (np.zeros_like, np.ones_like, np.empty_like)  # type: ignore[assignment]
    viewing = (np.asarray, np.asanyarray, np.ascontiguousarray, np.asfortranarray)
    viewing += (np.asarray_chkfinite,)  # type: ignore[assignment]
    scalars = (np.float16, np.float32, np.float64, np.complex64, np.complex128)
    given_tracers: dict[Any, Function] = {
        float: as_float,
        np.ndenumerate: _enumerated,
        complex: as_complex,
        np.ndarray: partial(call_foreign, np.ndarray),
        **{kind: partial(_scalar, kind) for kind in scalars},
        **{f: partial(_converted, f, "a") for f in viewing},
        **{f: partial(_at_least, f) for f in (np.atleast_1d, np.atleast_2d, np.atleast_3d)},
    }
    making: dict[Any, Function] = {
        np.array: partial(_converted, np.array, "object"),
        np.copy: partial(_converted, np.copy, "a"),
        np.full: partial(_filled, np.full, "shape"),
        np.full_like: partial(_filled, np.full_like, "a"),
        **{f: partial(_empty, f) for f in empty},
    }
    return {
        type: type_of,
        np.fromiter: _from_iterable,
        **{f: Substitute(f, replacement) for f, replacement in given_tracers.items()},
        **{f: Substitute(f, replacement, makes=True) for f, replacement in making.items()},
    }


SUBSTITUTES = _substitutes()
