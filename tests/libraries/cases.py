"""What every library is put through: the whole table, and fused ufuncs of each kind."""

import numpy as np

import ufuncs as uf
from ufuncs import gradients
from ufuncs._operators import GUFUNCS

from ..support.operands import everyday
from ..support.table import DIFFERENTIABLE, EVERY, loop_for, ufunc_of

bump = uf.fuse(lambda x, mu: np.where(x > mu, np.exp(-((x - mu) ** 2) / 50), 0.5 * x))
step = uf.fuse(lambda x: np.where(x > 0, np.ones_like(x), 0.0))
polar = uf.fuse(lambda x, y: (np.hypot(x, y), np.arctan2(y, x), x > y))
FUSED = (bump, step, polar, *gradients.of(bump))


def normal(shape, seed=0, dtype=np.float64):
    return np.random.default_rng(seed).normal(size=shape).astype(dtype)


def fused(shape, char="d", ufuncs=FUSED):
    return [(ufunc, [normal(shape, k + 1, char) for k in range(ufunc.nin)]) for ufunc in ufuncs]


def _of_table(records, shape, char):
    return [(ufunc_of(op), everyday(op, loop_for(op, char), shape)) for op in records]


def elementwise(shape, char="d"):
    """Each ufunc with its operands."""
    return _of_table(EVERY, shape, char) + fused(shape, char)


def differentiable(shape, char="d"):
    return _of_table(DIFFERENTIABLE, shape, char) + fused(shape, char, (bump, step))


def without_selections(cases):
    """The ufuncs whose result is missing wherever any operand is."""
    return [
        (ufunc, operands) for ufunc, operands in cases if not ufunc.__name__.startswith("where")
    ]


def gufuncs(char="d"):
    """Each gufunc with its operands, of which all but the first are broadcast."""
    x = normal((4, 5, 6), 0, char)
    others = {
        "indices": np.array([4, -1, 0, 4]),
        "offset": 1,
        "label": np.array([5, 0, 2, 2, 3]),
        "weight": normal(6, 1, char),
        "bias": normal((5, 6), 2, char),
        "eps": 1e-3,
    }
    for name, record in GUFUNCS.items():
        yield getattr(uf, name), [x, *(others[operand] for operand in record.operands[1:])]


def as_tuple(results):
    return results if type(results) is tuple else (results,)


def assert_close(got, want):
    """For sums in another order."""
    __tracebackhide__ = True
    got, want = np.asarray(got), np.asarray(want)
    assert (got.dtype, got.shape) == (want.dtype, want.shape)
    eps = np.finfo(want.dtype).eps if want.dtype.kind == "f" else 0
    scale = np.max(np.abs(want), initial=1, where=np.isfinite(want))
    np.testing.assert_allclose(got, want, rtol=0, atol=8 * eps * scale)
