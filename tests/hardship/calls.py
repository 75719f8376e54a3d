"""One call for each way through the engine, the driver and the gufuncs."""

import numpy as np

import ufuncs as uf
from ufuncs.gradients import vjp

from ..support.formulas import wide_formula


def formula(x, y):
    return np.where(x > 1, np.exp(-x) * y, 0)


class Calls:
    """The operands are (side, side) matrices, or vectors as large. No call changes them."""

    def __init__(self, side):
        self.x = np.random.default_rng(0).uniform(0.5, 2, (side, side))
        self.half, self.small = self.x.astype("e"), (self.x * 9).astype("b")
        self.flat, self.mask = self.x.ravel().copy(), self.x > 1
        self.ids = np.arange(side * side) * 7 % side
        self.fused = uf.fuse(formula)
        self.wide = uf.fuse(wide_formula(79))  # so many that the frame needs memory of its own

    def good(self):
        x, half, small, flat, ids = self.x, self.half, self.small, self.flat, self.ids
        some, long_half = ids[: len(x)], half.ravel()

        def at():
            # NumPy's `at` keeps a reference to the dtype, so it is one that no other call has.
            uf.add.at(total := np.zeros(len(x), "H"), ids, np.uint16(3))
            return total

        return {
            "contiguous": lambda: uf.exp(x),
            "scalar": lambda: uf.power(x, 2.5),
            "scalars": lambda: uf.add(flat[0], 1),
            "transposed": lambda: uf.add(x.T, x, out=np.empty_like(x)),
            "float16": lambda: uf.tanh(half[::-1]),
            "where": lambda: uf.log(x, out=np.zeros_like(x), where=self.mask),
            "condition": lambda: uf.where(small, x, 0),
            "cast": lambda: uf.multiply(small, x),
            "left to NumPy": lambda: uf.less(small, 1000),
            "reduce": lambda: uf.add.reduce(flat),
            "reduce strided": lambda: uf.add.reduce(long_half[::-1], dtype="f"),
            "reduce columns": lambda: uf.maximum.reduce(x, axis=0, keepdims=True),
            "reduceat": lambda: uf.add.reduceat(flat, some),
            "accumulate": lambda: uf.add.accumulate(x),
            "outer": lambda: uf.subtract.outer(x[0], x[1]),
            "at": at,
            "clip": lambda: uf.clip(x, 1, None),
            "vjp": lambda: vjp(uf.power, x, x.T, x),
            "vjp summed": lambda: vjp(uf.multiply, x, x, x[0])[1],
            "fused": lambda: self.fused(x, 2.0),
            "fused staged": lambda: self.fused(x.T, half[::-1]),
            "fused wide": lambda: self.wide(x),
            "fused sums": lambda: self.fused.sum(x, x[0], axis=0),
            "fused hoisted": lambda: self.fused(x[:, :1], x[0]),
            "fused summed vjp": lambda: vjp(self.fused, x, x, x[0]),
            "fused vjp": lambda: vjp(self.fused, x, x, x),
            "softmax": lambda: uf.softmax(x),
            "softmax staged": lambda: uf.softmax(half, axis=0),
            "cross_entropy vjp": lambda: vjp(uf.cross_entropy, 1.0, half, 1)[0],
            "softmax cast": lambda: uf.log_softmax(small),
            "long row": lambda: uf.layer_norm(long_half, long_half[::-1], long_half, 0.1),
            "norm vjp": lambda: vjp(uf.layer_norm, half, half.T, half[0], half[1], 0.1)[:3],
            "take": lambda: uf.take(x, some, 0),
            "take gufunc": lambda: uf.take_wrap(x, some),
            "scatter grouped": lambda: vjp(uf.take, x, x, some, axis=0)[0],
            "scatter in parts": lambda: vjp(uf.take, flat, x[0], ids)[0],
            "scatter in bands": lambda: vjp(uf.take, long_half, long_half, ids)[0],
            "trace": lambda: uf.trace(x, 1),
            "trace vjp": lambda: vjp(uf.trace, 1.0, x)[0],
        }

    def bad(self):
        """Each raises, if floating-point errors do."""
        x, small, ids = self.x, self.small, self.ids
        return {
            "shapes": lambda: uf.add(x, self.flat),
            "keyword": lambda: uf.add(x, x, output=x),
            "no loop": lambda: uf.invert(x),
            "range": lambda: uf.add(small, 1000),
            "negative power": lambda: uf.power(small, -1),
            "divide": lambda: uf.divide(x, 0),
            "divide cast": lambda: uf.divide(small, 0),
            "reduce axis": lambda: uf.add.reduce(x, 2),
            "reduce overflow": lambda: uf.multiply.reduce(x * 1e300),
            "vjp divide": lambda: vjp(uf.divide, x, x, x * 0),
            "vjp shape": lambda: vjp(uf.exp, self.flat, x),
            "fused invalid": lambda: self.fused(x * np.inf, np.inf),
            "fused integer": lambda: self.fused(x, 10**400),
            "softmax invalid": lambda: uf.softmax(x * np.inf),
            "stray label": lambda: uf.cross_entropy(x, -1),
            "take index": lambda: uf.take(x[0, :1], ids),
            "take gufunc index": lambda: uf.take_raise(x[:1], ids),
            "scatter index": lambda: vjp(uf.take, self.flat, x[0, :1], ids),
        }


def as_bytes(result):
    return [np.asarray(x).tobytes() for x in (result if type(result) is tuple else [result])]
