"""`take`, its gufuncs and its gradient, against NumPy's indexing and exact index arithmetic."""

import math
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ufuncs as uf
from ufuncs import gradients

from .support.compare import flags_of
from .support.layouts import LAYOUTS, WRITABLE

MODES = ["raise", "wrap", "clip"]
FLOATS = ["float16", "float32", "float64"]
INDEX_DTYPES = [*"bBhHiIlLqQ", ">i4", ">u8"]


def values(shape, dtype="float64", seed=0):
    """Small whole numbers, whose sums are exact in any order."""
    return np.random.default_rng(seed).integers(-8, 9, shape).astype(dtype)


def some_indices(shape, n, mode):
    reach = n if mode == "raise" else 3 * n
    return np.random.default_rng(1).integers(-reach, reach, shape)


def exact_rows(indices, n, mode):
    whole = np.asarray(indices, object)
    rows = [min(max(i, 0), n - 1) if mode == "clip" else i % n for i in whole.ravel()]
    return np.array(rows, np.intp).reshape(whole.shape)


def scatter_add(g, shape, indices, axis, mode):
    slots = np.take(np.arange(math.prod(shape)).reshape(shape), indices, axis, mode=mode)
    weights = np.broadcast_to(g, np.shape(slots)).astype(float).ravel()
    return np.bincount(np.ravel(slots), weights, math.prod(shape)).reshape(shape)


def gradient(g, *arguments, **keywords):
    return gradients.vjp(uf.take, g, *arguments, **keywords)[0]


def assert_identical(got, want):
    assert type(got) is type(want)
    assert_array_equal(got, want, strict=True)


def check_both(a, indices, axis, mode):
    want = np.take(a, indices, axis, mode=mode)
    assert_identical(uf.take(a, indices, axis, mode=mode), want)
    g = values(np.shape(want), a.dtype, seed=2)
    total = scatter_add(g, a.shape, indices, axis, mode).astype(a.dtype.newbyteorder("="))
    assert_identical(gradient(g, a, indices, axis=axis, mode=mode), total)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("axis", [None, 0, 1, 2, -1, -3])
@pytest.mark.parametrize("index_shape", [(), (0,), (7,), (2, 3), (2, 0, 1)], ids=str)
def test_axes_and_index_shapes(index_shape, axis, mode):
    a = values((3, 4, 5))
    check_both(
        a, some_indices(index_shape, 60 if axis is None else a.shape[axis], mode), axis, mode
    )


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "f2", "i4", "f4", "u8", "f8"])
def test_every_row_length(dtype):
    indices = some_indices(19, 11, "raise")
    for k in [*range(1, 140), 1000]:
        a = values((11, k), dtype)
        assert_identical(uf.take(a, indices, 0), a[indices])
        assert_identical(uf.take(a[:, ::-2], indices, 0), a[:, ::-2][indices])


@pytest.mark.parametrize("dtype", FLOATS)
def test_every_row_length_of_the_gradient(dtype):
    indices = np.concatenate([some_indices(60, 150, "raise"), [3] * 8, [4] * 9, [5] * 30])
    for k in [*range(1, 75), 1024, 1025, 1031, 2100]:
        check_both(np.zeros((150, k), dtype), indices, 0, "raise")


# Shapes that reach each way of sharing out the work: the table, the axis, the number of indices.
LARGE = {
    "parts": ((50,), 0, 70_001),
    "parts of rows": ((37, 20), 0, 9_001),
    "bands": ((70_001,), 0, 50_003),
    "bands of rows": ((9_001, 5), 0, 10_007),
    "bands of wide rows": ((3_001, 20), 0, 5_003),
    "sparse": ((300_007,), 0, 100),
    "grouped": ((1_009, 70), 0, 3_001),
    "middle axis": ((7, 301, 19), 1, 1_500),
    "last axis": ((53, 2_500), 1, 1_100),
    "thin last axis": ((20_011, 5), 1, 3),
}
large = pytest.mark.parametrize(("shape", "axis", "m"), LARGE.values(), ids=LARGE)


@large
@pytest.mark.parametrize(("dtype", "mode"), list(zip(FLOATS, MODES, strict=True)))
def test_large(shape, axis, m, dtype, mode):
    check_both(values(shape, dtype), some_indices(m, shape[axis], mode), axis, mode)


@large
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_gradient_has_the_same_bits_for_any_thread_count_and_layout(shape, axis, m, dtype):
    generator = np.random.default_rng(0)
    a, indices = np.zeros(shape, dtype), generator.zipf(1.3, m) % shape[axis]
    g = generator.standard_normal(a.take(indices, axis).shape).astype(dtype)
    first = gradient(g, a, indices, axis)
    exact = scatter_add(g, shape, indices, axis, "raise")
    assert_allclose(first, exact, rtol=np.finfo(dtype).eps, atol=1e-11)
    for threads in (1, 2, 7):
        uf.set_num_threads(threads)
        assert_identical(gradient(g, a, indices, axis), first)
    assert_identical(gradient(np.asfortranarray(g), a, indices, axis), first)


@large
@pytest.mark.parametrize("position", [0, -1])
def test_the_first_stray_index_is_named(shape, axis, m, position):
    a, n, indices = np.zeros(shape), shape[axis], np.zeros(m, int)
    g = a.take(indices, axis)
    indices[-1], indices[position] = n, -n - 1
    message = f"index {-n - 1} is out of bounds for axis {axis} with size {n}$"
    with pytest.raises(IndexError, match=message):
        uf.take(a, indices, axis, out=(out := g + 1))
    assert (out == 1).all()
    with pytest.raises(IndexError, match=message):
        uf.take(a, indices, axis)
    with pytest.raises(IndexError, match=message):
        gradient(g, a, indices, axis)


@pytest.mark.parametrize("mode", ["wrap", "clip"])
@pytest.mark.parametrize("dtype", INDEX_DTYPES)
@pytest.mark.parametrize("n", [1, 2, 7, 256, 1000])
def test_indices_over_their_whole_range(n, dtype, mode):
    native = np.dtype(dtype).newbyteorder("=")
    info = np.iinfo(native)
    indices = np.random.default_rng(0).integers(info.min, info.max, 41, native)
    indices[:4] = info.min, info.max, 0, info.max - 1
    indices = indices.astype(dtype)
    rows, a = exact_rows(indices.tolist(), n, mode), np.arange(float(n))
    assert_array_equal(uf.take(a, indices, mode=mode), rows)
    assert_array_equal(uf.take(a + 0j, indices, mode=mode), rows)
    assert_array_equal(getattr(uf, f"take_{mode}")(a[:, None], indices)[:, 0], rows)
    assert_array_equal(gradient(np.ones(41), a, indices, mode=mode), np.bincount(rows, minlength=n))


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize(
    "index", [3, -4, 2**62, -(2**63), 2**63, 2**64 - 1, np.uint64(2**64 - 1), 10**30, -(10**30)]
)
def test_one_index_of_any_size(index, dtype):
    a = np.array([10, 20, 30], dtype)
    assert uf.take(a, index, mode="wrap") == a[int(index) % 3]
    assert uf.take(a, [index, -1], mode="clip").tolist() == [30 if index > 0 else 10, 10]
    for indices in (index, [-1, index]):
        with pytest.raises(IndexError, match=f"index {index} is .* axis 0 with size 3"):
            uf.take(a, indices)


@pytest.mark.parametrize(
    "indices",
    [1, True, np.int8(-1), [], [[]], (0, 2), [[0], [2]], range(3), [True, False]],
    ids=repr,
)
def test_indices_as_users_write_them(indices):
    a = values((3, 2))
    check_both(a, indices, 0, "raise")
    assert_identical(uf.take(a.tolist(), indices), np.take(a, indices))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("axis", [None, 0, 1, 2])
@pytest.mark.parametrize("index_shape", [(1, 1), (4, 5)], ids=str)
def test_layouts(layout, axis, index_shape):
    a, indices = values((9, 10, 17), "float32"), some_indices(index_shape, 9, "wrap")
    check_both(layout(a), indices, axis, "wrap")
    check_both(a, layout(indices), axis, "wrap")
    g = values(a.take(indices, axis, mode="wrap").shape, "float32")
    want = scatter_add(g, a.shape, indices, axis, "wrap")
    assert_array_equal(gradient(layout(g), a, indices, axis, mode="wrap"), want)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("axis", [None, 0, 1])
@pytest.mark.parametrize("dtype", ["float64", "complex64"])
def test_a_few_rows_do_not_copy_the_table(layout, axis, dtype):
    a = layout(np.zeros((100, 100, 20), dtype))
    tracemalloc.start()
    uf.take(a, [3, 1], axis)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < a.nbytes / 10


@pytest.mark.parametrize("dtype", ["c16", "g", "M8[s]", "m8[s]", "U3", "S3", "O", "T", "i2,f4"])
@pytest.mark.parametrize("mode", MODES)
def test_other_dtypes(dtype, mode):
    a, indices = values((30, 3), "int64").astype(dtype), some_indices(2, 3, mode)
    for table in (a, a.T, a[::2]):
        for axis in (None, 0, 1):
            for chosen in (indices, indices[0]):
                want = np.take(table, chosen, axis, mode=mode)
                assert_identical(uf.take(table, chosen, axis, mode=mode), want)


@pytest.mark.parametrize("mode", MODES)
def test_empty_and_0d_tables(mode):
    for axis in (None, 0, -1):
        check_both(np.array(5.0), [0, -1], axis, mode)
    assert_identical(uf.take(5.0, 0, mode=mode), np.float64(5))
    check_both(np.zeros((0, 3)), [], 0, mode)
    check_both(np.zeros((0, 3)), [1], 1, mode)
    check_both(np.zeros((3, 0)), [1], 0, mode)
    for call in (
        lambda: uf.take(np.zeros((0, 3)), [0], 0, mode=mode),
        lambda: uf.take(np.zeros(0, complex), 0, mode=mode),
        lambda: gradient(1.0, np.zeros((0, 3)), [0], 0, mode=mode),
        lambda: getattr(uf, f"take_{mode}")(np.zeros((0, 3)), [0]),
    ):
        with pytest.raises(IndexError, match=r"size 0|empty axis"):
            call()


def test_indices_are_checked_even_if_rows_are_empty():
    with pytest.raises(IndexError, match="index 3 "):
        uf.take(np.zeros((3, 0)), [3], 0)


@pytest.mark.parametrize("layout", WRITABLE)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_out(layout, dtype):
    a, out = values((5, 3), "float32"), layout(np.zeros((2, 3), dtype))
    assert uf.take(a, [4, 0], 0, out) is out
    assert_array_equal(out, a[[4, 0]])
    with pytest.raises(IndexError):
        uf.take(a, [1, 5], 0, out)
    assert_array_equal(out, a[[4, 0]])


@pytest.mark.parametrize("mode", MODES)
def test_out_may_overlap_the_inputs(mode):
    order = np.random.default_rng(0).permutation(3000)
    a = np.arange(3001)
    assert_array_equal(uf.take(a[:-1], order, out=a[1:], mode=mode), order)
    indices = np.append(order, 0)
    assert_array_equal(uf.take(np.arange(3000), indices[:-1], out=indices[1:], mode=mode), order)
    table = np.arange(3000.0)[:, None]
    assert_array_equal(getattr(uf, f"take_{mode}")(table, order, out=table)[:, 0], order)
    getattr(gradients, f"take_{mode}_grad")(table, table, order, out=table)
    assert_array_equal(table[:, 0], np.arange(3000))


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"indices": [0.5]}, TypeError, "indices must be integers, not float64"),
        ({"indices": np.array([1.0])}, TypeError, "indices must be integers"),
        ({"indices": None}, TypeError, "indices must be integers"),
        ({"axis": 2}, np.exceptions.AxisError, "axis 2"),
        ({"axis": 0.0}, TypeError, "float"),
        ({"mode": "fill"}, ValueError, "not 'fill'"),
        ({"out": [0]}, TypeError, "out must be an array"),
        ({"out": np.zeros(2)}, ValueError, r"shape \(2,\)"),
        ({"out": np.zeros(1, int)}, TypeError, "Cannot cast"),
        ({"out": np.broadcast_to(0.0, (1,))}, ValueError, "read-only"),
    ],
)
def test_bad_arguments(keywords, error, message):
    with pytest.raises(error, match=message):
        uf.take(np.zeros((2, 2)), **{"indices": [0]} | keywords)


def test_gradient_follows_the_mode():
    a = np.zeros(3)
    assert gradient(1.0, a, [-1, 4], mode="wrap").tolist() == [0, 1, 1]
    assert gradient(1.0, a, [-1, 4], mode="clip").tolist() == [1, 0, 1]


@pytest.mark.parametrize(("dtype", "big"), [("float32", 2**24), ("float16", 2**11)])
@pytest.mark.parametrize(("n", "k", "ones"), [(1, 1, 1000), (1, 1, 40_000), (200, 40, 1000)])
def test_gradient_does_not_drift(dtype, big, n, k, ones):
    g = np.ones((1 + ones, k), dtype)
    g[0] = big
    total = gradient(g, np.zeros((n, k), dtype), np.zeros(len(g), int), 0)
    assert_array_equal(total[0], np.array(big + ones, dtype))


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("shape", [(3, 1), (3001, 33)], ids=str)
def test_gradient_warns_when_its_result_warrants(dtype, shape):
    def flags(first, second):
        g = np.array([[first], [second]], dtype).repeat(shape[1], axis=1)
        return flags_of(gradient, g, np.zeros(shape, dtype), [-1, -1], 0)

    largest = np.finfo(dtype).max
    assert flags(largest, largest) == flags_of(np.add, largest, largest)
    assert flags(np.inf, -np.inf) == flags_of(np.add, np.inf, -np.inf)
    assert flags(np.nan, largest) == flags(largest, -largest) == flags_of(np.add, 1.0, 1.0)


def test_vjp_dtypes_and_entries():
    a, indices = np.zeros((3, 2), "float32"), [0, 0]
    want = np.array([[2, 4], [0, 0], [0, 0]], "float32")
    for g in ([1, 2], np.array([1.0, 2.0]), np.array([[1, 2]] * 2, "float16")):
        total, *rest = gradients.vjp(uf.take, g, a, indices, 0)
        assert_identical(total, want)
        assert rest == [None, None]
    assert gradients.vjp(uf.take, 1.0, a, indices, wrt=(1,)) == (None, None)
    assert gradients.vjp(uf.take, np.ones(2, int), np.zeros(3, int), indices) == (None, None)
    with pytest.raises(ValueError, match="does not broadcast"):
        gradient(np.ones(3, "float32"), a, indices)
    with pytest.raises(TypeError, match="complex"):
        gradient(1j, a, indices)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("k", [1, 40])
def test_gufuncs_broadcast_tables_and_indices(mode, k):
    gufunc = getattr(uf, f"take_{mode}")
    tables, indices = values((2, 1, 60, k)), some_indices((3, 7), 60, mode)
    want = np.take(tables[:, 0], indices, 1, mode=mode)
    assert_identical(gufunc(tables, indices), want)
    g = values(want.shape)
    total, none = gradients.vjp(gufunc, g, tables, indices)
    assert_identical(total[:, 0], scatter_add(g, (2, 60, k), indices, 1, mode))
    assert none is None


def test_masked_arrays_keep_their_masks():
    a = np.ma.array([[1, 2], [3, 4]], mask=[[0, 1], [0, 0]])
    assert uf.take(a, [5, 2], mode="wrap").tolist() == [None, 3]
    assert uf.take(a, np.ma.array([0, 9], mask=[0, 1])).tolist() == [1, None]


@pytest.mark.once
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("axis", [None, 1])
def test_dask_stays_lazy(mode, axis):
    da = pytest.importorskip("dask.array")
    a, indices = values((4, 5)), some_indices(6, 5, mode)
    for chosen in (indices, da.from_array(indices, 3)):
        lazy = uf.take(da.from_array(a, 2), chosen, axis, mode=mode)
        assert isinstance(lazy, da.Array)
        assert_identical(lazy.compute(), np.take(a, indices, axis, mode=mode))


@pytest.mark.once
def test_dask_axis_of_unknown_size():
    lazy = pytest.importorskip("dask.array").arange(5)
    with pytest.raises(ValueError, match="not known yet"):
        uf.take(lazy[lazy > 1], [7], mode="wrap")


@pytest.mark.once
def test_pandas_keeps_its_labels():
    pd = pytest.importorskip("pandas")
    assert uf.take(pd.Series([1, 2], ["a", "b"]), [3], mode="wrap").to_dict() == {"b": 2}
    frame = pd.DataFrame({"a": [1, 2], "b": [3, 4]})
    assert uf.take(frame, [7], 1, mode="clip").equals(frame[["b"]])
    assert uf.take(np.array([5, 6]), pd.Series([1, 0])).tolist() == [6, 5]
