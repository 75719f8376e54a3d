import numpy as np
from scipy import special

from ..rows import X, at, call, each, positive


def named(names):
    return [getattr(special, name) for name in names.split()]


ROWS = [
    *[
        call(f, X(2, 3, 2), axis)
        for f in named("logsumexp softmax log_softmax")
        for axis in (None, -1, 0, (2, 0))
    ],
    call(special.logsumexp, X(2, 3), 0, keepdims=True),
    call(special.logsumexp, [X(), -np.inf, X()]),
    call(special.logsumexp, X(2, 3), 1, at([1, 0, 2])),
    call(special.logsumexp, [X(), 1e3], b=[2, 0]),
    call(special.logsumexp, X(3), b=at([-9, -9, 0.1]), return_sign=True),
    *each(named("rgamma exp10 cosm1 dawsn erfi i0 i1 j0 j1 gammasgn"), X(6)),
    call(special.rgamma, at([-2, 0, 1])),
    *each(named("loggamma expi exp1 y0 y1 k0 k1"), positive(3)),
    *each(named("beta poch kl_div boxcox boxcox1p"), positive(3), positive(2, 1)),
    *each(named("boxcox inv_boxcox inv_boxcox1p"), positive(3), at([0, 1e-9, 0.5])),
    call(special.binom, X(3, low=3, high=6), positive(3)),
    *each(named("huber pseudo_huber"), at(1.0), at([-2, -0.5, 0.3, 1.7])),
    *each(named("gammainc gammaincc iv jv yv kv"), 1.5, positive(3)),
    call(special.betainc, 2, 1.5, X(3, low=0.1, high=0.9)),
    call(special.multigammaln, X(2, low=2, high=4), 3),
    call(special.polygamma, [0, 2], positive(2)),
]
