import numpy as np
from numpy import linalg

from ..rows import X, also_complex, call, each, row


def through_a_diagonal(a, v):
    np.einsum("ii->i", a)[:] += v * v
    return a


MATMULS = [
    ((3,), (3,)),
    ((2, 3), (3,)),
    ((3,), (3, 2)),
    ((2, 3), (3, 4)),
    ((2, 2, 3), (3,)),
    ((3,), (2, 3, 2)),
    ((2, 4, 3), (3, 2)),
    ((4, 3), (2, 3, 2)),
    ((2, 3), (2, 3, 4)),
    ((2, 1, 2, 3), (3, 3, 2)),
    ((2, 2, 0), (0, 3)),
]
EINSUMS = {
    "ij,jk": [(2, 3), (3, 4)],
    "Ba,ab": [(2, 3), (3, 4)],
    "ii": [(3, 3)],
    "ij->ji": [(2, 3)],
    "iij,jk->k": [(2, 2, 3), (3, 2)],
    "ij,kl->i": [(2, 3), (2, 2)],
    "...i, ...i -> ...": [(2, 1, 3), (4, 3)],
    "i...j,j": [(2, 2, 1), (3,)],
    "i,ij,j->": [(2,), (2, 3), (3,)],
    ",i": [(), (2,)],
    # Enough work for BLAS, and for a path.
    "bhqd,bkhd->qbhk": [(2, 3, 12, 10), (2, 12, 3, 10)],
    "ij,jk,kl->li": [(10, 11), (11, 9), (9, 10)],
    "ijz,kj->ik": [(20, 21, 2), (19, 21)],
}

ROWS = [
    *also_complex(
        *[call(np.matmul, X(*a), X(*b)) for a, b in MATMULS],
        *[call(np.einsum, text, *[X(*x) for x in shapes]) for text, shapes in EINSUMS.items()],
        *each([np.dot, np.inner], X(2, 2, 3), X(2, 3, 3)),
        *each([np.dot, np.vdot, np.inner, np.outer, np.vecdot, np.kron], X(3), X(3)),
        *each([np.vecdot, linalg.vecdot], X(3, 2), X(3, 1), axis=0),
        *each([np.cross, linalg.cross], X(2, 3), X(3)),
        call(np.matvec, X(2, 2, 3), X(3)),
        call(np.vecmat, X(4, 2), X(2, 3)),
        call(np.tensordot, X(2, 3, 4), X(4, 2, 2), ([-1, 0], [0, 2])),
        call(linalg.matrix_power, X(2, 3, 3, low=-1, high=1), 5),
    ),
    row(np.matmul, lambda a: [[1, 2, 3]] @ a @ np.arange(2), X(3, 2)),
    row(np.matmul, lambda a: (a.T @ a).sum() + (a @ a[0]).sum(), X(3, 2)),
    call(linalg.matmul, X(2, 3), X(3, 2)),
    *each([np.dot, np.inner, np.kron], X(), X(2, 3)),
    *each([np.dot, np.inner, np.vdot, np.outer, np.kron], X(2, 2), X(2, 2)),
    call(linalg.outer, X(2), X(3)),
    call(np.kron, X(2), X(2, 3)),
    call(np.vecdot, X(2, 3), X(3), keepdims=True),
    call(np.matvec, X(2, 3), X(4, 3)),
    call(np.tensordot, X(2, 3), X(2, 3)),
    call(np.tensordot, X(2), X(3), 0),
    call(linalg.tensordot, X(2, 3), X(3, 2), axes=1),
    call(np.cross, X(3, 2), X(2, 3), axisa=0, axisc=0),
    call(linalg.multi_dot, [X(2), X(2, 4), X(4, 3), X(3, 5), X(5)]),
    call(linalg.multi_dot, [X(4, 2), X(2, 4), X(4, 1)]),
    *[
        row(linalg.matrix_power, lambda a, n=n: linalg.matrix_power(a + 4 * np.eye(2), n), X(2, 2))
        for n in (-2, 0, 1)
    ],
    call(np.einsum, X(2, 3), [0, 1], X(3, 2), [1, 30], [30, 0]),
    call(np.einsum, X(2, 3), [..., 27], X(2), [1]),
    call(np.einsum, "ij,j", X(2, 3), [1, 2, 3], optimize=True, dtype=float, order="C"),
    row(np.einsum, through_a_diagonal, X(3, 3), X(3)),
]
