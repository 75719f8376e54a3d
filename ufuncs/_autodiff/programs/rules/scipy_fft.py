"""`scipy.fft`: NumPy's transforms under other signatures, and those of cosines and sines."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import fft

from ..operations import Operation, as_array
from . import fft as fourier

# By type, the elements of the input and of the result that `orthogonalize` weighs.
_ENDS: dict[tuple[str, int], tuple[list[int], list[int]]] = {
    ("dct", 1): ([0, -1], [0, -1]),
    ("dct", 2): ([], [0]),
    ("dct", 3): ([0], []),
    ("dst", 2): ([], [-1]),
    ("dst", 3): ([-1], []),
}


def _fourier_rules(name: str) -> dict[str, Callable[..., Any]]:
    def of_one_axis(
        x: Any,
        n: Any = None,
        axis: int = -1,
        norm: Any = None,
        overwrite_x: bool = False,
        workers: Any = None,
    ) -> Any:
        return fourier.transform(fft, name, x, [n], [axis], norm, workers=workers)

    def of_all(
        x: Any,
        s: Any = None,
        axes: Any = None,
        norm: Any = None,
        overwrite_x: bool = False,
        workers: Any = None,
    ) -> Any:
        return fourier.transform(fft, name, x, s, axes, norm, workers=workers)

    def of_two(x: Any, s: Any = None, axes: Any = (-2, -1), *more: Any, **keywords: Any) -> Any:
        return of_all(x, s, axes, *more, **keywords)

    return {name: of_one_axis, f"{name}2": of_two, f"{name}n": of_all}


def _weighted(x: Any, ends: list[int], weight: float, axes: list[int]) -> Any:
    for axis in axes if ends else ():
        weights = np.ones(x.shape[axis])
        weights[ends] = weight
        x = x * fourier.along(weights, axis, x)
    return x


def _real_gradient(
    g: Any,
    _y: Any,
    _x: Any,
    name: str,
    type: int,
    s: Any,
    axes: Any,
    norm: Any,
    orthogonalize: bool,
    workers: Any,
) -> Any:
    """An orthogonalised transform is a multiple of an orthogonal matrix."""
    is_inverse, family = name.startswith("i"), name.removeprefix("i")
    of_input, of_result = _ENDS.get((family, type), ([], []))[:: -1 if is_inverse else 1]
    if orthogonalize:
        of_input = of_result = []
    g = _real_transform(
        _weighted(g, of_result, 2**0.5, axes),
        name=family if is_inverse else f"i{family}",
        type=type,
        s=None,
        axes=axes,
        norm=fourier.OPPOSITE_NORM[norm],
        orthogonalize=True,
        workers=workers,
    )
    return fourier.resized(_weighted(g, of_input, 0.5**0.5, axes), _x.shape)


_real_transform: Operation = Operation(
    lambda x, name, **options: getattr(fft, f"{name}n")(x, **options), _real_gradient
)


def _real_rules(name: str) -> dict[str, Callable[..., Any]]:
    def of_all(
        x: Any,
        type: int = 2,
        s: Any = None,
        axes: Any = None,
        norm: Any = None,
        overwrite_x: bool = False,
        workers: Any = None,
        orthogonalize: bool | None = None,
    ) -> Any:
        x = as_array(x)
        options = {"type": type, "s": s, "axes": fourier.axes_of(x, s, axes), "norm": norm}
        orthogonalize = norm == "ortho" if orthogonalize is None else orthogonalize
        return _real_transform(
            x, name=name, orthogonalize=orthogonalize, workers=workers, **options
        )

    def of_one_axis(
        x: Any, type: int = 2, n: Any = None, axis: int = -1, *more: Any, **keywords: Any
    ) -> Any:
        return of_all(x, type, n, axis, *more, **keywords)

    return {name: of_one_axis, f"{name}n": of_all}


_SPELLINGS = [
    *map(_fourier_rules, fourier.NAMES),
    *map(_real_rules, ("dct", "idct", "dst", "idst")),
]

RULES: dict[object, Callable[..., Any]] = {
    fft.fftshift: fourier.RULES[np.fft.fftshift],
    fft.ifftshift: fourier.RULES[np.fft.ifftshift],
    **{getattr(fft, name): rule for rules in _SPELLINGS for name, rule in rules.items()},
}
