"""The derivatives of `f.sum`, `f.mean`, `f.max` and `f.min`, by those of a fused ufunc."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from .._functions.operands import NUMBER_TYPES
from .._kernels import handler
from .._registry import UFUNCS
from .forward import array_like, push_forward, zero_like
from .operands import check_upstream
from .primitives import Fused, bits_of
from .sums import shape_of

if TYPE_CHECKING:
    from .._fusion.formula import Recorder
    from .._fusion.fusion import Fusion
    from .._fusion.reductions import Axis, Reduction


def _is_extreme(steps: "Recorder", result: int, extreme: int) -> int:
    return steps.step(
        "logical_or", steps.step("equal", result, extreme), steps.step("isnan", result)
    )


def _at_extreme(steps: "Recorder", result: int, extreme: int) -> int:
    return steps.step("where", _is_extreme(steps, result, extreme), result, steps.constant(0))


def _is_present(steps: "Recorder", result: int) -> int:
    return steps.step("logical_or", result, steps.constant(True))


class _Helpers(NamedTuple):
    """Fused ufuncs of the operands; the first two also take the extreme."""

    is_extreme: Any
    at_extreme: Any
    is_present: Any


_HELPERS: "WeakKeyDictionary[Fusion, _Helpers]" = WeakKeyDictionary()


def _helpers(fusion: "Fusion") -> _Helpers:
    if fusion not in _HELPERS:
        _HELPERS[fusion] = _Helpers(
            fusion.followed_by(_is_extreme, "extreme").make_ufunc(),
            fusion.followed_by(_at_extreme, "extreme").make_ufunc(),
            fusion.followed_by(_is_present).make_ufunc(),
        )
    return _HELPERS[fusion]


class Summation(NamedTuple):
    """A reduction as the sum of a fused ufunc's results over a divisor, as far as slopes go."""

    ufunc: Any
    operands: tuple[Any, ...]
    """The reduction's, and maybe a constant after them."""
    divisor: Any
    """A number or an array that keeps the reduced axes; None for a plain sum."""
    shape: tuple[int, ...]
    axes: tuple[int, ...]
    keepdims: bool

    @classmethod
    def of(
        cls, reduction: "Reduction", /, *operands: Any, axis: "Axis" = None, keepdims: bool = False
    ) -> "Summation":
        reduction.check_count(operands)
        reduction.fusion.check_differentiable()
        if handler("fitted", *operands):
            raise TypeError(
                f"{reduction.__name__} skips the NaNs of a labelled array, and its derivatives "
                "would not: pass to_numpy()"
            )
        operands = tuple(map(array_like, operands))
        shape = np.broadcast_shapes(*[shape_of(x) for x in operands])
        axes = tuple(range(len(shape))) if axis is None else normalize_axis_tuple(axis, len(shape))
        ufunc, divisor = reduction.ufunc, None
        if reduction.kind == "mean" and handler("totals", *operands) is None:
            divisor = float(math.prod(shape[k] for k in axes))
        elif reduction.kind == "mean":  # some may be masked
            divisor = _helpers(reduction.fusion).is_present.sum(*operands, axis=axes, keepdims=True)
        elif reduction.kind != "sum":
            # Ties share the gradient equally, and the NaNs that have made a NaN get one.
            extreme, helpers = (
                reduction(*operands, axis=axes, keepdims=True),
                _helpers(reduction.fusion),
            )
            ufunc, operands = helpers.at_extreme, (*operands, extreme)
            ties = helpers.is_extreme.sum(*operands, axis=axes, keepdims=True)
            divisor = UFUNCS["where"](UFUNCS["isnan"](extreme), np.nan, ties)
        return cls(ufunc, operands, divisor, shape, axes, keepdims)

    def upstream(self, g: Any) -> Any:
        """The gradient in the ufunc's results, which broadcasts to them."""
        g, rest = array_like(g), [n for k, n in enumerate(self.shape) if k not in self.axes]
        kept = tuple(1 if k in self.axes else n for k, n in enumerate(self.shape))
        check_upstream(g, kept if self.keepdims else tuple(rest))
        if getattr(g, "ndim", 0) and not self.keepdims:
            spaced = tuple(None if k in self.axes else slice(None) for k in range(len(kept)))
            g = g[(None,) * (len(rest) - g.ndim)][spaced]
        if self.divisor is None or 0 in self.shape:
            return g
        return (g if type(g) in NUMBER_TYPES else g * np.float64(1)) / self.divisor

    def tangent(self, tangents: Sequence[Any]) -> Any:
        padded = (*tangents, None)[: len(self.operands)]
        if all(t is None for t in padded):
            return zero_like(self.ufunc.sum(*self.operands, axis=self.axes, keepdims=self.keepdims))
        return push_forward(_Summed(self), padded, *self.operands)


class _Summed(Fused):
    def __init__(self, summation: Summation) -> None:
        super().__init__(summation.ufunc)
        self._summation = summation

    def tangent(
        self, tangents: Mapping[int, Any], operands: Sequence[Any], where: Any = None
    ) -> Any:
        _, _, divisor, _, axes, keepdims = self._summation
        ufunc: Any = self.fusion.derivative("tangent", bits_of(tangents))
        total = ufunc.sum(*tangents.values(), *operands, axis=axes, keepdims=True)
        total = total if divisor is None else total / divisor
        return (
            total
            if keepdims
            else total[tuple(0 if k in axes else slice(None) for k in range(total.ndim))]
        )
