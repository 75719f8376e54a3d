"""One random call: its shapes, where its operands lie, and what must hold afterwards."""

import functools
import math
import random

import numpy as np

from ..support.compare import assert_same, recorded_flags
from ..support.layouts import fenced

ROOM_BYTES = 1 << 27  # of which only the pages in use take memory
MARGIN = 128  # bytes on either side of an operand that are watched for stray writes


@functools.cache
def room(number):
    return fenced(ROOM_BYTES)


class Trial(random.Random):
    """A source of random choices that remembers the operands it has placed.

    Each has a room of its own, and most touch the page at its start or end that faults on access.
    """

    def __init__(self, name, number):
        super().__init__(f"{name} {number}")
        self.number = number
        self.placed = []  # per operand: the array, its room, and the first and last byte plus one
        self.notes = []
        # One odd operand is enough to leave the direct path, so many calls have none.
        self.oddness = self.choice([0, 0, 0.3])
        self.untidiness = self.choice([0, 0.4, 0.9])

    def chance(self, probability):
        return self.random() < probability

    def size(self):
        """Mostly a few vectors, often a few tiles, and now and then enough for several threads."""
        most = self.choices([40, 600, 12_000, 250_000], [30, 55, 14, 1])[0]
        return int(most ** self.uniform(0.6, 1))

    def shape(self, ndim=None, size=None):
        if ndim is None:
            ndim = self.choices([0, 1, 2, 3, 4, 5, 9], [2, 25, 40, 20, 8, 4, 1])[0]
        size = size or self.size()
        weights = [self.random() ** 2 + 1e-9 for _ in range(ndim)]
        shape = [round(size ** (weight / sum(weights))) for weight in weights]
        if ndim and self.chance(0.3):  # at the edge of a vector, group or tile
            axis = self.randrange(ndim)
            shape[axis] = max(1, 2 ** (shape[axis].bit_length() - 1) + self.randint(-1, 1))
        if ndim and self.chance(0.01):
            shape[self.randrange(ndim)] = 0
        return tuple(shape)

    def part_of(self, shape):
        """A shape that broadcasts to this one."""
        if self.chance(0.6):
            return shape
        return tuple(1 if self.chance(0.3) else n for n in shape[self.randint(0, len(shape)) :])

    def pick(self, values, shape):
        """A stretch of the values, repeated if need be."""
        count = math.prod(shape)
        if count > values.size:
            return np.resize(np.roll(values, self.randrange(values.size)), shape)
        start = self.randint(0, values.size - count)
        return values[start : start + count].reshape(shape)

    def mask(self, shape):
        return self.pick(_masks(self.choice([0.02, 0.5, 0.98])), shape)

    def _strides(self, shape, item):
        axes, strides, reach = list(range(len(shape)))[::-1], [0] * len(shape), item
        untidy = self.chance(self.untidiness)
        if untidy and self.chance(0.6):
            self.shuffle(axes)
        if self.chance(self.oddness / 3):
            reach += 1
        for rank, axis in enumerate(axes):
            step = self.choice([1, 1, 1, -1, 2, -2, 3][: 7 if rank < 2 else 4]) if untidy else 1
            strides[axis] = reach * step
            reach *= abs(step) * (shape[axis] + (untidy and rank < 2 and self.chance(0.2)))
        return strides

    def _allot(self, shape, dtype, beside=None):
        """An array with any strides: in a new room, or about where another array lies."""
        if self.chance(self.oddness / 2):
            dtype = dtype.newbyteorder()
        item, strides = dtype.itemsize, self._strides(shape, dtype.itemsize)
        if beside and beside[0].shape == shape and beside[0].itemsize >= item and self.chance(0.6):
            strides = strides if 0 in beside[0].strides else beside[0].strides
        reaches = [stride * max(n - 1, 0) for stride, n in zip(strides, shape, strict=True)]
        span = sum(map(abs, reaches)) + item
        if beside:
            _, memory, low, _ = beside
            low = low // item * item + item * self.choice([0, 0, 1, -1, self.randint(-70, 70)])
            low = max(0, min(low, ROOM_BYTES - span))
        else:
            memory = room(len(self.placed))
            gap = item * self.randrange(16) * self.chance(0.2) + self.chance(self.oddness / 3)
            low = self.choice([gap, ROOM_BYTES - span - gap])
        array = np.ndarray(shape, dtype, memory, low - sum(min(r, 0) for r in reaches), strides)
        self.placed.append((array, memory, low, low + span))
        return array

    def place(self, values):
        """A copy with any layout."""
        array = self._allot(values.shape, values.dtype)
        array[...] = values
        return array

    def place_input(self, values):
        """The same, but the values along an axis may give way to one, with a stride of zero."""
        if values.size < 2 or not self.chance(self.untidiness / 6):
            return self.place(values)
        one = values.take([0], self.randrange(values.ndim))
        return np.broadcast_to(self.place(one), values.shape)

    def output(self, want, inputs):
        """Room for a result. It may be one of the inputs, or overlap one in any other way."""
        homes = [home for home in self.placed if any(home[0] is x for x in inputs)]
        if not homes or self.chance(0.5):
            return self._allot(want.shape, want.dtype)
        home = self.choice(homes)
        if (home[0].shape, home[0].dtype) == (want.shape, want.dtype) and self.chance(0.5):
            return home[0]
        return self._allot(want.shape, want.dtype, home)

    def check(self, call, wants, outs=(), flags=None):
        """`call` gives these results and flags, and writes to nothing but its outputs."""
        watched = [room[max(low - MARGIN, 0) : high + MARGIN] for _, room, low, high in self.placed]
        before, previous = [x.tobytes() for x in watched], [out.copy() for out in outs]
        with recorded_flags() as raised:
            results = call()
        results = results if isinstance(results, tuple) else (results,)
        for got, want in zip(results, wants, strict=True):
            assert_same(native(got), want)
        assert flags is None or raised == flags
        for got, out, values in zip(results, outs, previous, strict=False):
            assert got is out
            out[...] = values
        assert [x.tobytes() for x in watched] == before, "a write outside the output"
        return results

    def __str__(self):
        places = [
            f"{x.dtype.str}{x.shape}, strides {x.strides}, at {x.ctypes.data:#x}"
            for x, *_ in self.placed
        ]
        return "\n".join([*map(str, self.notes), *places])


def native(x):
    """A plain contiguous copy."""
    x = np.asarray(x)
    return np.array(x, x.dtype.newbyteorder("="), order="C")


@functools.cache
def _masks(density):
    """Bools at random, then in long runs."""
    draws = np.random.default_rng(0).random(3001)
    return np.concatenate([draws < density, np.repeat(draws[:30] < 0.5, 67)])


@functools.cache
def whole_numbers(char, low, high):
    return np.random.default_rng(0).integers(low, high + 1, 5003).astype(char)
