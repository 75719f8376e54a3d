"""What the table of gufuncs says about one of them."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from .record import FLOATS, Operator


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Gufunc(Operator):
    """One generalized ufunc. Its routines are those of the same name in csrc/gufuncs.

    An operand in `fixed` may list several dtypes, and takes the first to which it casts safely.
    """

    signature: str
    instead: str
    """What to call for a masked array or a DataFrame, which a gufunc would misread."""
    widens: bool = False
    """Whether bools and small integers give the result that `numpy.sum` gives them."""
    moves_bytes: bool = False
    """Whether the routine for uint8 serves every dtype."""

    @cached_property
    def cores(self) -> tuple[tuple[str, ...], ...]:
        """The names of the core dimensions of each operand, then of the result."""
        groups = re.findall(r"\((.*?)\)", self.signature)
        return tuple(tuple(re.findall(r"\w+", group)) for group in groups)

    def kernel_for(self, loop: str) -> tuple[str, str]:
        deciding = [name in self.fixed for name in self.operands].index(False)
        return self.kernel or self.name, "B" if self.moves_bytes else loop[deciding]

    @cached_property
    def dimensions(self) -> tuple[str, ...]:
        """The names of the core dimensions, each once."""
        return tuple(dict.fromkeys(name for core in self.cores for name in core))

    @property
    def loops(self) -> tuple[str, ...]:
        widened = str.maketrans("?bhiBHI", "llllLLL") if self.widens else {}
        return tuple(
            f"{''.join(inputs)}->{char.translate(widened)}"
            for char in self.dtypes
            for inputs in product(*(self.fixed.get(operand, char) for operand in self.operands))
        )

    def _gradient(self, operand: str, formula: str, several: bool) -> "Gufunc":
        plain = super()._gradient(operand, formula, several)
        *inputs, result = (f"({','.join(core)})" for core in self.cores)
        return replace(
            self,
            name=plain.name,
            operands=plain.operands,
            dtypes=FLOATS,
            summary=plain.summary,
            signature=f"{','.join([result, *inputs])}->{inputs[self.operands.index(operand)]}",
            example=None,
            notes="",
            gradients=(),
            ulp=(0, 0),
            domain=plain.domain,
            aliases=(),
            kernel="",
            widens=False,
            moves_bytes=False,
        )
