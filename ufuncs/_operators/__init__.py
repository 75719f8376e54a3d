"""The operator table, which drives registration, stubs, docs, tests and the benchmark."""

from collections.abc import Mapping

from . import (
    activation,
    arithmetic,
    bessel,
    bits,
    comparison,
    division,
    entropy,
    exponential,
    exprel,
    gamma,
    hyperbolic,
    indexing,
    order,
    power,
    quantiles,
    rounding,
    rows,
    special,
    tails,
    trigonometric,
)
from .gufunc import Gufunc
from .lazy import Lazy
from .record import Operator

__all__ = [
    "FAMILIES",
    "GRADIENTS",
    "GUFUNCS",
    "GUFUNC_FAMILIES",
    "OPERATORS",
    "Gufunc",
    "Operator",
]

FAMILIES: dict[str, tuple[Operator, ...]] = {
    "Arithmetic": arithmetic.OPERATORS + division.OPERATORS + power.OPERATORS,
    "Order": order.OPERATORS,
    "Comparisons and predicates": comparison.OPERATORS,
    "Logic and bits": bits.OPERATORS,
    "Rounding": rounding.OPERATORS,
    "Exponential": exponential.OPERATORS + exprel.OPERATORS,
    "Trigonometric": trigonometric.OPERATORS,
    "Hyperbolic": hyperbolic.OPERATORS,
    "Special": special.OPERATORS + tails.OPERATORS + quantiles.OPERATORS,
    "Gamma": gamma.OPERATORS,
    "Entropy": entropy.OPERATORS,
    "Bessel": bessel.OPERATORS,
    "Activation": activation.OPERATORS,
}

OPERATORS: dict[str, Operator] = {
    operator.name: operator for family in FAMILIES.values() for operator in family
}

GRADIENTS: Mapping[str, tuple[Operator | None, ...]] = Lazy(
    lambda operator: operator.gradient_operators,
    {name: operator for name, operator in OPERATORS.items() if operator.rule},
)
"""Per differentiable operator, one entry for each operand."""

GUFUNC_FAMILIES: dict[str, tuple[Gufunc, ...]] = {
    "Take and trace": indexing.GUFUNCS,
    "Rows": rows.GUFUNCS,
}

GUFUNCS: dict[str, Gufunc] = {
    gufunc.name: gufunc for family in GUFUNC_FAMILIES.values() for gufunc in family
}
"""The operators with core dimensions. `OPERATORS` and `GRADIENTS` hold the elementwise ones."""
