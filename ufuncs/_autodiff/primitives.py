"""A primitive is a function whose gradients are primitives too. Here are the elementwise ones."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from .._functions.operands import plain
from .._functions.parts import is_complex
from .._fusion import fusion_of_kernel
from .._fusion.lookup import fusion_of
from .._kernels import sum_kernels
from .._operators.dtypes import ALL, BOOL, COMPLEX
from .._registry import GRADIENT_RECORDS, RECORDS, UFUNCS

if TYPE_CHECKING:
    from .._fusion.fusion import Fusion

Shapes = tuple[tuple[int, ...] | None, ...]

_add, _where = UFUNCS["add"], UFUNCS["where"]


class Primitive:
    """Its operands broadcast together, but for their core dimensions, which come last."""

    name: str
    function: Callable[..., Any]
    operands: tuple[str, ...]
    fixed: Mapping[int, str] = {}
    """The operands that have no gradient and no say in the result's dtype, with their own."""
    signature: str | None = None
    in_one_pass = False
    """Whether its gradients cost less together than apart."""
    keeps_numbers = False
    """Whether its derivatives take Python numbers as it does itself, whatever g's dtype."""
    dtypes = ALL + COMPLEX
    """Those that its operands may have."""

    def for_operands(self, operands: Sequence[Any]) -> "Primitive":
        """The same function, in the form that has derivatives for these operands."""
        return self

    @property
    def cores(self) -> tuple[tuple[str, ...], ...]:
        """The names of the core dimensions of each operand, then of the result."""
        return ((),) * (len(self.operands) + 1)

    def result_dtype(self, operands: Sequence[Any]) -> np.dtype[Any]:
        """That of its derivatives, which is a float even for integers, or else complex."""
        dtypes = [getattr(x, "dtype", x) for k, x in enumerate(operands) if k not in self.fixed]
        return np.result_type(*dtypes, 0.0)

    def check_differentiable(self) -> None:
        """Raises a TypeError that says why not."""

    def gradient(self, position: int) -> "Primitive":
        """From `g` and the operands to the gradient in one of them, before any sum."""
        raise NotImplementedError

    def constant_slope(self, position: int) -> int | None:
        """1 if that gradient is known to be just `g`, and 0 if it is known to be zero."""
        return None

    def terms(self, positions: Sequence[int], inputs: Sequence[Any], where: Any = None) -> Any:
        """These operands' gradients before any sum, from `g` and the operands, each in order."""
        return [_call(self.gradient(k).function, inputs, where) for k in positions]

    def sums(
        self, positions: Sequence[int], inputs: tuple[Any, ...], shapes: Shapes
    ) -> Sequence[Any] | None:
        """The same in one pass, each summed in float64 to its shape unless that is None.

        The terms have the dtype that the inputs share with float32. None if that cannot be done.
        """
        return None

    def tangent(
        self, tangents: Mapping[int, Any], operands: Sequence[Any], where: Any = None
    ) -> Any:
        """The derivative along the tangents of the operands at some positions."""
        terms = (self.terms([k], (t, *operands), where)[0] for k, t in tangents.items())
        return reduce(_add, terms)


def _call(ufunc: Any, inputs: Sequence[Any], where: Any) -> Any:
    """The ufunc's results, which are zero at the elements that `where` does not select."""
    if where is None:
        return ufunc(*inputs)
    if any(plain(x, ALL + COMPLEX) is None for x in (*inputs, where)):
        # Other libraries take no `where`. A selection before the call keeps NaN out of any order.
        results = ufunc(*(_where(where, x, True) if np.ndim(x) else x for x in inputs))
        if type(results) is tuple:
            return tuple(_where(where, result, 0) for result in results)
        return _where(where, results, 0)
    given = [np.dtype(bool) if type(x) is bool else getattr(x, "dtype", type(x)) for x in inputs]
    dtypes = ufunc.resolve_dtypes((*given, *(None,) * ufunc.nout))[len(inputs) :]
    shape = np.broadcast(*inputs, where).shape
    return ufunc(*inputs, *(np.zeros(shape, dtype) for dtype in dtypes), where=where)


class Kernel(Primitive):
    """An operator of the table, whose gradients are kernels."""

    def __init__(self, name: str) -> None:
        self.record = RECORDS.get(name) or GRADIENT_RECORDS[name]
        self.name, self.function, self.operands = name, UFUNCS[name], self.record.operands
        self.fixed = self.record.fixed_positions
        self._kernels: Sequence[Any] = self.record.gradient_operators

    def __reduce__(self) -> Any:
        return type(self), (self.name,)

    def result_dtype(self, operands: Sequence[Any]) -> np.dtype[Any]:
        dtype = super().result_dtype(operands)
        return np.promote_types(dtype, float) if self.record.in_float64 else dtype

    def for_operands(self, operands: Sequence[Any]) -> Primitive:
        return _by_rule(self.name) if any(map(is_complex, operands)) else self

    def check_differentiable(self) -> None:
        if not self.record.is_differentiable:
            raise TypeError(f"{self.name} has no float result, so it has no gradient")

    def gradient(self, position: int) -> Primitive:
        return elementwise(self._kernels[position].name)

    def terms(self, positions: Sequence[int], inputs: Sequence[Any], where: Any = None) -> Any:
        return [_call(UFUNCS[self._kernels[k].name], inputs, where) for k in positions]

    def sums(
        self, positions: Sequence[int], inputs: tuple[Any, ...], shapes: Shapes
    ) -> Sequence[Any] | None:
        kernels = tuple([UFUNCS[self._kernels[k].name] for k in positions])
        promoted = [x for k, x in enumerate(inputs, -1) if k not in self.fixed]
        return sum_kernels(kernels, inputs, shapes, np.result_type(np.float32, *promoted))

    def constant_slope(self, position: int) -> int | None:
        slope: int | None = self._kernels[position].constant_slope
        return slope


class Fused(Primitive):
    """A fused ufunc, whose gradients are derived from its graph."""

    in_one_pass = keeps_numbers = True

    def __init__(self, function: np.ufunc, fusion: "Fusion | None" = None) -> None:
        fusion = fusion or fusion_of(function)
        assert fusion is not None
        self.function, self.fusion = function, fusion
        self.name, self.operands = fusion.name, fusion.arguments

    def __reduce__(self) -> Any:
        return Fused, (self.function,)

    def check_differentiable(self) -> None:
        self.fusion.check_differentiable()

    def result_dtype(self, operands: Sequence[Any]) -> np.dtype[Any]:
        (dtype,) = self.fusion.variants.result_dtypes(operands)
        return dtype if dtype.kind in "fc" else np.dtype(float)

    def gradient(self, position: int) -> Primitive:
        return Fused(self.fusion.derivative("gradient", 1 << position))

    def sums(
        self, positions: Sequence[int], inputs: tuple[Any, ...], shapes: Shapes
    ) -> Sequence[Any] | None:
        terms: Any = self.fusion.derivative("terms", bits_of(positions))
        found: Sequence[Any] | None = terms._fusion.variants.summed(inputs, shapes)
        return found

    def terms(self, positions: Sequence[int], inputs: Sequence[Any], where: Any = None) -> Any:
        results = _call(self.fusion.derivative("terms", bits_of(positions)), inputs, where)
        return results if len(positions) > 1 else [results]

    def tangent(
        self, tangents: Mapping[int, Any], operands: Sequence[Any], where: Any = None
    ) -> Any:
        return _call(
            self.fusion.derivative("tangent", bits_of(tangents)),
            (*tangents.values(), *operands),
            where,
        )


def bits_of(positions: Any) -> int:
    return sum([1 << k for k in positions])


class ByRule(Fused):
    """A kernel whose gradients follow from an operator's rule: a gradient, or an operator that is
    given complex operands."""

    def __init__(self, name: str) -> None:
        super().__init__(UFUNCS[name], fusion_of_kernel(name))
        self.fixed = (RECORDS.get(name) or GRADIENT_RECORDS[name]).fixed_positions

    def __reduce__(self) -> Any:
        return _by_rule, (self.name,)


@cache
def _by_rule(name: str) -> Primitive:
    return ByRule(name)


@cache
def elementwise(name: str) -> Primitive:
    return Kernel(name) if name in RECORDS else _by_rule(name)


class Selected(Primitive):
    """An elementwise primitive under `where=`, which it takes as a last operand."""

    def __init__(self, inner: Primitive) -> None:
        self.inner, self.name, self.in_one_pass = inner, inner.name, inner.in_one_pass
        self.operands, self.keeps_numbers = (*inner.operands, "where"), inner.keeps_numbers
        self.fixed = {**inner.fixed, len(inner.operands): BOOL}

    def result_dtype(self, operands: Sequence[Any]) -> np.dtype[Any]:
        return self.inner.result_dtype(operands[:-1])

    def for_operands(self, operands: Sequence[Any]) -> Primitive:
        inner = self.inner.for_operands(operands[:-1])
        return self if inner is self.inner else Selected(inner)

    def function(self, *operands: Any) -> Any:
        return self.inner.function(*operands[:-1])

    def terms(self, positions: Sequence[int], inputs: Sequence[Any], where: Any = None) -> Any:
        *inputs, selected = inputs
        return self.inner.terms(positions, inputs, selected if where is None else selected & where)

    def tangent(
        self, tangents: Mapping[int, Any], operands: Sequence[Any], where: Any = None
    ) -> Any:
        *operands, selected = operands
        return self.inner.tangent(
            tangents, operands, selected if where is None else selected & where
        )
