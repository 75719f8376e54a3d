"""Where a tracer leads for all that it does not do itself: NumPy's protocols, and its methods."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from ... import _tracing
from ..._fusion.lookup import fusion_of
from ..._kernels import fingerprint
from ..._registry import UFUNCS, record_of
from .. import unbroadcast, vjp
from ..lookup import primitive_of
from . import elementwise, indexing, labels
from .dispatch import call_rule, find_rule, function_behind, name_of, store
from .equalities import note_equality
from .following import follow
from .gufuncs import gufunc_rule
from .operations import (
    Tracer,
    as_array,
    as_operand,
    exported,
    is_traced,
    value_of,
    values_in,
    without_idle_nans,
)
from .refusal import refuse, refuse_conversion
from .rules.products import matrix_product
from .views import with_buffer

_RELATIONS = (np.less, np.less_equal, np.equal, np.not_equal, np.greater, np.greater_equal)
_OF_LAYOUT = frozenset({"itemsize", "nbytes", "strides", "flags", "device"})
_PARTS: dict[str, Any] = {"real": np.real, "imag": np.imag, "mT": np.matrix_transpose}
_UNSEEN = frozenset({"data", "ctypes", "tobytes", "tofile", "dump", "dumps", "base", "hex"})
_UNSEEN |= {"__dlpack__"}


_KNOWN_FUNCTIONS: dict[object, Any] = {}
"""Their rules, which the tracer calls itself if there is just one argument."""


def _as_plain(function: Callable[..., Any], arguments: Any, keywords: Any) -> Any:
    """A call whose tracers depend on no variable."""
    given: dict[int, Any] = {}

    def export(x: Tracer) -> Any:
        array = exported(x)
        given[id(array)] = x, array
        return array

    options = {name: values_in(x, export) for name, x in keywords.items()}
    result = function(*values_in(tuple(arguments), export), **options)
    return given[id(result)][0] if id(result) in given else result


def call_function(function: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
    if rule := find_rule(function):
        _KNOWN_FUNCTIONS[function] = rule
        return call_rule(rule, function, arguments, keywords)
    source: Any = getattr(function, "__wrapped__", None)
    if hasattr(source, "__code__"):
        if not arguments or labels.labels_of(arguments[0]) is None:
            return follow(source, tuple(arguments), keywords)
        labels.check_function(function, arguments)
        result = follow(source, tuple(arguments), keywords)
        return labels.relabelled(result, function, arguments, keywords)
    if not is_traced(arguments, keywords):
        return _as_plain(function, arguments, keywords)
    raise refuse(f"{name_of(function)} has no derivative rule")


def call_ufunc(ufunc: np.ufunc, method: str, operands: Any, keywords: dict[str, Any]) -> Any:
    record = record_of(ufunc)
    if method == "__call__":
        if rule := elementwise.elementwise_rule(ufunc):
            return _with_keywords(rule, ufunc, operands, **keywords)
        if record and ufunc.signature:
            return call_rule(gufunc_rule(primitive_of(ufunc)), ufunc, operands, keywords)
        if record:
            return _predicate(ufunc, operands, keywords)
        if fusion := fusion_of(ufunc):
            parts = zip(fusion.results, keywords.pop("out", (None,) * ufunc.nout), strict=True)
            return tuple([part(*operands, out=out, **keywords) for part, out in parts])
        if ufunc is np.matmul and not keywords:
            return matmul(*operands)
    twin = (record and record.numpy_twin) or ufunc
    if found := find_rule(twin if method == "__call__" else (twin, method)):
        result = call_rule(found, None, operands, keywords)
        if not any(map(labels.labels_of, operands)):
            return result
        return labels.relabelled(result, getattr(twin, method), operands, keywords)
    if not is_traced(operands):
        return _as_plain(getattr(ufunc, method), operands, keywords)
    if record and record.predicate and method != "at":
        return getattr(ufunc, method)(*values_in(operands), **keywords)
    name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
    raise refuse(f"the ufunc {name} has no derivative rule")


def _with_keywords(
    rule: Any,
    ufunc: np.ufunc,
    operands: Sequence[Any],
    out: Any = None,
    where: Any = True,
    dtype: Any = None,
    casting: Any = "same_kind",
    subok: bool = True,
    **others: Any,
) -> Any:
    if others.pop("order", "K") != "K" or others:
        raise refuse(f"{ufunc.__name__} has no rule with these keywords", "leave them out")
    if dtype is not None:
        operands = [
            x if type(x) in (int, float) else as_array(x).astype(dtype, casting=casting)
            for x in operands
        ]
    if where is not True:
        where = np.asarray(where, bool)
        # What is not selected must not warn, so a selected element stands in for it.
        spread = np.broadcast_arrays(where, *[value_of(as_array(x)) for x in operands])
        first = np.unravel_index(np.argmax(spread[0]), spread[0].shape) if where.any() else None
        operands = [
            x if type(x) in (int, float) else np.where(where, x, own[first] if first else 1)
            for x, own in zip(operands, spread[1:], strict=True)
        ]
    result = rule(*operands)
    if out is None:
        return result if where is True else np.where(where, result, 0)
    return store(result, out[0], where, casting)


def _predicate(ufunc: np.ufunc, operands: Sequence[Any], keywords: dict[str, Any]) -> Any:
    axes = labels.common_labels(operands)
    operands = list(map(as_operand, operands))
    (out,) = keywords.pop("out", (None,))
    where = keywords.pop("where", True)
    result = ufunc(*map(value_of, operands), **keywords)
    if ufunc.__name__ in ("equal", "not_equal"):
        note_equality(operands[0], operands[1], result, ufunc.__name__ == "not_equal")
    return labels.labelled(result, axes) if out is None else store(result, out, where)


def _compare(x: Tracer, other: Any, relation: int) -> Any:
    if not _is_operand(other):
        return NotImplemented
    return _predicate(_RELATIONS[relation], (x, other), {})


def _is_operand(x: Any) -> bool:
    """Whether NumPy would compute with it, and not leave the operator to its class."""
    if isinstance(x, list | tuple | range | int | float | complex):
        return True
    return hasattr(x, "__array__") and getattr(x, "__array_ufunc__", True) is not None


def _call_with_others(rule: Any, operands: Sequence[Any]) -> Any:
    """An elementwise step on lists, pandas objects or subclasses."""
    axes = labels.common_labels(operands)
    for x in operands:
        has_protocol = hasattr(x, "__array_ufunc__") and not isinstance(x, np.ndarray | Tracer)
        if (
            has_protocol
            and labels.labels_of(x) is None
            and not type(x).__module__.startswith("pandas")
        ):
            raise refuse(
                f"a traced value meets a {type(x).__name__}", "convert it to a plain array"
            )
    plain = [x if x.__class__ in (bool, int, float, complex) else as_array(x) for x in operands]
    return labels.labelled(rule(*plain), axes)


def matmul(a: Any, b: Any) -> Any:
    if _is_operand(a) and _is_operand(b):
        axes = labels.product_labels(a, b)
        return labels.labelled(_rule(np.matmul)(as_array(a), as_array(b)), axes)
    if any(type(x).__module__.startswith("scipy.sparse") for x in (a, b)):
        return _rule(operator.matmul)(a, b)
    return NotImplemented


@cache
def _rule(function: Any) -> Any:
    return find_rule(function)


def _call_method(function: Any, x: Tracer, /, *arguments: Any, **keywords: Any) -> Any:
    if type(function) is np.ufunc:
        return function(x, *arguments, **keywords)
    # Not NumPy's source, which would come back to the method.
    if rule := find_rule(function):
        return call_rule(rule, function, (x, *arguments), keywords)
    if is_traced(x, arguments, keywords):
        raise refuse(f"the method {function.__name__} has no derivative rule")
    return _as_plain(getattr(np.ndarray, function.__name__), (x, *arguments), keywords)


def _attribute(x: Tracer, name: str) -> Any:
    if x.labels is not None:
        return labels.attribute(x, name, _attribute)
    if (name.startswith("_") and name not in _UNSEEN) or not hasattr(x.__class__, name):
        raise AttributeError(f"{x.__class__.__name__!r} object has no attribute {name!r}")
    if name in _PARTS:
        return _PARTS[name](x)
    if name in _OF_LAYOUT or name == "is_integer":
        return getattr(value_of(x), name)
    if name == "flat":
        return Flat(with_buffer(x))
    if name in _UNSEEN or not hasattr(np.ndarray, name):
        if is_traced(x):
            raise refuse_conversion(f"its {name}")
        return getattr(exported(x), name)
    return partial(_call_method, function_behind(name), x)


class Flat:
    """`x.flat`."""

    def __init__(self, x: Tracer) -> None:
        self._x = x

    def _index(self, positions: Any) -> Any:
        if type(positions) is int:  # which must not cost the whole array's time
            return np.unravel_index(range(self._x.size)[positions], self._x.shape)
        return np.unravel_index(np.arange(self._x.size)[positions], self._x.shape)

    def __len__(self) -> int:
        return int(self._x.size)

    def __iter__(self) -> Iterator[Any]:
        return map(self._x.__getitem__, np.ndindex(self._x.shape))

    def __getitem__(self, positions: Any) -> Any:
        if type(positions) is int and self._x.ndim:
            return self._x[self._index(positions)]
        return np.ravel(self._x)[positions].copy()

    def __setitem__(self, positions: Any, values: Any) -> None:
        values = np.ravel(as_array(values))
        index = self._index(positions)
        shape = np.shape(index[0])
        self._x[index] = values[np.arange(np.size(index[0])).reshape(shape) % values.size]

    def __array__(self, *_: Any, **__: Any) -> Any:
        return np.asarray(np.ravel(self._x))


def _iterate(x: Tracer) -> Iterator[Any]:
    if x.labels is not None:
        if x.ndim > 1:
            return iter(list(x.labels[1]))
        x = as_array(x)
    if not np.ndim(x):
        iter(value_of(x))  # which raises
    return map(x.__getitem__, range(len(x)))


def _gather(x: Tracer, index: Any) -> Any:
    return indexing.gather(x, index) if x.labels is None else labels.selected(x, index)


def _scatter(x: Tracer, index: Any, source: Any) -> None:
    if x.labels is not None:
        raise labels.refuse_indexing()
    indexing.scatter(x, index, source)


def _fit(g: Any, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any:
    """A gradient in an operand's shape and dtype: the transpose of broadcasting and casting."""
    g = as_array(g)
    if g.dtype.kind == "c" and dtype.kind != "c":
        g = g.real
    if g.ndim < len(shape):  # a write takes a value with leading axes of length one
        g = g.reshape((1,) * (len(shape) - g.ndim) + g.shape)
    if g.shape != shape:
        whole = np.broadcast_shapes(g.shape, shape)
        g = g if g.shape == whole else np.broadcast_to(g, whole)
        if whole != shape and type(g) is Tracer:
            extra = len(whole) - len(shape)
            axes = [k for k, n in enumerate(whole) if k < extra or shape[k - extra] != n]
            g = g.sum(tuple(axes), keepdims=True).reshape(shape)
        elif whole != shape:
            g = unbroadcast(g, shape)
    return g.astype(dtype, copy=False)


def connect() -> None:
    _tracing.connect(
        SimpleNamespace(
            # The operators, and their derivatives.
            ufuncs=UFUNCS,
            named_rule=elementwise.named_rule,
            known_ufuncs=elementwise.KNOWN,
            known_functions=_KNOWN_FUNCTIONS,
            vjp=vjp,
            gradients_of=elementwise.gradients_of,
            fusable_dtype=elementwise.fusable_dtype,
            chain_rule=elementwise.chain_rule,
            sum_with_gradients=elementwise.sum_with_gradients,
            # What a tracer passes on.
            attribute=_attribute,
            call_function=call_function,
            call_ufunc=call_ufunc,
            call_with_others=_call_with_others,
            compare=_compare,
            gather=_gather,
            scatter=_scatter,
            iterate=_iterate,
            matmul=matmul,
            product=matrix_product,
            is_operand=_is_operand,
            as_array=as_array,
            as_operand=as_operand,
            # For the sweep.
            fit=_fit,
            without_idle_nans=without_idle_nans,
            add_overlapping=indexing.add_overlapping,
            # Against wrong gradients.
            fingerprint=fingerprint,
            note_equality=note_equality,
            refuse=refuse,
            refuse_conversion=refuse_conversion,
        )
    )
