"""What the table of gufuncs says about one of them."""

from functools import cached_property
from itertools import product

from .dtypes import CODES, FLOATS, INT64, UINT64
from .record import Operator

_WIDENED = {
    code: UINT64 if width[0] == "u" else INT64
    for code, width in CODES.items()
    if width[0] in "biu" and width[1:] != "64"
}


class Gufunc(Operator, kw_only=True):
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
    transpose: str = ""
    """Of one that is linear in its first operand, and so needs no rule: its gradient in words."""
    symmetric: bool = False
    """Whether its Jacobian is, so that its gradient serves forward mode too."""

    @cached_property
    def cores(self) -> tuple[tuple[str, ...], ...]:
        """The names of the core dimensions of each operand, then of the result."""
        groups = [opened.partition(")")[0] for opened in self.signature.split("(")[1:]]
        return tuple(tuple(group.replace(",", " ").split()) for group in groups)

    def kernel_for(self, loop: str) -> tuple[str, str]:
        deciding = [name in self.fixed for name in self.operands].index(False)
        return self.kernel or self.name, "B" if self.moves_bytes else loop[deciding]

    @cached_property
    def dimensions(self) -> tuple[str, ...]:
        """The names of the core dimensions, each once."""
        return tuple(dict.fromkeys(name for core in self.cores for name in core))

    def _loops_for(self, dtypes: str) -> tuple[str, ...]:
        return tuple(
            f"{''.join(inputs)}->{_WIDENED.get(char, char) if self.widens else char}"
            for char in dtypes
            for inputs in product(*(self.fixed.get(operand, char) for operand in self.operands))
        )

    @property
    def has_gradients(self) -> bool:
        return bool(self.transpose or self.rule)

    @cached_property
    def formulas(self) -> tuple[str | None, ...]:
        return (self.transpose, None) if self.transpose else super().formulas

    def _gradient(self, position: int, formula: str) -> "Gufunc":
        plain = super()._gradient(position, formula)
        *inputs, result = (f"({','.join(core)})" for core in self.cores)
        return self.replaced(
            name=plain.name,
            operands=plain.operands,
            dtypes=FLOATS,
            summary=plain.summary,
            signature=f"{','.join([result, *inputs])}->{inputs[position]}",
            example=None,
            notes="",
            rule=None,
            transpose="",
            primal=plain.primal,
            constant_slope=plain.constant_slope,
            ulp=(0, 0),
            domain=plain.domain,
            aliases=(),
            kernel="",
            complex_cost=0.0,
            widens=False,
            moves_bytes=False,
        )
