"""pandas' Arrow columns keep their exact values, their dtypes and their missing values."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import ufuncs as uf
from ufuncs import gradients

from ..support.compare import assert_same, case
from .cases import FUSED, as_tuple, differentiable, elementwise, without_selections

pytestmark = pytest.mark.once

BIG = 2**53 + 1


def column(values, dtype="int64"):
    return pd.Series([*values, None], dtype=f"{dtype}[pyarrow]")


def assert_column(got, want):
    """The values of a NumPy array, and then a missing one."""
    assert_series_equal(got, column(want.tolist(), want.dtype), check_exact=True)


@pytest.mark.parametrize("dtype", ["int64", "uint64"])
@pytest.mark.parametrize(
    "function",
    [
        lambda xp, x: xp.clip(x, 2, 2**62),
        lambda xp, x: xp.clip(x, 2, None),
        lambda xp, x: xp.clip(x, None, x),
        lambda xp, x: xp.round(x),
        lambda xp, x: xp.minimum(x, x),
        lambda xp, x: xp.fmod(x, 10),
        lambda xp, x: xp.right_shift(x, 0),
        lambda xp, x: xp.floor(x),
        lambda xp, x: xp.add(x, x, dtype=np.int64, casting="unsafe"),
    ],
)
def test_integers_stay_exact(function, dtype):
    x, want = column([BIG, 1], dtype), function(np, np.array([BIG, 1], dtype))
    assert_column(function(uf, x), want)
    assert_column(function(uf, x.to_frame())[0].rename(None), want)


@pytest.mark.parametrize("dtype", ["int8", "uint16", "float16", "float32"])
def test_narrow_dtypes_stay_narrow(dtype):
    x = column([14.0, 26.0], dtype)
    assert_column(uf.clip(x, 20, None), np.array([20, 26], dtype))
    assert_column(uf.clip(x, 0, 20), np.array([14, 20], dtype))
    assert_column(uf.round(x, -1), np.array([10, 30], dtype))
    if "int" in dtype:
        assert_column(uf.clip(x, -999, 99_999), np.array([14, 26], dtype))


def test_take_stays_exact():
    x = column([BIG])
    assert uf.take(x, column([0]).dropna()).tolist() == [BIG]
    assert uf.take(x.array, [2, 1], mode="wrap").equals(x.array)
    assert_frame_equal(uf.take(x.to_frame(), [0, 1], axis=-2), x.to_frame())
    assert uf.take(x.to_frame(), [0, 1]).tolist() == [BIG, pd.NA]
    assert uf.take(x, [[0], [1]]).tolist() == [[BIG], [pd.NA]]
    assert uf.take(x, 0) == np.int64(BIG)
    assert uf.take(x, 1) is pd.NA


def test_our_own_ufuncs_give_what_they_give_for_arrays():
    for ufunc, operands in elementwise(6, "f"):
        # A fused formula has the dtypes of Arrow's own operators.
        if ufunc.__name__ not in vars(np) and ufunc not in FUSED[:3]:
            got = as_tuple(ufunc(*(column(x.tolist(), x.dtype) for x in operands)))
            with case(ufunc):
                for result, want in zip(got, as_tuple(ufunc(*operands)), strict=True):
                    assert_column(result, want)


def test_a_missing_value_is_a_nan_as_it_is_to_numpy():
    for x in [column([1]), column([1.0], "float32")]:
        assert_series_equal(uf.isnan(x), np.isnan(x))


def test_gradients_have_the_dtype_of_their_column():
    for ufunc, operands in without_selections(differentiable(6, "f")):
        got = gradients.vjp(ufunc, 1.0, *(column(x.tolist(), x.dtype) for x in operands))
        with case(ufunc):
            for gradient, want in zip(got, gradients.vjp(ufunc, 1.0, *operands), strict=True):
                if want is not None:
                    assert_column(gradient, want)
    x = pd.DataFrame({"a": column([3.0], "float32"), "b": column([3.0], "float64")})
    assert_frame_equal(gradients.vjp(uf.square, 0.5, x)[0], x)
    assert_column(gradients.vjp(uf.take, 1.0, x.a, [0, 0])[0].rename(None), np.float32([2]))
    assert_same(gradients.vjp(uf.multiply, 1.0, x.a, np.float32(2))[1], np.float32(3))
