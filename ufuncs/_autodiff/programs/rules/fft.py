"""Fourier transforms. But for weights, an adjoint is the inverse in the opposite norm."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ..operations import Operation, as_array, refuse

OPPOSITE_NORM = {None: "forward", "backward": "forward", "ortho": "ortho", "forward": "backward"}
_INVERSES = {"fft": "ifft", "rfft": "irfft", "ihfft": "hfft"}
_INVERSES |= {inverse: name for name, inverse in _INVERSES.items()}
_TO_HALF, _FROM_HALF = ("rfft", "ihfft"), ("irfft", "hfft")


def resized(x: Any, shape: tuple[int, ...]) -> Any:
    """Cut off, or padded with zeros, as a transform of another length takes its input."""
    for axis, (own, length) in enumerate(zip(x.shape, shape, strict=True)):
        if own > length:
            x = x[(slice(None),) * axis + (slice(length),)]
        elif own < length:
            zeros = np.zeros((*x.shape[:axis], length - own, *x.shape[axis + 1 :]), x.dtype)
            x = np.concatenate([x, zeros], axis)
    return x


def along(values: Any, axis: int, like: Any) -> Any:
    """Weights for the elements of one axis."""
    return values.astype(np.finfo(like.dtype).dtype).reshape(-1, *[1] * (like.ndim - 1 - axis))


def axes_of(x: Any, lengths: Any, axes: Any) -> list[int]:
    if axes is None:
        axes = range(-(x.ndim if lengths is None else np.size(lengths)), 0)
    found = [normalize_axis_index(axis, x.ndim) for axis in np.atleast_1d(axes)]
    if len(set(found)) < len(found):
        raise refuse("a transform that repeats an axis has no derivative rule", "make two calls")
    return found


def _multiplicities(length: int, axis: int, like: Any) -> Any:
    """How many of a real signal's frequencies each of those that are kept stands for."""
    frequencies = np.arange(length // 2 + 1)
    return along(np.where((frequencies == 0) | (2 * frequencies == length), 1, 2), axis, like)


def _forward(
    x: Any, module: Any, name: str, lengths: Any, axes: Any, norm: Any, **more: Any
) -> Any:
    if hasattr(module, f"{name}n"):
        return getattr(module, f"{name}n")(x, lengths, axes, norm, **more)
    return getattr(module, name)(x, lengths[0], axes[0], norm, **more)


def _gradient(g: Any, _y: Any, _x: Any, *, name: str, norm: Any, **options: Any) -> Any:
    if not options["axes"]:
        return g
    length, axis = options["lengths"][-1], options["axes"][-1]
    if name in _TO_HALF:
        g = g / _multiplicities(length, axis, g)
    g = _transform(g, name=_INVERSES[name], norm=OPPOSITE_NORM[norm], **options)
    return resized(g * _multiplicities(length, axis, g) if name in _FROM_HALF else g, _x.shape)


_transform: Operation = Operation(_forward, _gradient)


def transform(
    module: ModuleType, name: str, x: Any, lengths: Any, axes: Any, norm: Any, **more: Any
) -> Any:
    """`name` is that of the function for one axis. A length of None is the default."""
    x = as_array(x)
    axes = axes_of(x, lengths, axes)
    given = [None] * len(axes) if lengths is None else np.atleast_1d(lengths).tolist()
    if len(given) != len(axes):
        raise ValueError("Shape and axes have different lengths.")
    lengths = [x.shape[k] if n in (None, -1) else n for n, k in zip(given, axes, strict=True)]
    if name in _FROM_HALF and given[-1] is None:
        lengths[-1] = 2 * (lengths[-1] - 1)
    return _transform(x, module=module, name=name, lengths=lengths, axes=axes, norm=norm, **more)


def _rules(name: str) -> dict[str, Callable[..., Any]]:
    def of_one_axis(a: Any, n: Any = None, axis: int = -1, norm: Any = None) -> Any:
        return transform(np.fft, name, a, [n], [axis], norm)

    def of_two(a: Any, s: Any = None, axes: Any = (-2, -1), norm: Any = None) -> Any:
        return transform(np.fft, name, a, s, axes, norm)

    def of_all(a: Any, s: Any = None, axes: Any = None, norm: Any = None) -> Any:
        return transform(np.fft, name, a, s, axes, norm)

    return {name: of_one_axis, f"{name}2": of_two, f"{name}n": of_all}


def _shift(direction: int) -> Callable[..., Any]:
    def rule(x: Any, axes: Any = None) -> Any:
        x = as_array(x)
        axes = range(x.ndim) if axes is None else np.atleast_1d(axes).tolist()
        return np.roll(x, [direction * (x.shape[axis] // 2) for axis in axes], tuple(axes))

    return rule


NAMES = tuple(_INVERSES)

RULES: dict[object, Callable[..., Any]] = {
    np.fft.fftshift: _shift(1),
    np.fft.ifftshift: _shift(-1),
    **{
        getattr(np.fft, spelling): rule
        for name in NAMES
        for spelling, rule in _rules(name).items()
        if hasattr(np.fft, spelling)
    },
}
