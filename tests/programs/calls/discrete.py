"""Functions with no derivative to give."""

import io

import numpy as np

from ..rows import X, call, each, row


def _saved(x):
    file = io.StringIO()
    np.savetxt(file, x)
    return len(file.getvalue())


def _as_number(function, *arguments):
    return row(function, lambda x: len(str(function(x, *arguments))), X(2, 2))


ROWS = [
    *each([np.argmax, np.argmin, np.nanargmax, np.nanargmin, np.argsort], X(2, 3), axis=1),
    call(np.argpartition, X(5), 2),
    call(np.lexsort, (X(4), X(4))),
    call(np.searchsorted, [-1, 0, 1], X(4)),
    call(np.digitize, X(4), [-1, 0, 1]),
    *each([np.isclose, np.allclose, np.array_equal, np.array_equiv, np.isin], X(3), X(3)),
    row(np.array_equal, lambda x: np.array_equal(x, x.copy()), X(3)),
    row(np.isin, lambda x: np.isin(x, x[:2], invert=True), X(3)),
    *each([np.isneginf, np.isposinf, np.iscomplex, np.isreal, np.any, np.all], X(3)),
    *[
        row(f, lambda x, f=f: f(np.maximum(x, 0)), X(2, 3))
        for f in (np.nonzero, np.flatnonzero, np.argwhere, np.count_nonzero, np.all)
    ],
    row(np.any, lambda x: np.any(np.maximum(x, 0), axis=1), X(4, 1)),
    *each([np.diag_indices_from, np.tril_indices_from, np.triu_indices_from], X(2, 2)),
    *each([np.shape, np.ndim, np.size, np.iscomplexobj, np.isrealobj], X(2, 2)),
    *[row(f, lambda x, f=f: f(x, x[1:]), X(3)) for f in (np.may_share_memory, np.shares_memory)],
    call(np.can_cast, X(2), np.float32),
    *map(_as_number, (np.common_type, np.min_scalar_type, np.result_type)),
    *map(_as_number, (np.array2string, np.array_repr, np.array_str)),
    row(np.savetxt, _saved, X(2)),
]
