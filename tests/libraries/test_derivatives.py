"""`jvp`, `where=` and higher gradients on other libraries' arrays, against those on plain ones."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import ufuncs as uf
from ufuncs import gradients

from .cases import assert_close, bump, gufuncs, normal

pytestmark = pytest.mark.once

WRAPPERS = {
    "dask": lambda x: da.from_array(x, 2),
    "masked": np.ma.array,
    "pandas": pd.Series,
    "xarray": xr.DataArray,
}


@pytest.mark.parametrize("library", WRAPPERS)
@pytest.mark.parametrize("op", [uf.multiply, bump, gradients.tanh_grad], ids=str)
def test_elementwise(library, op):
    wrap, (g, x, selected) = WRAPPERS[library], (normal(5, 1), normal(5, 2), normal(5, 3) > 0)
    got = gradients.jvp(op, (wrap(g), 2.0), wrap(x), 0.3)
    assert type(got) is type(wrap(x))
    assert_close(got, gradients.jvp(op, (g, 2.0), x, 0.3))
    x[~selected] = np.nan
    want = gradients.vjp(op, g, x, 0.3, where=selected)
    found = gradients.vjp(op, wrap(g), wrap(x), 0.3, where=wrap(selected))
    for got, wanted in zip(found, want, strict=True):
        assert_close(got, wanted)
    got = gradients.jvp(op, (wrap(g), None), wrap(x), 0.3, where=wrap(selected))
    assert_close(got, want[0])


@pytest.mark.parametrize("library", WRAPPERS)
def test_take(library):
    wrap, t = WRAPPERS[library], normal(5)
    got = gradients.jvp(uf.take, (t, None), wrap(normal(5, 1)), [3, 0])
    assert type(got) is type(wrap(t))
    assert_close(got, t[[3, 0]])


def test_gufuncs_stay_lazy():
    for op, (x, *others) in gufuncs():
        g, lazy, held = (
            normal(np.shape(op(x, *others)), 1),
            da.from_array(x, 2),
            [None] * len(others),
        )
        kernel = gradients.of(op)[0]
        calls = [
            lambda x: gradients.jvp(op, (x, *held), x, *others),  # noqa: B023
            lambda x: gradients.vjp(kernel, x, g, x, *others)[0],  # noqa: B023
            lambda x: gradients.of(kernel)[1](x, g, x, *others),  # noqa: B023
        ]
        for call in calls:
            assert isinstance(call(lazy), da.Array)
            assert_close(call(lazy), call(x))


def test_tangents_follow_their_operands_labels():
    x = xr.DataArray(normal((2, 3)), {"city": ["a", "b"], "year": [1, 2, 3]})
    scale = xr.DataArray([2.0, 3.0], {"city": ["b", "a"]})
    got = gradients.jvp(uf.multiply, (None, np.array([1.0, 0.0])), x, scale)
    xr.testing.assert_equal(got, x * [[0], [1]])
    xr.testing.assert_equal(gradients.jvp(uf.add, (x.T[::-1], None), x, scale), x)
    with pytest.raises(ValueError, match="labels"):
        gradients.jvp(uf.exp, (x[:, :2],), x)

    first, second = pd.Series([1.0, 2.0], ["a", "b"]), pd.Series([3.0, 4.0], ["b", "a"])
    got = gradients.jvp(uf.multiply, (first[::-1], np.array([1.0, 0.0])), first, second)
    assert got.to_dict() == {"a": 4, "b": 8}
    with pytest.raises(ValueError, match="labels"):
        gradients.jvp(uf.exp, (first.set_axis(["a", "c"]),), first)


def test_a_missing_value_has_no_tangent():
    x = np.ma.array([1.0, 2.0], mask=[False, True])
    assert gradients.jvp(uf.square, (1.0,), x).tolist() == [2, None]
    assert gradients.jvp(uf.take, (np.ones(2), None), x, [1, 0]).tolist() == [None, 1]
    assert gradients.jvp(uf.square, (1.0,), pd.Series([1, None], dtype="Float64"))[1] is pd.NA


@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: da.from_array(x, 1, asarray=False)])
def test_a_tangent_is_masked_as_the_result_is(wrap):
    def listed(x):
        return (x.compute() if isinstance(x, da.Array) else x).tolist()

    x, y = wrap(np.ma.array([-1.0, 2])), wrap(np.ma.array([0.0, 5], mask=[1, 0]))
    assert listed(gradients.jvp(np.log, (1.0,), x)) == [None, 0.5]
    assert listed(gradients.jvp(np.where, (None, 1.0, y), [True, False], x, y)) == [1, 5]


def test_a_tangent_has_the_dtype_of_its_columns():
    gapped = pd.Series([None, 5], dtype="Float32")
    got = gradients.jvp(np.where, (None, 1.0, np.ones(2)), [True, False], 2.0, gapped)
    assert (got.tolist(), got.dtype) == ([1, 1], "Float32")
    frame = pd.DataFrame({"a": np.float32([0]), "b": [0.0]})
    pd.testing.assert_frame_equal(gradients.jvp(np.exp, (1.0,), frame), frame + 1)
    with pytest.raises(TypeError, match="not a float"):
        gradients.jvp(np.exp, (1.0,), frame.astype(int))
    with pytest.raises(TypeError, match="jvp of softmax takes no labelled"):
        gradients.jvp(uf.softmax, (1.0,), xr.DataArray(np.ones((2, 2))), axis=0)
