"""Errors in ULPs, as mpmath judges them."""

import hashlib
import math
import os
from pathlib import Path

import numpy as np
from mpmath import mp

from .compare import assert_nowhere, ulp_distance
from .table import PRIMALS, bound, reference_of, ufunc_of

PRECISION = 192
TESTS = Path(__file__).parent.parent
SOURCES = b"".join(path.read_bytes() for path in [Path(__file__), *sorted(TESTS.glob("ref*/*.py"))])
CACHE = TESTS.parent / ".pytest_cache" / "mpmath" / hashlib.sha256(SOURCES).hexdigest()[:16]


def real(value):
    value = mp.convert(value)
    return mp.nan if value.imag else value.real


def rounded(value, info):
    """The float of a dtype that is nearest to an mpmath number, rounded once."""
    if not value or not mp.isfinite(value):
        return float(value)
    exponent = mp.frexp(value)[1]
    if exponent > info.maxexp:
        return math.copysign(math.inf, mp.sign(value))
    quantum = max(exponent - 1, info.minexp) - info.nmant
    return float(mp.ldexp(mp.nint(mp.ldexp(value, -quantum)), quantum))


def value_and_scale(op, operands):
    reference = reference_of(op)
    if op.name not in PRIMALS:
        return real(reference.value(*operands)), reference.scale and reference.scale(*operands)
    g, *operands = operands
    if mp.isnan(real(reference.value(*operands))):
        return mp.nan, None
    slope = reference.slopes[PRIMALS[op.name][1]]
    return g * real(slope(*operands)), reference.slope_scale and g * reference.slope_scale(
        *operands
    )


def correctly_rounded(op, operands, dtype):
    """The right results, and the magnitudes against which their errors may be counted."""
    info = np.finfo(dtype)
    with mp.workprec(PRECISION):
        rows = zip(*(map(mp.mpf, x.tolist()) for x in operands), strict=True)
        pairs = [value_and_scale(op, row) for row in rows]
        table = [[rounded(value, info), rounded(real(scale or 0), info)] for value, scale in pairs]
    return np.array(table, dtype).reshape(-1, 2).T


def cached(op, operands, dtype):
    """`correctly_rounded`, kept on disk because each CPU tier asks the same questions."""
    digest = hashlib.sha256(b"".join(x.tobytes() for x in operands)).hexdigest()[:16]
    path = CACHE / f"{op.name}-{dtype}-{digest}.npy"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = CACHE / f"{os.getpid()}.npy"
        np.save(unfinished, correctly_rounded(op, operands, dtype))
        unfinished.replace(path)
    return np.load(path)


def assert_accurate(op, operands, extra_ulp=0):
    """The operator is within its bound at these finite non-zero operands."""
    __tracebackhide__ = True
    got = ufunc_of(op)(*operands)
    want, scale = cached(op, operands, got.dtype)
    allowed = np.abs(got.astype(float) - want) / np.spacing(np.abs(scale))
    error = np.fmin(ulp_distance(got, want), np.where(scale == 0, np.inf, allowed))
    assert_nowhere(
        error > bound(op, got.dtype) + extra_ulp, operands, got=got, want=want, ulp=error
    )
