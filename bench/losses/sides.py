"""A loss's side for each library, and the independent figures that they are all checked against.

Those are the value, and the slope along a random direction in each array of `theta`.
"""

from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from ..row import OURS, Side
from .problems import arguments

STEP = 1e-6


def _by_name(theta: Any) -> dict[str, Any]:
    return dict(sorted(theta.items())) if isinstance(theta, dict) else {"theta": theta}


def _direction(x: Any) -> Any:
    return np.random.default_rng(1).standard_normal(x.shape)


def side(name: str, size: str, library: str) -> Side:
    module = import_module(f"{__package__}.{'numpy' if library == OURS else library}")
    theta, *data = arguments(name, size)
    return Side(module.prepare(getattr(module, name), theta, data), ())


def figures(results: tuple[Any, Any]) -> tuple[Any, Any]:
    value, gradient = np.asarray(results[0]), map(np.asarray, _by_name(results[1]).values())
    return value, np.array([np.vdot(x, _direction(x)) for x in gradient], value.dtype)


def reference(name: str, size: str) -> tuple[Any, Any]:
    """By central differences of the plain NumPy function, in float64."""
    theta, *data = arguments(name, size)
    arrays = {key: x.astype(float) for key, x in _by_name(theta).items()}
    function = getattr(import_module(f"{__package__}.numpy"), name)

    def moved(key: str, step: float) -> Any:
        near = arrays | {key: arrays[key] + step * _direction(arrays[key])}
        wide = [x.astype(float) if x.dtype.kind == "f" else x for x in data]
        return function(near if isinstance(theta, dict) else near[key], *wide)

    along = [partial(moved, key) for key in arrays]
    return along[0](0), np.array([(f(STEP) - f(-STEP)) / (2 * STEP) for f in along])
