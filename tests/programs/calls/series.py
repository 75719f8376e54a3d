"""`np.polynomial`, which has no rules: all of it is followed through its source."""

from numpy import polynomial

from ..rows import X, at, call, positive, row

MODULES = {
    "poly": polynomial.polynomial,
    "cheb": polynomial.chebyshev,
    "leg": polynomial.legendre,
    "lag": polynomial.laguerre,
    "herm": polynomial.hermite,
    "herme": polynomial.hermite_e,
}

# By the name of a function in the module whose prefix fills it in.
ARGUMENTS = {
    "{}val": (X(2), X(4)),
    "{}val2d": (X(2), X(2), X(2, 2)),
    "{}val3d": (X(2), X(2), X(2), X(2, 2, 2)),
    "{}grid2d": (X(2), X(3), X(2, 2)),
    "{}grid3d": (X(2), X(1), X(2), X(2, 2, 2)),
    "{}valfromroots": (X(2), X(3)),
    "{}vander": (X(2), 2),
    "{}vander2d": (X(2), X(2), (1, 2)),
    "{}vander3d": (X(2), X(2), X(2), (1, 1, 2)),
    "{}fit": (X(5), X(5), 2),
    **dict.fromkeys(("{}add", "{}sub", "{}mul", "{}div"), (X(3), positive(2))),
    **dict.fromkeys(("{}mulx", "{}der", "{}int", "{}fromroots", "{}trim"), (X(3),)),
    **dict.fromkeys(("{}2poly", "poly2{}", "{}companion"), (positive(3),)),
    "{}roots": (at([-2.0, 0.5, 1.5]),),
    "{}pow": (X(2), 2),
    "{}line": (X(), X()),
    "{}weight": (X(3, low=-0.7, high=0.7),),
}


def _row(prefix, pattern):
    found = call(getattr(MODULES[prefix], pattern.format(prefix)), *ARGUMENTS[pattern])
    return found if prefix in ("poly", "cheb") and pattern in ("{}val", "{}fit") else found.rare()


def _interpolated(a):
    return polynomial.chebyshev.chebinterpolate(lambda x: 1 / (3 + a * x), 2)


ROWS = [
    *[
        _row(p, name)
        for p, own in MODULES.items()
        for name in ARGUMENTS
        if name.format(p) in dir(own)
    ],
    row(polynomial.chebyshev.chebinterpolate, _interpolated, X()).rare(),
    row(polynomial.Chebyshev, lambda c, x: polynomial.Chebyshev(c, (0, 3))(x), X(3), X(2)),
]
