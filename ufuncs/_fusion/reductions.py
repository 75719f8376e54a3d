"""`f.sum`, `f.mean`, `f.max` and `f.min` of a fused ufunc."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from .. import _kernels
from .._functions.operands import NUMBER_TYPES
from .._registry import UFUNCS
from .formula import Formula, Step
from .promotion import code_of
from .variants import Variants, rejoined

if TYPE_CHECKING:
    from .fusion import Fusion

REDUCERS = {"sum": "add", "mean": "add", "max": "maximum", "min": "minimum"}

Axis = int | Sequence[int] | None


class Reduction(_kernels.FusedReduction):
    """``(*operands, axis=None, keepdims=False)``: reduces the result as NumPy's function of this
    name does, without storing it. `gradients.vjp` and `gradients.jvp` take it."""

    def __init__(self, fusion: "Fusion", kind: str) -> None:
        variants = _in_floats(fusion.variants) if kind == "mean" else fusion.variants
        super().__init__(variants, UFUNCS[REDUCERS[kind]], kind == "mean")
        self.fusion, self.kind, self.__name__ = fusion, kind, f"{fusion.name}.{kind}"
        self._variants = variants

    def __repr__(self) -> str:
        return f"<reduction {self.__name__}>"

    def __reduce__(self) -> Any:
        return getattr, (self.ufunc, self.kind)

    @cached_property
    def ufunc(self) -> np.ufunc:
        """The like of the one that holds this, to which it must not refer."""
        return self.fusion.make_ufunc()

    def check_count(self, operands: Sequence[Any]) -> None:
        if len(operands) != len(self.fusion.arguments):
            raise TypeError(
                f"{self.__name__} takes {len(self.fusion.arguments)} operands, not "
                f"{len(operands)}; give `axis` by name"
            )

    def in_general(self, operands: Sequence[Any], axis: Axis, keepdims: bool) -> Any:
        """For the calls that the engine has declined."""
        self.check_count(operands)
        if not any(map(_has_own_ways, operands)):
            operands = tuple(map(_readable, operands))
            if axis is not None:
                ndim = len(np.broadcast_shapes(*map(np.shape, operands)))
                axis = normalize_axis_tuple(axis, ndim)
            result = self.directly(operands, axis, keepdims)
            if result is None and REDUCERS[self.kind] == "add":
                result = self._by_parts(operands, axis, keepdims)
            if result is not None:
                return result
        results = self.ufunc(*operands)
        options: dict[str, Any] = {"keepdims": True} if keepdims else {}
        each = [
            getattr(np, self.kind)(x, axis=axis, **options)
            for x in (results if type(results) is tuple else (results,))
        ]
        return tuple(each) if type(results) is tuple else each[0]

    def _by_parts(self, operands: tuple[Any, ...], axis: Axis, keepdims: bool) -> Any:
        """The sums or means, if some are complex."""
        chosen = tuple([dtype.kind == "c" for dtype in self._variants.result_dtypes(operands)])
        parts = self._variants.in_parts(chosen) if any(chosen) else None
        if parts is None:
            return None
        reduction = _kernels.FusedReduction(parts, UFUNCS["add"], self.kind == "mean")
        found = reduction.directly(operands, axis, keepdims)
        if found is None:
            return None
        each = [x if x.ndim else x[()] for x in rejoined(found, chosen)]
        return tuple(each) if len(each) > 1 else each[0]


def _in_floats(variants: Variants) -> Variants:
    """A mean adds integers as floats, which do not wrap."""
    formula = variants.definition
    if not isinstance(formula, Formula):
        return variants
    casts = tuple(Step("as_common_float", (x, x)) for x in formula.results)
    first = formula.inputs + len(formula.steps)
    results = tuple(range(first, first + len(casts)))
    return Variants(variants.name, Formula(formula.inputs, formula.steps + casts, results))


def _has_own_ways(x: Any) -> bool:
    """Whether its class may mean more by a reduction than its numbers do, as a memmap does not."""
    return hasattr(x, "__array_ufunc__") and type(x) not in (np.ndarray, np.memmap)


def _readable(x: Any) -> Any:
    if type(x) in NUMBER_TYPES:
        return x
    array = np.asarray(x)
    dtype = np.dtype(code_of(array.dtype))
    return np.require(array, dtype, "A").view(dtype)
