"""Matrices for the rows of linear algebra."""

import numpy as np

from .rows import Variable, X


def regular(*shape):
    """Not symmetric, and positive definite in either triangle, with distinct eigenvalues."""
    *_, rows, columns = shape
    steps = np.eye(rows, columns) * (4 + 3 * np.arange(columns))
    return Variable(lambda rng: X(*shape, low=-1, high=1).draw(rng) + steps)


def large(size):
    """As `regular`, for the sizes that are worked on in blocks."""
    return Variable(lambda rng: rng.uniform(-1, 1, (size, size)) + 2.5 * size**0.5 * np.eye(size))


def without_phases(vectors, axis=-2):
    """Each vector as it would be with a real first element."""
    first = vectors[..., :1, :] if axis == -2 else vectors[..., :1]
    return vectors * np.conjugate(first)
