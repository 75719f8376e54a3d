"""NumPy: its own ufuncs, and for the other operators the formulas that its users write."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..row import Function, Side
from ._by_hand import GELU_CUBIC, GELU_SCALE, by_hand, sigmoid
from ._spellings import look_up

SPIN_SECONDS = 0.0

FORMULAS: dict[str, Function] = {
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "fma": lambda x1, x2, x3: x1 * x2 + x3,
    "clamp": lambda x, lo, hi: np.minimum(np.maximum(x, lo), hi),
    "round_decimals": lambda x, decimals: np.asarray(x).round(decimals),
    "xlogy": lambda x1, x2: x1 * np.log(x2),
    "xlog1py": lambda x1, x2: x1 * np.log1p(x2),
    "logit": lambda x: np.log(x / (1 - x)),
    "sigmoid": sigmoid,
    "log_sigmoid": lambda x: np.minimum(x, 0) - np.log1p(np.exp(-abs(x))),
    "softplus": lambda x: np.maximum(x, 0) + np.log1p(np.exp(-abs(x))),
    "relu": lambda x: np.maximum(x, 0),
    "silu": lambda x: x / (1 + np.exp(-x)),
    "gelu_tanh": lambda x: x / (1 + np.exp(x * (-2 * GELU_SCALE - 2 * GELU_CUBIC * x * x))),
}


def spells(name: str) -> bool:
    return name in FORMULAS or hasattr(np, name)


def spelling(name: str) -> Function:
    return look_up(name, FORMULAS, np)


def to_numpy(result: Any) -> NDArray[Any]:
    return np.asarray(result)


def own(operand: Any) -> Any:
    return operand


def forward(function: Function, *operands: Any) -> Side:
    return Side(function, operands)


def gradient(name: str, wrt: tuple[int, ...], g: Any, *operands: Any) -> Side:
    return by_hand(name, spelling(name), wrt, g, *operands)
