import operator

import numpy as np
from scipy import linalg, sparse
from scipy.spatial import distance

from ..matrices import large, regular, without_phases
from ..rows import X, also_complex, at, call, each, positive, row

STRUCTURES = ["pos", "sym", "her", "diagonal", "tridiagonal", "lower triangular", "gen"]
METRICS = ["euclidean", "sqeuclidean", "cityblock", "chebyshev", "cosine", "correlation"]
DENSE = np.array([[1, 0, 2.0], [0, 0, -3]])
PIVOTED = at([[[1, 5, 2], [2, 1, 6], [7, 2, 1]], [[1, 5, 2], [7, 2, 1], [2, 1, 6]]])


def eigenpairs(*matrices, **keywords):
    values, vectors = linalg.eigh(*matrices, **keywords)
    return values, without_phases(vectors)


def by_cholesky(a, b):
    return linalg.cho_solve(linalg.cho_factor(a), b)


def banded(ab, b):
    return linalg.solve_banded((2, 1), ab + np.array([[0], [9], [0], [0]], ab.dtype), b)


def exponential(a):
    return linalg.expm(a / 2)


ROWS = [
    *also_complex(
        *[call(linalg.solve, regular(3, 3), X(3), assume_a=x) for x in STRUCTURES],
        *[call(linalg.solve, large(50), X(50, 2), True, assume_a=x) for x in (None, "pos")],
        *[call(linalg.solve_triangular, regular(3, 3), X(3, 2), x, x == "T") for x in "NTC"],
        *[call(linalg.cho_solve, (regular(3, 3), lower), X(3)) for lower in (False, True)],
        *[call(linalg.lu_solve, (regular(3, 3), np.array([2, 2, 2])), X(3), x) for x in (0, 1)],
        row(linalg.solve_banded, banded, X(4, 5), X(5, 2)),
        *each([linalg.inv, linalg.det, linalg.cholesky, linalg.eigvalsh], regular(2, 3, 3)),
        row(linalg.lu_factor, lambda a: tuple(linalg.lu_factor(a)), PIVOTED),
        row(linalg.expm, exponential, X(2, 3, 3)),
        call(linalg.eigvalsh, regular(3, 3), large(3), lower=False),
        call(linalg.toeplitz, X(3)),
        row(operator.matmul, lambda x: x @ sparse.csr_array(DENSE * (1 + 2j)), X(4, 2)),
    ),
    call(linalg.solve, regular(2, 3, 3), X(3, 2), transposed=True),
    call(linalg.solve, large(50), X(50), transposed=True),
    call(linalg.solve_triangular, regular(2, 3, 3), X(3), lower=True, unit_diagonal=True),
    row(linalg.cho_factor, by_cholesky, regular(3, 3), X(3, 2)),
    row(linalg.cho_factor, by_cholesky, regular(2, 3, 3), X(3, 2)),
    row(linalg.lu_solve, lambda a, b: linalg.lu_solve(linalg.lu_factor(a), b), PIVOTED, X(3, 2)),
    call(linalg.cholesky, large(50), lower=True),
    call(linalg.inv, regular(3, 3), assume_a="pos", lower=True),
    call(linalg.lstsq, regular(4, 2), X(4)),
    *each([linalg.pinv, linalg.svdvals], regular(3, 2)),
    row(linalg.eigh, eigenpairs, regular(3, 3)),
    row(
        linalg.eigh, lambda a, b: eigenpairs(a, b, subset_by_index=[1, 2]), regular(3, 3), large(3)
    ).within(1e-6),
    row(linalg.svd, lambda a: [x * x for x in linalg.svd(a, False)], regular(4, 2)),
    *[call(linalg.qr, regular(4, 2), mode=mode) for mode in ("economic", "r")],
    call(linalg.norm, X(3, 2), axis=0),
    call(linalg.block_diag, X(2, 2, 3), [1.0, 2], X()),
    *each([linalg.toeplitz, linalg.hankel], X(3), X(4)),
    *each([linalg.hankel, linalg.circulant], X(3)),
    *[call(distance.cdist, X(3, 3), X(2, 3), metric) for metric in METRICS],
    *[call(distance.pdist, X(4, 3), metric) for metric in METRICS[:3]],
    call(distance.cdist, X(3, 2), X(2, 2), "minkowski", p=3, w=positive(2)),
    call(distance.pdist, X(3, 2), "seuclidean", V=positive(2)),
    row(distance.cdist, lambda x: distance.cdist(x, x), X(3, 2)),
    call(distance.squareform, X(6)),
    call(distance.squareform, X(3, 3), checks=False),
    *[
        row(operator.matmul, lambda x, kind=kind: kind(DENSE) @ x, X(3))
        for kind in (sparse.csr_array, sparse.csc_matrix, sparse.dia_array)
    ],
    row(sparse.csr_array.__matmul__, lambda x: sparse.coo_array(DENSE[0]).__matmul__(x), X(3)),
    row(sparse.csr_array.dot, lambda x: sparse.coo_array(DENSE).dot(x), X(3, 2)),
    row(sparse.csr_matrix.__mul__, lambda x: sparse.csr_matrix(DENSE) * x, X(3)),
]
