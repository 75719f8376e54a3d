"""Random programs of views, writes and aliases, against the complex step of plain NumPy."""

import random

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from ufuncs import gradients

pytestmark = pytest.mark.once

# All are analytic, and keep their results within bounds.
UNARY = (np.sin, np.cos, np.tanh, np.negative, lambda a: 1 / (2 + a * a), lambda a: 0.3 * a**2)
BINARY = (np.add, np.subtract, lambda a, b: np.sin(a * b), lambda a, b: a / (3 + np.cos(b)))


def basic_index(draw, shape):
    entries = []
    for length in shape:
        kinds = [slice(None), slice(None, None, -1), slice(None, None, 2)]
        if length > 1:
            kinds += [slice(1, None), slice(None, -1)]
        entries.append(
            draw.randrange(-length, length) if draw.random() < 0.2 else draw.choice(kinds)
        )
    return tuple(entries)


def any_index(draw, shape):
    kind = draw.random()
    if kind < 0.6 or not shape:
        return basic_index(draw, shape)
    if kind < 0.8:
        return [draw.randrange(shape[0]) for _ in range(3)]
    mask = np.random.default_rng(draw.getrandbits(32)).random(shape) < 0.5
    mask.flat[0] = True
    return mask


def view(draw, a):
    kind = draw.randrange(7)
    if kind == 0:
        return a.T
    if kind == 1:
        return a.reshape(-1, order=draw.choice("CF"))
    if kind == 2 and a.ndim == 2:
        return np.diagonal(a)
    if kind == 3 and a.ndim == 1 and len(a) > 2:
        return sliding_window_view(a, 2)
    if kind == 4 and a.ndim < 2:
        return np.broadcast_to(a, (2, *a.shape))
    return a[any_index(draw, a.shape)]


def partner(draw, values, shape):
    """A value that broadcasts to the shape."""
    fitting = [
        b for b in values if b.shape == shape[len(shape) - b.ndim :] and b.ndim <= len(shape)
    ]
    if fitting and draw.random() < 0.8:
        return draw.choice(fitting)
    return draw.choice(values).mean()


def write(draw, values, a):
    index = any_index(draw, a.shape)
    kind, source = draw.randrange(6), partner(draw, values, np.shape(a[index]))
    if kind == 0:
        a[index] = source.copy()
    elif kind == 1:
        a[index] += source
    elif kind == 2:
        a[index] = 0.5
    elif kind == 3:
        a *= np.cos(partner(draw, values, a.shape))
    elif kind == 4:
        np.add.at(a, index, np.tanh(source))
    else:
        np.sin(partner(draw, values, a.shape), out=a)


def run(x, seed):
    draw, values, read_only = random.Random(seed), [x, x * 0.5, np.zeros_like(x)], set()
    constant = np.ones(x.shape[-1])
    for _ in range(draw.randrange(4, 25)):
        a, kind = draw.choice(values), draw.randrange(10)
        if kind < 3:
            values.append(view(draw, a))
            if isinstance(values[-1], np.ndarray) and not values[-1].flags.writeable:
                read_only.add(len(values) - 1)
        elif kind == 3:
            values.append(draw.choice(UNARY)(a))
        elif kind < 6:
            values.append(draw.choice(BINARY)(a, partner(draw, values, a.shape)))
        elif kind == 6:
            constant[draw.randrange(len(constant))] = draw.random()
            values.append(
                values[0] * constant if draw.random() < 0.5 else a.mean(0) if a.ndim else a
            )
        else:
            k = draw.randrange(len(values))
            if isinstance(values[k], np.ndarray) and values[k].ndim and k not in read_only:
                write(draw, values, values[k])
    return (
        sum(np.mean(np.sin(a + k)) for k, a in enumerate(values) if draw.random() < 0.7) + x.mean()
    )


def slope(x, direction, seed):
    return run(x + 1e-30j * direction, seed).imag * 1e30


def check(seed, shape):
    rng = np.random.default_rng(seed)
    x, u, v = rng.uniform(-1, 1, (3, *shape))
    given = x.copy()
    value, gradient = gradients.value_and_grad(run)(x, seed)
    assert np.array_equal(x, given)
    assert value == pytest.approx(run(x.copy(), seed), rel=1e-12, abs=1e-12)
    expected = slope(x, u, seed)
    assert np.sum(gradient * u) == pytest.approx(expected, rel=1e-9, abs=1e-12)
    assert gradients.jvp(run, (u, None), x, seed) == pytest.approx(expected, rel=1e-9, abs=1e-12)

    step = 1e-5
    bend = (slope(x + step * v, u, seed) - slope(x - step * v, u, seed)) / (2 * step)
    backward = gradients.hvp(run)(x, v, seed)
    forward = gradients.jvp(gradients.grad(run), (v, None), x, seed)
    assert np.sum(backward * u) == pytest.approx(bend, rel=1e-5, abs=1e-7)
    np.testing.assert_allclose(forward, backward, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize(
    ("shape", "share"), [((3, 4), 80), ((5,), 160), ((96, 96), 1000)], ids=["2-D", "1-D", "chains"]
)
def test_derivatives_are_those_of_the_complex_step(shape, share, request):
    first = request.config.getoption("--first-seed")
    for seed in range(first, first + request.config.getoption("--cases") // share):
        try:
            check(seed, shape)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
