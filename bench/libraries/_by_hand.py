"""Gradients as a NumPy user writes them, from `g`, the forward value `y` and the operands."""

import math
from collections.abc import Callable
from operator import itemgetter
from typing import Any

import numpy as np
from scipy import special

from ..row import Function, Side

# Python floats, which leave float32 as float32.
LN2 = math.log(2)
LN10 = math.log(10)
ERF_SLOPE = 2 / math.sqrt(math.pi)
NORMAL_PEAK = 1 / math.sqrt(2 * math.pi)
GELU_SCALE = math.sqrt(2 / math.pi)
GELU_CUBIC = 0.044715 * GELU_SCALE

Gradients = tuple[Any, ...]


def sigmoid(x: Any, out: Any = None) -> Any:
    return np.reciprocal(1 + np.exp(-x), out=out)


def _divide(g: Any, y: Any, x1: Any, x2: Any) -> Gradients:
    first = g / x2
    return first, -first * y


def _power(g: Any, y: Any, x1: Any, x2: Any) -> Gradients:
    scaled = g * y
    return scaled * x2 / x1, scaled * np.log(x1)


def _selected(g: Any, y: Any, x1: Any, x2: Any) -> Gradients:
    first = g * (y == x1)
    return first, g - first


def _clamp(g: Any, y: Any, x: Any, lo: Any, hi: Any) -> Gradients:
    return g * (y == x), g * (x < lo), g * (x > hi)


def _where(g: Any, y: Any, condition: Any, x1: Any, x2: Any) -> Gradients:
    first = g * condition
    return None, first, g - first


def _logaddexp(g: Any, y: Any, x1: Any, x2: Any) -> Gradients:
    return g * np.exp(x1 - y), g * np.exp(x2 - y)


def _arctan2(g: Any, y: Any, x1: Any, x2: Any) -> Gradients:
    scaled = g / (x1 * x1 + x2 * x2)
    return scaled * x2, -scaled * x1


def _hypot(g: Any, y: Any, x1: Any, x2: Any) -> Gradients:
    scaled = g / y
    return scaled * x1, scaled * x2


def _silu(g: Any, y: Any, x: Any) -> Gradients:
    gate = y / x
    return (g * (gate + y * (1 - gate)),)


def _gelu_tanh(g: Any, y: Any, x: Any) -> Gradients:
    gate = y / x
    return (g * (gate + y * (1 - gate) * (2 * GELU_SCALE + 6 * GELU_CUBIC * x * x)),)


def _betaln(g: Any, y: Any, x1: Any, x2: Any) -> Gradients:
    at_sum = special.digamma(x1 + x2)
    return g * (special.digamma(x1) - at_sum), g * (special.digamma(x2) - at_sum)


def polygamma(n: int, x: Any) -> Any:
    """`special.polygamma` for n > 0, in x's dtype and without its needless digamma."""
    order = np.asarray(x).dtype.type(n + 1)
    return (-1) ** (n + 1) * math.factorial(n) * special.zeta(order, x)


GRADIENTS: dict[str, Function] = {
    "subtract": lambda g, y, x1, x2: (g, -g),
    "multiply": lambda g, y, x1, x2: (g * x2, g * x1),
    "divide": _divide,
    "remainder": lambda g, y, x1, x2: (g, g * np.rint((y - x1) / x2)),
    "fmod": lambda g, y, x1, x2: (g, g * np.rint((y - x1) / x2)),
    "power": _power,
    "negative": lambda g, y, x: (-g,),
    "absolute": lambda g, y, x: (g * np.sign(x),),
    "fabs": lambda g, y, x: (g * np.sign(x),),
    "heaviside": lambda g, y, x1, x2: (None, g * (x1 == 0)),
    "float_power": _power,
    "logaddexp2": lambda g, y, x1, x2: (g * np.exp2(x1 - y), g * np.exp2(x2 - y)),
    "deg2rad": lambda g, y, x: (g * (math.pi / 180),),
    "rad2deg": lambda g, y, x: (g * (180 / math.pi),),
    "sinc": lambda g, y, x: (g * (np.cos(math.pi * x) - y) / x,),
    "square": lambda g, y, x: (2 * g * x,),
    "reciprocal": lambda g, y, x: (-g * y * y,),
    "sqrt": lambda g, y, x: (0.5 * g / y,),
    "rsqrt": lambda g, y, x: (-0.5 * g * y / x,),
    "copysign": lambda g, y, x1, x2: (g * (y / x1), None),
    "fma": lambda g, y, x1, x2, x3: (g * x2, g * x1, g),
    "maximum": _selected,
    "minimum": _selected,
    "fmax": _selected,
    "fmin": _selected,
    "clamp": _clamp,
    "where": _where,
    "exp": lambda g, y, x: (g * y,),
    "exp2": lambda g, y, x: (g * y * LN2,),
    "expm1": lambda g, y, x: (g * (y + 1),),
    "log": lambda g, y, x: (g / x,),
    "log2": lambda g, y, x: (g / (x * LN2),),
    "log10": lambda g, y, x: (g / (x * LN10),),
    "log1p": lambda g, y, x: (g / (1 + x),),
    "cbrt": lambda g, y, x: (g / (3 * y * y),),
    "logaddexp": _logaddexp,
    "xlogy": lambda g, y, x1, x2: (g * np.log(x2), g * x1 / x2),
    "xlog1py": lambda g, y, x1, x2: (g * np.log1p(x2), g * x1 / (1 + x2)),
    "exprel": lambda g, y, x: (g * (y + (1 - y) / x),),
    "sin": lambda g, y, x: (g * np.cos(x),),
    "cos": lambda g, y, x: (-g * np.sin(x),),
    "tan": lambda g, y, x: (g * (1 + y * y),),
    "arcsin": lambda g, y, x: (g / np.sqrt(1 - x * x),),
    "arccos": lambda g, y, x: (-g / np.sqrt(1 - x * x),),
    "arctan": lambda g, y, x: (g / (1 + x * x),),
    "arctan2": _arctan2,
    "hypot": _hypot,
    "sinh": lambda g, y, x: (g * np.sqrt(1 + y * y),),
    "cosh": lambda g, y, x: (g * np.sinh(x),),
    "tanh": lambda g, y, x: (g * (1 - y * y),),
    "arcsinh": lambda g, y, x: (g / np.sqrt(x * x + 1),),
    "arccosh": lambda g, y, x: (g / np.sqrt(x * x - 1),),
    "arctanh": lambda g, y, x: (g / (1 - x * x),),
    "erf": lambda g, y, x: (g * ERF_SLOPE * np.exp(-x * x),),
    "erfc": lambda g, y, x: (g * -ERF_SLOPE * np.exp(-x * x),),
    "ndtr": lambda g, y, x: (g * NORMAL_PEAK * np.exp(-0.5 * x * x),),
    "erfcx": lambda g, y, x: (g * (2 * x * y - ERF_SLOPE),),
    "log_ndtr": lambda g, y, x: (g * NORMAL_PEAK * np.exp(-0.5 * x * x - y),),
    "erfinv": lambda g, y, x: (g / ERF_SLOPE * np.exp(y * y),),
    "erfcinv": lambda g, y, x: (g / -ERF_SLOPE * np.exp(y * y),),
    "ndtri": lambda g, y, x: (g / NORMAL_PEAK * np.exp(0.5 * y * y),),
    "entr": lambda g, y, x: (g * (y / x - 1),),
    "rel_entr": lambda g, y, x1, x2: (g * (y / x1 + 1), -g * x1 / x2),
    "i0e": lambda g, y, x: (g * (special.i1e(x) - np.sign(x) * y),),
    "i1e": lambda g, y, x: (g * (special.i0e(x) - y * (np.sign(x) + 1 / x)),),
    "logit": lambda g, y, x: (g / (x * (1 - x)),),
    "gamma": lambda g, y, x: (g * y * special.digamma(x),),
    "gammaln": lambda g, y, x: (g * special.digamma(x),),
    "digamma": lambda g, y, x: (g * polygamma(1, x),),
    "polygamma": lambda g, y, n, x: (None, g * polygamma(n + 1, x)),
    "betaln": _betaln,
    "sigmoid": lambda g, y, x: (g * y * (1 - y),),
    "log_sigmoid": lambda g, y, x: (g / (1 + np.exp(x)),),
    "softplus": lambda g, y, x: (g / (1 + np.exp(-x)),),
    "relu": lambda g, y, x: (g * (x > 0),),
    "silu": _silu,
    "gelu": lambda g, y, x: (g * (y / x + NORMAL_PEAK * x * np.exp(-0.5 * x * x)),),
    "gelu_tanh": _gelu_tanh,
}
"""Per operator, a gradient for each operand; None for one that is zero or does not exist."""

BESIDE_A_SCALAR: dict[tuple[str, tuple[int, ...]], Function] = {
    ("power", (0,)): lambda g, y, x1, x2: (g * x2 * (x1 if x2 == 2 else y / x1), None),
    ("power", (1,)): lambda g, y, x1, x2: (None, g * y * math.log(x1)),
    ("heaviside", (0,)): lambda g, y, x1, x2: (np.zeros(x1.shape, x1.dtype), None),
    ("copysign", (1,)): lambda g, y, x1, x2: (None, np.zeros(x2.shape, x2.dtype)),
}
"""Per operator and position, the gradient of the one operand that is an array."""


def by_hand(name: str, function: Function, wrt: tuple[int, ...], g: Any, *operands: Any) -> Side:
    formula = BESIDE_A_SCALAR.get((name, wrt)) or GRADIENTS[name]
    wanted: Callable[[Gradients], Gradients] = itemgetter(0, *(position + 1 for position in wrt))

    def value_and_gradients() -> Gradients:
        y = function(*operands)
        return wanted((y, *formula(g, y, *operands)))

    return Side(value_and_gradients, ())
