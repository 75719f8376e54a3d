"""pandas keeps its labels and its missing values."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import ufuncs as uf
from ufuncs import gradients

from ..support.compare import assert_same, case
from ..support.table import TWINS
from .cases import (
    as_tuple,
    assert_close,
    bump,
    differentiable,
    elementwise,
    gufuncs,
    normal,
    step,
    without_selections,
)

pytestmark = pytest.mark.once

LABELS = list("badcfe")


def series(values):
    return pd.Series(values, LABELS, name="x")


def frame(values):
    return pd.DataFrame(values, LABELS, ["q", "p"])


def with_a_gap(values, row):
    """Nullable, with the row missing."""
    columns = [pd.array(column) for column in np.atleast_2d(values.T)]
    for column in columns:
        column[row] = pd.NA
    return series(columns[0]) if values.ndim == 1 else frame(dict(zip("qp", columns, strict=True)))


def assert_values(got, want, missing=()):
    assert got.index.tolist() == LABELS
    assert got.name == "x" if got.ndim == 1 else got.columns.tolist() == ["q", "p"]
    columns = [got] if got.ndim == 1 else [got.q, got.p]
    for column, values in zip(columns, np.atleast_2d(want.T), strict=True):
        absent = np.isin(np.arange(6), missing) | np.isnan(values)
        assert column.isna().tolist() == absent.tolist()
        assert isinstance(column.dtype, np.dtype) != bool(missing)
        assert_close(column[~absent].to_numpy(column.dtype.type), values[~absent])


@pytest.mark.parametrize(("make", "shape"), [(series, 6), (frame, (6, 2))])
def test_every_elementwise_ufunc_pairs_by_label(make, shape):
    for ufunc, operands in elementwise(shape):
        first, *others = map(make, operands)
        if ufunc.nin > 1 and not ufunc.__name__.startswith(("equal", "not_", "less", "greater")):
            others = [x[::-1] for x in others]  # pandas compares only what is labelled alike
        got = as_tuple(ufunc(first, *others))
        with case(ufunc):
            for result, want in zip(got, as_tuple(ufunc(*operands)), strict=True):
                assert_values(result.loc[LABELS], want)


@pytest.mark.parametrize("shape", [6, (6, 2)])
def test_every_elementwise_ufunc_keeps_missing_values(shape):
    for ufunc, operands in without_selections(elementwise(shape)):
        got = as_tuple(ufunc(*(with_a_gap(x, k) for k, x in enumerate(operands))))
        with case(ufunc):
            for result, want in zip(got, as_tuple(ufunc(*operands)), strict=True):
                assert_values(result, want, range(ufunc.nin))


@pytest.mark.parametrize(
    "dtype", ["float32", "Float32", "Int16", "boolean", "Sparse[float]", "str"]
)
def test_a_name_that_numpy_has_gives_numpys_series(dtype):
    x = pd.Series([1, 0, None, 1], list("wxyz"), "Int8").astype(
        float if "Sparse" in dtype else dtype
    )
    x = x.astype(dtype)
    for op in TWINS:
        operands = [x, x[::-1].set_axis(x.index)][: len(op.operands)]
        with case(op.name):
            assert_as_numpys(getattr(uf, op.name), op.numpy_twin, *operands)


def assert_as_numpys(ours, numpys, *operands):
    try:
        want = numpys(*operands)
    except (AttributeError, NotImplementedError, TypeError) as error:
        with pytest.raises(type(error)):
            ours(*operands)
    else:
        got = ours(*operands)
        assert type(got) is type(want)
        table = pd.DataFrame if np.ndim(want) else lambda x: pd.DataFrame([x])
        assert_frame_equal(table(got), table(want), rtol=1e-3)


DAYS = pd.to_datetime(["2020-01-01", None, "2021-06-01"])


@pytest.mark.parametrize(
    "times",
    [DAYS, DAYS.tz_localize("UTC"), DAYS - DAYS[0], DAYS.to_period("D"), DAYS.astype("category")],
    ids=lambda x: str(x.dtype),
)
def test_times_get_numpys_answer(times):
    for op in TWINS:
        ours, count = getattr(uf, op.name), len(op.operands)
        for x in [times, times.array, pd.Series(times), pd.DataFrame({"t": times, "n": 1.0})]:
            with case(op.name, type(x)):
                assert_as_numpys(ours, op.numpy_twin, *[x] * count)
        if count == 2:
            with case(op.name):
                assert_as_numpys(ours.reduce, op.numpy_twin.reduce, pd.Series(times))
                assert_as_numpys(ours, op.numpy_twin, pd.Series([True]), times[0])


@pytest.mark.parametrize("dtype", ["Int64", "Float32", "int64[pyarrow]", "float32[pyarrow]"])
def test_where_is_missing_only_if_what_it_chooses_is(dtype):
    big = 2**53 + 1 if "64" in dtype else 0.5
    condition = pd.Series([True, False, True, False, None], dtype="boolean")
    x = pd.Series([big, None, None, 4, 5], dtype=dtype)
    y = pd.Series([None, 7, 8, None, 9], dtype=dtype)
    want = pd.Series([big, 7, None, None, None], dtype=dtype)
    assert_series_equal(uf.where(condition, x, y[::-1]), want, check_exact=True)
    assert_frame_equal(uf.where(*(s.to_frame() for s in (condition, x, y))), want.to_frame())
    assert uf.where(condition.array, x.array, y.array).equals(want.array)
    assert uf.where([False] * 5, pd.Index(x), 3).equals(pd.Index([3] * 5, dtype))
    want = pd.Series([big, None, None, None, None], dtype=dtype)
    assert_series_equal(uf.where(condition, x, pd.NA), want, check_exact=True)
    if big == 0.5:
        _, d_x, d_y = gradients.vjp(uf.where, 2.0, condition, x, y)
        assert_series_equal(d_x, pd.Series([2, None, None, None, None], dtype=dtype))
        assert_series_equal(d_y, pd.Series([None, 2, None, None, None], dtype=dtype))
        assert gradients.vjp(uf.where, 2.0, condition, x, 0.0)[2] == 4


def test_where_chooses_na_beside_numpy_dtypes():
    x, want = pd.Series([1, 2]), pd.Series([None, 2], dtype="Int64")
    assert_series_equal(uf.where(x > 1, x, pd.NA), want)
    assert_frame_equal(uf.where(x.to_frame() > 1, x.to_frame(), pd.NA), want.to_frame())
    assert uf.where(np.array([False, True]), [1, 2], pd.NA).tolist() == [pd.NA, 2]


def test_nullable_frames_with_other_operands():
    values = normal((6, 2))
    x = with_a_gap(values, 2)
    assert_values(uf.clamp(x, np.array([0, 0.1]), 0.5), uf.clamp(values, [0, 0.1], 0.5), [2])
    assert_values(bump(frame(values + 1), x[::-1]).loc[LABELS], bump(values + 1, values), [2])
    assert_values(step(x, dtype="f"), step(values, dtype="f"), [2])
    twice = pd.concat([x, x], axis=1)
    assert_frame_equal(uf.maximum(twice, twice), twice)
    with pytest.raises(TypeError, match="broadcast it first"):
        bump(x, x.iloc[0])
    with pytest.raises(TypeError, match="no `out`"):
        bump(x, 1, out=values)


@pytest.mark.parametrize(("make", "shape"), [(series, 6), (frame, (6, 2))])
def test_vjp_of_every_elementwise_ufunc(make, shape):
    g = normal(shape)
    for ufunc, operands in without_selections(differentiable(shape)):
        want = gradients.vjp(ufunc, g, *operands)
        whole = gradients.vjp(ufunc, make(g), *map(make, operands))
        gaps = [with_a_gap(x, k) for k, x in enumerate((g, *operands))]
        with case(ufunc):
            for values, got, gapped in zip(want, whole, gradients.vjp(ufunc, *gaps), strict=True):
                if values is None:
                    assert got is gapped is None
                else:
                    assert_values(got, values)
                    assert_values(gapped, values, range(len(gaps)))


def test_missing_values_add_nothing_to_a_sum():
    x = pd.Series([1, None, 4], dtype="Int64")
    assert gradients.vjp(uf.multiply, 1.0, x, 2.0) == (None, 5)
    assert gradients.unbroadcast(x, ()) == 5
    table = pd.DataFrame({"a": x, "b": np.float32([1, 2, 3])})
    dx, dw = gradients.vjp(uf.multiply, 1.0, table, pd.Series({"a": 2.0, "b": 3.0}))
    want = pd.DataFrame({"a": pd.array([2.0, None, 2]), "b": np.float32([3, 3, 3])})
    assert_frame_equal(dx, want)
    assert dw.to_dict() == {"a": 5, "b": 6}


def test_vjp_pairs_by_label():
    x, y, g = (frame(normal((6, 2), k)) for k in range(3))
    dx, dy = gradients.vjp(uf.multiply, g.sort_index(), x, y.iloc[::-1, ::-1])
    assert_frame_equal(dx, g * y)
    assert_frame_equal(dy, (g * x).iloc[::-1, ::-1])
    assert_series_equal(gradients.vjp(uf.add, g, x, x.sum()[::-1])[1], g.sum()[::-1], rtol=1e-14)
    (slopes,) = gradients.vjp(uf.softmax, g.q[::-1], x.q)
    assert_same(slopes, gradients.softmax_grad(g.q.to_numpy(), x.q.to_numpy()))
    assert gradients.vjp(uf.take, g.q[:2], x.q, [1, 0])[0].tolist() == [*g.q[:2], 0, 0, 0, 0]


def test_vjp_refuses_labels_that_have_no_one_meaning():
    x = series(normal(6))
    for op, inputs in [
        (uf.multiply, (np.ones(6), x, x[::-1])),
        (uf.multiply, (1.0, frame(normal((6, 2))), x[:2])),
        (bump, (x[1:], x, 1.0)),
        (uf.softmax, (x.set_axis(range(6)), x)),
        (uf.take, (x[:2], x, [0, 0])),
    ]:
        with pytest.raises(ValueError, match="align them"):
            gradients.vjp(op, *inputs)


def test_row_gufuncs_keep_the_labels_of_a_series():
    x, w = normal(6), normal(6, 1)
    assert_values(uf.softmax(series(x)), uf.softmax(x))
    assert_values(uf.rms_norm(series(x), series(w)[::-1], 0.1).loc[LABELS], uf.rms_norm(x, w, 0.1))
    assert uf.logsumexp(series(x)) == uf.logsumexp(x)
    assert_values(gradients.vjp(uf.softmax, w, series(x))[0], gradients.softmax_grad(w, x))


def test_gufuncs_refuse_what_they_would_misread():
    gapped = with_a_gap(normal(6), 0)
    for gufunc, operands in gufuncs():
        for k in range(len(operands)):
            for x in [gapped, gapped.array, pd.Index(gapped), frame(normal((6, 2)))]:
                given = [*operands[:k], x, *operands[k + 1 :]]
                with pytest.raises(TypeError, match="would misread"):
                    gufunc(*given)
                with pytest.raises(TypeError, match="would misread"):
                    gradients.vjp(gufunc, 1.0, *given)


def test_pandas_cannot_hand_its_blocks_to_a_gufunc():
    x = pd.DataFrame([[0.0, 0.0], [9.0, 9.0]])
    for gufunc, _ in gufuncs():
        for call in [
            lambda f: x.apply(f, axis=1),
            lambda f: x.apply(f, axis=1, raw=True),
            lambda f: x.astype("Float64").apply(f),
            lambda f: x.transform(f, axis=1),
            x.agg,
            x.pipe,
            x.groupby([0, 0]).apply,
        ]:
            with case(gufunc), pytest.raises(TypeError, match="would misread a DataFrame"):
                call(gufunc)


def test_pandas_may_hand_a_gufunc_rows_and_columns():
    x = frame(normal((6, 2)))
    rows, columns = (np.exp(x).div(np.exp(x).sum(axis=k), axis=1 - k) for k in (1, 0))
    assert_frame_equal(x.apply(lambda row: uf.softmax(row), axis=1), rows)
    assert_frame_equal(x.apply(lambda row: uf.softmax(row), axis=1, raw=True), rows)
    assert_frame_equal(x.groupby([0] * 6).transform(uf.softmax), columns)
    assert_series_equal(x.q.apply(uf.softmax), columns.q)
    total = np.log(np.exp(x).sum())
    assert_series_equal(x.groupby([0] * 6).agg(uf.logsumexp).iloc[0].rename(None), total)
    assert x.q.rolling(6).apply(uf.logsumexp, raw=True).iloc[-1] == pytest.approx(total.q)


def test_take_and_its_gradient():
    x = with_a_gap(np.arange(6.0), 1)
    taken = uf.take(x, [7, 2, 2], mode="wrap")
    assert_series_equal(taken, x[["a", "d", "d"]])
    dx, _ = gradients.vjp(uf.take, taken, x, pd.Series([7, 2, 2]), mode="wrap")
    assert_values(dx, np.array([0.0, 0, 4, 0, 0, 0]), [1])
    for function in [uf.take, lambda *operands: gradients.vjp(uf.take, 1.0, *operands)]:
        with pytest.raises(TypeError, match="must be integers"):
            function(np.ones(3), pd.array([0, None]))


def test_trace_and_its_gradient():
    x = frame(np.arange(12.0).reshape(6, 2))
    assert uf.trace(x, -1) == 7
    assert_values(gradients.vjp(uf.trace, 1.0, x, offset=-1)[0], np.eye(6, 2, -1))


def test_clip_and_round_mean_what_they_do_for_arrays():
    values = normal((6, 2))
    for x, gap in [(frame(values), ()), (with_a_gap(values, 3), [3])]:
        for bounds in [(0, None), (-0.5, 0.5), (0.5, -0.5), ([0, 0.1], 1)]:
            assert_values(uf.clip(x, *bounds), np.clip(values, *bounds), gap)
        assert_values(uf.round(x, 1), np.round(values, 1), gap)
        assert_values(gradients.vjp(uf.clip, 1.0, x, 0, None)[0], 1.0 * (values > 0), gap)
    mixed = pd.DataFrame({"f": [3e305], "i": [2**60 + 1], "s": ["text"]})
    mixed = mixed.assign(o=mixed.s.astype(object), wide=np.longdouble(20))
    assert_frame_equal(uf.round(mixed, -1), mixed.assign(i=2**60 + 4))
    assert_frame_equal(uf.round(mixed, 4), mixed)
    assert_same(uf.clip(pd.Series(np.int8([5])), -999, 3), np.int8([3]))
    assert_same(uf.clip(pd.Series([1, 5]), 3, 2), [2, 2])
    assert_same(uf.clip(pd.Series(np.uint8([5])), 300.0, None), [300.0])
    assert_same(uf.clip(pd.Series(np.int8([5])), [300], 999), [300])
    assert_frame_equal(uf.clip(mixed[["i", "wide"]], 0, 9), np.clip(mixed[["i", "wide"]], 0, 9))
