import numpy as np
from numpy import linalg

from ..matrices import large, regular, without_phases
from ..rows import X, also_complex, at, call, each, row

SINGULAR = [[1, 2, 3], [2, 4, 6], [1, 0, 1]]
NOISE = np.random.default_rng(0).normal(size=(4, 3))


def eigenvectors(a, side):
    values, vectors = linalg.eigh(a, side)
    return values, without_phases(vectors)


def polar(a):
    u, s, vh = linalg.svd(a, full_matrices=False)
    return u @ vh, s, u[..., :1] @ vh[..., :1, :]


def of_definite(a, b):
    symmetric = a + np.conjugate(a).T if np.iscomplexobj(a) else a + a.T
    return linalg.solve(symmetric, b), linalg.slogdet(symmetric).logabsdet / 500


ROWS = [
    *also_complex(
        *each([linalg.inv, linalg.det, linalg.slogdet, linalg.cholesky], regular(2, 3, 3)),
        *each([linalg.eigvalsh, linalg.svdvals, linalg.cond, linalg.eig], regular(2, 3, 3)),
        call(linalg.solve, regular(3, 3), X(3)),
        call(linalg.solve, regular(2, 1, 3, 3), X(2, 3, 2)),
        call(linalg.cholesky, regular(3, 3), upper=True),
        call(linalg.cholesky, large(100)),
        row(linalg.slogdet, of_definite, large(100), X(100)),
        *[call(f, regular(*x)) for f in (linalg.qr, linalg.pinv) for x in ((2, 4, 2), (2, 4))],
        call(linalg.lstsq, regular(4, 2), X(4, 2)),
        call(linalg.lstsq, regular(2, 4), X(2)),
        *[call(linalg.norm, X(2, 3), ord, 1) for ord in (None, 1, 3, np.inf)],
        call(linalg.norm, X(2, 3, 2)),
    ),
    call(linalg.solve, regular(2, 3, 3), X(3)),
    *[
        row(
            linalg.solve,
            lambda a, b, k=k: linalg.solve(a * k(np.ones((100, 100))), b),
            large(100),
            X(100, 2),
        )
        for k in (np.tril, np.triu)
    ],
    call(linalg.tensorinv, regular(4, 4), 1),
    call(linalg.tensorsolve, regular(3, 3), X(3), (0,)),
    *[call(linalg.det, at(a)) for a in (SINGULAR, np.ones((3, 3)), np.zeros((2, 2)), [[0]])],
    call(linalg.det, at([SINGULAR, np.eye(3)])),
    call(linalg.slogdet, X(3, 3)),
    *each([linalg.diagonal, linalg.trace, linalg.matrix_transpose], X(2, 2, 3)),
    call(linalg.matrix_rank, X(3, 2)),
    call(linalg.pinv, regular(3, 3), hermitian=True),
    row(linalg.pinv, lambda a, b: linalg.pinv(a @ b, 1e-5), regular(4, 2), regular(2, 3)),
    call(linalg.pinv, regular(4, 3), rtol=0.55),
    call(linalg.lstsq, regular(4, 3), X(4)),
    call(linalg.lstsq, NOISE, X(4)).only_double(),
    call(linalg.lstsq, regular(4, 3), X(4), 0.55),
    row(
        linalg.lstsq,
        lambda a, b, y: linalg.lstsq(a @ b, y, 1e-5)[0],
        regular(4, 2),
        regular(2, 3),
        X(4),
    ),
    call(linalg.qr, regular(3, 3), "complete"),
    call(linalg.qr, regular(4, 2), "r"),
    *[row(linalg.eigh, lambda a, x=x: eigenvectors(a, x), regular(2, 3, 3)) for x in "LU"],
    call(linalg.eigvalsh, regular(3, 3), "U"),
    *[row(linalg.svd, polar, regular(*shape)) for shape in ((2, 3, 3), (4, 2), (2, 4))],
    *[
        row(linalg.svd, lambda a: [x * x for x in linalg.svd(a)], regular(*x))
        for x in ((3, 2), (2, 3))
    ],
    call(linalg.svd, regular(3, 3), compute_uv=False, hermitian=True),
    *each([linalg.eig, linalg.eigvals], at([[1, -3, 0.5], [2, 1, 1], [0.3, 0.2, 4]])),
    *[call(linalg.norm, regular(3, 2), x) for x in ("fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf)],
    *[call(linalg.norm, X(4), ord) for ord in (None, 0, 0.5, -1, -np.inf)],
    call(linalg.norm, X(2, 3, 4), 1, (2, 0), True),
    call(linalg.norm, X(2, 3), keepdims=True),
    call(linalg.vector_norm, X(2, 3, 2), axis=(0, 2), ord=3, keepdims=True),
    call(linalg.matrix_norm, X(2, 3, 2)),
    call(linalg.cond, regular(3, 3), "fro"),
]
