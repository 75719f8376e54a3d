"""Dask arrays stay lazy, and compute to what the eager call gives."""

import dask
import dask.array as da
import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from ..support.compare import assert_same, case
from .cases import (
    as_tuple,
    assert_close,
    bump,
    differentiable,
    elementwise,
    gufuncs,
    normal,
    polar,
)

pytestmark = pytest.mark.once


@pytest.fixture(autouse=True)
def _nothing_is_computed():
    def refuse(*_, **__):
        pytest.fail("a Dask array was computed")

    with dask.config.set(scheduler=refuse):
        yield


def lazy(x, chunks=3):
    return da.from_array(x, chunks, asarray=False) if isinstance(x, np.ndarray) else x


def computed(*arrays):
    return dask.compute(*arrays, scheduler="sync")


def assert_computes_to(got, want, compare=assert_close):
    got, want = as_tuple(got), as_tuple(want)
    for promise, value, expected in zip(got, computed(*got), want, strict=True):
        if expected is None:
            assert promise is None
        else:
            assert isinstance(promise, da.Array)
            assert (promise.shape, promise.dtype) == (expected.shape, expected.dtype)
            compare(value, expected)


def assert_vjp_is_lazy(op, g, operands, lazies, **keywords):
    got = gradients.vjp(op, *lazies, **keywords)
    assert_computes_to(got, gradients.vjp(op, g, *operands, **keywords))
    for x, gradient in zip(lazies[1:], got, strict=True):
        if isinstance(x, da.Array) and gradient is not None:
            assert gradient.chunks == x.chunks


def test_the_scheduler_notices():
    with pytest.raises(pytest.fail.Exception, match="computed"):
        np.asarray(da.ones(3))


def test_every_elementwise_ufunc():
    for ufunc, operands in elementwise(5, "f"):
        with case(ufunc):
            assert_computes_to(ufunc(*map(lazy, operands)), ufunc(*operands), assert_same)


def test_vjp_of_every_elementwise_ufunc():
    g = normal((4, 2))
    for ufunc, operands in differentiable((4, 2), "f"):
        operands[1:] = [x[0] for x in operands[1:]]
        with case(ufunc):
            assert_vjp_is_lazy(ufunc, g, operands, [lazy(x) for x in (g, *operands)])


@pytest.mark.parametrize("op", [uf.multiply, np.hypot, bump])
def test_one_lazy_input_makes_every_gradient_lazy(op):
    for inputs in [
        (normal((4, 5)), normal((4, 1), 1, "f"), normal(5, 2, "f")),
        (2.0, normal(5, 1, "f"), 0.3),
        (np.array(2.0), np.array(0.5), np.arange(5)),
    ]:
        for k in [k for k, x in enumerate(inputs) if isinstance(x, np.ndarray)]:
            lazies = [*inputs[:k], lazy(inputs[k]), *inputs[k + 1 :]]
            with case(inputs, k):
                assert_vjp_is_lazy(op, inputs[0], inputs[1:], lazies)
                assert_vjp_is_lazy(op, inputs[0], inputs[1:], lazies, wrt=(1,))


def test_several_results():
    x, y = normal((4, 5), 0, "f"), normal(5, 1, "f")
    for operands in [(x, 0.5), (x, y.tolist()), (x, np.float32(2)), (np.array(3), 4)]:
        got = polar(lazy(operands[0]), operands[1])
        assert_computes_to(got, polar(*operands), assert_same)
    assert_computes_to(polar(lazy(x, 2), lazy(y)), polar(x, y), assert_same)
    positive = lazy(y)[lazy(y) > 0]
    assert_same(computed(polar(positive, 1)[0])[0], polar(y[y > 0], 1)[0])
    with pytest.raises(TypeError, match="no `out`"):
        polar(lazy(x), 1, None, lazy(x))


def test_several_results_come_from_one_pass():
    reads = []
    x = da.ones(6, chunks=3).map_blocks(lambda x: reads.append(1) or x, meta=np.empty(0))
    computed(*polar(x, 1))
    assert len(reads) == 2


def test_fused_ufuncs_of_one_name_are_told_apart():
    x = da.ones(2)
    scaled = [uf.fuse(lambda x, *, k=k: x * k) for k in (2, 3)]
    assert [y[0] for y in computed(*(f(x) for f in scaled))] == [2, 3]


def test_every_gufunc_with_its_gradients():
    for gufunc, operands in gufuncs("f"):
        with case(gufunc):
            result = gufunc(*operands)
            g = normal(result.shape, 3, "f")
            for lazies in [[lazy(x, 4) for x in operands], [lazy(operands[0], 4), *operands[1:]]]:
                assert_computes_to(gufunc(*lazies), result)
                assert_vjp_is_lazy(gufunc, g, operands, [g, *lazies])
            assert_vjp_is_lazy(gufunc, 1.0, operands, [1.0, *lazies])
            for gradient in filter(None, gradients.of(gufunc)):
                assert_computes_to(gradient(lazy(g), *operands), gradient(g, *operands))


@pytest.mark.parametrize(
    ("gufunc", "others", "keywords"),
    [
        (uf.softmax, (), {"axis": 0}),
        (uf.logsumexp, (), {"axis": 1}),
        (uf.logsumexp, (), {"axis": 0, "keepdims": True}),
        (uf.logsumexp, (), {"axis": -2, "keepdims": True}),
        (uf.softmax, (), {"axes": [0, 1]}),
        (uf.rms_norm, (normal(5), 0.1), {"axes": [1, 0, (), 1]}),
        (uf.trace_offset, (-1,), {"axes": [(2, 0), ()]}),
    ],
)
def test_gufuncs_along_other_axes(gufunc, others, keywords):
    x = normal((4, 5, 6))
    result = gufunc(x, *others, **keywords)
    assert_computes_to(gufunc(lazy(x), *others, **keywords), result)
    g = normal(result.shape, 1)
    assert_vjp_is_lazy(gufunc, g, (x, *others), [lazy(g), lazy(x), *others], **keywords)


def test_gufunc_on_an_unknown_number_of_rows():
    x = normal((5, 2))
    chosen = lazy(x)[lazy(x)[:, 0] > 0]
    assert_same(computed(uf.softmax(chosen))[0], uf.softmax(x[x[:, 0] > 0]))


def test_gufunc_dtypes():
    x = normal((4, 5), 0, "f")
    assert_computes_to(uf.softmax(lazy(x), dtype=float), uf.softmax(x, dtype=float))
    assert_computes_to(gradients.logsumexp_grad(2.0, lazy(x)), gradients.logsumexp_grad(2.0, x))
    with pytest.raises(TypeError, match="no `out`"):
        uf.softmax(lazy(x), out=x)


@pytest.mark.parametrize("axis", [None, 0, 1])
@pytest.mark.parametrize(
    ("indices", "mode"),
    [([[3, -1], [0, 3]], "raise"), ([9, -7, 1, 1], "wrap"), (77, "clip"), ([], "raise")],
)
def test_take(axis, indices, mode):
    a, indices = normal((4, 5), 0, "f"), np.array(indices, int)
    want = np.take(a, indices, axis, mode=mode)
    g = normal(want.shape, 1, "f")
    for operands in [(lazy(a), indices), (a, lazy(indices, 1)), (lazy(a), lazy(indices))]:
        assert_computes_to(uf.take(*operands, axis, mode=mode), want, assert_same)
        assert_vjp_is_lazy(uf.take, g, (a, indices), [g, *operands], axis=axis, mode=mode)
    assert_vjp_is_lazy(uf.take, g, (a, indices), [lazy(g), a, indices], axis=axis, mode=mode)


@pytest.mark.parametrize("stray", [np.array([0, 5]), np.array([-6]), np.uint64([2**64 - 1])])
def test_lazy_index_out_of_bounds(stray):
    a, indices = normal(5), lazy(stray)
    for result in [
        uf.take(lazy(a), indices),
        uf.take(a, indices),
        gradients.vjp(uf.take, 1.0, a, indices)[0],
    ]:
        with pytest.raises(IndexError, match="out of bounds"):
            computed(result)
    with pytest.raises(TypeError, match="must be integers"):
        uf.take(a, lazy(a))


def test_take_with_indices_of_unknown_number():
    a = normal(9)
    for table in [a, lazy(a)]:
        assert_same(computed(uf.take(table, da.flatnonzero(lazy(a) > 0)))[0], a[a > 0])


@pytest.mark.parametrize("options", [(), (1, 2, 0), (-2, -1, 1), (10**30,), (0, 0, 2, float)])
def test_trace(options):
    a = normal((5, 4, 7), 0, "f")
    chunked, want = lazy(a, ((1, 4), (3, 1), (2, 2, 3))), uf.trace(a, *options)
    assert_computes_to(uf.trace(chunked, *options), want)
    g = normal(want.shape, 1, "f")
    assert_vjp_is_lazy(uf.trace, g, (a, *options), [lazy(g), chunked, *options])
    assert_vjp_is_lazy(uf.trace, 1.0, (a, *options), [1.0, chunked, *options])
    assert_computes_to(uf.trace(chunked > 0, *options), np.asarray(uf.trace(a > 0, *options)))


def test_clip_and_round():
    x, bound = normal((4, 5), 0, "f"), normal(5, 1, "f")
    for operands in [(x, 0.0, 0.5), (x, None, bound), (x, bound, None), (x, [0.0] * 5, 1)]:
        lazies = list(map(lazy, operands))
        assert_computes_to(uf.clip(*lazies), np.clip(*operands), assert_same)
        assert_vjp_is_lazy(uf.clip, 1.0, operands, [1.0, *lazies])
    assert_computes_to(uf.clip(x, lazy(bound), 2), np.clip(x, bound, 2), assert_same)
    assert_computes_to(uf.clip(lazy(np.int8([5])), -999, 3), np.int8([3]), assert_same)
    assert_computes_to(uf.round(lazy(np.array([3e305, 0.125])), 4), np.array([3e305, 0.125]))
    assert_computes_to(
        uf.round(lazy(np.array([2**60 + 1])), -1), np.array([2**60 + 4]), assert_same
    )
    assert_vjp_is_lazy(uf.round, 1.0, (x, 1), [1.0, lazy(x), 1])


@pytest.mark.parametrize("shape", [(), (5,), (4, 1), (1, 1), (3, 4, 5)])
@pytest.mark.parametrize("char", "fB?")
def test_unbroadcast(shape, char):
    g = (np.arange(60).reshape(3, 4, 5) % 7).astype(char)
    got = gradients.unbroadcast(lazy(g, 2), shape)
    assert_computes_to(got, gradients.unbroadcast(g, shape), assert_same)


def test_sums_over_chunks_do_not_drift():
    g = lazy(np.float32([2**24] + [1] * 20), 1)
    totals = [
        gradients.unbroadcast(g, 1),
        gradients.vjp(uf.add, g, g, np.float32([0]))[1],
        gradients.vjp(uf.take, g, np.float32([0]), np.zeros(21, int))[0],
        uf.trace(da.diag(g)),
    ]
    assert [total.item() for total in computed(*totals)] == [2**24 + 20] * 4


def test_masked_chunks():
    x = np.ma.masked_less(normal((4, 4)), 0)
    for op, operands in [(uf.multiply, (2.0,)), (bump, (0.1,)), (uf.trace, ()), (uf.take, ([1],))]:
        got = computed(*gradients.vjp(op, 1.0, lazy(x), *operands))
        want = gradients.vjp(op, 1.0, x, *operands)
        assert got[0].tolist() == want[0].tolist()
        if op in (uf.multiply, bump):
            assert_close(got[1], want[1])
    with pytest.raises(TypeError, match="MaskedArray"):
        computed(uf.softmax(lazy(x)))


def test_bad_input_is_refused_at_once():
    x = lazy(normal(5))
    for op, others in [(uf.exp, ()), (bump, (1.0,)), (uf.softmax, ()), (uf.take, ([0],))]:
        with case(op):
            with pytest.raises(ValueError, match="compute_chunk_sizes"):
                gradients.vjp(op, 1.0, x[x > 0], *others)
            with pytest.raises(ValueError, match="does not broadcast"):
                gradients.vjp(op, da.ones(4), x, *others)
            with pytest.raises(TypeError, match="complex"):
                gradients.vjp(op, 1j, x, *others)
    with pytest.raises(ValueError, match="does not broadcast"):
        gradients.unbroadcast(x, 4)
    for method in [uf.add.reduce, uf.maximum.accumulate]:
        with pytest.raises(TypeError, match="NotImplemented"):
            method(x)
