"""The search for a kernel's worst error.

A wider float screens every input cheaply: the package's own float64 kernel for float16 and
float32, NumPy's longdouble loop for float64. mpmath then judges each input that the screen finds
worse than the worst so far, and every input where there is no wider loop.
"""

from collections.abc import Sequence

import numpy as np

import ufuncs as uf
from tests.support.operands import whole_domain
from tests.support.table import PRIMALS, loop_for, reference_of, ufunc_of
from ufuncs._operators.record import Operator

from .ulps import Array, by_mpmath, ulps, with_allowance

BLOCK = 2**14  # A block's buffers stay in the second-level cache.
SAMPLES_AT_ONCE = 2**16
UNSCREENED_SHARE = 256  # Where mpmath must judge (nearly) all, so many times fewer are drawn.
PIECES_PER_BINADE = 256  # An allowance is taken to be monotonic over each.
RESOLUTION = 0.002  # Errors closer than this, in ULPs, are not told apart.


class Search:
    """The worst error of one ufunc in one dtype. A gradient's `g` is 1."""

    def __init__(self, op: Operator, dtype: str) -> None:
        self.op, self.dtype = op, np.dtype(dtype)
        self.ufunc = ufunc_of(op)
        self.is_gradient = op.name in PRIMALS
        reference = reference_of(op)
        self.has_allowance = bool(reference.slope_scale if self.is_gradient else reference.scale)
        self.wider = "longdouble" if dtype == "float64" else "float64"
        self.wider_ufunc = op.numpy_twin if dtype == "float64" else self.ufunc
        self.error = 0.0
        self.worst: list[float] = []
        self.tried = 0

    @property
    def can_sweep(self) -> bool:
        """Whether there are few enough inputs to try them all."""
        return len(self.op.operands) == 1 + self.is_gradient and self.dtype.itemsize <= 4

    def sample(self, count: int) -> None:
        """Try about `count` seeded inputs from the whole domain, the hard regions included."""
        if self.has_allowance or not self.wider_ufunc:
            count //= UNSCREENED_SHARE
        loop = loop_for(self.op, self.dtype.char)
        for seed, start in enumerate(range(0, count, SAMPLES_AT_ONCE), 1):
            operands = whole_domain(self.op, loop, min(count - start, SAMPLES_AT_ONCE), seed)
            got = self.ufunc(*operands)
            if self.wider_ufunc:
                wide = [x.astype(self.wider) if x.dtype.kind == "f" else x for x in operands]
                self._judge(operands, got, ulps(got, self.wider_ufunc(*wide)))
            else:
                self._judge(operands, got, np.full(got.size, np.inf))
            self.tried += got.size

    def sweep(self, stride: int) -> None:
        """Try every stride-th bit pattern. Correctly rounded results are passed over."""
        unsigned = np.dtype(f"u{self.dtype.itemsize}")
        count = -(-(256**unsigned.itemsize) // stride)
        size = min(BLOCK, count)
        first = (np.arange(size) * stride).astype(unsigned)
        patterns, got_bits, rounded_bits = np.empty((3, size), unsigned)
        x, got, rounded = (a.view(self.dtype) for a in (patterns, got_bits, rounded_bits))
        wide, differs = np.empty(size), np.empty(size, bool)
        g = [1.0] * self.is_gradient
        # The last block overlaps the one before it.
        for start in [*range(0, count - size, size), count - size]:
            uf.add(first, unsigned.type(start * stride), out=patterns)
            self.ufunc(*g, x, out=got)
            wide[:] = x
            rounded[:] = self.ufunc(*g, wide, out=wide)
            if np.count_nonzero(uf.not_equal(got_bits, rounded_bits, out=differs)):
                self._inspect(x, got, wide, differs)
        self.tried += count

    def _inspect(self, x: Array, got: Array, wide: Array, differs: Array) -> None:
        """Look closer at a block of a sweep in which some results are not correctly rounded."""
        # In the normal range the gap between float64 patterns is the error; outside, it is more.
        gap = got.astype(float).view(np.int64)
        uf.absolute(uf.subtract(gap, wide.view(np.int64), out=gap), out=gap)
        unit = 2 ** (np.finfo(float).nmant - np.finfo(self.dtype).nmant)
        limit = np.uint64(min((self.error + RESOLUTION) * unit, 2**63))
        suspects = np.flatnonzero(differs & uf.greater(gap.view(np.uint64), limit))
        if suspects.size:
            x, got, wide = x[suspects], got[suspects], wide[suspects]
            errors = ulps(got, wide)
            if self.has_allowance:
                errors = with_allowance(errors, got, wide, self._least_scales(x))
            self._judge(self._operands(x), got, errors)

    def _operands(self, x: Array) -> list[Array]:
        return [np.ones_like(x)] * self.is_gradient + [x]

    def _least_scales(self, x: Array) -> Array:
        """For inputs in the order of a sweep, the lesser allowance at the ends of each piece."""
        scales = np.zeros(x.size)
        ordinary = np.flatnonzero(np.isfinite(x) & (x != 0))
        x = x[ordinary]
        piece = x.view(f"u{x.itemsize}") // (2 ** np.finfo(x.dtype).nmant // PIECES_PER_BINADE)
        _, starts, lengths = np.unique(piece, return_index=True, return_counts=True)
        ends = [by_mpmath(self.op, self._operands(x[i]))[1] for i in (starts, starts + lengths - 1)]
        scales[ordinary] = np.repeat(np.abs(ends).min(axis=0), lengths)
        return scales

    def _judge(self, operands: Sequence[Array], got: Array, screened: Array) -> None:
        """Take the inputs in falling order of their screened errors, while those are the worst."""
        pending = np.flatnonzero(screened > self.error + RESOLUTION)
        pending, batch = pending[np.argsort(-screened[pending])], 1
        while pending.size and screened[pending[0]] > self.error + RESOLUTION:
            chosen, pending, batch = pending[:batch], pending[batch:], 2 * batch
            # At zeros, infinities and NaN, mpmath has no say and the screen's verdict stands.
            floats = [x[chosen] for x in operands if x.dtype.kind == "f"]
            ordinary = np.all([np.isfinite(x) & (x != 0) for x in floats], axis=0)
            errors, asked = screened[chosen], chosen[ordinary]
            exact, scale = by_mpmath(self.op, [x[asked] for x in operands])
            errors[ordinary] = with_allowance(ulps(got[asked], exact), got[asked], exact, scale)
            if errors.max() > self.error:
                self.error = float(errors.max())
                self.worst = [x[chosen[errors.argmax()]].item() for x in operands]
