"""The primitives with core dimensions: the gufuncs, their kernels, and all higher gradients."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property, reduce
from typing import Any

import numpy as np

from .._functions.operands import NUMBER_TYPES, as_number
from .._kernels import handler
from .._operators import Gufunc
from .._operators.dtypes import ALL, COMPLEX
from .._registry import GRADIENT_RECORDS, RECORDS, UFUNCS
from .cores import Placement, outer_shape, result_shape, to_end
from .expressions import Core, Expressions, Node, transposed
from .primitives import Kernel, Primitive, elementwise
from .slabs import SLAB, largest_core, part, slabs

_add = UFUNCS["add"]

# An expression keeps some tens of float64 temporaries.
_SLAB_OF_EXPRESSION = SLAB // 4


@cache
def named(name: str) -> Primitive:
    """The primitive of any operator or gradient kernel."""
    record = RECORDS.get(name) or GRADIENT_RECORDS[name]
    if not isinstance(record, Gufunc):
        return elementwise(name)
    return _GradientGufunc(name) if record.primal else _Gufunc(name)


_XP = Expressions(named)


class _WithCores(Primitive):
    is_linear = False
    """In its first operand."""

    def tangent(
        self, tangents: Mapping[int, Any], operands: Sequence[Any], where: Any = None
    ) -> Any:
        return reduce(_add, (self._along(k, t, operands) for k, t in tangents.items()))

    def _along(self, position: int, t: Any, operands: Sequence[Any]) -> Any:
        if position == 0 and self.is_linear:
            return self.function(t, *operands[1:])
        # A gradient is linear in g, so its own gradient in g is the transpose, whatever g is.
        shape, core = result_shape(self, operands), self.cores[-1]
        g = np.broadcast_to(np.float16(0), shape[len(shape) - len(core) :])
        return self.gradient(position).gradient(0).function(t, g, *operands)


class _Gufunc(_WithCores, Kernel):
    record: Gufunc

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.signature = self.record.signature
        self.is_linear = bool(self.record.transpose or self.record.primal)
        root = self.record.primal[0] if self.record.primal else self.record
        self.dtypes = ALL + COMPLEX if root.complex_loops else ALL

    def for_operands(self, operands: Sequence[Any]) -> Primitive:
        return self

    @property
    def cores(self) -> tuple[Core, ...]:
        return self.record.cores

    def gradient(self, position: int) -> Primitive:
        return named(self._kernels[position].name)

    def _along(self, position: int, t: Any, operands: Sequence[Any]) -> Any:
        if self.record.symmetric:
            return self.gradient(position).function(t, *operands)
        return super()._along(position, t, operands)


class _Derived(_WithCores):
    """A gradient, whose own gradients are derived from an expression for it."""

    is_linear = True
    path: tuple[Any, ...]
    """A kernel's name, and the positions in which it has been differentiated since."""

    def expression(self, inputs: Sequence[Node]) -> Node | None:
        raise NotImplementedError

    def gradient(self, position: int) -> Primitive:
        return higher_gradient(*self.path, position)


class _GradientGufunc(_Derived):
    def __init__(self, name: str) -> None:
        self._kernel = kernel = _Gufunc(name)
        self.name, self.function, self.operands = name, kernel.function, kernel.operands
        self.fixed, self.signature, self.path = kernel.fixed, kernel.signature, (name,)
        self.dtypes = kernel.dtypes

    def __reduce__(self) -> Any:
        return named, (self.name,)

    @property
    def cores(self) -> tuple[Core, ...]:
        return self._kernel.cores

    def expression(self, inputs: Sequence[Node]) -> Node:
        assert self._kernel.record.primal is not None
        primal, position = self._kernel.record.primal
        if primal.rule is None:
            return transposed((UFUNCS[primal.name], self.function), *inputs)
        g, *operands = inputs
        return _XP.by_rule(
            primal.name, position, g, _XP.call(named(primal.name), *operands), operands
        )


@cache
def higher_gradient(kernel: str, *positions: int) -> "HigherGradient":
    """Pickles name this function, so it must never move."""
    parent: Any = higher_gradient(kernel, *positions[:-1]) if positions[1:] else named(kernel)
    return HigherGradient(parent, positions[-1])


class HigherGradient(_Derived):
    """A function that is called as a gufunc is, with `axis`, `axes` or `keepdims` but no `out`."""

    nout = 1

    def __init__(self, parent: _Derived, position: int) -> None:
        self._parent, self._position = parent, position
        self.path, self.function, self.dtypes = (*parent.path, position), self, parent.dtypes
        self.name = self.__name__ = f"{parent.name}_grad_{parent.operands[position]}"
        self.operands = (f"{parent.operands[0]}_", *parent.operands)
        self.nin, self.fixed = len(self.operands), {k + 1: x for k, x in parent.fixed.items()}
        *inputs, result = (f"({','.join(core)})" for core in self.cores)
        self.signature = f"{','.join(inputs)}->{result}"
        self.__doc__ = (
            f"{self.name}({', '.join(self.operands)})\n\nGradient of `{parent.name}` in "
            f"`{parent.operands[position]}`, with the signature ``{self.signature}``."
        )

    def __repr__(self) -> str:
        return f"<function {self.name}>"

    def __reduce__(self) -> Any:
        return higher_gradient, self.path

    @cached_property
    def cores(self) -> tuple[Core, ...]:
        *operands, result = self._parent.cores
        return result, *operands, operands[self._position]

    def expression(self, inputs: Sequence[Node]) -> Node | None:
        g, *operands = inputs
        result = self._parent.expression(operands)
        return result and _XP.derivative(result, g, operands[self._position])

    @cached_property
    def _definition(self) -> tuple[list[Node], Node | None]:
        inputs = [Node(core) for core in self.cores[:-1]]
        return inputs, self.expression(inputs)

    def resolve_dtypes(self, dtypes: Sequence[Any]) -> tuple[Any, ...]:
        """As a ufunc's: those of the inputs and of the result, where a Python type is weak."""
        given = [x() if x in NUMBER_TYPES and isinstance(x, type) else x for x in dtypes[:-1]]
        common = np.result_type(*(x for k, x in enumerate(given) if k not in self.fixed), 0.0)
        own = (np.result_type(x) if k in self.fixed else common for k, x in enumerate(given))
        return *own, common

    def __call__(self, *inputs: Any, **keywords: Any) -> Any:
        if len(inputs) != self.nin:
            raise TypeError(f"{self.name} takes {self.nin} operands, not {len(inputs)}")
        placement = Placement.of(self, keywords)
        handle = handler("call", *inputs)
        if handle and (result := handle(self, inputs, keywords)) is not None:
            return result
        given = list(map(self._plain, inputs))
        *dtypes, dtype = self.resolve_dtypes([*(getattr(x, "dtype", type(x)) for x in given), None])
        arrays = [
            to_end(np.asarray(x, own if type(x) in NUMBER_TYPES else None), axes)
            for x, own, axes in zip(given, dtypes, placement.operands, strict=True)
        ]
        return placement.result_from_end(self._evaluate(arrays, dtype))[()]

    def _plain(self, x: Any) -> Any:
        if hasattr(x, "mask") or (hasattr(x, "__array_ufunc__") and not isinstance(x, np.ndarray)):
            raise TypeError(f"{self.name} would misread a {type(x).__name__}: pass a plain array")
        return as_number(x, self.dtypes)

    def _evaluate(self, arrays: Sequence[Any], dtype: np.dtype[Any]) -> Any:
        result = np.zeros(result_shape(self, arrays), dtype)
        inputs, root = self._definition
        if root is None or not result.size:
            return result
        outer = outer_shape(result.shape, self.cores[-1])
        limit = _SLAB_OF_EXPRESSION // largest_core(arrays, self.cores)
        wide = np.promote_types(dtype, np.float64)
        for slab in slabs(outer, limit, range(len(outer))):
            known = {
                node: np.asarray(part(x, node.core, slab), None if k in self.fixed else wide)
                for k, (node, x) in enumerate(zip(inputs, arrays, strict=True))
            }
            part(result, self.cores[-1], slab)[...] = root.evaluate(known)
        return result
