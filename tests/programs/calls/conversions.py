"""Constructors and conversions, an array's methods, and what is refused."""

import io

import numpy as np

from ..rows import X, at, call, each, row

CONVERSIONS = [
    *each([np.array, np.asarray, np.asanyarray, np.asarray_chkfinite], [X(2), [1, X()]]),
    *each([np.ascontiguousarray, np.asfortranarray], X(2, 3)),
    call(np.require, X(2, 3), requirements="F"),
    call(np.full, (2, 3), X(3)),
    row(np.fromiter, lambda x: np.fromiter((v * v for v in x), float), X(3)),
    row(np.fromfunction, lambda x: np.fromfunction(lambda i, j: i * x + j, (2, 3)), X()),
    row(np.vectorize, lambda x: np.vectorize(lambda v: v * v if v > 0 else -v)(x), X(3)),
    call(np.ix_, X(2), X(3)),
]

METHODS = [
    *each([np.ndarray.copy, np.ndarray.view, np.ndarray.tolist, np.ndarray.transpose], X(2, 2)),
    *each([np.ndarray.conj, np.ndarray.conjugate, np.ndarray.squeeze, np.ndarray.ravel], X(2, 1)),
    *each([np.ndarray.sum, np.ndarray.mean, np.ndarray.min, np.ndarray.std], X(2, 3), 0),
    *each(
        [np.ndarray.cumsum, np.ndarray.cumprod, np.ndarray.diagonal, np.ndarray.trace], X(2, 3), 1
    ),
    *each([np.ndarray.argmax, np.ndarray.argmin, np.ndarray.argsort], X(2, 3), 1),
    *each([np.ndarray.any, np.ndarray.all, np.ndarray.nonzero], X(3)),
    *each([np.ndarray.item, np.ndarray.take, np.ndarray.argpartition], X(3), 1),
    *each([np.ndarray.reshape, np.ndarray.swapaxes], X(2, 1), 1, -1),
    call(np.ndarray.astype, X(2), float),
    call(np.ndarray.to_device, X(2), "cpu"),
    call(np.ndarray.dot, X(2, 3), X(3)),
    call(np.ndarray.searchsorted, at([0, 1, 2]), 0.5),
    call(np.ndarray.choose, np.array([1, 0]), [X(2), X(2)]),
]


def _saved_and_loaded(save):
    def function(x):
        file = io.BytesIO()
        save(file, x)
        file.seek(0)
        loaded = np.load(file)
        return loaded if save is np.save else loaded["arr_0"]

    return row(save, function, X(2))


REFUSED = [
    call(np.asmatrix, X(2, 2)),
    call(np.bmat, [[X(1, 1), X(1, 1)]]),
    call(np.frombuffer, X(2)),
    call(np.from_dlpack, X(2)),
    row(np.frompyfunc, lambda x: np.frompyfunc(abs, 1, 1)(x).astype(float), X(2)),
    *map(_saved_and_loaded, (np.save, np.savez, np.savez_compressed)),
    call(np.ndarray.resize, X(2), 3, refcheck=False),
    row(np.ndarray.byteswap, lambda x: x.byteswap().byteswap(), X(2)),
    call(np.ndarray.setflags, X(2), write=False),
    call(np.ndarray.getfield, X(2), float),
    call(np.ndarray.setfield, X(2), 1.0, float),
]

ROWS = [*CONVERSIONS, *METHODS, *[x.refused() for x in REFUSED]]
