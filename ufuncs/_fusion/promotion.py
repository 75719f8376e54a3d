"""Gives each operator's call the dtypes that NumPy would, and writes out the casts."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from .._functions.operands import has_loops
from .._operators.dtypes import ALL, BOOL, CODES, COMPLEX, FLOATS, INT64, INTEGERS, PART, UINT64
from .._registry import UFUNCS
from .formula import RECORDS
from .graph import Node
from .numbers import Feed, Prelude, Weak
from .simplifier import Builder, check_takes_complex

SYMBOLS: dict[str, Callable[..., Any]] = {
    name: getattr(operator, f"__{symbol}__")
    for name, symbol in {
        **{"add": "add", "subtract": "sub", "multiply": "mul", "divide": "truediv"},
        **{"floor_divide": "floordiv", "remainder": "mod", "power": "pow"},
        **{"bitwise_and": "and", "bitwise_or": "or", "bitwise_xor": "xor"},
        **{"left_shift": "lshift", "right_shift": "rshift"},
        **{"less": "lt", "less_equal": "le", "greater": "gt", "greater_equal": "ge"},
        **{"equal": "eq", "not_equal": "ne"},
        **{"negative": "neg", "positive": "pos", "absolute": "abs", "invert": "invert"},
    }.items()
}
"""Python's operator for each of NumPy's that has one."""

_IN_PYTHON: dict[str, Any] = {**SYMBOLS, "conjugate": operator.methodcaller("conjugate")}

_BY_WIDTH = {width: code for code, width in reversed(CODES.items())}
_DEFAULTS = {bool: BOOL, int: INT64, float: "d", complex: "D"}
_LARGEST = {code: float(np.finfo(code).max) for code in FLOATS}
_SQUARES_BOOLS = (np.ones(1, bool) ** 2).dtype == np.int8  # NumPy 2.3.0 takes `power` for them
_SHORT_CUTS = {(int, 2): "square", (int, -1): "reciprocal", (float, 0.5): "sqrt"}
_PARTS = (operator.attrgetter("real"), operator.attrgetter("imag"))
_LOGICAL = frozenset({"logical_and", "logical_or", "logical_xor", "logical_not"})


def code_of(dtype: Any) -> str:
    """The one type character that stands for its width here. It may be given as a width."""
    if dtype in _BY_WIDTH:
        return _BY_WIDTH[dtype]
    if not has_loops(dtype, ALL + COMPLEX):
        raise TypeError(
            "a fused function takes bools, integers, and floats or complex numbers of up to 64 "
            f"bits a part, not {dtype}: use astype"
        )
    return _BY_WIDTH[CODES[dtype.char]]


class Strong(NamedTuple):
    """An array or a NumPy scalar."""

    node: int
    has_axes: bool
    is_boxed: bool = False
    """Whether it is an array even without axes."""
    is_number: bool = False
    """Whether it is weak all the same: Python takes the scalar in ``1j * np.float64(2)`` for a
    float, and so makes a Python number of it."""


Value = Strong | Weak


def is_array(x: Value) -> bool:
    return isinstance(x, Strong) and (x.has_axes or x.is_boxed)


@cache
def _loop(name: str, given: tuple[Any, ...]) -> str:
    """The dtypes of the inputs of the loop that serves these type characters and Python types."""
    ufunc = UFUNCS[name]
    dtypes = [x if isinstance(x, type) else np.dtype(x) for x in given]
    try:
        return "".join(map(code_of, ufunc.resolve_dtypes((*dtypes, None))[:-1]))
    except TypeError:
        shown = " and ".join(x.__name__ if isinstance(x, type) else x.name for x in dtypes)
        way_out = (
            "mask.astype(float) counts it as 0 or 1"
            if BOOL in given
            else "write (x != 0) for a truth, or use astype"
        )
        raise TypeError(
            f"cannot fuse {name} of {shown}, which NumPy refuses too: {way_out}"
        ) from None


class Typed:
    """Builds the graph of one call."""

    def __init__(self, arguments: Sequence[Any]) -> None:
        self.graph, self.prelude = Builder(), Prelude(len(arguments))
        self.arguments = [self._argument(k, x) for k, x in enumerate(arguments)]

    def _argument(self, position: int, x: Any) -> Value:
        if type(x) not in _DEFAULTS:
            node = self.graph.input(position, code_of(x.dtype), x.ndim > 0)
            return Strong(node, x.ndim > 0, isinstance(x, np.ndarray))
        self.graph.input(position, BOOL, False)  # the loop has an operand there, and ignores it
        return Weak(x, position)

    def dtype(self, x: Value) -> str:
        """That of an array of it."""
        if isinstance(x, Strong):
            return self.graph.dtype(x.node)
        is_huge = type(x.value) is int and self.prelude.holds(operator.ge, x, Weak(2**63))
        return UINT64 if is_huge else _DEFAULTS[type(x.value)]

    def strong(self, x: Value) -> Strong:
        if isinstance(x, Strong):
            return x._replace(is_number=False) if x.is_number else x
        return Strong(self.node(x, self.dtype(x)), False)

    def python_type(self, x: Value) -> Any:
        """None unless it is a Python number."""
        if isinstance(x, Weak):
            return type(x.value)
        return (complex if self.is_complex(x) else float) if x.is_number else None

    def is_complex(self, x: Value) -> bool:
        return type(x.value) is complex if isinstance(x, Weak) else self.dtype(x) in COMPLEX

    def part(self, x: Value, k: int) -> Value:
        """The real or the imaginary part of a complex value."""
        if isinstance(x, Strong):
            return x._replace(node=self.graph.parts(x.node)[k])
        node = None if x.node is None else self.graph.parts(x.node)[k]
        return self.prelude.compute(_PARTS[k], [x])._replace(node=node)

    def node(self, x: Value, dtype: str) -> int:
        """The value in a dtype to which NumPy would convert it."""
        graph = self.graph
        if isinstance(x, Strong):
            return graph.cast(x.node, dtype)
        if dtype == BOOL and type(x.value) is not bool:
            x = self.prelude.compute(bool, [x])
        if type(x.value) is complex:
            if dtype not in COMPLEX:
                return graph.cast(self.node(x, "D"), dtype)
            return graph.from_parts(*(self.node(self.part(x, k), PART[dtype]) for k in (0, 1)))
        if dtype in COMPLEX:
            return graph.cast(self.node(x, PART[dtype]), dtype)
        if x.slot is None and (
            dtype not in FLOATS or not _LARGEST[dtype] < abs(x.value) < math.inf
        ):
            return graph.constant(np.dtype(dtype).type(x.value).item(), dtype)
        if x.node is not None and dtype == "d":
            return x.node
        feed = Feed(self.prelude.slot_of(x), dtype, graph.errors)
        return graph.add(Node("fed", dtype, () if x.node is None else (x.node,), feed))

    def like(self, node: int, operands: Sequence[Value]) -> Strong:
        return Strong(node, any(isinstance(x, Strong) and x.has_axes for x in operands))

    def common_dtype(self, operands: Sequence[Value], *more: Any) -> str:
        given = (kind() if (kind := self.python_type(x)) else self.dtype(x) for x in operands)
        return code_of(np.result_type(*given, *more))

    def loop(self, name: str, operands: Sequence[Value]) -> str:
        if any(map(self.is_complex, operands)):
            check_takes_complex(name)
        kinds = list(map(self.python_type, operands))
        given = [
            kind if None in kinds and kind not in (None, bool) else self.dtype(x)
            for x, kind in zip(operands, kinds, strict=True)
        ]
        return _loop(name, tuple(given))

    def call(self, name: str, *operands: Value) -> Strong:
        """As the ufunc of this name."""
        if name in _LOGICAL:
            return self.in_loop(name, operands, BOOL * len(operands))
        fixed = RECORDS[name].fixed_positions if RECORDS[name].fixed else {}
        # A condition counts by its truth, and has no say in the loop.
        truths = [
            Strong(self.node(x, BOOL), False) if fixed.get(k) == BOOL else x
            for k, x in enumerate(operands)
        ]
        loop = self.loop(name, truths)
        if RECORDS[name].mixed_loops and loop[0] in INTEGERS:
            answer = self._foregone_comparison(name, operands, loop)
            if answer is not None:
                return self.like(self.graph.constant(answer, BOOL), operands)
        return self.in_loop(name, operands, loop)

    def in_loop(self, name: str, operands: Sequence[Value], loop: str) -> Strong:
        return self.like(self.graph.apply(name, *map(self.node, operands, loop)), operands)

    def _foregone_comparison(self, name: str, operands: Sequence[Value], loop: str) -> bool | None:
        """NumPy compares integers with a Python int that their dtype does not reach."""
        for k, x in enumerate(operands):
            if (
                isinstance(x, Weak)
                and isinstance(operands[1 - k], Strong)
                and (side := self.side_of(x, loop[k]))
            ):
                return bool(SYMBOLS[name](*((0, side) if k else (side, 0))))
        return None

    def side_of(self, x: Weak, dtype: str) -> int:
        """-1 for an int below the range of an integer dtype, 1 for one above it, or else 0."""
        if type(x.value) is not int:
            return 0
        limits, holds = np.iinfo(dtype), self.prelude.holds
        return holds(operator.gt, x, Weak(limits.max)) - holds(operator.lt, x, Weak(limits.min))

    def by_symbol(self, name: str, *operands: Value) -> Value:
        """As Python's operator."""
        numbers = [x for x in operands if isinstance(x, Weak)]
        if len(numbers) == len(operands):
            return self._in_python(name, numbers)
        base, exponent = operands[0], operands[-1]
        if all(map(self.python_type, operands)) or (
            self.python_type(base) is complex
            and not is_array(exponent)
            and self.dtype(exponent) == "d"
        ):
            result = self.call(name, *operands)
            return result._replace(is_number=self.dtype(result) != BOOL)
        if (
            name == "power"
            and is_array(base)
            and isinstance(exponent, Weak)
            and exponent.node is None
        ):
            # An array's own short cuts, where they differ from `power`: for bools, -0.0 and -inf.
            kinds, holds = (self.dtype(base), type(exponent.value)), self.prelude.holds
            if _SQUARES_BOOLS and kinds == (BOOL, int) and holds(operator.eq, exponent, Weak(2)):
                return self.call("square", base)
            if kinds[0] in FLOATS and kinds[1] is float and holds(operator.eq, exponent, Weak(0.5)):
                return self.call("sqrt", base)
            for (kind, number), short_cut in _SHORT_CUTS.items() if kinds[0] in COMPLEX else ():
                if kinds[1] is kind and holds(operator.eq, exponent, Weak(number)):
                    return self.call(short_cut, base)
            if kinds[0] in INTEGERS and exponent == Weak(2) and kinds[1] is int:
                return self.call("square", base)  # which is quicker
        return self.call(name, *operands)

    def _in_python(self, name: str, operands: Sequence[Weak]) -> Weak:
        result = self.prelude.compute(_IN_PYTHON[name], operands)
        if type(result.value) not in (float, complex) or all(x.node is None for x in operands):
            return result
        dtype = "D" if any(map(self.is_complex, (result, *operands))) else "d"
        definition = self.graph.apply(name, *(self.node(x, dtype) for x in operands))
        return result._replace(node=self._fed(result, definition))

    def _fed(self, x: Any, definition: int) -> int:
        """Python's value, with the derivatives of its definition."""
        graph = self.graph
        if self.is_complex(x):
            parts = enumerate(graph.parts(definition))
            return graph.from_parts(*(self._fed(self.part(x, k), part) for k, part in parts))
        return graph.add(Node("fed", "d", (definition,), Feed(x.slot, "d", 0)))

    def by_scipy(self, name: str, operands: Sequence[Value], loops: str) -> Strong:
        """SciPy's ufuncs have no loops for float16, and take the first that holds the operands."""
        if any(map(self.is_complex, operands)):
            raise TypeError(
                f"cannot fuse SciPy's {name} of complex numbers, only NumPy's functions"
            )
        dtypes = {self.dtype(x) for x in operands if isinstance(x, Strong)} or {"d"}
        if any(isinstance(x, Weak) and type(x.value) is float for x in operands):
            dtypes = {x if x in FLOATS else "d" for x in dtypes}
        holding = [code for code in loops if all(np.can_cast(x, code) for x in dtypes)]
        dtype = next(code for code in (*(x for x in holding if {x} == dtypes), *holding))
        return self.in_loop(name, operands, dtype * len(operands))

    def variable(self, x: Value) -> tuple[Value, int]:
        """A float or complex of the same value in which to differentiate, and its node."""
        if isinstance(x, Strong):
            is_inexact = self.dtype(x) in FLOATS + COMPLEX
            node = self.graph.variable(x.node if is_inexact else self.node(x, "d"))
            return x._replace(node=node), node
        x = Weak(x.value, self.prelude.slot_of(x), x.node)
        if type(x.value) not in (float, complex):
            x = self.prelude.compute(float, [x])
        node = self.graph.variable(self.node(x, self.dtype(x)))
        return x._replace(node=node), node
