"""What the operator table says about one operator."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

# Sets of dtypes, as NumPy's type characters in NumPy's order of loops.
BOOL = "?"
INTEGERS = "bBhHiIlLqQ"
FLOATS = "efd"
NUMBERS = INTEGERS + FLOATS
ALL = BOOL + NUMBERS

UNARY = ("x",)
BINARY = ("x1", "x2")

# The gradients that need no arithmetic.
UNCHANGED = "g"
ZERO = "0"
_TRIVIAL_KERNELS = {UNCHANGED: "copy", ZERO: "zero"}

Range = tuple[float, float]
ANY_SIGN: Range = (-10.0, 10.0)
POSITIVE: Range = (0.1, 10.0)


@cache
def _for_each_dtype(pattern: str, dtypes: str) -> tuple[str, ...]:
    return tuple(pattern.replace("T", char) for char in dtypes)


@dataclass(frozen=True, eq=False, repr=False)
class Operator:
    """One ufunc. Its kernels are those of the same name in csrc/ops."""

    name: str
    operands: tuple[str, ...]
    dtypes: str
    """The dtypes for which the package has its own loop."""
    summary: str
    example: tuple[str, str] | None = None
    """The arguments of a call, and the repr of its result."""
    notes: str = ""
    gradients: tuple[str | None, ...] = ()
    """Per operand, its vector-Jacobian product in words; None where it has none."""
    ulp: tuple[int, int] = (0, 0)
    """The error bound in float32 and in float64. Zero means NumPy's bits."""
    domain: tuple[Range, ...] = ()
    """Per operand, where everyday values lie. ANY_SIGN unless given."""
    cost: float = 1.0
    """Time per element, in additions of the same dtype. It decides when threads pay."""
    predicate: bool = False
    """Whether the result is bool in every loop."""
    fixed: Mapping[str, str] = field(default_factory=dict)
    """The operands that have the same dtype in every loop, with that dtype."""
    mixed_loops: tuple[str, ...] = ()
    """Further loops whose operands differ in dtype, served by the kernel NAME_mixed."""
    aliases: tuple[str, ...] = ()
    scipy: str = ""
    """The name of the ufunc of `scipy.special` that means the same, if there is one."""
    kernel: str = ""
    """The name of its kernel, if that is not its own."""
    half_kernel: str = ""
    """The kernel for float16, if narrowing the float32 result would not do."""

    @property
    def numpy_twin(self) -> np.ufunc | None:
        """NumPy's ufunc of this name, whose meaning the operator shares."""
        twin = vars(np).get(self.name)
        return twin if isinstance(twin, np.ufunc) else None

    @property
    def loops(self) -> tuple[str, ...]:
        """The package's own loops, written as in `ufunc.types`."""
        inputs = "".join(self.fixed.get(operand, "T") for operand in self.operands)
        pattern = f"{inputs}->{BOOL if self.predicate else 'T'}"
        return _for_each_dtype(pattern, self.dtypes) + self.mixed_loops

    def kernel_for(self, loop: str) -> tuple[str, str]:
        """The name of the kernel behind one of the loops, and the dtype that it is compiled for."""
        name = (self.kernel or self.name) + ("_mixed" if loop in self.mixed_loops else "")
        code = loop[0 if self.predicate else -1]
        return self.half_kernel if self.half_kernel and code == "e" else name, code

    @property
    def ranges(self) -> tuple[Range, ...]:
        """Per operand, where everyday values lie."""
        return self.domain or (ANY_SIGN,) * len(self.operands)

    @cached_property
    def gradient_operators(self) -> "tuple[Operator | None, ...]":
        """Per operand, the record of its gradient ufunc."""
        several = sum(formula is not None for formula in self.gradients) > 1
        return tuple(
            None if formula is None else self._gradient(operand, formula, several)
            for operand, formula in zip(self.operands, self.gradients, strict=False)
        )

    def _gradient(self, operand: str, formula: str, several: bool) -> "Operator":
        trivial = formula in _TRIVIAL_KERNELS
        return Operator(
            f"{self.name}_grad_{operand}" if several else f"{self.name}_grad",
            ("g", *self.operands),
            FLOATS,
            f"Gradient of `{self.name}` in `{operand}`: ``{formula}``.",
            ulp=(0, 0) if trivial else (4, 4),
            domain=(ANY_SIGN, *self.ranges),
            cost=1.0 if trivial else self.cost + 0.5,
            fixed=self.fixed,
            kernel=_TRIVIAL_KERNELS.get(formula, ""),
        )
