"""An element's bits depend on its inputs alone, and nothing but the output is written."""

import itertools
import mmap

import numpy as np
import pytest

from .support.compare import assert_same, case
from .support.layouts import LAYOUTS, WRITABLE, fenced, flat_call, strided
from .support.operands import admitted, everyday, mixed, special_grid, specials
from .support.table import (
    EVERY,
    distinct_loops,
    each,
    inputs_of,
    loop_for,
    named,
    ufunc_of,
)

# Four of the widest vectors of float32, or two of bytes, and a little more.
LENGTHS = range(131)
SENTINEL = 0x5A


def some_loops(op):
    """A loop for each way of staging data: by item size, and float16 through float32."""
    return sorted({loop_for(op, char) for char in "bhefd"})


@each(EVERY)
def test_every_length(op):
    ufunc = ufunc_of(op)
    for loop in distinct_loops(op):
        operands = mixed(op, loop, 700)
        want = ufunc(*operands)
        untouched = bytes([SENTINEL]) * want.nbytes
        for length in [*LENGTHS, 255, 256, 257, 511, 513]:
            part = slice(start := length * 37 % (700 - length), start + length)
            out = np.frombuffer(bytearray(untouched), want.dtype)
            ufunc(*(x[part] for x in operands), out=out[part])
            assert_same(out[part], want[part], [x[part] for x in operands])
            out[part].view(np.uint8)[:] = SENTINEL
            assert out.tobytes() == untouched, (loop, length)


@each(EVERY)
def test_neighbours(op):
    ufunc = ufunc_of(op)
    for loop in distinct_loops(op):
        operands = mixed(op, loop, 6000)
        want = ufunc(*operands)
        order = np.random.default_rng(0).permutation(6000)
        shuffled = [x[order] for x in operands]
        assert_same(ufunc(*shuffled), want[order], shuffled)
        sample = [x[::60] for x in operands]
        assert_same([ufunc(*row) for row in zip(*sample, strict=True)], want[::60], sample)


@pytest.mark.per_tier
@each([op for op in EVERY if "f" in op.dtypes])
def test_special_values_alone_and_in_a_crowd(op):
    """In the crowd, a neighbour sends nearly every element through the careful pass."""
    ufunc = ufunc_of(op)
    for char in "fd":
        grid = [x[:1000] for x in special_grid(op, loop_for(op, char))]
        assert_same(np.array(list(map(ufunc, *grid))), ufunc(*grid), grid)


@each([op for op in EVERY if len(op.operands) > 1])
def test_scalar_operands(op):
    ufunc, count = ufunc_of(op), len(op.operands)
    subsets = [s for size in range(1, count) for s in itertools.combinations(range(count), size)]
    for loop in distinct_loops(op):
        arrays, scalars = mixed(op, loop, 150), mixed(op, loop, 6, seed=1)
        for subset in subsets:
            choices = [scalars[i] for i in subset]
            if len(subset) == 1:
                choices = [np.concatenate([*choices, specials(loop[subset[0]])])]
            for row in zip(*choices, strict=True):
                chosen = dict(zip(subset, row, strict=True))
                operands = admitted(op, [chosen.get(i, x) for i, x in enumerate(arrays)])
                assert_same(ufunc(*operands), flat_call(ufunc, *operands), operands)


@each(named("power", "power_grad_x1", "power_grad_x2"))
@pytest.mark.parametrize("char", "efd")
def test_power_with_a_python_scalar(op, char):
    """The exponents and bases that invite a short cut."""
    ufunc = ufunc_of(op)
    *g, x, y = mixed(op, loop_for(op, char), 4000)
    for scalar in [0, 1, 2, 3, 4, 5, 10, -1, -2, -3, 0.5, -0.5, 1.5, 0.25, 1 / 3, np.e]:
        full = np.full_like(x, scalar)
        assert_same(ufunc(*g, x, scalar), ufunc(*g, x, full), [*g, x, full])
        assert_same(ufunc(*g, scalar, y), ufunc(*g, full, y), [*g, full, y])


@each(EVERY)
def test_layouts(op):
    ufunc = ufunc_of(op)
    for loop in some_loops(op):
        operands = [x.reshape(3, 5, 41) for x in mixed(op, loop, 615)]
        want = ufunc(*operands)
        for turn, layout in enumerate(LAYOUTS):
            with case(loop, layout.__name__):
                given = [layout(x) for x in operands]
                assert_same(ufunc(*given), want, operands)
                lone = turn % len(operands)
                out = WRITABLE[turn - 1](np.zeros_like(want))
                assert ufunc(*operands[:lone], given[lone], *operands[lone + 1 :], out=out) is out
                assert_same(out.astype(want.dtype), want, operands)
                assert all(
                    x.tobytes() == layout(y).tobytes() for x, y in zip(given, operands, strict=True)
                )


@each(EVERY)
def test_strides_longer_than_a_staging_buffer(op):
    ufunc = ufunc_of(op)
    for loop in distinct_loops(op):
        operands = mixed(op, loop, 9001)
        want = ufunc(*operands)
        out = strided(np.zeros_like(want), -3)
        ufunc(
            *(strided(x, step) for x, step in zip(operands, [2, -1, 3, 4], strict=False)), out=out
        )
        assert_same(out, want, operands)


BROADCASTS = [
    [(7, 70), (70,)],
    [(7, 70), (7, 1)],
    [(7, 1), (1, 70)],
    [(300, 3), (3,)],
    [(300, 2), (300, 1)],
    [(2, 3, 5, 7), (3, 1, 1)],
    [(2, 1, 5, 1), (1, 3, 1, 7)],
    [(1, 1), (9,)],
    [(), (4, 5)],
    [(0, 3), (3,)],
    [(3, 1), (0,)],
]


@each([op for op in EVERY if len(op.operands) > 1])
def test_broadcasts(op):
    ufunc = ufunc_of(op)
    for loop, pair, first in itertools.product(some_loops(op), BROADCASTS, [0, 1]):
        pair = [everyday(op, loop, shape) for shape in pair]
        operands = [pair[(first + i) % 2][i] for i in range(len(op.operands))]
        assert_same(ufunc(*operands), flat_call(ufunc, *operands), operands)


@each(EVERY)
def test_containers(op):
    ufunc, loop = ufunc_of(op), loop_for(op, "d" if "d" in op.dtypes else "l")
    operands = everyday(op, loop, 6)
    want = ufunc(*operands)
    for container in [np.ndarray.tolist, lambda x: tuple(x.tolist()), memoryview]:
        assert_same(ufunc(*map(container, operands)), want)
    for scalar in [np.generic.item, np.array, lambda x: x]:
        got = ufunc(*(scalar(x[0]) for x in operands))
        assert type(got) is type(want[0])
        assert_same(got, want[0])
    assert_same(ufunc(*(x[:0] for x in operands)), want[:0])
    repeated = [np.broadcast_to(x[0], (2, 40)) for x in operands]
    assert_same(ufunc(*repeated), np.full((2, 40), want[0]))


# Pairs of views of one buffer: the input and the output.
OVERLAPS = {
    "in place": lambda room: (room[:300], room[:300]),
    "in place, strided": lambda room: (room[::2], room[::2]),
    "in place, backwards": lambda room: (room[299::-1], room[299::-1]),
    "output behind": lambda room: (room[1:301], room[:300]),
    "output ahead": lambda room: (room[:300], room[1:301]),
    "output far ahead": lambda room: (room[:300], room[299:599]),
    "reversed": lambda room: (room[:300], room[299::-1]),
    "compacted": lambda room: (room[::2], room[:300]),
    "spread": lambda room: (room[:300], room[::2]),
    "interleaved": lambda room: (room[::2], room[1::2]),
    "first element": lambda room: (room[:1], room[:300]),
    "middle element": lambda room: (room[100, ...], room[:300]),
}


@each(EVERY)
def test_output_overlaps_an_input(op):
    ufunc = ufunc_of(op)
    for loop in some_loops(op):
        rooms = everyday(op, loop, 600)
        for position, (name, views) in itertools.product(range(len(rooms)), OVERLAPS.items()):
            if inputs_of(loop)[position] != loop[-1]:
                continue
            operands = [x[:300] for x in rooms]
            operands[position], out = views(rooms[position].copy())
            want = flat_call(ufunc, *(np.broadcast_to(x, 300) for x in operands))
            with case(loop, name, position):
                assert_same(ufunc(*operands, out=out), want)


@each([op for op in EVERY if not op.fixed])
def test_one_array_as_every_operand_and_the_output(op):
    ufunc = ufunc_of(op)
    for loop in some_loops(op):
        x = mixed(op, loop, 300)[-1]
        want = ufunc(*(x.copy() for _ in op.operands))
        out = x.view(want.dtype)[:300]
        assert_same(ufunc(*[x] * len(op.operands), out=out), want)


@pytest.fixture(scope="module")
def fenced_pages():
    return [fenced(mmap.PAGESIZE) for _ in range(6)]


@each(EVERY)
def test_nothing_is_read_beyond_an_operand(op, fenced_pages):
    ufunc = ufunc_of(op)
    for loop in distinct_loops(op):
        operands = everyday(op, loop, 67)
        want = ufunc(*operands)
        for place in [np.s_[-67:], np.s_[:67], np.s_[-133::2], np.s_[66::-1]]:
            *given, out = (
                page.view(x.dtype)[place]
                for page, x in zip(fenced_pages, [*operands, want], strict=False)
            )
            for target, x in zip(given, operands, strict=True):
                target[:] = x
            assert_same(ufunc(*given, out=out), want, operands)
