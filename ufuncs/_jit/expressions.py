"""Reads an expression as the steps of a site.

Its operations wait until all their operands are there. Names, attributes and subscripts can be
read early, or twice, because the site gives up on any that would run the program's code. Anything
else, such as a call, is computed once, by the code itself and in its turn. No operation may come
before one of those, or it would be moved past it.
"""

import ast
import operator
from typing import Any

from .._operators import OPERATORS
from .._sites import Kind, Step

_SYMBOLS: dict[type, str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Pow: "pow"},
    **{ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.LShift: "lshift", ast.RShift: "rshift"},
    **{ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor"},
    **{ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"},
    **{ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne"},
}
# A call by one of these names is worth a look. The site checks what it calls.
_ARITIES = {
    name: len(record.operands)
    for record in OPERATORS.values()
    for name in (record.name, record.scipy, *record.aliases)
} | {"clip": 3, "angle": 1, "nan_to_num": 1}
_ON_SCALARS = {"len": 1, "float": 1, "int": 1, "min": 2, "max": 2}
_REDUCTIONS = frozenset({"sum", "mean", "max", "min"})
_OF_MASKS = (ast.Compare, ast.Invert, ast.BitAnd, ast.BitOr)
_MOST_STEPS = 400


def _astype(x: Any, dtype: Any) -> Any:
    return x.astype(dtype)


def _clip(x: Any, lo: Any, hi: Any) -> Any:
    return x.clip(lo, hi)


_METHODS = {("astype", 1): _astype, ("clip", 2): _clip}


def _is_outer(node: Any) -> bool:
    """`np.outer` of two arrays that are there already, which is a broadcast product."""
    f = getattr(node, "func", None)
    if type(f) is not ast.Attribute or f.attr != "outer" or type(f.value) is not ast.Name:
        return False
    return len(node.args) == 2 and all(map(_is_simple, node.args))


def _operation(node: Any) -> tuple[Any, list[ast.expr]] | None:
    """Its function, or None if that is the first operand; and its operands, in Python's order."""
    if type(node) is ast.BinOp and type(node.op) in _SYMBOLS:
        return getattr(operator, _SYMBOLS[type(node.op)]), [node.left, node.right]
    if type(node) is ast.UnaryOp and type(node.op) in _SYMBOLS:
        return getattr(operator, _SYMBOLS[type(node.op)]), [node.operand]
    if type(node) is ast.Compare and len(node.ops) == 1 and type(node.ops[0]) in _SYMBOLS:
        return getattr(operator, _SYMBOLS[type(node.ops[0])]), [node.left, *node.comparators]
    if type(node) is not ast.Call or node.keywords or ast.Starred in map(type, node.args):
        return None
    f, count = node.func, len(node.args)
    if type(f) is ast.Attribute and (f.attr, count) in _METHODS and all(map(is_pure, node.args)):
        return _METHODS[f.attr, count], [f.value, *node.args]
    if _is_outer(node):
        return operator.mul, [f, *node.args]
    if type(f) is ast.Name and _ON_SCALARS.get(f.id) == count and all(map(_is_simple, node.args)):
        return None, [f, *node.args]
    owner = f.value if type(f) is ast.Attribute else f
    while type(owner) is ast.Attribute:
        owner = owner.value
    if type(owner) is ast.Name and _ARITIES.get(getattr(f, "attr", owner.id)) == count:
        return None, [f, *node.args]
    return None


def _parts(node: Any) -> list[ast.expr] | None:
    """What a read reads; None if it is no read."""
    if type(node) is ast.Name or type(node) is ast.Constant:
        return []
    if type(node) is ast.Attribute and not node.attr.startswith("__"):
        return [node.value]
    if type(node) is ast.Subscript:
        return [node.value, node.slice]
    if type(node) is ast.Slice:
        return [x or ast.Constant(None) for x in (node.lower, node.upper, node.step)]
    return node.elts if type(node) is ast.Tuple else None


def _is_simple(node: ast.expr) -> bool:
    return is_pure(node) and count_operations(node) == 0


def is_pure(node: ast.expr) -> bool:
    parts = _parts(node)
    if parts is None:
        operation = _operation(node)
        return operation is not None and all(map(is_pure, operation[1]))
    if type(node) is ast.Subscript and any(type(x) in _OF_MASKS for x in ast.walk(node.slice)):
        return False
    # What is read from a result would need that result.
    is_of_result = type(node) in (ast.Attribute, ast.Subscript) and _operation(parts[0])
    return not is_of_result and all(map(is_pure, parts))


def is_steady(target: ast.expr) -> bool:
    """Whether it can be read early, and is the same place after a write to it."""
    indices = [x.slice for x in ast.walk(target) if type(x) is ast.Subscript]
    items = [x for index in indices for x in ast.walk(index) if type(x) is ast.Subscript]
    return is_pure(target) and all(getattr(x.value, "attr", "") == "shape" for x in items)


def _is_literal(node: ast.expr) -> bool:
    operation = _operation(node)
    return all(map(_is_literal, operation[1])) if operation else type(node) is ast.Constant


def count_operations(node: ast.expr) -> int:
    operation = _operation(node)
    if operation is None or _is_literal(node):
        return 0
    return 1 + sum(map(count_operations, operation[1]))


def reduction_of(node: Any) -> tuple[ast.expr | str, ast.expr, ast.expr, ast.expr] | None:
    """The function or the name of the method, the operand, `axis` and `keepdims`."""
    if type(node) is not ast.Call or type(f := node.func) is not ast.Attribute:
        return None
    if f.attr not in _REDUCTIONS:
        return None
    is_method = _operation(f.value) is not None
    if not is_method and (type(f.value) is not ast.Name or not node.args):
        return None
    operand, *rest = [f.value, *node.args] if is_method else node.args
    options: dict[Any, ast.expr] = dict(zip(["axis", "dtype"], rest, strict=False))
    given = [*options, *(x.arg for x in node.keywords)]
    if len(set(given)) < len(given) or not {"axis", "keepdims"}.issuperset(given):
        return None
    options |= {x.arg: x.value for x in node.keywords}
    if not all(map(is_pure, options.values())):
        return None
    axis, keepdims = options.get("axis"), options.get("keepdims")
    return (
        f.attr if is_method else f,
        operand,
        axis or ast.Constant(None),
        keepdims or ast.Constant(False),
    )


def _leaves(node: ast.expr) -> list[ast.expr]:
    """The operands that are no operations of the site, in order."""
    operation = _operation(node)
    if operation is None:
        return [node]
    operands = operation[1]
    last = max([k for k, x in enumerate(operands) if not is_pure(x)], default=0)
    return [*operands[:last], *(leaf for x in operands[last:] for leaf in _leaves(x))]


class Description:
    """The steps of an expression, and the values that the code passes for them."""

    def __init__(self, value: ast.expr, function: ast.expr | None = None) -> None:
        leaves = [*([function] if function else []), *_leaves(value)]
        count = max([k + 1 for k, x in enumerate(leaves) if not is_pure(x)], default=0)
        self.held = [x for x in leaves[:count] if type(x) is not ast.Constant]
        """Computed by the code, once."""
        self.names: list[ast.Name] = []
        self.operations = 0
        self.is_numeric = not any(map(_is_no_number, leaves))
        self._steps: list[tuple[Kind, Any, tuple[int, ...]]] = []
        # The code's values have negative slots until their number is known.
        self._slots: dict[object, int] = {x: ~k for k, x in enumerate(self.held)}
        self.value = self.add(value, counts=True)

    def _step(self, kind: Kind, detail: Any, operands: tuple[int, ...] = ()) -> int:
        key = (kind, hex(detail) if type(detail) is int else repr(detail), operands)
        if key not in self._slots:
            self._slots[key] = len(self._steps)
            self._steps.append((kind, detail, operands))
        return self._slots[key]

    def constant(self, value: Any) -> int:
        return self._step(Kind.CONSTANT, value)

    def add(self, node: Any, counts: bool = False) -> int:
        if node in self._slots:
            return self._slots[node]
        if type(node) is ast.Name:
            if node.id not in self._slots:
                self._slots[node.id] = ~(len(self.held) + len(self.names))
                self.names.append(node)
            return self._slots[node.id]
        if type(node) is ast.Constant:
            return self.constant(node.value)
        if type(node) is ast.UnaryOp and type(node.op) is ast.USub:
            number = getattr(node.operand, "value", None)
            if type(number) in (int, float):
                return self.constant(-number)  # type: ignore[operator]
        if operation := _operation(node):
            function, operands = operation
            self.operations += counts and not _is_literal(node)
            slots = tuple([self.add(x, counts) for x in operands])
            if _is_outer(node):
                column = self._step(Kind.FACTOR, (-1, 1), slots[:2])
                slots = (column, self._step(Kind.FACTOR, (1, -1), slots[::2]))
            return self._step(Kind.OPERATOR if function else Kind.CALL, function, slots)
        kind = {ast.Attribute: Kind.ATTRIBUTE, ast.Subscript: Kind.ITEM, ast.Slice: Kind.SLICE}
        slots = tuple(map(self.add, _parts(node) or ()))
        steps = [self._steps[k] for k in slots if k >= 0]
        fixed = [detail for found, detail, _ in steps if found == Kind.CONSTANT]
        if type(node) in (ast.Slice, ast.Tuple) and len(fixed) == len(slots):
            return self.constant(slice(*fixed) if type(node) is ast.Slice else tuple(fixed))
        return self._step(kind.get(type(node), Kind.TUPLE), getattr(node, "attr", None), slots)

    def __len__(self) -> int:
        return len(self._steps)

    @property
    def is_of_bounded_size(self) -> bool:
        return len(self._steps) <= _MOST_STEPS

    def final(self, *slots: int) -> tuple[int, ...]:
        """Once all has been added."""
        return tuple([~k if k < 0 else k + len(self.held) + len(self.names) for k in slots])

    def steps(self) -> tuple[Step, ...]:
        return tuple([Step(kind, x, self.final(*slots)) for kind, x, slots in self._steps])


def _is_no_number(node: ast.expr) -> bool:
    if type(node) is ast.Constant:
        return isinstance(node.value, str | bytes)
    return isinstance(
        node, ast.List | ast.Tuple | ast.JoinedStr | ast.ListComp | ast.Set | ast.Dict
    )
