"""What every gufunc has from its record: names, dtypes, the guard, and the general rule of vjp."""

import doctest
import inspect
import pickle
import re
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


def with_its_gradients(record):
    """Each gufunc, with operands that give its result at least two axes."""
    gufunc = getattr(uf, record.name)
    first, *rest = operands_of(record, "d")
    operands = [np.random.default_rng(0).random((2, 2, *first.shape)), *rest]
    yield gufunc, operands
    for gradient in filter(None, gradients.of(gufunc)):
        yield gradient, [gufunc(*operands), *operands]


@each_gufunc
def test_an_out_that_overlaps_itself_is_refused(record):
    for gufunc, operands in with_its_gradients(record):
        want = gufunc(*operands)
        for axis, stride in [(0, 0), (-1, 0), (0, 8), (-1, 4)]:
            strides = list(want.strides)
            strides[axis] = stride
            out = np.ndarray(want.shape, float, np.zeros(want.size), strides=strides)
            for arguments, keywords in [((out,), {}), ((), {"out": out}), ((), {"out": (out,)})]:
                with pytest.raises(ValueError, match="elements share memory"):
                    gufunc(*operands, *arguments, **keywords)
            assert not out.any()


def test_an_out_whose_rows_only_interleave_is_filled():
    x = np.arange(6.0).reshape(2, 3)
    out = np.ndarray(x.shape, float, np.zeros(8), strides=(24, 16))
    assert_array_equal(uf.softmax(x, out=out), uf.softmax(x))


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        ("uf.softmax(x, 0)", "pass axis=0"),
        ("uf.logsumexp(x.tolist(), np.int64(-1))", "pass axis=-1"),
        ("gradients.log_softmax_grad(x, x, 1)", "pass axis=1"),
        ("uf.logsumexp(x, (0, 1))", "reshape or ravel"),
        ("uf.logsumexp(x, axis=None)", "reshape or ravel"),
        ("uf.softmax(x, dim=1)", "pass axis=1"),
        ("uf.logsumexp(x, keepdim=True)", "pass keepdims=True"),
        ("uf.softmax(x, 0.5)", "array for `out`, not float"),
        (
            "uf.layer_norm(x, w, w, eps=1e-5)",
            "pass eps by position, as in layer_norm(x, weight, bias, eps)",
        ),
        ("uf.rms_norm(x, weight=w, eps=1e-5)", "pass weight and eps by position"),
        ("uf.layer_norm(x, w, w)", "is missing eps"),
        ("uf.layer_norm(x, w, w, 1e-5, 1)", "pass axes=[1, 0, 0, (), 1]"),
        ("uf.layer_norm(x, (3,), w, w, 1e-5)", "operands of layer_norm(x, weight, bias, eps)"),
        ("gradients.rms_norm_grad_x(x, x, w, 1e-5, dim=1)", "pass axes=[1, 1, 0, (), 1]"),
        ("gradients.vjp(uf.softmax, x, x, 0)", "`axis` or `axes` by name"),
        ("gradients.vjp(uf.rms_norm, x, x, w, eps=1e-5)", "pass x, weight, eps by position"),
        ("uf.take_wrap(x, [0], 1)", "use ufuncs.take"),
        ("uf.take_raise(x, [0], axis=1)", "use ufuncs.take"),
        ("uf.trace_offset(x, offset=1)", "pass offset by position"),
        ("uf.trace_offset(x, 0, 0, 1)", "use ufuncs.trace"),
    ],
)
def test_a_call_of_the_wrong_form_is_told_the_right_one(call, advice):
    with pytest.raises(TypeError, match=re.escape(advice)):
        eval(call, globals(), {"x": np.eye(3), "w": np.ones(3)})


def test_a_norm_along_an_axis_that_its_weight_lacks():
    with pytest.raises(np.exceptions.AxisError, match=re.escape("pass axes=[1, 0, (), 1]")):
        uf.rms_norm(np.ones((2, 3, 4)), np.ones(3), 1e-5, axis=1)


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


SUMMED_GRADIENTS = {
    "layer_norm": lambda g, x, w: gradients.vjp(uf.layer_norm, g, x, w, w, 1e-5),
    "rms_norm": lambda g, x, w: gradients.vjp(uf.rms_norm, g, x, w, 1e-5),
    "take": lambda g, x, w: gradients.vjp(uf.take, g, w[None], [0] * len(g), axis=0),
}


@pytest.mark.per_path
@pytest.mark.parametrize("dtypes", ["ee", "fe", "ff", "df", "dd"])
@pytest.mark.parametrize("name", SUMMED_GRADIENTS)
def test_only_the_values_of_g_count(name, dtypes):
    rng = np.random.default_rng(0)
    g, x = rng.normal(size=(2, 90, 50)).astype(np.float16)
    g[:, 0] = [1024, 0.5, 2**-20, *[0] * 87]  # a sum that shows being rounded twice
    operands = x.astype(dtypes[0]), np.ones(50, dtypes[1])
    want = SUMMED_GRADIENTS[name](g, *operands)
    for given in (g.astype("f"), g.astype("d"), g.astype(">d"), g.tolist()):
        for got, same in zip(SUMMED_GRADIENTS[name](given, *operands), want, strict=True):
            assert_array_equal(got, same, strict=True)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", "ef")
def test_sums_over_many_rows_do_not_drift(dtype, order):
    g = np.full((300_000, 2), 0.1, dtype, order)
    x, ones = np.ones_like(g), np.ones(2, dtype)
    want = np.full(2, len(g) * float(g[0, 0]), dtype)
    for got in [
        gradients.vjp(uf.rms_norm, g, x, ones, 0.0)[1],
        gradients.vjp(uf.layer_norm, g, x, ones, ones, 1.0)[2],
        gradients.vjp(uf.take, g, x[:1], np.zeros(len(g), int), axis=0)[0][0],
        gradients.vjp(uf.take_raise, g[:, None], x[:1], np.zeros((len(g), 1), int))[0][0],
        gradients.vjp(uf.trace_offset, g[:, 0], x[:2], np.zeros(len(g), int))[0].diagonal(),
    ]:
        assert_array_equal(got, want, strict=True)
