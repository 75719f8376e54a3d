"""Running sums, and products, running or not."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...._registry import UFUNCS
from ..operations import Operation, as_array, value_of
from . import Rules, folds
from .axes import axes_of, kept_shape, part, with_axis
from .values import cast, conjugate, is_first_order


def _sums_to_end(g: Any, axis: int) -> Any:
    return part(_sums(part(g, axis, step=-1), axis=axis), axis, step=-1)


_sums = Operation(UFUNCS["add"].accumulate, lambda g, _y, _a, axis: _sums_to_end(g, axis))


def cumsum(a: Any, axis: Any = None, dtype: Any = None) -> Any:
    a, axis = with_axis(a, axis)
    return cast(_sums(cast(a, dtype), axis=axis), dtype)


def _can_divide(products: Any) -> bool:
    """Whether dividing a factor out again gives a product's slope, as it does for the first
    derivative of products that are far from both ends of the range."""
    if products.dtype.kind not in "fc" or not products.size or not is_first_order():
        return False
    sizes, most = np.abs(products), 2.0 ** (np.finfo(products.dtype).maxexp // 2)
    return bool(1 / most < sizes.min() and sizes.max() < most)


def _product_backward(g: Any, y: Any, a: Any, axes: Any, **_: Any) -> Any:
    return (g * conjugate(y)).reshape(kept_shape(a.shape, axes)) / conjugate(a)


def _products_backward(g: Any, y: Any, a: Any, axis: int, **_: Any) -> Any:
    return _sums_to_end(g * conjugate(y), axis) / conjugate(a)


# The rule has computed the result already, to see whether it can divide.
_product = Operation(lambda _, result, axes: result.pop(), _product_backward)
_products = Operation(lambda _, result, axis: result.pop(), _products_backward)


def prod(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: Any = False, **rest: Any) -> Any:
    a = as_array(a)
    if not rest:
        with np.errstate(all="ignore"):
            result = np.multiply.reduce(value_of(a), axis, dtype, keepdims=keepdims)
        if _can_divide(result):
            return _product(a, result=[result], axes=axes_of(axis, a.ndim))
    return folds.reduce(np.multiply, a, axis, dtype, keepdims=keepdims, **rest)


def cumprod(a: Any, axis: Any = None, dtype: Any = None) -> Any:
    a, axis = with_axis(a, axis)
    with np.errstate(all="ignore"):
        result = np.multiply.accumulate(value_of(a), axis, dtype)
    if _can_divide(result):
        return _products(a, result=[result], axis=axis)
    return folds.accumulate(np.multiply, a, axis, dtype)


def _cumulative(
    running: Callable[..., Any],
    identity: int,
    x: Any,
    /,
    *,
    axis: Any = None,
    dtype: Any = None,
    include_initial: bool = False,
) -> Any:
    if axis is None and np.ndim(x) > 1:
        raise ValueError("an array with several dimensions needs an `axis`")
    x, axis = with_axis(x, axis)
    result = running(x, axis, dtype)
    if not include_initial:
        return result
    first = np.full(kept_shape(x.shape, (axis,)), identity, result.dtype)
    return np.concatenate([first, result], axis)


def _without_nan(
    rule: Callable[..., Any], identity: int, /, a: Any, *rest: Any, **keys: Any
) -> Any:
    a = as_array(a)
    return rule(np.where(np.isnan(value_of(a)), identity, a), *rest, **keys)


RULES: Rules = {
    np.cumsum: cumsum,
    np.cumprod: cumprod,
    np.prod: prod,
    np.cumulative_sum: partial(_cumulative, cumsum, 0),
    np.cumulative_prod: partial(_cumulative, cumprod, 1),
    np.nansum: partial(_without_nan, np.sum, 0),
    np.nanprod: partial(_without_nan, prod, 1),
    np.nancumsum: partial(_without_nan, cumsum, 0),
    np.nancumprod: partial(_without_nan, cumprod, 1),
}
