"""PyTorch on every core: eager, and for formulas also compiled."""

import os
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ufuncs as uf

from ..formulas import Stencil
from ..inputs import SIZES, aligned, cube
from ..row import Function, Side
from . import _cache
from ._mkl import import_torch
from ._source import UNARY, Source, as_statements, function_in
from ._spellings import look_up

SPIN_SECONDS = 11e-3

os.environ.update(
    TORCHINDUCTOR_CACHE_DIR=str(_cache.DIRECTORY / "inductor"),
    TORCHINDUCTOR_COMPILE_THREADS="1",  # A pool of compilers would start up while sides are timed.
    TORCHINDUCTOR_VEC_ISA_OK="1",  # Spares the trial compilations.
)
torch = import_torch()
functional = torch.nn.functional

SPELLINGS: dict[str, Function] = {
    "power": torch.pow,
    "fabs": torch.abs,
    # Every side allocates its result, and these would return their operand or a view of it.
    "positive": torch.clone,
    "conjugate": lambda x: torch.conj_physical(x) if x.is_complex() else x.clone(),
    "fma": lambda x1, x2, x3: torch.addcmul(x3, x1, x2),
    "equal": torch.eq,
    "invert": torch.bitwise_not,
    "left_shift": torch.bitwise_left_shift,
    "right_shift": torch.bitwise_right_shift,
    "rint": torch.round,
    "round_decimals": lambda x, decimals: torch.round(x, decimals=decimals),
    "erfcinv": lambda x: torch.special.ndtri(x / 2) * -(0.5**0.5),
    "exprel": lambda x: torch.expm1(x) / x,
    "rel_entr": lambda x1, x2: torch.xlogy(x1, x1 / x2),
    "log_sigmoid": functional.logsigmoid,
    "gelu_tanh": partial(functional.gelu, approximate="tanh"),
    "gamma": lambda x: torch.exp(torch.lgamma(x)),  # for the positive x that are timed
    "betaln": lambda x1, x2: torch.lgamma(x1) + torch.lgamma(x2) - torch.lgamma(x1 + x2),
}

FUNCTIONS = {
    **{name: f"torch.{name}({{}})" for name in UNARY},
    "ndtr": "torch.special.ndtr({})",
    "maximum": "torch.clamp_min({}, {})",
    "clip": "torch.clip({}, {}, {})",
    "where": "torch.where({}, {}, {})",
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
    if name == "heaviside":  # which has no derivative in PyTorch
        raise NotImplementedError(name)
    return backward(spelling(name), wrt, g, *operands)


def compiled(formula: Function, *operands: Any) -> Side:
    source, statements = as_statements(formula, operands, FUNCTIONS, "{}")
    return _compiled(source, source.arrays, statements)


def stencil(formula: Stencil, grid: Any) -> Side:
    source, statements = as_statements(formula.value, formula.slices(grid), FUNCTIONS, "{}")
    slices = [
        f"x{k} = grid[{', '.join(f'{1 + shift}:{shift - 1 or None}' for shift in offset)}]"
        for k, offset in enumerate(formula.offsets)
    ]
    return _compiled(source, {"grid": grid}, [*slices, *statements])


def _compiled(source: Source, arrays: dict[str, Any], statements: list[str]) -> Side:
    lines = (
        f"import torch  # for {source.dtype}",
        f"def formula({', '.join(arrays)}):",
        *(f"    {statement}" for statement in statements),
        f"    return ({', '.join(source.results)},)",
    )
    first, *_ = arguments = tuple(map(own, arrays.values()))
    return Side(_compiled_for_any_size(lines, first.dtype, first.ndim, len(arguments)), arguments)


@cache
def _compiled_for_any_size(lines: tuple[str, ...], dtype: Any, ndim: int, count: int) -> Function:
    """The first call's size decides whether the loop is parallel, so that call is a large one."""
    function: Function = torch.compile(function_in(lines, "formula"), fullgraph=True, dynamic=True)
    function(*(torch.ones(cube(SIZES["1M"], ndim), dtype=dtype) for _ in range(count)))
    return function
