"""Elementwise functions that are no ufuncs, the odd ufuncs, and the methods of all."""

import numpy as np

import ufuncs as uf

from ..rows import X, also_complex, at, call, each, positive, row

MASK = np.array([[True, False, True], [True, True, False]])
SPECIAL = np.array([0, np.nan, np.inf, -np.inf, 0], "f")


@uf.fuse
def _fused(a, b):
    return a * np.sin(b)


FUNCTIONS = [
    call(np.clip, X(6), -1, X(low=0.9, high=1.1)),
    call(np.clip, X(6), max=0.0),
    call(np.clip, [-3, 0, 3], X(2, 1, low=-2.5, high=-0.5), None),
    call(uf.clip, X(6), [-1] * 6, 1),
    call(np.ndarray.clip, X(4), 0),
    *each([np.round, np.around, uf.round, np.ndarray.round], at([0.12, -1.77]), 1),
    call(np.fix, X(4)),
    row(np.nan_to_num, lambda x, y: np.nan_to_num(x + SPECIAL, True, y, 2, -y), X(5), X()),
    call(np.nan_to_num, X(3), copy=False).also_complex(),
    call(np.nan_to_num, X()),
    call(np.sinc, at([0, 1e-9, 0.3, -2.5])),
    call(np.angle, X(4), deg=True).also_complex(),
    call(np.i0, at([0, 1e-9, 0.3, -2.5])),
    row(np.i0, lambda x: np.i0(x) / np.exp(x), at([9, 60])),
    call(np.ldexp, X(3), [[2], [-1]]),
    *each([np.frexp, np.modf], at([0.3, -2.7, 5.5])),
    call(np.divmod, at([5.3, -2.2]), at([[1.5], [-0.7]])),
    call(np.nextafter, X(3), X(1, low=3, high=4)),
    call(np.spacing, at([0.3, 5.5])),
    *each([np.emath.sqrt, np.emath.log, np.emath.log2, np.emath.log10], positive(3)),
    *each([np.emath.arccos, np.emath.arcsin, np.emath.arctanh], X(3, low=-0.7, high=0.7)),
    *each([np.emath.logn, np.emath.power], at(2.5), positive(3)),
]

ASSOCIATIVE = [np.add, np.multiply, np.maximum, np.minimum, np.fmax, np.fmin]
ASSOCIATIVE += [np.logaddexp, np.hypot]

METHODS = [
    *each([(f, "reduce") for f in (*ASSOCIATIVE, np.subtract, np.divide)], X(5, 2)),
    *each([(f, "accumulate") for f in (*ASSOCIATIVE[:3], np.logaddexp, np.subtract)], X(2, 7), 1),
    call((np.logaddexp, "reduce"), X(2, 3), None, keepdims=True, where=MASK, initial=X()),
    call((np.hypot, "reduce"), at([-1.5])),
    call((np.logaddexp, "reduce"), X(0, 2)),
    call((uf.maximum, "reduce"), [X(3), X(3, low=-1, high=4)]),
    call((np.power, "accumulate"), X(3, low=0.5, high=1.5)),
    *each([(f, "outer") for f in (np.subtract, np.greater, _fused)], X(2, 2), X(3)),
    *also_complex(call((np.multiply, "outer"), X(2), at(1.5))),
    call((np.add, "reduceat"), X(6), [0, 2, 3]),
    call((np.add, "reduceat"), X(6), [0, 0, 1]),
    *each([(f, "reduceat") for f in ASSOCIATIVE[:3]], X(2, 6), [1, 4, 2, 2, 5], 1),
    *each([(f, "at") for f in (*ASSOCIATIVE[:3], np.subtract)], X(4), [0, 2, 0, 0], X(4, low=-1.9)),
    call((np.divide, "at"), X(2, 3), (slice(None), [1, 1]), at(1.5)),
    call((np.sin, "at"), X(3), [0, 0, 2]),
]

ROWS = [*FUNCTIONS, *METHODS]
