"""Prints a derivative rule, for the docstrings and the reference page."""

from collections.abc import Callable
from typing import Any

from .rule import Namespace, Value

_ATOM, _POWER, _SIGN = 9, 6, 5

# Per operator, its symbol and how tightly it binds.
_INFIX = {
    "power": ("**", _POWER),
    "multiply": (" * ", 4),
    "divide": (" / ", 4),
    "add": (" + ", 3),
    "subtract": (" - ", 3),
    "logical_and": (" & ", 2),
    "logical_or": (" | ", 1),
    "less": (" < ", 0),
    "less_equal": (" <= ", 0),
    "greater": (" > ", 0),
    "greater_equal": (" >= ", 0),
    "equal": (" == ", 0),
    "not_equal": (" != ", 0),
}

# A value's text, how tightly that binds, and the definitions of the names in it.
_Text = tuple[str, int, tuple[str, ...]]


def _text(value: Any, least_binding: int = 0) -> _Text:
    if type(value) is not Value:
        return str(value), _ATOM, ()
    text, binding, definitions = value.node
    return (text if binding >= least_binding else f"({text})"), binding, definitions


class Printer(Namespace):
    def __init__(self) -> None:
        self.pi = self.variable("pi")

    def variable(self, name: str) -> Value:
        return Value(self, (name, _ATOM, ()))

    def apply(self, name: str, *operands: Any) -> Value:
        if name in _INFIX:
            symbol, binding = _INFIX[name]
            left, _, first = _text(operands[0], binding + (binding == _POWER))
            right, _, second = _text(operands[1], binding + 1)
            return Value(self, (left + symbol + right, binding, first + second))
        if name == "negative":
            text, _, definitions = _text(operands[0], _SIGN)
            return Value(self, (f"-{text}", _SIGN, definitions))
        texts, _, each = zip(*map(_text, operands), strict=True)
        return Value(self, (f"{name}({', '.join(texts)})", _ATOM, sum(each, ())))

    def stable(self, plain: Any, form: Callable[..., Any], *operands: Any) -> Any:
        return plain

    def named(self, name: str, value: Any) -> Value:
        text, _, definitions = _text(value)
        return Value(self, (name, _ATOM, (f"{name} = {text}", *definitions)))


def printed(value: Any) -> str:
    text, _, definitions = _text(value)
    return f"{text}, with {', '.join(dict.fromkeys(definitions))}" if definitions else text
