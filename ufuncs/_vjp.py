"""Finds an operator's gradients, and applies them."""

import itertools
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _functions, _kernels
from ._fusion import fusion_of
from ._operators import GRADIENTS, OPERATORS
from ._operators.record import ALL, UNCHANGED, ZERO
from ._registry import GRADIENT_UFUNCS, RECORDS, UFUNCS
from ._unbroadcast import broadcasts_to, sum_to_shape

Gradients = tuple[Any, ...]

_NAMES: dict[object, str] = {
    ufunc: name
    for name, record in RECORDS.items()
    for ufunc in (UFUNCS[name], record.numpy_twin)
    if ufunc is not None
}
_ELEMENTWISE = {op: GRADIENT_UFUNCS[name] for op, name in _NAMES.items() if name in GRADIENTS}

FUNCTION_RULES: dict[Callable[..., Any], Callable[..., Gradients]] = {}
"""Per function or gufunc, a rule that takes `g`, the wanted positions and its own arguments."""


def _name_of(op: object) -> str:
    name = _NAMES.get(op) if isinstance(op, np.ufunc) else None
    if name is None:
        raise TypeError(
            f"{getattr(op, '__name__', op)!r} is not a ufunc with gradients here: pass one of this "
            "package's or NumPy's of that name; `vjp` also takes uf.take, trace, clip and round"
        )
    if name not in GRADIENT_UFUNCS:
        raise TypeError(f"{name} has no float result, so it has no gradient")
    return name


def of(op: np.ufunc) -> tuple[np.ufunc | None, ...]:
    """Per operand of `op`, its gradient ufunc, or None where it has none.

    `op` is one of this package's ufuncs, NumPy's of the same name, or a fused ufunc.

    Examples
    --------
    >>> gradients.of(uf.power)
    (<ufunc 'power_grad_x1'>, <ufunc 'power_grad_x2'>)
    """
    fusion = fusion_of(op)
    return fusion.gradients() if fusion else GRADIENT_UFUNCS[_name_of(op)]


@_kernels.direct_vjp(_ELEMENTWISE, FUNCTION_RULES)
def vjp(
    op: Callable[..., Any],
    g: Any,
    *operands: Any,
    wrt: Sequence[int] | None = None,
    **keywords: Any,
) -> Gradients:
    """The vector-Jacobian product of ``op(*operands, **keywords)`` with `g`.

    Parameters
    ----------
    op : ufunc or function
        An operator, a fused ufunc, or one of the package's functions such as `clip`.
    g : array_like
        The gradient in the result, which must broadcast to the result's shape.
    wrt : tuple of int, optional
        The positions of the operands whose gradients are wanted. All by default.

    Returns
    -------
    tuple
        Per operand, a new array of its shape and dtype; None for one that is not wanted, not
        differentiable, or an integer or bool. It has the operand's labels, and is lazy if any
        input is a Dask array.

    Examples
    --------
    >>> gradients.vjp(uf.multiply, 1.0, np.array([1.0, 2.0]), 3.0)
    (array([3., 3.]), array(3.))
    """
    wanted = _positions(wrt, len(operands))
    if callable(op) and op in FUNCTION_RULES:
        return FUNCTION_RULES[op](g, wanted, *operands, **keywords)[: len(operands)]
    fusion = fusion_of(op)
    name = fusion.name if fusion else _name_of(op)
    if keywords:
        raise TypeError(f"the gradient of {name} takes no keyword {next(iter(keywords))!r}")
    if fusion:
        return fusion.vjp(op, g, wanted, operands)
    return _elementwise(name, g, wanted, operands)


def _positions(wrt: Sequence[int] | None, count: int) -> Sequence[int]:
    if wrt is None:
        return range(count)
    if not np.iterable(wrt):
        raise TypeError(f"wrt must be a tuple of operand positions, not {wrt!r}")
    positions = [operator.index(position) for position in wrt]
    if not all(-count <= position < count for position in positions):
        raise ValueError(f"wrt={wrt!r} is out of range for {count} operands")
    return [position % count for position in positions]


def as_real(operand: Any) -> Any:
    """An array or a Python number, which stays one so that it takes the others' dtype."""
    if type(operand) in (float, int, bool):
        return operand
    array = np.asanyarray(operand)
    if array.dtype.char not in ALL:
        raise TypeError(
            f"gradients need bools, integers or floats of up to 64 bits, not {array.dtype}"
        )
    return array


class Broadcast(NamedTuple):
    """The inputs of an elementwise operator's gradients."""

    inputs: tuple[Any, ...]
    """`g`, then the operands."""
    shape: tuple[int, ...]
    dtypes: list[Any]
    """Per operand, the dtype of its gradient; None for an integer or bool."""

    @classmethod
    def of(cls, g: Any, operands: Sequence[Any], promoted: Sequence[object]) -> "Broadcast":
        """`promoted` is true for each operand that has a say in the result's dtype."""
        g, operands = as_real(g), [as_real(operand) for operand in operands]
        shape = np.broadcast(*operands).shape
        check_upstream(g, shape)
        result_dtype = np.result_type(*itertools.compress(operands, promoted), 0.0)
        inputs, dtypes = [g], []
        for x, is_promoted in zip(operands, promoted, strict=True):
            is_array = isinstance(x, np.ndarray)
            dtype = x.dtype.newbyteorder("=") if is_array else result_dtype
            dtypes.append(dtype if dtype.kind == "f" and type(x) not in (int, bool) else None)
            # A Python number has the value that the forward call gave it, whatever g's dtype.
            inputs.append(result_dtype.type(x) if is_promoted and not is_array else x)
        return cls(tuple(inputs), shape, dtypes)


def _elementwise(name: str, g: Any, wanted: Sequence[int], operands: Sequence[Any]) -> Gradients:
    record, ufuncs = OPERATORS[name], GRADIENT_UFUNCS[name]
    if len(operands) != len(ufuncs):
        raise TypeError(f"{name} takes {len(ufuncs)} operands, not {len(operands)}")
    if handle := _kernels.handler("elementwise_vjp", g, *operands):
        return tuple(handle(UFUNCS[name], g, wanted, operands))
    inputs, shape, dtypes = Broadcast.of(g, operands, ufuncs)
    g, *operands = inputs
    if _any_masked(operands):
        g = masked_as_result(UFUNCS[name], g, *operands)
        inputs = (g, *operands)

    def gradient(position: int) -> Any:
        ufunc, formula, dtype = ufuncs[position], record.gradients[position], dtypes[position]
        if ufunc is None or position not in wanted or dtype is None:
            return None
        own_shape = operands[position].shape
        if formula == ZERO and not _any_masked(inputs):
            return np.zeros(own_shape, dtype)
        if own_shape == shape:
            return np.asanyarray(ufunc(*inputs)).astype(dtype, copy=False)
        is_g = formula == UNCHANGED and getattr(g, "shape", None) == shape and g.dtype.kind == "f"
        terms = g if is_g else ufunc(*inputs)
        return sum_to_shape(terms, own_shape).astype(dtype, copy=False)

    return tuple(map(gradient, range(len(operands))))


def masked_as_result(op: np.ufunc, g: Any, *operands: Any) -> Any:
    """`g`, masked wherever the result is, which includes what lies outside the domain."""
    with np.errstate(all="ignore"):
        hidden = np.ma.getmaskarray(op(*operands))
    return g * np.ma.array(np.ones(hidden.shape, bool), mask=hidden)


def _any_masked(inputs: Sequence[Any]) -> bool:
    return any(hasattr(x, "mask") for x in inputs)


def check_upstream(g: Any, shape: tuple[int, ...]) -> None:
    given = getattr(g, "shape", ())
    if given != shape and not broadcasts_to(given, shape):
        raise ValueError(f"g of shape {given} does not broadcast to the result's shape {shape}")


def _clip(
    g: Any,
    wanted: Sequence[int],
    a: Any,
    a_min: Any = _functions.NOT_GIVEN,
    a_max: Any = _functions.NOT_GIVEN,
    *,
    min: Any = _functions.NOT_GIVEN,
    max: Any = _functions.NOT_GIVEN,
) -> Gradients:
    lo, hi = _functions.clip_bounds(a_min, a_max, min, max)
    # An absent bound is an infinite one, so that x on the other bound still gets all of g.
    operands = (a, -np.inf if lo is None else lo, np.inf if hi is None else hi)
    given = [position for position in wanted if (a, lo, hi)[position] is not None]
    return _elementwise("clamp", g, given, operands)


def _round(g: Any, wanted: Sequence[int], a: Any, decimals: int = 0) -> Gradients:
    return _elementwise("round_decimals", g, wanted, (a, operator.index(decimals)))


FUNCTION_RULES.update({_functions.clip: _clip, _functions.round: _round})
