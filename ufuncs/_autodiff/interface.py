"""`of`, `vjp` and `jvp`."""

import inspect
import operator
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from .._fusion import is_reduction
from .._kernels import direct_vjp
from .._operators import OPERATORS
from .._registry import UFUNCS, gradient_ufuncs
from .forward import push_forward
from .functions import FUNCTIONS, Function
from .gufuncs import named
from .lookup import primitive_of
from .primitives import Primitive
from .reductions import Summation
from .reverse import Gradients, pull_back
from .rows import ROW_RULES

_KERNELS: dict[object, tuple[np.ufunc | None, ...]] = {
    ufunc: gradient_ufuncs(record)
    for name, record in OPERATORS.items()
    for ufunc in (UFUNCS[name], record.numpy_twin)
    if record.rule and ufunc is not None
}
_KERNELS |= {
    op: _KERNELS[UFUNCS[function.operator]]
    for op, function in FUNCTIONS.items()
    if function.operator == "clamp"
}
_RULES = {op: function.vjp for op, function in FUNCTIONS.items()} | ROW_RULES


def find(op: object) -> tuple[Primitive, Function | None]:
    """The primitive, and the function in front of it if `op` is one with NumPy's signature."""
    function = FUNCTIONS.get(op) if callable(op) and isinstance(op, Hashable) else None
    return (named(function.operator) if function else primitive_of(op)), function


def of(op: Callable[..., Any]) -> tuple[Any, ...]:
    """Per operand of `op`, its gradient ``(g, *operands) -> gradient``, or None where it has none.

    `op` is anything that `vjp` takes but a reduction, so gradients have gradients. They are ufuncs,
    except that those of a gufunc's gradient are functions.

    Examples
    --------
    >>> gradients.of(uf.power)
    (<ufunc 'power_grad_x1'>, <ufunc 'power_grad_x2'>)
    >>> gradients.of(gradients.tanh_grad)
    (<ufunc 'tanh_grad_grad_g'>, <ufunc 'tanh_grad_grad_x'>)
    """
    primitive, _ = find(op)
    primitive.check_differentiable()
    return tuple(
        None if k in primitive.fixed else primitive.gradient(k).function
        for k in range(len(primitive.operands))
    )


@direct_vjp(_KERNELS, _RULES, UFUNCS["add"])
def vjp(
    op: Callable[..., Any],
    g: Any,
    *operands: Any,
    wrt: int | str | Sequence[int | str] | None = None,
    **keywords: Any,
) -> Gradients:
    """The vector-Jacobian product of ``op(*operands, **keywords)`` with `g`.

    Parameters
    ----------
    op : ufunc or function
        An operator, a gradient, a fused ufunc or its `sum` and the like, or `clip`, `round`,
        `take` or `trace`; or NumPy's or SciPy's function of the same meaning.
    g : array_like
        The gradient in the result, which must broadcast to the result's shape.
    wrt : tuple of int or str, optional
        The positions or names of the operands whose gradients are wanted. All by default. A
        Python int among them counts as a float.
    where : array_like of bool, optional
        For an elementwise `op`, the elements that count. The others add nothing, even if NaN.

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
    if is_reduction(op):
        return _vjp_of_reduction(op, g, operands, wrt, keywords)
    primitive, function = find(op)
    wanted: Sequence[int] = range(len(operands))
    if wrt is not None:
        wanted = _positions(wrt, len(operands), primitive, function)
        operands = _as_floats(primitive, operands, wanted)
    if function or primitive.function in ROW_RULES:
        return _RULES[op](g, wanted, *operands, **keywords)[: len(operands)]
    return pull_back(primitive, g, wanted, *operands, **keywords)


def _vjp_of_reduction(
    op: Any, g: Any, operands: tuple[Any, ...], wrt: Any, keywords: dict[str, Any]
) -> Gradients:
    count = len(operands)
    if wrt is not None:
        wrt = _positions(wrt, count, primitive_of(op.ufunc), None)
        operands = _as_floats(primitive_of(op.ufunc), operands, wrt)
    terms = Summation.of(op, *operands, **keywords)
    if wrt is None:
        wrt = [k for k in range(count) if type(operands[k]) is not int]
    return vjp(terms.ufunc, terms.upstream(g), *terms.operands, wrt=tuple(wrt))[:count]


def jvp(op: Callable[..., Any], tangents: Sequence[Any], *operands: Any, **keywords: Any) -> Any:
    """Forward mode: the derivative of ``op(*operands, **keywords)`` along `tangents`.

    Parameters
    ----------
    op : ufunc or function
        As for `vjp`.
    tangents : tuple
        Per operand, an array that broadcasts to it, or None for one that is held constant. A
        Python int that has a tangent counts as a float.

    Returns
    -------
    ndarray or scalar
        Of the result's shape and dtype. For a fused ufunc with several results, a tuple.

    Examples
    --------
    >>> gradients.jvp(uf.multiply, (1.0, None), np.array([1.0, 2.0]), 3.0)
    array([3., 3.])
    """
    primitive, function = find(op.ufunc if is_reduction(op) else op)
    if not isinstance(tangents, tuple | list) or len(tangents) != len(operands) or not operands:
        raise TypeError(
            f"tangents must be a tuple with an entry or None for each of {len(operands)} operands"
        )
    moving = [k for k, tangent in enumerate(tangents) if tangent is not None]
    for k in moving:
        if not _is_differentiable(primitive, k) or operands[k] is None:
            raise TypeError(
                f"{op.__name__} has no derivative in operand {k}, so its tangent must be None"
            )
    operands = _as_floats(primitive, operands, moving)
    if is_reduction(op):
        return Summation.of(op, *operands, **keywords).tangent(tangents)
    if function:
        return function.jvp(tangents, *operands, **keywords)
    return push_forward(primitive, tangents, *operands, **keywords)


def _is_differentiable(primitive: Primitive, position: int) -> bool:
    return position < len(primitive.operands) and position not in primitive.fixed


def _as_floats(
    primitive: Primitive, operands: tuple[Any, ...], positions: Sequence[int]
) -> tuple[Any, ...]:
    if int not in map(type, operands):
        return operands
    return tuple(
        float(x) if type(x) is int and k in positions and _is_differentiable(primitive, k) else x
        for k, x in enumerate(operands)
    )


def _positions(wrt: Any, count: int, primitive: Primitive, function: Function | None) -> list[int]:
    positions = []
    for entry in wrt if np.iterable(wrt) and not isinstance(wrt, str) else (wrt,):
        if isinstance(entry, str):
            names = tuple(inspect.signature(function.model).parameters) if function else None
            names = (names or primitive.operands)[:count]
            if entry not in names:
                raise ValueError(f"wrt names {entry!r}, but the operands are {', '.join(names)}")
            positions.append(names.index(entry))
        elif not hasattr(entry, "__index__"):
            raise TypeError(f"wrt must be a tuple of operand positions or names, not {wrt!r}")
        elif -count <= entry < count:
            positions.append(operator.index(entry) % count)
        else:
            raise ValueError(f"wrt={wrt!r} is out of range for {count} operands")
    return positions
