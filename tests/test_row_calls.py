"""The row gufuncs' special values, floating-point flags, dtypes and errors."""

import itertools

import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from .support.compare import INVALID, OVERFLOW, assert_same, case, flags_of, recorded_flags
from .support.rows import FORWARD, GUFUNCS, NORMS, SOFTMAXES, operands_for

FLOATS = [np.float16, np.float32, np.float64]
INF, NAN = np.inf, np.nan


def check_rows(name, dtype, filling, planted, check):
    """Calls `check(result, flags)` for one row among ordinary ones, which must not notice."""
    op = GUFUNCS[name]
    for length, order in itertools.product([3, 61, 4200], "CF"):
        x = np.asarray(np.random.default_rng(0).normal(size=(17, length)), dtype, order=order)
        clean = op(*operands_for(name, x))
        if filling is not None:
            x[5] = filling
        x[5, length - len(planted) :] = planted
        with recorded_flags() as flags:
            result = op(*operands_for(name, x))
        with case(filling, planted, length, order):
            assert_same(np.delete(result, 5, 0), np.delete(clean, 5, 0))
            check(result[5], flags)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", SOFTMAXES)
@pytest.mark.parametrize(
    ("filling", "planted", "logsumexp"),
    [
        (-INF, [], -INF),
        (None, [INF], INF),
        (None, [-INF, INF], INF),
        (None, [NAN], NAN),
        (None, [INF, NAN], NAN),
        (-INF, [NAN], NAN),
    ],
)
def test_rows_without_a_softmax(name, dtype, filling, planted, logsumexp):
    def check(result, flags):
        assert_same(result, np.full_like(result, logsumexp if name == "logsumexp" else NAN))
        assert flags == (set() if name == "logsumexp" or np.isnan(logsumexp) else {INVALID})

    check_rows(name, dtype, filling, planted, check)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", SOFTMAXES)
def test_masks_are_silent(name, dtype):
    def check(result, flags):
        assert not flags
        assert not np.isnan(result).any()

    check_rows(name, dtype, None, [-INF, -INF], check)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", [name for name in NORMS if "bias" not in name])
@pytest.mark.parametrize(("planted", "expected"), [(NAN, set()), (INF, {INVALID})])
def test_a_norm_of_what_is_not_finite(name, dtype, planted, expected):
    def check(result, flags):
        assert np.isnan(result[-1])
        assert flags == expected

    check_rows(name, dtype, None, [planted], check)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", GUFUNCS)
def test_extreme_rows_with_finite_results_are_silent(name, dtype):
    info = np.finfo(dtype)
    for count, length in itertools.product([1, 5, 19], [1, 3, 50]):
        for scale in (0, info.smallest_subnormal * 9, 1, info.max / 4):
            x = np.random.default_rng(0).uniform(-1, 1, (count, length)).astype(dtype) * scale
            with case(count, length, scale):
                assert not flags_of(GUFUNCS[name], *operands_for(name, x))


@pytest.mark.parametrize("dtype", FLOATS)
def test_flags_that_a_result_warrants(dtype):
    big, ones = np.finfo(dtype).max, np.ones(3, dtype)
    x = np.array([0, 0, 1], dtype)
    assert flags_of(uf.log_softmax, np.array([big, -big])) == {OVERFLOW}
    assert not flags_of(uf.softmax, np.array([big, -big]))
    assert flags_of(uf.rms_norm, x, ones * big, 0.0) == {OVERFLOW}
    assert flags_of(uf.layer_norm, ones, ones, ones, 0.0) == {INVALID}
    assert flags_of(uf.layer_norm, x, ones, ones, -5.0) == {INVALID}
    assert flags_of(gradients.log_softmax_grad, ones * big, x * 100) == {OVERFLOW}
    assert flags_of(gradients.softmax_grad, np.array([INF, -INF, 0], dtype), x) == {INVALID}
    assert not flags_of(gradients.softmax_grad, ones * NAN, x)
    assert not flags_of(gradients.layer_norm_grad_x, ones, x, ones, ones, NAN)
    assert not flags_of(gradients.rms_norm_grad_x, ones, x, ones * NAN, 0.1)


@pytest.mark.parametrize("shape", [(2000, 200), (400_000,)])
def test_a_flag_from_any_thread(shape):
    x = np.zeros(shape, np.float32)
    x.flat[-2:] = 3e38, -3e38
    assert flags_of(uf.log_softmax, x) == {OVERFLOW}
    x.flat[-1] = INF
    assert flags_of(uf.softmax, x) == {INVALID}


@pytest.mark.parametrize("name", FORWARD)
def test_dtypes(name):
    op, x = GUFUNCS[name], np.array([[1, 0, 1], [0, 0, 1]])
    others = {"layer_norm": [x[0], x[1]], "rms_norm": [x[0]]}.get(name, [])
    eps = [0.5] * bool(others)
    want = op(x.astype(float), *(a.astype(float) for a in others), *eps)
    for dtype in (bool, np.int8, np.uint64):
        assert_same(op(x.astype(dtype), *(a.astype(dtype) for a in others), *eps), want)
    assert_same(op(x.tolist(), *(a.tolist() for a in others), *eps), want)
    assert op(x, *others, *eps, dtype=np.float32).dtype == np.float32
    with pytest.raises(TypeError):
        op(x * 1j, *others, *eps)


@pytest.mark.parametrize("eps", [1, 1.0, np.float16(1), np.float64(1), np.ones(()), np.ones(1)])
def test_eps_never_affects_the_dtype(eps):
    x = np.float32([[1, -1]])
    assert_same(uf.rms_norm(x, x[0], eps), np.full_like(x, np.sqrt(0.5)), ulp=1)


def test_logsumexp_of_one_row_is_a_scalar():
    assert type(uf.logsumexp(np.zeros(3, np.float32))) is np.float32


def test_calls_that_do_not_fit():
    x = np.ones((2, 3))
    frozen = np.broadcast_to(x, x.shape)
    for error, message, call in [
        (ValueError, "enough dimensions", lambda: uf.softmax(1.0)),
        (ValueError, "enough dimensions", lambda: uf.rms_norm(x, 1.0, 0.1)),
        (ValueError, "mismatch in its core", lambda: uf.rms_norm(x, x[0, :1], 0.1)),
        (ValueError, "mismatch in its core", lambda: uf.softmax(x, out=x[:, :2].copy())),
        (ValueError, "broadcast|reduction", lambda: uf.softmax(x, out=x[:1].copy())),
        (ValueError, "read-only", lambda: uf.softmax(x, out=frozen)),
        (np.exceptions.AxisError, "out of bounds", lambda: uf.softmax(x, axis=2)),
        (TypeError, "keepdims", lambda: uf.softmax(x, keepdims=True)),
        (TypeError, "both", lambda: uf.softmax(x, axis=0, axes=[0, 0])),
        (TypeError, "integer", lambda: uf.softmax(x, axis=(0,))),
    ]:
        with pytest.raises(error, match=message):
            call()


@pytest.mark.parametrize("name", GUFUNCS)
def test_a_masked_array_is_refused(name):
    operands = operands_for(name, np.ones((2, 3)))
    for k in range(len(operands)):
        with pytest.raises(TypeError, match=r"MaskedArray.*filled"):
            GUFUNCS[name](*operands[:k], np.ma.array(operands[k]), *operands[k + 1 :])


@pytest.mark.once
def test_a_data_frame_is_refused():
    frame = pytest.importorskip("pandas").DataFrame(np.eye(3))
    for name in FORWARD:
        with pytest.raises(TypeError, match=r"DataFrame.*to_numpy"):
            GUFUNCS[name](frame, *operands_for(name, np.eye(3))[1:])
