"""Derivatives. The rules are in the operator table; these modules find and apply them.
They are imported on first use.

interface    `of`, `vjp` and `jvp`: what the caller named, and which operands are wanted
functions    `clip`, `round`, `take`, `trace` and `np.where`, in terms of their operators
rows         the short way for the row gufuncs
reverse      the one vjp, and forward: the one jvp. Both read a call with operands and cores
totals       gradients from their terms, with slabs and sums
transforms   `grad` and its kin, with programs/: the derivatives of whole functions
complexes    what the gradient ufuncs do with complex operands
lookup       from a function to its primitive
gufuncs      the primitives with core dimensions, whose higher gradients are expressions
primitives   what a primitive is, and the elementwise ones
"""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._kernels import direct_vjp
from .._operators import OPERATORS
from .._registry import UFUNCS, gradient_ufuncs

# What the direct paths of `vjp` know. They pass on any other call.
_KERNELS: dict[object, tuple[Any, ...]] = {}
_RULES: dict[object, Callable[..., Any]] = {}


@cache
def _list_kernels() -> None:
    kernels: dict[object, tuple[Any, ...]] = {
        ufunc: gradient_ufuncs(record)
        for name, record in OPERATORS.items()
        for ufunc in (UFUNCS[name], *record.numpy_functions)
        if record.rule and type(ufunc) is np.ufunc
    }
    _KERNELS.update(kernels)


@cache
def _interface() -> Any:
    _list_kernels()
    interface = import_module(".interface", __name__)
    _KERNELS.update(dict.fromkeys(interface.CLAMPS, _KERNELS[UFUNCS["clamp"]]))
    _RULES.update(interface.RULES)
    return interface


@cache
def _sums() -> Any:
    return import_module(".sums", __name__)


@cache
def _complexes() -> Any:
    return import_module(".complexes", __name__)


@cache
def _fusion_by_rule(op: object) -> Any:
    primitive, _ = _interface().find(op)
    return primitive.for_operands([1j]).fusion


def for_complex(ufunc: np.ufunc, operands: Sequence[Any]) -> Any:
    """The function that serves a call which one of our ufuncs has refused; None if none does."""
    return _complexes().stand_in_for(ufunc, operands)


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
    return tuple(_interface().of(op))


@direct_vjp(_KERNELS, _RULES, _fusion_by_rule)
def vjp(
    op: Callable[..., Any],
    g: Any,
    *operands: Any,
    wrt: int | str | Sequence[int | str] | None = None,
    **keywords: Any,
) -> tuple[Any, ...]:
    """The vector-Jacobian product of ``op(*operands, **keywords)`` with `g`.

    Parameters
    ----------
    op : ufunc or function
        An operator, a gradient, a fused ufunc or its `sum` and the like, or `clip`, `round`,
        `take` or `trace`; or NumPy's or SciPy's function of the same meaning. Any other function is
        followed as `grad` follows it.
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
        input is a Dask array. The gradient in a complex z is dL/dRe(z) + i dL/dIm(z).

    Examples
    --------
    >>> gradients.vjp(uf.multiply, 1.0, np.array([1.0, 2.0]), 3.0)
    (array([3., 3.]), array(3.))
    """
    if not _KERNELS:  # the first call, which the direct path may yet take
        _list_kernels()
        return vjp(op, g, *operands, wrt=wrt, **keywords)
    gradients: tuple[Any, ...] = _interface().vjp(op, g, operands, wrt, keywords)
    return gradients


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
    return _interface().jvp(op, tangents, operands, keywords)


def unbroadcast(g: ArrayLike, shape: int | Sequence[int]) -> Any:
    """The gradient of ``np.broadcast_to``: `g` summed over the axes along which `shape` grew.

    The result is a new array of that shape. Floats keep their dtype, and are summed without drift.
    Masked elements are left out of the sums.

    Examples
    --------
    >>> gradients.unbroadcast(np.ones((2, 3)), (3,))
    array([2., 2., 2.])
    """
    return _sums().unbroadcast(g, shape)
