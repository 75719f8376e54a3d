"""Shapes, joins, patterns, and elements that are picked or written by position."""

import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view

import ufuncs as uf

from ..rows import X, also_complex, at, call, each, row

INDICES = np.array([[2, 0, 2], [-1, 1, 1]])
MASK = np.array([[True, False, True], [True, True, False]])


def _written_through(view):
    def function(x):
        view(x)[...] *= x.sum()
        return x

    return function


VIEWS = [
    *each([np.transpose, np.ravel, np.flip, np.fliplr, np.flipud, np.rot90, np.copy], X(2, 3)),
    *each([np.matrix_transpose, np.diagonal, np.unstack, np.ndarray.flatten], X(2, 3)),
    *also_complex(*each([np.real, np.imag, np.real_if_close], X(3))),
    call(np.reshape, X(2, 3), (3, 2), "F"),
    call(np.swapaxes, X(2, 3), 0, 1),
    call(np.moveaxis, X(2, 3, 2), 0, -1),
    call(np.rollaxis, X(2, 3, 2), 2),
    call(np.squeeze, X(2, 1)),
    call(np.expand_dims, X(2), 0),
    call(np.broadcast_to, X(3), (2, 3)),
    call(np.broadcast_arrays, X(3), X(2, 1), 1.0),
    call(np.astype, X(3), np.float64),
    call(sliding_window_view, X(5), 3),
    row(as_strided, lambda x: as_strided(x, (2, 3), x.strides * 2), X(4)),
    call(np.split, X(6), 3),
    call(np.split, ary=X(2, 5), indices_or_sections=[1, 1, 4], axis=1),
    *each([np.array_split, np.hsplit, np.vsplit, np.dsplit], X(2, 2, 2), [1]),
    call(np.atleast_1d, at(1.5)),
    call(np.atleast_2d, X(2), [X(), 1.0]),
    call(np.atleast_3d, X(2, 2)),
    row(np.split, _written_through(lambda x: np.split(x, 2)[1]), X(4)),
    row(np.rot90, _written_through(lambda x: np.rot90(x)[0]), X(2, 3)),
    row(np.atleast_2d, _written_through(np.atleast_2d), X(3)),
    call(np.meshgrid, X(2), X(3), np.arange(2)),
    call(np.meshgrid, X(2), X(3), indexing="ij", sparse=True, copy=False),
    row(np.trim_zeros, lambda x: np.trim_zeros(np.concatenate([[0], x, [0]])), X(3)),
]

JOINS = [
    *each([np.concatenate, np.stack, np.vstack, np.dstack], [X(2), np.ones(2, "f"), X(2)]),
    call(np.hstack, [X(2), at(1.5), [1, 2]]),
    call(np.hstack, (X(2, 1), X(2, 2))),
    call(np.vstack, X(2, 3)),
    call(np.column_stack, [X(2), X(2, 2), [1, 2]]),
    call(np.append, X(2, 2), at(1.5)),
    call(np.append, np.ones((1, 2)), X(2, 2), axis=0),
    call(np.block, [[X(2, 2), np.zeros((2, 1))], [X(2), X()]]),
    call(np.apply_along_axis, lambda v, k: np.outer(v, v)[k:], 1, X(2, 3, 2), 1),
    call(np.apply_along_axis, lambda v: np.sin(v).sum(), 0, X(2, 3)),
    call(np.apply_over_axes, np.sum, X(2, 3, 2), [0, 2]),
    *each([np.zeros_like, np.ones_like], X(2)),
    row(np.empty_like, lambda x: np.add(x, x, out=np.empty_like(x)), X(2)),
    call(np.full_like, X(2), X()),
    call(np.where, MASK, X(3), X(2, 1)),
]

PATTERNS = [
    call(np.tile, X(2, 3), 2).also_complex(),
    call(np.tile, X(2), (2, 1, 3)),
    call(np.tile, X(2), 0),
    call(np.repeat, X(2, 3), 2),
    call(np.repeat, X(2, 3), 2, 0),
    call(np.repeat, at(1.5), 3),
    call(np.ndarray.repeat, X(2, 3), [2, 0, 1], axis=-1),
    call(np.roll, X(2, 3), 2),
    call(np.roll, X(2, 3), -4, -1),
    call(np.pad, X(2), (0, 2), constant_values=1.5),
    call(np.take_along_axis, X(2, 20), INDICES[:, :1], -1),
    call(np.roll, X(3, 4), (1, -1), axis=(0, 1)),
    call(np.pad, X(2, 3), 1),
    call(np.pad, X(2, 3), ((1, 0), (2, 1)), constant_values=(3, 4)),
    call(np.pad, X(2, 2), (1, 2), constant_values=(X(), X())),
    *[call(np.pad, X(2, 3), (1, 4), mode) for mode in ("edge", "wrap", "reflect", "symmetric")],
    *[call(np.pad, X(2, 3), 1, mode) for mode in ("mean", "maximum", "median", "linear_ramp")],
    call(np.pad, X(3), 2, "reflect", reflect_type="odd"),
    call(np.diag, X(3), -1),
    call(np.diag, X(3, 4), k=1),
    call(np.diagflat, X(2, 2), 1),
    call(np.tril, X(2, 3, 3), -1),
    call(np.triu, X(3)),
    call(np.trace, X(3, 3)).also_complex(),
    call(uf.trace, X(2, 3, 4), 1, 2, 1),
    call(uf.trace, X(2, 2), 10**30),
]

PICKS = [
    call(np.take, X(2, 3), INDICES).also_complex(),
    call(np.take, X(2, 3), [5, -4], 1, None, "wrap"),
    call(np.take, X(40, 2), np.array([3, 3]), 0),
    call(np.take, X(3), 1),
    call(np.take, X(3), []),
    call(uf.take, X(3, 2), INDICES, axis=0, mode="clip"),
    call(np.take_along_axis, X(2, 3), INDICES, 1),
    call(np.take_along_axis, X(2, 3), INDICES[0], None),
    call(np.compress, [True, False, True], X(2, 4), 1),
    call(np.ndarray.compress, X(2, 3), [0, 1], axis=0),
    call(np.extract, MASK, X(2, 3)),
    call(np.delete, X(2, 4), [0, -1], 1),
    call(np.delete, X(2, 3), slice(1, None, 2)),
    call(np.insert, X(2, 3), 1, X(2), axis=1),
    call(np.insert, np.ones(3), [0, 3, 3], at(1.5)),
    call(np.resize, X(2, 2), (3, 3)),
    call(np.resize, X(0), 2),
    call(np.choose, INDICES, [X(3), 1.0, X(2, 1)], mode="wrap"),
    call(np.choose, [1, 0, 1], X(2, 3)),
    call(np.select, [MASK, MASK[::-1] & MASK[0]], [X(3), 2.0], X()),
    call(np.select, [MASK[0]], [X(3)]),
    row(np.piecewise, lambda x: np.piecewise(x, [x < -1, x > 1], [np.sin, 2.0, np.exp]), X(8)),
]

WRITES = [
    call(np.put, X(2, 3), [0, 4, -2], X(2)).also_complex(),
    call(np.put, X(3), [7, -1], 0.0, mode="clip"),
    call(np.ndarray.put, X(3), 4, X(), "wrap"),
    call(np.putmask, X(2, 3), MASK, X(4)),
    call(np.place, X(2, 3), MASK, X(3)),
    call(np.put_along_axis, X(2, 3), INDICES[:, :2], X(2, 1), 1),
    call(np.put_along_axis, X(2, 3), INDICES[0], X(3), None),
    call(np.fill_diagonal, X(3, 4), X(2)),
    call(np.fill_diagonal, X(5, 2), X(), wrap=True),
    call(np.fill_diagonal, X(5, 2), 0),
    call(np.fill_diagonal, X(2, 2, 2), X(2)),
    call(np.copyto, X(2, 3), X(3), where=MASK),
    call(np.copyto, X(3), 2),
    call(np.ndarray.fill, X(3), X()),
]

ROWS = [*VIEWS, *JOINS, *PATTERNS, *PICKS, *WRITES]
