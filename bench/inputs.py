"""Seeded input arrays, shared between rows."""

import math
import weakref
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIZES = {"16": 17, "16K": 16_001, "1M": 1_000_003, "16M": 16_000_057}
"""None is a power of two, so that every loop has a tail."""

CACHE_LINE = 64
MALLOC_OFFSET = 16  # Where in a cache line a large NumPy array starts.
PERIOD = 250_007  # Far more than a branch predictor can learn.

_aligned_copies: dict[int, NDArray[Any]] = {}


@lru_cache(maxsize=8)
def sample(
    shape: tuple[int, ...], dtype: str, bounds: tuple[float, float] = (-10.0, 10.0), seed: int = 0
) -> NDArray[Any]:
    """Uniform values within the bounds, or fair bools. Shared, so never to be written to."""
    generator = np.random.default_rng(seed)
    count = min(math.prod(shape), PERIOD)
    low, high = bounds
    values: NDArray[Any]
    if dtype == "bool":
        values = generator.random(count) < 0.5
    elif np.dtype(dtype).kind == "f":
        values = generator.uniform(low, high, count)
    elif np.dtype(dtype).kind == "c":
        values = generator.uniform(low, high, 2 * count).view(complex)
    else:
        values = generator.integers(math.ceil(low), math.floor(high), count, endpoint=True)
    return repeated(values, shape, dtype)


def repeated(values: NDArray[Any], shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    """An array that repeats `PERIOD` values, or has fewer once."""
    # Left to malloc, the alignment of small arrays, and so their speed, would vary between runs.
    array = _empty(shape, np.dtype(dtype), MALLOC_OFFSET)
    flat = array.reshape(-1)
    for start in range(0, flat.size, PERIOD):
        flat[start : start + PERIOD] = values[: flat.size - start]
    return array


def cube(count: int, ndim: int) -> tuple[int, ...]:
    """A shape of about so many elements, whose axes have one length."""
    return (round(count ** (1 / ndim)),) * ndim


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A copy on a cache line, as PyTorch and JAX place theirs. It is made once per array."""
    key = id(array)
    if key not in _aligned_copies:
        _aligned_copies[key] = _empty(array.shape, array.dtype, 0)
        _aligned_copies[key][...] = array
        weakref.finalize(array, _aligned_copies.pop, key)
    return _aligned_copies[key]


def _empty(shape: tuple[int, ...], dtype: np.dtype[Any], offset: int) -> NDArray[Any]:
    memory = np.empty(math.prod(shape) * dtype.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, memory, (offset - memory.ctypes.data) % CACHE_LINE)
