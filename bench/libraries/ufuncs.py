"""This package, called as its users call it."""

from typing import Any

import ufuncs as uf
from ufuncs import gradients

from ..row import Function, Side
from .numpy import forward, own, to_numpy

__all__ = ["SPIN_SECONDS", "backward", "forward", "gradient", "own", "spelling", "to_numpy"]

SPIN_SECONDS = 5e-4


def spelling(name: str) -> Function:
    function: Function = getattr(uf, name)
    return function


def backward(function: Any, wrt: tuple[int, ...], g: Any, *operands: Any) -> Side:
    vjp = gradients.vjp
    wanted = None if len(wrt) == len(operands) else wrt

    def value_and_gradients() -> tuple[Any, ...]:
        return function(*operands), *vjp(function, g, *operands, wrt=wanted)

    return Side(value_and_gradients, ())


def gradient(name: str, wrt: tuple[int, ...], g: Any, *operands: Any) -> Side:
    return backward(spelling(name), wrt, g, *operands)
