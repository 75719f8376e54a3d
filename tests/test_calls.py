"""Keywords of a call, and calls that are wrong."""

import gc
import sys
import tracemalloc

import numpy as np
import pytest

import ufuncs as uf

from .support.compare import (
    assert_like_numpy,
    assert_same,
    assert_same_outcome,
    case,
    flags_of,
    flags_per_element,
    outcome,
)
from .support.layouts import contiguous, fortran, read_only, rolled_axes, steps, strided
from .support.operands import everyday, special_grid
from .support.table import EVERY, TWINS, distinct_loops, each, loop_for, ufunc_of

# NumPy deprecates a positional `out` for its own maximum and minimum objects alone.
pytestmark = pytest.mark.filterwarnings("ignore:Passing more than 2 positional arguments")


@pytest.mark.per_path
@each(EVERY)
def test_out_in_every_spelling(op):
    ufunc, operands = ufunc_of(op), everyday(op, loop_for(op, "f"), 20)
    want = ufunc(*operands)
    for call in [
        lambda out: ufunc(*operands, out),
        lambda out: ufunc(*operands, out=out),
        lambda out: ufunc(*operands, out=(out,)),
    ]:
        for out in [np.zeros_like(want), np.zeros(20), np.zeros((2, 20), want.dtype)]:
            assert call(out) is out
            assert_same(out, np.broadcast_to(want, out.shape).astype(out.dtype))
        assert_same(call(None), want)
    scalars = [x[0, ...] for x in operands]
    out = np.zeros((), want.dtype)
    assert ufunc(*scalars, out=out) is out
    assert type(ufunc(*scalars, out=...)) is np.ndarray


@each(EVERY)
def test_where(op):
    ufunc, operands = ufunc_of(op), everyday(op, loop_for(op, "f"), (3, 50))
    full = ufunc(*operands)
    for mask in [True, False, np.arange(50) % 7 > 1, np.array([[True], [False], [True]])]:
        got = ufunc(*operands, out=np.ones_like(full), where=mask)
        assert_same(got, np.where(mask, full, np.ones_like(full)))


@each(EVERY)
def test_masked_out_elements_do_not_warn(op):
    ufunc = ufunc_of(op)
    for loop in distinct_loops(op):
        operands = [x[:300] for x in special_grid(op, loop)]
        silent = np.array([not flags for flags in flags_per_element(ufunc, operands)])
        out = np.zeros(silent.size, loop[-1])
        assert not flags_of(ufunc, *operands, out=out, where=silent), loop
        assert_same(out, np.where(silent, ufunc(*operands), np.zeros_like(out)), operands)


def test_masked_out_negative_exponent_is_no_error():
    exponent = np.arange(100) % 5 - 2
    got = uf.power(3, exponent, out=np.zeros(100, int), where=exponent >= 0)
    assert got.tolist() == [0, 0, 1, 3, 9] * 20


@pytest.mark.parametrize("shift", [0, 1, 2])
@pytest.mark.parametrize("count", [100, 3_000_000])
def test_mask_that_overlaps_the_output(shift, count):
    room = np.resize([True, True, False, True, False], count + 2)
    mask, out, x = room[shift:][:count], room[1:-1], np.arange(count) % 3 == 0
    want = np.where(mask, ~x, out)
    assert_same(uf.logical_not(x, out=out, where=mask), want)


@pytest.mark.per_path
@pytest.mark.parametrize("order", [None, *"KACF"])
@pytest.mark.parametrize("first", [contiguous, fortran, rolled_axes, strided])
@pytest.mark.parametrize("shape", [(3, 4, 5), (3, 1, 5), (1, 1, 5), (3, 0, 5)], ids=str)
def test_order(order, first, shape):
    x = first(np.ones(shape))
    for y in [x, contiguous(x), fortran(x), 2.0, np.ones(5)]:
        for keywords in [{}, {"order": order}]:
            got, want = uf.add(x, y, **keywords), np.add(x, y, **keywords)
            assert (steps(got), got.flags.owndata) == (steps(want), want.flags.owndata)


BAD_CALLS = {
    "too few operands": lambda f, xs, out: f(*xs[1:]),
    "too many operands": lambda f, xs, out: f(*xs, out, out),
    "unknown keyword": lambda f, xs, out: f(*xs, output=out),
    "axis": lambda f, xs, out: f(*xs, out=out, axis=0),
    "out twice": lambda f, xs, out: f(*xs, out, out=out),
    "two outs": lambda f, xs, out: f(*xs, out=(out, out)),
    "out is a list": lambda f, xs, out: f(*xs, out=[0] * 6),
    "out is a scalar": lambda f, xs, out: f(*(x[0] for x in xs), out=out[0]),
    "out too short": lambda f, xs, out: f(*xs, out=out[:5]),
    "out would broadcast": lambda f, xs, out: f(*xs, out=out[:1]),
    "out read-only": lambda f, xs, out: f(*xs, out=read_only(out)),
    "out cannot hold it": lambda f, xs, out: f(*xs, out=np.zeros(6, "M8[s]")),
    "shapes": lambda f, xs, out: f(xs[0][:4], *xs[1:], out=out),
    "ragged": lambda f, xs, out: f([[1], [1, 2]], *xs[1:], out=out),
    "where of floats": lambda f, xs, out: f(*xs, out=out, where=np.ones(6)),
    "where too short": lambda f, xs, out: f(*xs, out=out, where=[True, False]),
    "order": lambda f, xs, out: f(*xs, out=out, order="Z"),
    "casting": lambda f, xs, out: f(*xs, out=out, casting="gentle"),
    "dtype": lambda f, xs, out: f(*xs, out=out, dtype="no such"),
    "result too large": lambda f, xs, out: f(*(np.broadcast_to(x[0], 2**59) for x in xs)),
}


@pytest.mark.per_path
@each(EVERY)
def test_bad_call_raises_and_changes_nothing(op):
    ufunc, operands = ufunc_of(op), everyday(op, loop_for(op, "d"), 6)
    out = np.zeros_like(ufunc(*operands))
    before = [x.tobytes() for x in [*operands, out]]
    for name, call in BAD_CALLS.items():
        with case(name):
            with pytest.raises((TypeError, ValueError, MemoryError)):
                call(ufunc, operands, out)
            assert [x.tobytes() for x in [*operands, out]] == before


@pytest.mark.per_path
@each(TWINS)
def test_bad_call_gets_numpys_error(op):
    operands = everyday(op, loop_for(op, "d"), 6)
    out = np.zeros_like(op.numpy_twin(*operands))
    for name, call in BAD_CALLS.items():
        with case(name):
            assert_like_numpy(op, ufunc_of(op), lambda f, call=call: call(f, operands, out))


@pytest.mark.parametrize(
    "call",
    [
        lambda add: add(np.ones((2, 3)), np.ones((3, 2))),
        lambda add: add(np.ones((900, 901)), np.ones(900)),
        lambda add: add(np.ones(3), 1.5, out=np.ones(3, int)),
        lambda add: add(np.ones(3), 1.5, out=np.ones(3, int), casting="unsafe"),
        lambda add: add(np.ones(3), 1.5, out=np.broadcast_arrays(np.ones(1), np.ones(3))[0]),
        lambda add: add(np.ones((1,) * 64), np.ones(2)),
    ],
)
def test_borderline_calls(call):
    assert_same_outcome(call, uf.add, np.add)


@pytest.mark.per_path
@pytest.mark.parametrize(
    "call",
    [
        lambda x, out: uf.add(x, x),
        lambda x, out: uf.add(x, 2.5, out=out),
        lambda x, out: uf.add(x[:, None], x),
        lambda x, out: uf.add.reduce(x),
        lambda x, out: uf.less(x.astype(np.int8), 1000),
        lambda x, out: outcome(lambda add: add(x, x[:2], out), uf.add),
        lambda x, out: uf.gradients.vjp(uf.multiply, out, x, x),
    ],
)
def test_no_reference_is_leaked_or_stolen(call):
    x, out = np.ones(8), np.ones(8)
    watched = [x, out, x.dtype, uf.add, np.less]

    def counts_after(calls):
        for _ in range(calls):
            call(x, out)
        gc.collect()
        return list(map(sys.getrefcount, watched))

    assert counts_after(1) == counts_after(20)


@pytest.mark.parametrize("shapes", [[(700, 900), (900,)], [(630_000,), ()]], ids=str)
def test_no_memory_beyond_the_output(shapes):
    x, y = map(np.ones, shapes)
    tracemalloc.start()
    try:
        for _ in range(3):
            uf.power(x, y)
        left, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert left < 10_000
    assert peak < 1.05 * x.nbytes
