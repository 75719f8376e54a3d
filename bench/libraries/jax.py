"""JAX, with every call compiled as a whole and waited for."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.scipy.special
import numpy as np

from ..inputs import aligned
from ..row import Function, Side
from ._spellings import look_up
from .numpy import to_numpy

__all__ = ["SPIN_SECONDS", "backward", "forward", "gradient", "jax", "spelling", "to_numpy"]

SPIN_SECONDS = 5e-4

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_cpu_enable_async_dispatch", False)  # Faster, as every result is awaited.

SPELLINGS: dict[str, Function] = {
    # Every side allocates its result, and `jit` would pass an unchanged operand through.
    "positive": jax.numpy.copy,
    "conjugate": lambda x: jax.numpy.conj(x).copy(),
    "rsqrt": jax.lax.rsqrt,
    "fma": lambda x1, x2, x3: x1 * x2 + x3,
    "clamp": jax.numpy.clip,
    "round_decimals": jax.numpy.round,
    "erfcinv": lambda x: jax.scipy.special.ndtri(x / 2) * -(0.5**0.5),
    "exprel": lambda x: jax.numpy.expm1(x) / x,
    "gelu": partial(jax.nn.gelu, approximate=False),
    "gelu_tanh": partial(jax.nn.gelu, approximate=True),
}


def spelling(name: str) -> Function:
    return look_up(name, SPELLINGS, jax.numpy, jax.scipy.special, jax.nn)


def _of_some(function: Function, operands: Sequence[Any], positions: Sequence[int]) -> Function:
    """`function` of the operands at `positions` alone, with the rest held as they are."""

    def partly_applied(*chosen: Any) -> Any:
        given = dict(zip(positions, chosen, strict=True))
        return function(*(given.get(i, operand) for i, operand in enumerate(operands)))

    return partly_applied


def forward(function: Function, *operands: Any) -> Side:
    """Python scalars are compiled in as constants, which lets JAX specialise on them."""
    positions = [i for i, operand in enumerate(operands) if isinstance(operand, np.ndarray)]
    arrays = tuple(jax.device_put(aligned(operands[i])) for i in positions)
    jitted = jax.jit(_of_some(function, operands, positions))
    jitted.lower(*arrays).compile()

    def finished(*arguments: Any) -> Any:
        results = jitted(*arguments)
        for result in results if isinstance(results, tuple) else (results,):
            result.block_until_ready()
        return results

    return Side(finished, arrays)


def backward(function: Function, wrt: tuple[int, ...], g: Any, *operands: Any) -> Side:
    def value_and_gradients(cotangent: Any, *traced: Any) -> tuple[Any, ...]:
        y, pull_back = jax.vjp(_of_some(function, traced, wrt), *(traced[i] for i in wrt))
        return y, *pull_back(cotangent)

    return forward(value_and_gradients, g, *operands)


def gradient(name: str, wrt: tuple[int, ...], g: Any, *operands: Any) -> Side:
    return backward(spelling(name), wrt, g, *operands)
