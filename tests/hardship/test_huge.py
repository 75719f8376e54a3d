"""More than 2**31 elements. One array of bytes takes memory; the rest are views or untouched."""

import numpy as np
import pytest

import ufuncs as uf

ROW = 2**16 + 1
COUNT = (2**15 + 1) * ROW
PLACES = np.array([0, 2**31 - 1, 2**31, COUNT - 1])

pytestmark = [pytest.mark.once, pytest.mark.unsanitized]


def test_elementwise_calls_methods_take_and_trace():
    x = np.zeros(COUNT, np.uint8)
    matrix = x.reshape(-1, ROW)
    uf.add.at(x, PLACES, np.arange(1, 5, dtype=np.uint8))
    uf.add(x, 10, out=x)
    uf.add(matrix, np.full(ROW, 20, np.uint8), out=matrix)
    uf.add(x, 40, out=x, where=np.broadcast_to(True, COUNT))
    assert x[PLACES].tolist() == uf.take(x, PLACES).tolist() == [71, 72, 73, 74]
    assert (x.min(), uf.maximum.reduce(x)) == (70, 74)
    assert uf.maximum.reduceat(x, np.array([1, 2**31 + 1])).tolist() == [73, 74]
    assert uf.maximum.reduce(matrix, 0)[-1] == uf.maximum.reduce(matrix, 1)[-1] == 74
    assert uf.trace(matrix, ROW - len(matrix)) == 70 * len(matrix) + 4

    halves = np.zeros(COUNT, np.float16)
    halves[PLACES] = 1
    uf.fuse(lambda x: x > 0)(halves, out=x.view(bool))
    assert np.count_nonzero(x) == x[PLACES].sum() == 4


def test_sums_count_every_element():
    assert uf.add.reduce(np.broadcast_to(np.int64(1), COUNT)) == COUNT
    assert uf.logsumexp(np.broadcast_to(np.float32(0), COUNT)) == pytest.approx(np.log(COUNT), 2e-7)
