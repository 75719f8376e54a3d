"""The parameters and the data of each loss, at two sizes."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

SIZES = ("small", "large")
SPOT = 100.0
TIME_STEPS = 20
HEADS = 4

Arguments = tuple[Any, ...]


class Problem(NamedTuple):
    build: Callable[..., Arguments]
    small: tuple[int, ...]
    large: tuple[int, ...]
    is_elementwise: bool
    """Whether elementwise work dominates, and not BLAS, LAPACK or indexing."""
    dtype: str = "float64"


def _logistic_regression(rng: Generator, rows: int, columns: int) -> Arguments:
    features = rng.standard_normal((rows, columns))
    return 0.2 * rng.standard_normal(columns + 1), features, 1.0 * (rng.random(rows) < 0.4)


def _negative_binomial(rng: Generator, rows: int, columns: int) -> Arguments:
    features = rng.standard_normal((rows, columns))
    counts = rng.negative_binomial(3, 0.4, rows).astype(float)
    return 0.2 * rng.standard_normal(columns + 1), features, counts


def _mixture(rng: Generator, points: int, components: int) -> Arguments:
    return 0.5 * rng.standard_normal(3 * components), 2 * rng.standard_normal(points)


def _hierarchical(rng: Generator, rows: int, groups: int) -> Arguments:
    x, y = rng.standard_normal((2, rows))
    return 0.3 * rng.standard_normal(5 + 2 * groups), rng.integers(groups, size=rows), x, y


def _option_prices(rng: Generator, quotes: int) -> Arguments:
    strike, years = rng.uniform(70, 130, quotes), rng.uniform(0.1, 2, quotes)
    return np.array([0.25, -0.1, 0.3, 0.02]), strike, years, rng.uniform(1, 30, quotes)


def _pair_potential(rng: Generator, atoms: int) -> Arguments:
    side = int(np.ceil(atoms ** (1 / 3)))
    lattice = 1.2 * np.indices((side,) * 3).reshape(3, -1).T[:atoms]
    return (np.ascontiguousarray(lattice + rng.uniform(-0.1, 0.1, (atoms, 3))),)


def _gaussian_process(rng: Generator, points: int) -> Arguments:
    x = rng.uniform(-3, 3, (points, 3))
    return np.array([0.2, -0.1, 0.3, 0.1, -1.0]), x, np.sin(x).sum(1) + rng.normal(0, 0.3, points)


def _heat_equation(rng: Generator, side: int) -> Arguments:
    start, observed = rng.random((2, side, side))
    return rng.uniform(0.05, 0.2, (side - 2, side - 2)), start, observed


def _weights(rng: Generator, **shapes: tuple[int, ...]) -> dict[str, Any]:
    return {
        name: rng.standard_normal(shape, np.float32) / shape[0] ** 0.5
        for name, shape in shapes.items()
    }


def _perceptron(rng: Generator, batch: int, inputs: int, width: int, classes: int) -> Arguments:
    matrices = _weights(rng, w1=(inputs, width), w2=(width, width), w3=(width, classes))
    biases = _weights(rng, b1=(width,), b2=(width,), b3=(classes,))
    x = rng.standard_normal((batch, inputs), np.float32)
    return matrices | biases, x, rng.integers(classes, size=batch)


def _transformer_block(rng: Generator, batch: int, length: int, width: int) -> Arguments:
    square, wide = (width, width), 4 * width
    theta = _weights(rng, query=square, key=square, value=square, mix=square)
    theta |= _weights(rng, up=(width, wide), down=(wide, width), bias1=(width,), bias2=(width,))
    theta |= {name: 1 + x for name, x in _weights(rng, gain1=(width,), gain2=(width,)).items()}
    return theta, *rng.standard_normal((2, batch, length, width), np.float32)


PROBLEMS = {
    "logistic_regression": Problem(_logistic_regression, (30, 3), (400_003, 30), False),
    "negative_binomial": Problem(_negative_binomial, (30, 3), (200_003, 6), True),
    "mixture": Problem(_mixture, (30, 3), (150_001, 6), True),
    "hierarchical": Problem(_hierarchical, (40, 5), (1_000_003, 2000), False),
    "option_prices": Problem(_option_prices, (30,), (400_003,), True),
    "pair_potential": Problem(_pair_potential, (7,), (900,), True),
    "gaussian_process": Problem(_gaussian_process, (8,), (600,), False),
    "heat_equation": Problem(_heat_equation, (7,), (350,), True),
    "perceptron": Problem(_perceptron, (6, 5, 8, 3), (1000, 400, 400, 10), False, "float32"),
    "transformer_block": Problem(_transformer_block, (2, 4, 8), (8, 120, 128), False, "float32"),
}


def arguments(name: str, size: str) -> Arguments:
    """`theta`, which is an array or a dict of them, and then the data."""
    problem = PROBLEMS[name]
    return problem.build(np.random.default_rng(0), *getattr(problem, size))
