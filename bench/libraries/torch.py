"""PyTorch, eager, on every core."""

from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

import ufuncs as uf

from ..inputs import aligned
from ..row import Function, Side
from ._spellings import look_up

SPIN_SECONDS = 11e-3

SPELLINGS: dict[str, Function] = {
    "power": torch.pow,
    "fma": lambda x1, x2, x3: torch.addcmul(x3, x1, x2),
    "equal": torch.eq,
    "invert": torch.bitwise_not,
    "left_shift": torch.bitwise_left_shift,
    "right_shift": torch.bitwise_right_shift,
    "rint": torch.round,
    "round_decimals": lambda x, decimals: torch.round(x, decimals=decimals),
    "log_sigmoid": functional.logsigmoid,
    "gelu_tanh": partial(functional.gelu, approximate="tanh"),
}

torch.set_num_threads(uf.get_num_threads())


def spelling(name: str) -> Function:
    return look_up(name, SPELLINGS, torch, torch.special, functional)


def to_numpy(result: Any) -> NDArray[Any]:
    return np.asarray(result.detach())


def own(operand: Any) -> Any:
    return torch.from_numpy(aligned(operand)) if isinstance(operand, np.ndarray) else operand


def _arguments(function: Function, operands: tuple[Any, ...]) -> tuple[Any, ...]:
    """Python scalars stay as they are where `function` takes them, else they become tensors."""
    arguments = tuple(map(own, operands))
    if all(map(torch.is_tensor, arguments)):
        return arguments
    try:
        function(*arguments)
    except TypeError:
        dtype = next(filter(torch.is_tensor, arguments)).dtype
        return tuple(a if torch.is_tensor(a) else torch.tensor(a, dtype=dtype) for a in arguments)
    return arguments


def forward(function: Function, *operands: Any) -> Side:
    return Side(function, _arguments(function, operands))


def backward(function: Function, wrt: tuple[int, ...], g: Any, *operands: Any) -> Side:
    arguments = _arguments(function, operands)
    leaves = [arguments[position].requires_grad_() for position in wrt]
    cotangent = own(g)
    grad = torch.autograd.grad
    # The first use of autograd imports modules for a second, which no row should pay for.
    leaf = torch.ones(1, requires_grad=True)
    grad(-leaf, leaf, torch.ones(1))

    def value_and_gradients() -> tuple[Any, ...]:
        y = function(*arguments)
        return y, *grad(y, leaves, cotangent)

    return Side(value_and_gradients, ())


def gradient(name: str, wrt: tuple[int, ...], g: Any, *operands: Any) -> Side:
    return backward(spelling(name), wrt, g, *operands)
