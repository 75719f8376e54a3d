"""The operators that have complex loops, and operands for them."""

import itertools

import numpy as np
import pytest

from ufuncs._operators import OPERATORS

from ..support.compare import assert_same

WITH_COMPLEX = [op for op in OPERATORS.values() if op.complex_loops]
TWINS = [op for op in WITH_COMPLEX if op.numpy_twin]

each_dtype = pytest.mark.parametrize("dtype", [np.dtype("F"), np.dtype("D")], ids=str)


def each(ops):
    return pytest.mark.parametrize("op", ops, ids=lambda op: op.name)


def joined(real, imag, dtype):
    """Arithmetic would lose the signs of zeros, and spread a NaN."""
    z = np.empty(np.broadcast_shapes(np.shape(real), np.shape(imag)), dtype)
    z.real, z.imag = real, imag
    return z


def everyday(rng, shape, dtype, reach=4):
    return joined(*rng.uniform(-reach, reach, (2, *np.atleast_1d(shape))), dtype)


def of_any_size(rng, count, dtype):
    """Half have parts of like sizes. Subnormal numbers and the largest binade are among them."""
    info = np.finfo(dtype)
    exponents = rng.integers(info.minexp - info.nmant, info.maxexp, (2, count))
    exponents[1, ::2] = exponents[0, ::2]
    exponents[:, ::5] = info.maxexp - 1
    fractions = rng.uniform(1, 1.99, (2, count)) * rng.choice([-1, 1], (2, count))
    return joined(*np.ldexp(fractions, exponents), dtype)


def special(dtype):
    parts = [0.0, -0.0, 0.5, -1.0, 2.0, -2.5, np.inf, -np.inf, np.nan]
    return joined(*zip(*itertools.product(parts, parts), strict=True), dtype)


def mixed(rng, count, dtype):
    """Mostly everyday numbers, with every rare branch here and there."""
    rare = np.concatenate([special(dtype), of_any_size(rng, 60, dtype), np.arange(-4, 5)])
    z = everyday(rng, count, dtype)
    z[rng.integers(count, size=count // 8)] = rng.choice(rare, count // 8)
    return z


def operands_for(op, rng, count, dtype):
    return [
        rng.random(count) < 0.5 if name in op.fixed else mixed(rng, count, dtype)
        for name in op.operands
    ]


def assert_same_parts(got, want, operands=(), ulp=0):
    __tracebackhide__ = True
    got, want = np.asarray(got), np.asarray(want)
    assert got.dtype.char == want.dtype.char
    got = got.astype(want.dtype)
    assert_same(got.real, want.real, operands, ulp)
    assert_same(got.imag, want.imag, operands, ulp)
