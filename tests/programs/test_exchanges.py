"""Plain arrays that receive traced values, and buffers that outlive the call."""

import dataclasses
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from ufuncs.gradients import NotDifferentiable, grad

pytestmark = pytest.mark.once

X = np.array([1.0, 2.0, 3.0])
WORKSPACE = np.zeros(3)
LAZY = None


def assert_plain(array, expected):
    assert type(array) is np.ndarray
    assert_array_equal(array, expected)


class Slotted:
    __slots__ = ("buffer", "unset")

    def __init__(self):
        self.buffer = np.zeros(3)


class Guarded:
    def __init__(self):
        self._buffer = np.zeros(3)

    @property
    def buffer(self):
        return self._buffer


def shared_by_class():
    return type("Shared", (), {"buffer": np.zeros(3)})()


@pytest.mark.parametrize(
    "make", [lambda: SimpleNamespace(buffer=np.zeros(3)), Slotted, Guarded, shared_by_class]
)
def test_an_attribute_takes_traced_values_call_after_call(make):
    def f(x, holder):
        holder.buffer[1:] = x[1:] ** 2
        holder.buffer[0] = x[0]
        return holder.buffer.sum()

    holder = make()
    for scale in (1, 2):
        assert_array_equal(grad(f)(scale * X, holder), [1, 4 * scale, 6 * scale])
        assert_plain(holder.buffer, [scale, 4 * scale**2, 9 * scale**2])


@pytest.mark.parametrize("size", [3, 20000])
def test_an_accumulator_keeps_what_was_added(size):
    state = {"sum": np.zeros(size)}

    def f(x):
        state["sum"] += x * x
        return state["sum"].sum()

    for count in (1, 2, 3):
        assert_array_equal(grad(f)(np.full(size, 2.0)), 4)
        assert_plain(state["sum"], 4 * count)


def test_globals_and_cells_are_plain_again_even_after_an_error():
    cell = np.zeros(3)

    def f(x):
        global LAZY
        LAZY = np.ones(3)
        WORKSPACE[:] = cell[:] = x
        raise KeyError

    with pytest.raises(KeyError):
        grad(f)(X)
    assert_plain(WORKSPACE, X)
    assert_plain(cell, X)
    assert_plain(LAZY, 1)


@dataclasses.dataclass
class Record:
    values: np.ndarray


def test_buffers_that_are_kept_become_plain():
    kept, history, table = SimpleNamespace(), [], {}

    def f(x):
        buffer = np.zeros(3)
        buffer[:] = x
        kept.direct, kept.nested = buffer, {"layers": [np.ones(2)], "pair": (np.eye(1), 1)}
        history.append(np.full(1, 2.0))
        table["record"] = Record(np.ones(1))
        table["view"] = np.zeros(4)[1:]
        return buffer.sum()

    grad(f)(X)
    assert_plain(kept.direct, X)
    assert_plain(kept.nested["layers"][0], 1)
    assert_plain(kept.nested["pair"][0], 1)
    assert_plain(history[0], 2)
    assert_plain(table["record"].values, 1)
    assert_plain(table["view"], 0)


def test_a_tracer_that_stays_behind_cannot_write_into_what_was_put_back():
    kept, views = SimpleNamespace(), set()

    def first(x):
        kept.buffer = np.zeros(3)
        view = kept.buffer[:]
        views.add(lambda: view)
        return x.sum()

    def second(x):
        next(iter(views))()[:] = x
        return kept.buffer.sum()

    grad(first)(X)
    with pytest.raises(NotDifferentiable):
        grad(second)(X)


def test_one_thread_leaves_anothers_buffers_alone():
    buffers = {}

    def other(x):
        buffers["other"] = np.zeros(3)
        return x.sum()

    def f(x):
        buffers["written"], buffers["fresh"] = np.zeros(3), np.zeros(3)
        fresh = buffers["fresh"]
        buffers["written"][:] = x
        with ThreadPoolExecutor(1) as pool:
            pool.submit(grad(other), X).result()
        fresh[:] = x
        return (buffers["written"] + buffers["fresh"]).sum()

    assert_array_equal(grad(f)(X), 2)
    assert {type(buffer) for buffer in buffers.values()} == {np.ndarray}


def test_temporary_holders_are_not_kept_alive():
    def f(x):
        watchers = []
        for _ in range(100):
            holder = Guarded()
            watchers.append(weakref.ref(holder))
        assert sum(watcher() is not None for watcher in watchers) < 20
        return x.sum()

    grad(f)(X)


def second_name(x):
    a = X + 0
    b = a
    a += x
    return b.sum()


def view(x):
    a = X + 0
    b = a[1:]
    a[1] = x[0]
    return b.sum()


def through_a_view(x):
    a = X + 0
    b = a[1:]
    b[0] = x[0]
    return a.sum()


def _add(target, x):
    target += x


def argument(x):
    a = X + 0
    _add(a, x)
    return a.sum()


def two_items(x):
    rows = [X + 0] * 2
    rows[0] += x
    return rows[1].sum()


def in_a_tuple(x):
    rows = (X + 0,)
    rows[0][0] = x[0]
    return rows[0].sum()


def iterator(x):
    a = X + 0
    elements = iter(a)
    a[0] = x[0]
    return next(elements)


def weak_reference(x):
    a = X + 0
    watcher = weakref.ref(a)
    a[0] = x[0]
    return watcher().sum()


def foreign_memory(x):
    memory = bytearray(24)
    a = np.frombuffer(memory)
    a[0] = x[0]
    return np.frombuffer(memory).sum()


def operand_on_the_stack(x):
    a = X + 0

    def write():
        a[0] = x[0]
        return 1

    return (a * write()).sum()


def out_with_a_second_name(x):
    a = b = X + 0
    np.negative(x, out=a)
    return b.sum()


def view_kept_by_a_callback(x):
    a, rows = np.zeros((1, 3)), []
    np.apply_along_axis(lambda row: rows.append(row) or 0, 1, a)
    a[0] = x
    return rows[0].sum()


@pytest.mark.parametrize(
    "f",
    [
        *(second_name, view, through_a_view, argument, two_items, in_a_tuple, iterator),
        *(weak_reference, foreign_memory, operand_on_the_stack, out_with_a_second_name),
        view_kept_by_a_callback,
    ],
)
def test_a_write_that_an_alias_would_see_is_refused(f):
    with pytest.raises(NotDifferentiable, match=r"(?s)written into.*test_exchanges\.py"):
        grad(f)(X)


def test_integers_take_traced_values_as_constants():
    def f(x):
        a = b = np.zeros(3, int)
        a[0], a[1:] = x[0], x[1:]
        return (b * x).sum()

    assert_array_equal(grad(f)(X), X)


def test_a_read_only_array_stays_so():
    def f(x):
        a = X + 0
        a.flags.writeable = False
        a[0] = x[0]

    with pytest.raises(ValueError, match="read-only"):
        grad(f)(X)
