"""The one optimiser of values. It works as the graph grows, and never changes a bit of a result."""

import math
from typing import cast

import numpy as np

from .._operators.dtypes import BOOL, COMPLEX, FLOATS, PART
from .formula import RECORDS
from .graph import Graph, Node, Number
from .logistic import stable_twin

# What these operators do to bools.
_ON_BOOLS = {
    **dict.fromkeys(("add", "bitwise_or", "maximum", "fmax"), "logical_or"),
    **dict.fromkeys(("multiply", "bitwise_and", "minimum", "fmin"), "logical_and"),
    **dict.fromkeys(("bitwise_xor", "not_equal"), "logical_xor"),
    "invert": "logical_not",
}

# These differ only in the dtypes that they take.
_ON_FLOATS = {"fabs": "absolute", "float_power": "power"}

_ON_BITS = {"multiply": "left_shift", "floor_divide": "right_shift", "remainder": "bitwise_and"}

WHOLE = {part: whole for whole, part in PART.items()}
"""The complex dtype with parts of each float dtype."""


def check_takes_complex(name: str) -> None:
    if not RECORDS[name].complex_loops:
        raise TypeError(
            f"{name} has no loop for complex numbers here, so it cannot be fused or differentiated "
            "on them: write it with operators that have one, or apply it to .real and .imag"
        )


class Builder(Graph):
    def constant(self, number: complex, dtype: str) -> int:
        if dtype not in COMPLEX:
            return super().constant(cast(Number, number), dtype)
        return self.from_parts(*(self.constant(x, PART[dtype]) for x in (number.real, number.imag)))

    def from_parts(self, real: int, imag: int) -> int:
        return self.add(Node("from_parts", WHOLE[self.dtype(real)], (real, imag)))

    def parts(self, value: int) -> tuple[int, ...]:
        """The real and the imaginary one."""
        return self.operands_of(value, "from_parts") or tuple(
            self.add(Node(name, PART[self.dtype(value)], (value,))) for name in ("real", "imag")
        )

    def apply(self, name: str, *operands: int) -> int:
        """Calls an operator on operands that have the dtypes of one of its loops."""
        dtype = self.nodes[operands[-1]].dtype
        if name == "where":
            return self._where(*operands)
        if name == "positive":
            return operands[0]
        if dtype == BOOL:
            return self._logic(_ON_BOOLS.get(name, name), operands)
        if dtype in COMPLEX:
            return self._on_complex(name, operands)
        if dtype not in FLOATS:
            return self._on_integers(name, operands)
        name = _ON_FLOATS.get(name, name)
        value = self._arithmetic(name, operands[0], operands[-1])
        if value is None:
            value = self.call(name, *operands)
            twin = stable_twin(self, name, operands)
            return value if twin is None else self.twinned(value, twin)
        return value

    def cast(self, value: int, dtype: str) -> int:
        source, number = self.dtype(value), self.constant_of(value)
        if source == dtype:
            return value
        if dtype == BOOL:
            if number is not None:
                return self.constant(bool(number), BOOL)
            return self.call("not_equal", value, self.constant(0, source))
        if dtype in COMPLEX and source not in COMPLEX:
            return self.from_parts(self.cast(value, PART[dtype]), self.constant(0, PART[dtype]))
        if source in COMPLEX and dtype not in COMPLEX:
            raise TypeError(
                f"cannot fuse a cast from {np.dtype(source)} to {np.dtype(dtype)}, which discards "
                "the imaginary part: take .real first"
            )
        if number is not None and (source == BOOL or np.can_cast(source, dtype)):
            return self.constant(number, dtype)
        if source == BOOL and dtype in FLOATS:
            return self._where(value, self.constant(1, dtype), self.constant(0, dtype))
        # A cast that keeps every value raises no flag.
        errors = 0 if np.can_cast(source, dtype) else self.errors
        return self.add(Node("cast", dtype, (value,), None, errors))

    def _where(self, condition: int, yes: int, no: int) -> int:
        if opposite := self.operands_of(condition, "logical_not"):
            condition, yes, no = opposite[0], no, yes
        if self.dtype(yes) != BOOL:
            return self.call("where", condition, yes, no)
        otherwise = self.apply("logical_and", self.apply("logical_not", condition), no)
        return self.apply("logical_or", self.apply("logical_and", condition, yes), otherwise)

    def _on_complex(self, name: str, operands: tuple[int, ...]) -> int:
        """No law of the reals keeps the bits here: even a factor of 1 can change a part."""
        check_takes_complex(name)
        x = operands[0]
        if name == "conjugate" and (inner := self.operands_of(x, name)):
            return inner[0]
        if name == "conjugate" and (parts := self.operands_of(x, "from_parts")):
            return self.from_parts(parts[0], self.apply("negative", parts[1]))
        if name != "absolute":
            return self.call(name, *operands)
        size = self.add(Node(name, PART[self.dtype(x)], operands, None, self.errors))
        return self.twinned(size, self.call("hypot", *self.parts(x)))

    def _on_integers(self, name: str, operands: tuple[int, ...]) -> int:
        """A power of two as a factor or a divisor needs no product or quotient."""
        if name == "multiply" and self.constant_of(operands[0]) is not None:
            operands = operands[::-1]
        number, dtype = self.constant_of(operands[-1]), self.dtype(operands[-1])
        if name not in _ON_BITS or type(number) is not int or number < 1 or number.bit_count() > 1:
            return self.call(name, *operands)
        bits = number - 1 if name == "remainder" else number.bit_length() - 1
        return self.call(_ON_BITS[name], operands[0], self.constant(bits, dtype))

    def _logic(self, name: str, operands: tuple[int, ...]) -> int:
        if name == "logical_not" and (inner := self.operands_of(operands[0], name)):
            return inner[0]
        if name in ("logical_and", "logical_or") and operands[0] == operands[1]:
            return operands[0]
        return self.call(name, *operands)

    def _arithmetic(self, name: str, x: int, y: int) -> int | None:
        """Something cheaper for the same float, if there is. x and y are the first and last."""
        if name == "power":
            return self._power(x, self.constant_of(y))
        if name in ("multiply", "divide"):
            return self._product(name, x, y)
        if name in ("add", "subtract") and (inner := self.operands_of(y, "negative")):
            return self.apply("subtract" if name == "add" else "add", x, inner[0])
        if name == "add" and (inner := self.operands_of(x, "negative")):
            return self.apply("subtract", y, inner[0])
        if name == "square" and (inner := self.operands_of(x, "negative")):
            return self.apply(name, *inner)
        return self._negation(x) if name == "negative" else None

    def _power(self, x: int, exponent: float | None) -> int | None:
        if exponent == 2:
            return self.apply("square", x)
        if exponent == -1:
            return self.apply("divide", self.constant(1, self.dtype(x)), x)
        return x if exponent == 1 else None

    def _product(self, name: str, x: int, y: int) -> int | None:
        if name == "multiply" and x == y:
            return self.apply("square", x)
        if name == "multiply" and self.constant_of(x) is not None:
            x, y = y, x
        factor, dtype = self.constant_of(y), self.dtype(y)
        if factor in (1, -1):
            return x if factor == 1 else self.apply("negative", x)
        # The reciprocal of a power of two is exact, if the dtype has it as a normal number.
        if name == "divide" and factor and abs(math.frexp(factor)[0]) == 0.5:
            least = 2.0**-14 if dtype == "e" else 2.0**-126
            if least <= abs(factor) <= 1 / least:
                return self.apply("multiply", x, self.constant(1 / factor, dtype))
        # A sign moves outwards, where a sum or a constant may absorb it.
        if inner := self.operands_of(x, "negative"):
            return self.apply("negative", self.apply(name, inner[0], y))
        if inner := self.operands_of(y, "negative"):
            return self.apply("negative", self.apply(name, x, inner[0]))
        return None

    def _negation(self, x: int) -> int | None:
        node = self.nodes[x]
        if node.name == "constant":
            return self.constant(-node.detail, node.dtype)
        if node.name == "negative":
            return node.operands[0]
        if node.name in ("multiply", "divide"):
            for k, operand in enumerate(node.operands):
                if self.constant_of(operand) is not None:
                    operands = list(node.operands)
                    operands[k] = self.apply("negative", operand)
                    return self.add(node._replace(operands=tuple(operands)))
        return None
