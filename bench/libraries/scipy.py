"""SciPy's special functions, for the operators that NumPy has no ufunc for."""

from typing import Any

from scipy import special

from ..row import Function, Side
from ._by_hand import by_hand, polygamma
from ._spellings import look_up
from .numpy import SPIN_SECONDS, forward, own, to_numpy

__all__ = ["SPIN_SECONDS", "forward", "gradient", "own", "special", "spelling", "to_numpy"]

SPELLINGS: dict[str, Function] = {
    "polygamma": polygamma,
    "sigmoid": special.expit,
    "log_sigmoid": special.log_expit,
    "silu": lambda x: x * special.expit(x),
    "gelu": lambda x: x * special.ndtr(x),
}


def spelling(name: str) -> Function:
    return look_up(name, SPELLINGS, special)


def gradient(name: str, wrt: tuple[int, ...], g: Any, *operands: Any) -> Side:
    return by_hand(name, spelling(name), wrt, g, *operands)
