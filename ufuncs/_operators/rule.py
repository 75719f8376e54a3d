"""The language of derivative rules.

A rule is ``lambda xp, g, y, *operands``: from `g`, the gradient in the result `y`, it gives the
gradient in the operand, or a tuple of them with none for a fixed operand. It computes with Python's
operators and with `xp`, which has every operator and gradient by name. For a gufunc's rule it also
has a row's `sum` and `mean`, `one_hot(label, row)`, and `constant` and `constant_max`, which stop a
gradient. Whoever reads a rule brings an `xp` of their own: to print it, to trace it for `fuse`, or
for the gufuncs.

A kernel serves the first derivative, so a rule's own value may lose accuracy. What counts is that
its derivatives do not, since the higher derivatives are those. Complex operands have no such
kernels, so the rule of an operator that takes them gives the first derivative too.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

Rule = Callable[..., Any]


class Namespace:
    """The `xp` of a rule."""

    pi: Any = math.pi

    def apply(self, name: str, *operands: Any) -> Any:
        """Calls the operator of this name, on values of this namespace and on numbers."""
        raise NotImplementedError

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self.apply, name)

    def stable(self, plain: Any, form: Callable[..., Any], *operands: Any) -> Any:
        """`plain`, computed as ``form(xp, *operands)``, whose derivatives are more accurate."""
        return form(self, *operands)

    def without_kernel(self, plain: Any, form: Callable[..., Any], *operands: Any) -> Any:
        """`plain`, with the more accurate value ``form(xp, *operands)`` for complex operands."""
        return plain

    def named(self, name: str, value: Any) -> Any:
        """The value. In print it stands by this name."""
        return value


def _binary(name: str) -> Callable[["Value", Any], Any]:
    return lambda self, other: self.xp.apply(name, self, other)


def _reflected(name: str) -> Callable[["Value", Any], Any]:
    return lambda self, other: self.xp.apply(name, other, self)


class Value:
    """An array in a rule. What `node` is, only its namespace knows."""

    __slots__ = ("node", "xp")

    def __init__(self, xp: Namespace, node: Any) -> None:
        self.xp, self.node = xp, node

    def __neg__(self) -> Any:
        return self.xp.apply("negative", self)

    __add__, __radd__ = _binary("add"), _reflected("add")
    __sub__, __rsub__ = _binary("subtract"), _reflected("subtract")
    __mul__, __rmul__ = _binary("multiply"), _reflected("multiply")
    __truediv__, __rtruediv__ = _binary("divide"), _reflected("divide")
    __pow__, __rpow__ = _binary("power"), _reflected("power")
    __lt__, __le__ = _binary("less"), _binary("less_equal")
    __gt__, __ge__ = _binary("greater"), _binary("greater_equal")
    __eq__, __ne__ = _binary("equal"), _binary("not_equal")
    __and__, __or__ = _binary("logical_and"), _binary("logical_or")


def held(xp: Namespace, x: Any, limit: float) -> Any:
    """x, in a product that has vanished by `limit`, so that an infinite x leaves it at zero."""
    return xp.stable(x, lambda xp: xp.clamp(x, -limit, limit))


def one_less_square(xp: Namespace, x: Any) -> Any:
    """1 - x**2, which is accurate near 1 only if it is rounded once."""
    return xp.stable(1 - x**2, lambda xp: xp.fma(-x, x, 1))


def divisor_of(xp: Namespace, dividend: Any, divisor: Any) -> Any:
    """The divisor, but such that the quotient of two zeros is a constant zero."""
    return xp.stable(
        divisor, lambda xp: xp.where((dividend == 0) & (divisor == 0), math.inf, divisor)
    )


def polynomial(x: Any, coefficients: Sequence[float]) -> Any:
    """The coefficients come lowest power first."""
    total: Any = coefficients[-1]
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total
