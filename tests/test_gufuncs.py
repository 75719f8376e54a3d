"""What every gufunc has from its record: names, dtypes, the guard, and the general rule of vjp."""

import doctest
import inspect
import pickle
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import ufuncs as uf
from ufuncs import gradients
from ufuncs._operators import GUFUNCS

each_gufunc = pytest.mark.parametrize("record", GUFUNCS.values(), ids=GUFUNCS)


def operands_of(record, dtype):
    return [
        np.ones((3,) * len(core), record.fixed.get(name, dtype)[0])
        for name, core in zip(record.operands, record.cores, strict=False)
    ]


@each_gufunc
def test_it_and_its_gradients_are_exported_gufuncs(record):
    gufunc = getattr(uf, record.name)
    named = [gradient and gradient.name for gradient in record.gradient_operators]
    assert gradients.of(gufunc) == tuple(name and getattr(gradients, name) for name in named)
    for ufunc in (gufunc, *filter(None, gradients.of(gufunc))):
        assert isinstance(ufunc, np.ufunc)
        assert ufunc.signature in ufunc.__doc__
        assert pickle.loads(pickle.dumps(ufunc)) is ufunc


@each_gufunc
@pytest.mark.parametrize("dtype", "efd")
def test_floats_keep_their_dtype(record, dtype):
    gufunc, operands = getattr(uf, record.name), operands_of(record, dtype)
    result = gufunc(*operands)
    assert result.dtype == dtype
    for gradient, x in zip(gradients.of(gufunc), operands, strict=True):
        if gradient is not None:
            slope = gradient(result, *operands)
            assert (slope.shape, slope.dtype) == (x.shape, x.dtype)


@each_gufunc
def test_a_masked_array_is_refused(record):
    first, *rest = operands_of(record, "d")
    with pytest.raises(TypeError, match="MaskedArray"):
        getattr(uf, record.name)(np.ma.array(first), *rest)


@pytest.mark.parametrize("name", ["take", "trace"])
def test_functions_look_like_numpys(name):
    function = getattr(uf, name)
    ours, numpys = (inspect.signature(f).parameters.values() for f in (function, getattr(np, name)))
    assert [(p.name, p.default) for p in ours] == [(p.name, p.default) for p in numpys]
    assert pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize("name", ["take", "trace", *GUFUNCS])
def test_docstring_examples(name):
    names = {"uf": uf, "np": np, "gradients": gradients}
    test = doctest.DocTestParser().get_doctest(getattr(uf, name).__doc__, names, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted
    assert not failed


def test_float_indices_and_offsets_are_refused():
    with pytest.raises(TypeError, match="cast"):
        uf.take_wrap(np.eye(2), [0.5])
    with pytest.raises(TypeError, match="cast"):
        uf.trace_offset(np.eye(2), 0.5)


def test_vjp_follows_axes():
    table, g = np.zeros((4, 2, 3)), np.arange(16.0).reshape(2, 4, 2)
    axes = [(2, 0), 0, (0, 1)]
    assert uf.take_raise(table, [2, 0], axes=axes).shape == g.shape
    total, _ = gradients.vjp(uf.take_raise, g, table, [2, 0], axes=axes)
    assert_array_equal(total, np.stack([g[1], 0 * g[0], g[0]], -1))
    total, _ = gradients.vjp(uf.trace_offset, [5, 7], table, 1, axes=[(2, 0), ()])
    assert_array_equal(total, np.eye(3, 4, 1).T[:, None] * [[5], [7]])


@pytest.mark.parametrize(
    ("operands", "keywords", "error", "message"),
    [
        ((np.eye(2),), {}, TypeError, "takes 2 operands"),
        ((np.ones(2), [0]), {}, ValueError, r"table of shape \(2,\)"),
        ((np.eye(2), [0]), {"axis": 0}, TypeError, "axis"),
        ((np.eye(2), [0]), {"axes": [0, 0, 0]}, ValueError, "does not fit"),
        ((np.eye(2), [0]), {"keepdims": True}, TypeError, "keepdims"),
    ],
)
def test_vjp_refuses_what_the_call_would(operands, keywords, error, message):
    with pytest.raises(error, match=message):
        gradients.vjp(uf.take_raise, 1.0, *operands, **keywords)


def test_indices_that_another_thread_changes_stay_within_bounds():
    room = np.full(3000, np.nan)
    table, indices = room[1000:2000], np.zeros(50_000, np.intp)
    table[:] = 1
    done = threading.Event()

    def change():
        while not done.is_set():
            for index in (1500, 0, -1500, 999):
                indices.fill(index)

    thread = threading.Thread(target=change)
    thread.start()
    try:
        for _ in range(20):
            assert uf.take(table, indices, mode="wrap").sum() == len(indices)
            total, _ = gradients.vjp(uf.take, np.ones(len(indices)), table, indices, mode="clip")
            assert total.sum() == len(indices)
    finally:
        done.set()
        thread.join()
