"""How a row of the table of calls is written.

call(np.roll, X(3, 4), 2, axis=0)                  each Variable is differentiated
call(np.hstack, [X(2), np.ones(3), X(1)])
call((np.add, "outer"), X(2), X(3))                a ufunc's method
call(np.ndarray.sort, X(5))                        what gives None counts for its first argument
call(np.linalg.inv, Variable(lambda rng: ...))     any other input
row(np.linalg.eigh, lambda a: np.linalg.eigh(a + a.T)[0], X(3, 3))
call(...).also_complex().only_double().within(1e-5)
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Variable:
    draw: Callable
    """From a random generator to an array or a number."""


def X(*shape, low=-2.0, high=2.0):
    """Random elements that keep their distance from each other, and by default from zero."""
    size = math.prod(shape)

    def draw(rng):
        cells = size + size % 2
        places = rng.permutation(cells)[:size] + rng.uniform(0.25, 0.75, size)
        return (low + (high - low) * places / max(cells, 1)).reshape(shape)

    return Variable(draw)


def positive(*shape):
    return X(*shape, low=0.5, high=2.5)


def at(values):
    """A variable with these values. A Python float stays one."""
    return Variable(lambda _: values if type(values) is float else np.array(values) + 0.0)


@dataclass(frozen=True)
class Row:
    key: object
    """The key of the rule that it tests, or the function whose source is followed."""
    function: Callable
    variables: tuple
    has_complex: bool = False
    has_single: bool = True
    is_refused: bool = False
    is_rare: bool = False
    tolerance: float = 1e-7
    """Of the derivatives, relative to their size. It is the differences that need so much."""

    def also_complex(self):
        """It is run again with an imaginary part added to each variable."""
        return replace(self, has_complex=True)

    def only_double(self):
        """It is not run again in float32."""
        return replace(self, has_single=False)

    def refused(self):
        return replace(self, is_refused=True)

    def rare(self):
        """It runs only with `--all-calls`."""
        return replace(self, is_rare=True)

    def within(self, tolerance):
        return replace(self, tolerance=tolerance)

    @property
    def name(self):
        return name_of(self.key)


def name_of(key):
    if type(key) is tuple:
        return f"{key[0].__name__}.{key[1]}"
    module = (getattr(key, "__module__", None) or "").removeprefix("numpy").partition("._")[0]
    return f"{module}.{getattr(key, '__qualname__', key.__name__)}".lstrip(".")


def row(key, function, *variables):
    return Row(key, function, variables)


def _variables_in(x):
    if type(x) is Variable:
        return [x]
    if type(x) in (list, tuple, dict):
        return [v for entry in (x.values() if type(x) is dict else x) for v in _variables_in(entry)]
    return []


def _filled(x, values):
    if type(x) is Variable:
        return values.pop(0)
    if type(x) is dict:
        return {name: _filled(entry, values) for name, entry in x.items()}
    return type(x)([_filled(entry, values) for entry in x]) if type(x) in (list, tuple) else x


def call(key, /, *arguments, **keywords):
    def function(*values):
        given, named = _filled((arguments, keywords), list(values))
        if type(key) is tuple:
            result = getattr(*key)(*given, **named)
        elif getattr(key, "__objclass__", None) is np.ndarray:
            result = getattr(given[0], key.__name__)(*given[1:], **named)
        else:
            result = key(*given, **named)
        return given[0] if result is None else result

    return Row(key, function, tuple(_variables_in((arguments, keywords))))


def each(keys, /, *arguments, **keywords):
    return [call(key, *arguments, **keywords) for key in keys]


def also_complex(*rows):
    return [row.also_complex() for row in rows]
