"""Shapes, strides and overlaps that nobody thought of."""

import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes

import ufuncs as uf

from .support.compare import assert_same
from .support.layouts import flat_call, steps
from .support.operands import everyday
from .support.table import EVERY, ufunc_of

EXAMPLES = settings(max_examples=120)


def random_view(draw, room, shape):
    """A view of this shape into a flat array, with any order of axes, steps and start."""
    order = draw(st.permutations(range(len(shape))))
    skips = [draw(st.sampled_from([1, 1, -1, 2, -2])) for _ in shape]
    extents = [shape[axis] * abs(step) for axis, step in zip(order, skips, strict=True)]
    block = room[draw(st.integers(0, 3)) :][: math.prod(extents)].reshape(extents)
    return block[..., *(slice(None, None, step) for step in skips)].transpose(np.argsort(order))


def room_for(shapes):
    return max(math.prod(shape) * 2 ** len(shape) for shape in shapes) + 3


def broadcastable(count):
    return mutually_broadcastable_shapes(num_shapes=count, max_dims=4, max_side=9)


@EXAMPLES
@given(st.sampled_from([op.name for op in EVERY]), st.data())
def test_any_operator_on_any_views(name, data):
    (op,) = (op for op in EVERY if op.name == name)
    loop = data.draw(st.sampled_from(op.loops))
    shapes = data.draw(broadcastable(len(op.operands))).input_shapes
    rooms = everyday(op, loop, room_for(shapes))
    operands = [random_view(data.draw, *pair) for pair in zip(rooms, shapes, strict=True)]
    assert_same(ufunc_of(op)(*operands), flat_call(ufunc_of(op), *operands), operands)


@EXAMPLES
@given(broadcastable(2), st.sampled_from("bhefd"), st.data())
def test_overlapping_views_act_as_copies(shapes, char, data):
    every_shape = [*shapes.input_shapes, shapes.result_shape]
    room = np.random.default_rng(0).integers(-99, 99, room_for(every_shape)).astype(char)
    x, y, out = (random_view(data.draw, room, shape) for shape in every_shape)
    before, want = room.copy(), np.subtract(x, y)
    previous = out.copy()
    assert_same(uf.subtract(x, y, out=out), want)
    out[...] = previous
    assert_same(room, before)


@EXAMPLES
@given(broadcastable(3), st.sampled_from("bhefd"), st.sampled_from([1, 50]), st.data())
def test_any_view_as_a_mask(shapes, char, row, data):
    every_shape = [*shapes.input_shapes, shapes.result_shape]
    every_shape = [(*shape[-2:], row) for shape in every_shape]
    noise = np.random.default_rng(0).integers(-99, 99, room_for(every_shape))
    rooms = [noise.astype(char), noise[::-1].astype(char), noise > 0, noise.astype(char)]
    x, y, mask, out = (
        random_view(data.draw, *pair) for pair in zip(rooms, every_shape, strict=True)
    )
    want = np.where(mask, x - y, out)
    assert_same(uf.subtract(x, y, out=out, where=mask), want)


@EXAMPLES
@given(broadcastable(2), st.sampled_from("KACF"), st.data())
def test_result_is_laid_out_as_numpys(shapes, order, data):
    room = np.arange(room_for(shapes.input_shapes), dtype=float)
    x, y = (random_view(data.draw, room, shape) for shape in shapes.input_shapes)
    got, want = uf.subtract(x, y, order=order), np.subtract(x, y, order=order)
    assert_same(got, want)
    assert steps(got) == steps(want)
    assert steps(uf.subtract(x, y)) == steps(np.subtract(x, y))
    assert steps(uf.negative(x)) == steps(np.negative(x))


@EXAMPLES
@given(broadcastable(1), st.sampled_from(["add", "maximum"]), st.sampled_from("bifd"), st.data())
def test_reductions_of_any_view(shapes, name, char, data):
    room = np.random.default_rng(0).integers(-9, 9, room_for(shapes.input_shapes)).astype(char)
    x = random_view(data.draw, room, shapes.result_shape)
    axes = tuple(axis for axis in range(x.ndim) if data.draw(st.booleans()))
    assert_same(getattr(uf, name).reduce(x, axes), getattr(np, name).reduce(x, axes))
