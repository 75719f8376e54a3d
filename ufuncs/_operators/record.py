"""What the operator table says about one operator."""

from collections.abc import Mapping
from functools import cache, cached_property
from types import MappingProxyType
from typing import Any

import numpy as np

from .dtypes import BOOL, COMPLEX, FLOATS, INTEGERS, PART
from .frozen import Frozen
from .printing import Printer, printed
from .rule import Namespace, Rule

UNARY = ("x",)
BINARY = ("x1", "x2")

# The gradients that need no arithmetic, as they are printed: each with its slope and its kernel.
_TRIVIAL: dict[str, tuple[int | None, str]] = {"g": (1, "copy"), "0": (0, "zero")}

RISING, FALLING = 1, -1

Range = tuple[float, float]
ANY_SIGN: Range = (-10.0, 10.0)
POSITIVE: Range = (0.1, 10.0)

# A program may have put other names there, such as `np.sigmoid`.
_NUMPYS_OWN = frozenset(np.__all__)


@cache
def _for_each_dtype(pattern: str, dtypes: str) -> tuple[str, ...]:
    return tuple(pattern.replace("T", char).replace("R", PART.get(char, char)) for char in dtypes)


class Operator(Frozen):
    """One ufunc. Its kernels are those of the same name in csrc/ops."""

    name: str
    operands: tuple[str, ...]
    dtypes: str
    """The real dtypes for which the package has its own loop."""
    summary: str
    example: tuple[str, str] | None = None
    """The arguments of a call, and the repr of its result."""
    notes: str = ""
    rule: Rule | None = None
    """The definition of its gradients, as rule.py describes it."""
    inline: tuple[str, ...] = ()
    """The operands in which the rule is as accurate as the kernel, and cheaper in a formula."""
    selects: bool = False
    """Whether the result is one of the operands, so that the others' gradient is a true zero."""
    ulp: tuple[int, int] = (0, 0)
    """The error bound in float32 and in float64. Zero means NumPy's bits."""
    rounded: float = 0.0
    """The share of everyday float64 results that is promised to be correctly rounded."""
    monotone: tuple[int, ...] = ()
    """Per operand, whether the result is RISING or FALLING in it, over the whole domain."""
    domain: tuple[Range, ...] = ()
    """Per operand, where everyday values lie. ANY_SIGN unless given."""
    cost: float = 1.0
    """Time per element, in additions of the same dtype. It decides when threads pay."""
    complex_cost: float = 0.0
    """The same for its complex loops, whose kernels are in csrc/complex. Zero if it has none."""
    real_valued: bool = False
    """Whether complex operands give a result in the dtype of their parts."""
    predicate: bool = False
    """Whether the result is bool in every loop."""
    fixed: Mapping[str, str] = MappingProxyType({})
    """The operands that have the same dtype in every loop, with that dtype."""
    mixed_loops: tuple[str, ...] = ()
    """Further loops whose operands differ in dtype, served by the kernel NAME_mixed."""
    aliases: tuple[str, ...] = ()
    numpy_function: bool = False
    """Whether NumPy's function of this name means the same, though it is no ufunc."""
    scipy: str = ""
    """The name of the ufunc of `scipy.special` that means the same, if there is one."""
    kernel: str = ""
    """The name of its kernel, if that is not its own."""
    half_kernel: str = ""
    """The kernel for float16, if narrowing the float32 result would not do."""
    signless: bool = False
    """Whether signed integers take the kernels of unsigned ones, which give the same bits."""
    primal: "tuple[Operator, int] | None" = None
    """Of a gradient: its operator, and the position of the operand."""
    constant_slope: int | None = None
    """Of a gradient: 1 if it is just `g`, and 0 if it is zero."""

    @property
    def numpy_twin(self) -> np.ufunc | None:
        """NumPy's ufunc of this name, whose meaning the operator shares."""
        twin = vars(np).get(self.name) if self.name in _NUMPYS_OWN else None
        return twin if isinstance(twin, np.ufunc) else None

    @property
    def numpy_functions(self) -> tuple[Any, ...]:
        """NumPy's functions of the same meaning. Some of its aliases are ufuncs of their own."""
        if self.numpy_twin is None:
            return (vars(np)[self.name],) if self.numpy_function else ()
        return tuple(dict.fromkeys(vars(np)[name] for name in (self.name, *self.aliases)))

    @property
    def in_float64(self) -> bool:
        """Whether it computes in float64 even for narrower floats."""
        return "d" in self.dtypes and "f" not in self.dtypes

    @property
    def loops(self) -> tuple[str, ...]:
        """The package's own real loops, written as in `ufunc.types`."""
        return self._loops_for(self.dtypes) + self.mixed_loops

    @property
    def complex_loops(self) -> tuple[str, ...]:
        return self._loops_for(COMPLEX) if self.complex_cost else ()

    @property
    def all_loops(self) -> tuple[str, ...]:
        return self.loops + self.complex_loops

    def _loops_for(self, dtypes: str) -> tuple[str, ...]:
        inputs = "".join(self.fixed.get(operand, "T") for operand in self.operands)
        result = BOOL if self.predicate else "R" if self.real_valued else "T"
        return _for_each_dtype(f"{inputs}->{result}", dtypes)

    def cost_of(self, loop: str) -> float:
        return self.complex_cost if loop[len(self.operands) - 1] in COMPLEX else self.cost

    def kernel_for(self, loop: str) -> tuple[str, str]:
        """The name of the kernel behind one of the loops, and the dtype that it is compiled for."""
        name = (self.kernel or self.name) + ("_mixed" if loop in self.mixed_loops else "")
        code = loop[0 if self.predicate or self.real_valued else -1]
        if self.signless and code in INTEGERS:
            return name, code.upper()
        return self.half_kernel if self.half_kernel and code == "e" else name, code

    @property
    def ranges(self) -> tuple[Range, ...]:
        """Per operand, where everyday values lie."""
        return self.domain or (ANY_SIGN,) * len(self.operands)

    @property
    def fixed_positions(self) -> dict[int, str]:
        return {self.operands.index(operand): dtype for operand, dtype in self.fixed.items()}

    @property
    def is_differentiable(self) -> bool:
        return bool(self.formulas or self.primal)

    def apply_rule(self, xp: Namespace, g: Any, y: Any, *operands: Any) -> tuple[Any, ...]:
        """Per operand, its gradient in the namespace; None for a fixed one."""
        assert self.rule is not None
        found = self.rule(xp, g, y, *operands)
        remaining = iter(found if type(found) is tuple else (found,))
        return tuple(None if name in self.fixed else next(remaining) for name in self.operands)

    @cached_property
    def formulas(self) -> tuple[str | None, ...]:
        """Per operand, its gradient in print. It is empty if there is no float result."""
        if self.rule is None:
            return ()
        xp = Printer()
        operands = list(map(xp.variable, self.operands))
        y = xp.named("y", xp.apply(self.name, *operands))
        found = self.apply_rule(xp, xp.variable("g"), y, *operands)
        return tuple(None if gradient is None else printed(gradient) for gradient in found)

    @property
    def has_gradients(self) -> bool:
        return self.rule is not None

    @property
    def gradient_names(self) -> dict[int, str]:
        """By the position of the operand. Unlike the gradients' records, they need no printing."""
        if not self.has_gradients:
            return {}
        free = {k: name for k, name in enumerate(self.operands) if name not in self.fixed}
        if len(free) == 1:
            return dict.fromkeys(free, f"{self.name}_grad")
        return {k: f"{self.name}_grad_{name}" for k, name in free.items()}

    @cached_property
    def gradient_operators(self) -> "tuple[Operator | None, ...]":
        """Per operand, the record of its gradient ufunc."""
        return tuple(
            None if formula is None else self._gradient(position, formula)
            for position, formula in enumerate(self.formulas)
        )

    def _gradient(self, position: int, formula: str) -> "Operator":
        operand = self.operands[position]
        slope, kernel = _TRIVIAL.get(formula, (None, ""))
        return Operator(
            self.gradient_names[position],
            ("g", *self.operands),
            FLOATS,
            f"Gradient of `{self.name}` in `{operand}`: ``{formula}``.",
            selects=self.selects,
            ulp=(0, 0) if kernel else max(self.ulp, (4, 4)),
            domain=(ANY_SIGN, *self.ranges),
            cost=1.0 if kernel else self.cost + 0.5,
            fixed=self.fixed,
            kernel=kernel,
            primal=(self, position),
            constant_slope=slope,
        )
