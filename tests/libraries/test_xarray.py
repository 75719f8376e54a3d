"""xarray keeps its dimensions and coordinates."""

import dask
import numpy as np
import pytest
import xarray as xr

import ufuncs as uf
from ufuncs import gradients

from ..support.compare import assert_same, case
from .cases import as_tuple, assert_close, bump, differentiable, elementwise, gufuncs, normal, polar

pytestmark = pytest.mark.once

COORDS = {"city": ["b", "c", "a"], "year": [2003, 2001, 2002]}


def grid(values):
    return xr.DataArray(values, COORDS, ["city", "year"], "rain")


def test_every_elementwise_ufunc():
    for ufunc, operands in elementwise((3, 3)):
        first, *others = map(grid, operands)
        got = ufunc(first, *(x.T.sortby("year") for x in others))
        with case(ufunc):
            for result, want in zip(as_tuple(got), as_tuple(ufunc(*operands)), strict=True):
                xr.testing.assert_identical(result, grid(want))


def test_vjp_of_every_elementwise_ufunc_goes_by_name():
    g = normal((3, 3))
    for ufunc, (first, *others) in differentiable((3, 3)):
        labelled = [grid(first).T, *(grid(x).isel(year=0, drop=True) for x in others)]
        got = gradients.vjp(ufunc, grid(g), *labelled)
        want = gradients.vjp(ufunc, g.T, first.T, *(x[:, 0] for x in others))
        with case(ufunc):
            for x, gradient, values in zip(labelled, got, want, strict=True):
                assert (gradient is None) == (values is None)
                if values is not None:
                    xr.testing.assert_identical(gradient, x.copy(data=values))


def test_vjp_of_an_outer_product():
    x, y = xr.DataArray([1.0, 2], dims="i", attrs={"units": "m"}), xr.Variable("j", [3.0, 4, 5])
    dx, dy = gradients.vjp(uf.multiply, xr.DataArray([1.0, 10], dims="i"), x, y)
    xr.testing.assert_identical(dx, xr.DataArray([12.0, 120], dims="i"))
    xr.testing.assert_identical(dy, xr.Variable("j", [21.0] * 3))
    scalar, bare = gradients.vjp(uf.multiply, 1.0, x.sum(), 2.0)
    assert (type(scalar), scalar, type(bare), bare) == (xr.DataArray, 2, np.ndarray, 3)
    assert_same(gradients.vjp(uf.square, x, np.ones(2))[0], [2.0, 4])


def test_vjp_aligns_as_the_forward_call_does():
    x = xr.DataArray(np.float32([1, 2, 3]), {"t": [10, 20, 30]})
    y = xr.DataArray([4.0, 5, 6], {"t": [30, 40, 10]})
    for g in [xr.DataArray([100.0, 1], {"t": [30, 10]}), np.array([1.0, 100])]:
        dx, dy = gradients.vjp(uf.multiply, g, x, y)
        xr.testing.assert_identical(dx, x.copy(data=[6, 0, 400]))
        xr.testing.assert_identical(dy, y.copy(data=[300, 0, 1]))
        assert dx.dtype == np.float32


def test_vjp_refuses_what_has_no_one_meaning():
    x = grid(normal((3, 3)))
    for g, y in [(x[:2], x), (x[:1], x), (x, x[:2])]:
        with pytest.raises(ValueError, match="align them"):
            gradients.vjp(uf.multiply, g, x, y)
    with xr.set_options(arithmetic_join="outer"), pytest.raises(ValueError, match="cannot align"):
        gradients.vjp(uf.multiply, 1.0, x, x[:2])
    with pytest.raises(ValueError, match="dimensions"):
        gradients.vjp(uf.exp, x, x[0])
    with pytest.raises(TypeError, match="Dataset"):
        gradients.vjp(uf.exp, 1.0, x.to_dataset())
    with pytest.raises(TypeError, match="DataFrame"):
        gradients.vjp(uf.add, 1.0, x, x.to_pandas())


def test_gufuncs_go_through_apply_ufunc():
    for gufunc, (x, *others) in gufuncs():
        with pytest.raises((NotImplementedError, TypeError), match="apply_ufunc"):
            gufunc(xr.DataArray(x), *others)
        with pytest.raises(TypeError, match="apply_ufunc"):
            gradients.vjp(gufunc, 1.0, xr.DataArray(x), *others)
    x = grid(normal((3, 3)))
    y = xr.apply_ufunc(uf.softmax, x, input_core_dims=[["city"]], output_core_dims=[["city"]])
    xr.testing.assert_allclose(y.T, np.exp(x) / np.exp(x).sum("city"), rtol=1e-14)
    cores = {"input_core_dims": [["city"]], "output_core_dims": [["city"]]}
    lazy = xr.apply_ufunc(uf.softmax, x.chunk(2), dask="allowed", **cores)
    assert dask.is_dask_collection(lazy)
    xr.testing.assert_identical(lazy.compute(), y)


def test_take_moves_the_labels_with_the_elements():
    x = grid(normal((3, 3)))
    taken = uf.take(x, [5, 0, 0], 1, mode="wrap")
    xr.testing.assert_identical(taken, x.sel(year=[2002, 2003, 2003]))
    xr.testing.assert_identical(uf.take(x[0], -1), x.sel(city="b", year=2002))
    assert_same(uf.take(x, [[8, 0]]), np.take(x.data, [[8, 0]]))
    out = np.empty(3)
    assert uf.take(x[0], [2, 1, 0], out=out) is out
    assert_same(out, x.data[0, ::-1])
    dx, _ = gradients.vjp(uf.take, taken.T, x, [5, 0, 0], axis=1, mode="wrap")
    xr.testing.assert_identical(dx, x * [2, 0, 1])
    with pytest.raises(ValueError, match="align"):
        gradients.vjp(uf.take, x, x, [5, 0, 0], axis=1, mode="wrap")


def test_trace_clip_and_round():
    x = xr.DataArray(normal((3, 4, 3)), {"run": list("wxyz")}, ["i", "run", "j"])
    traces = uf.trace(x, 1, 2, 0)
    xr.testing.assert_allclose(traces, x[1, :, 0] + x[2, :, 1], rtol=1e-15)
    (dx,) = gradients.vjp(uf.trace, traces, x, offset=1, axis1=2, axis2=0)
    want = xr.DataArray(np.eye(3, k=-1), dims=["i", "j"]) * traces
    xr.testing.assert_identical(dx, want.transpose(*x.dims))
    xr.testing.assert_identical(uf.clip(x, traces, None), x.clip(traces))
    xr.testing.assert_identical(gradients.vjp(uf.clip, 1.0, x, traces, None)[0], 1.0 * (x > traces))
    xr.testing.assert_identical(uf.round(x, 1), x.round(1))
    assert uf.round(xr.Dataset({"huge": 3e305}), 4).huge == 3e305


def test_dask_within_stays_lazy():
    def everything(x):
        return [
            *polar(x, x.T),
            *gradients.vjp(bump, x.T[:2], x, x[0, 1::-1]),
            *gradients.vjp(uf.trace, 1.0, x),
            gradients.vjp(uf.take, x[[2, 0]], x, [2, 0], axis=0)[0],
            gradients.unbroadcast(x, 3),
            *(uf.gelu(x), uf.take(x, [2, 0], 0), uf.trace(x), uf.clip(x, 0, 1), uf.round(x, 1)),
        ]

    x = grid(normal((3, 3)))
    with dask.config.set(scheduler=lambda *_, **__: pytest.fail("a Dask array was computed")):
        lazy = everything(x.chunk(2))
    assert all(map(dask.is_dask_collection, lazy))
    for got, want in zip(dask.compute(*lazy, scheduler="sync"), everything(x), strict=True):
        assert getattr(got, "dims", None) == getattr(want, "dims", None)
        assert_close(got, want)
