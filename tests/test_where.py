"""The condition of `where` counts by its truth, and takes no part in promotion or casting."""

import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients
from ufuncs._operators.dtypes import ALL

from .support.compare import assert_same

X, Y = np.arange(1, 5, dtype=np.float32), np.float32(-1)
CONDITIONS = [
    *(np.array([0, 2, 0, 1], code) for code in [*ALL, ">i4"]),
    np.array([-0.0, np.nan, 5e-324, -np.inf]),
    np.array([0, 256, 2**32, -1]),
    [0, 2, 0.5, 0],
    [True, False, False, True],
    *[True, 0, 3, 0.0, 0.5, np.float16(0), np.int8(-1), np.array(2.0)],
]


@pytest.mark.parametrize("condition", [*CONDITIONS, np.longdouble([0, 2, 0, 1]), 1j], ids=repr)
def test_condition_of_any_numeric_dtype(condition):
    want, out = np.where(condition, X, Y), np.empty_like(X)
    assert_same(uf.where(condition, X, Y), want)
    assert uf.where(condition, X, Y, out=out, casting="no") is out
    assert_same(out, want)


@pytest.mark.parametrize("condition", CONDITIONS, ids=repr)
def test_gradients_follow_the_truth_of_the_condition(condition):
    want = np.where(condition, X, Y)
    dcondition, dx, dy = gradients.vjp(uf.where, 1.0, condition, X, Y)
    assert dcondition is None
    assert_same(dx, np.where(want > 0, np.float32(1), 0))
    assert_same(dy, np.float32(np.sum(want < 0)))


@pytest.mark.parametrize("condition", [np.ones(4, bool), np.ones(4)], ids=["bool", "float"])
def test_other_operands_keep_the_casting_rule(condition):
    with pytest.raises(TypeError, match="same_kind"):
        uf.where(condition, X, Y, dtype=np.int32)
    with pytest.raises(TypeError, match="safe"):
        uf.where(condition, X, np.zeros(4), dtype=np.float32, casting="safe")


def test_condition_that_is_not_a_number_is_refused():
    with pytest.raises(TypeError, match="where"):
        uf.where(np.array(["yes"]), X, Y)


def test_condition_keeps_its_mask():
    result = uf.where(np.ma.array([0, 2, 3, 0], mask=[0, 0, 1, 0]), X, Y)
    assert result.tolist() == [-1, 2, None, -1]


def test_condition_in_another_librarys_array():
    pandas = pytest.importorskip("pandas")
    result = uf.where(pandas.Series([0, 2, 3, 0], index=list("abcd")), X, Y)
    assert result.to_dict() == {"a": -1, "b": 2, "c": 3, "d": -1}
