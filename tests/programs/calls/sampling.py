"""Grids, differences, interpolation, convolutions and polynomials."""

import numpy as np

from ..rows import X, also_complex, at, call, each, positive, row

KNOTS = [-1.5, -0.4, 0.3, 1.6]
POINTS = [-2.0, -1.0, 0.1, 0.2, 1.0, 1.9]

GRIDS = [
    call(np.linspace, at(0.5), at(2.0), 4),
    call(np.linspace, X(2), X(3, 1), 3, endpoint=False, retstep=True, axis=-1),
    call(np.linspace, at(1.0), 1.0, 3),
    call(np.linspace, X(), 2, 1),
    call(np.logspace, X(low=-1, high=0), X(2, low=0, high=1), 3),
    call(np.logspace, 0, X(), 3, base=positive(2), axis=-1),
    call(np.geomspace, positive(2), positive(), 4, axis=1).also_complex(),
    call(np.geomspace, at(-1.5), -4, 3, endpoint=False),
    call(np.arange, at(0.5), 2.1, at(0.5)),
    call(np.arange, at(2.5)),
    call(np.kaiser, 5, at(3.0)),
]

CALCULUS = [
    call(np.diff, X(2, 4), 2),
    call(np.diff, X(2, 3), axis=0, prepend=X(), append=X(1, 3)),
    call(np.ediff1d, X(2, 2)),
    call(np.ediff1d, X(3), X(2), 1.0),
    call(np.gradient, X(3, 4)),
    call(np.gradient, X(2)),
    call(np.gradient, X(4, 3), at(KNOTS), positive(), edge_order=2),
    call(np.gradient, X(2, 4), at([0, 1, 2, 3]), axis=-1),
    call(np.trapezoid, X(2, 4), dx=at(0.5)),
    call(np.trapezoid, X(4, 2), X(4), axis=0),
    call(np.trapezoid, X(2, 3), X(2, 3)),
    call(np.unwrap, at([0.5, 5.0, 12.0, 1.0])),
    call(np.unwrap, at([0.5, 5.0, 12.0, 1.0]), period=at(4.3)),
    call(np.interp, at(POINTS), at(KNOTS), X(4)),
    call(np.interp, [POINTS, POINTS], KNOTS, X(4), X(), X()),
    call(np.interp, POINTS, KNOTS, X(4)).also_complex(),
    call(np.interp, at(0.1), KNOTS, [1, 4, 2, 0]),
    call(np.interp, at(POINTS), at(KNOTS), X(4), period=at(2.25)),
    call(np.interp, at(POINTS), [0.0], X(1)),
]

CONVOLUTIONS = [
    *[
        call(function, X(n), X(m), mode)
        for function in (np.convolve, np.correlate)
        for mode, n, m in [("full", 2, 3), ("valid", 4, 2), ("valid", 2, 4), ("valid", 3, 3)]
        + [("same", n, m) for n, m in ((5, 2), (2, 5), (3, 4))]
    ],
    *also_complex(*each([np.convolve, np.correlate], X(4), X(2))),
]

POLYNOMIALS = [
    call(np.polyval, X(3), X(2, 2)).also_complex(),
    call(np.polyval, at([0, 0, 1]), at(1.5)),
    call(np.polyval, np.poly1d([1, 2, 3]), X(2)),
    *each([np.polyadd, np.polysub, np.polymul, np.polydiv], X(4), positive(2)),
    *each([np.polyder, np.polyint, np.poly], X(4)),
    call(np.roots, at([1, 0, -7, 6])),
    call(np.vander, at([0, 1.5, -2]), 4),
    call(np.vander, X(2), increasing=True),
    call(np.polyfit, X(6), X(6), 2, w=positive(6), cov=True),
    row(np.poly1d, lambda p, x: np.poly1d(p)(x), X(3), X(2)),
]

ROWS = [*GRIDS, *CALCULUS, *CONVOLUTIONS, *POLYNOMIALS]
