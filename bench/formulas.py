"""Real formulas to fuse, each written once for every library: `xp` holds its functions.

NumPy and the compilers of source get the value and the gradients as derived by hand.
"""

import math
from typing import Any, NamedTuple

from .row import Function

Range = tuple[float, float]
Values = tuple[Any, ...]

ANY: Range = (-3.0, 3.0)
POSITIVE: Range = (0.5, 2.0)
LATITUDE: Range = (-1.2, 1.2)
LONGITUDE: Range = (-1.0, 1.0)

EARTH_DIAMETER = 12742.0
ROOT_TWO_PI = math.sqrt(2 * math.pi)
RADIATION = (1.191e8, 14388.0)  # Planck's law in micrometres and kelvins


class Formula(NamedTuple):
    value: Function
    by_hand: Function | None
    """Takes `g` before the operands, and gives the value and the gradient in each array."""
    operands: tuple[Range | float, ...]
    """The range of an array, or a scalar."""
    dtypes: tuple[str, ...] = ("float32", "float64")


class Stencil(NamedTuple):
    value: Function
    offsets: tuple[tuple[int, ...], ...]
    """Per operand, where its slice of one grid lies: -1, 0 or 1 from the interior on each axis."""

    def slices(self, grid: Any) -> Values:
        return tuple(
            grid[tuple(slice(1 + shift, shift - 1 or None) for shift in offset)]
            for offset in self.offsets
        )


class Reduction(NamedTuple):
    value: Function
    operands: tuple[Range | float, ...]
    method: str
    """sum, mean or max."""
    axis: int | None
    """Of a matrix. None is the whole of a vector."""
    columns: int | None = None
    """The matrix is square by default."""


class Loss(NamedTuple):
    """A formula that is summed. Its operands are the data, then the parameters."""

    value: Function
    by_hand: Function
    """Gives the terms of the value, and of the gradient in each parameter."""
    data: tuple[Range, ...]
    parameters: tuple[float, ...]


def products(xp: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    return a * b + c * d


def _products(xp: Any, g: Any, a: Any, b: Any, c: Any, d: Any) -> Values:
    return products(xp, a, b, c, d), g * b, g * a, g * d, g * c


def smootherstep(xp: Any, x: Any, start: Any, stop: Any) -> Any:
    t = xp.clip((x - start) / (stop - start), 0, 1)
    return t * t * t * (t * (6 * t - 15) + 10)


def _smootherstep(xp: Any, g: Any, x: Any, start: Any, stop: Any) -> Values:
    t = xp.clip((x - start) / (stop - start), 0, 1)
    return smootherstep(xp, x, start, stop), g * (30 / (stop - start)) * (t * (t - 1)) ** 2


def huber(xp: Any, predicted: Any, observed: Any, delta: Any) -> Any:
    error = abs(predicted - observed)
    return xp.where(error <= delta, 0.5 * error**2, delta * (error - 0.5 * delta))


def _huber(xp: Any, g: Any, predicted: Any, observed: Any, delta: Any) -> Values:
    slope = g * xp.clip(predicted - observed, -delta, delta)
    return huber(xp, predicted, observed, delta), slope, -slope


def adam(xp: Any, weight: Any, gradient: Any, m: Any, v: Any, rate: Any, step: Any) -> Values:
    m = 0.9 * m + 0.1 * gradient
    v = 0.999 * v + 0.001 * gradient**2
    corrected = rate * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
    return weight - corrected * m / (xp.sqrt(v) + 1e-8), m, v


def gravity(xp: Any, x: Any, y: Any, z: Any, mass: Any) -> Any:
    """The softened potential of a point mass."""
    return -mass / xp.sqrt(x**2 + y**2 + z**2 + 0.01)


def _gravity(xp: Any, g: Any, x: Any, y: Any, z: Any, mass: Any) -> Values:
    inverse = 1 / xp.sqrt(x**2 + y**2 + z**2 + 0.01)
    pull = g * mass * inverse * inverse * inverse
    return -mass * inverse, pull * x, pull * y, pull * z, -g * inverse


def lennard_jones(xp: Any, r: Any, depth: Any, size: Any) -> Any:
    return 4 * depth * ((size / r) ** 12 - (size / r) ** 6)


def _lennard_jones(xp: Any, g: Any, r: Any, depth: Any, size: Any) -> Values:
    sixth = (size / r) ** 6
    return 4 * depth * sixth * (sixth - 1), g * (24 * depth) * sixth * (1 - 2 * sixth) / r


def gaussian(xp: Any, x: Any, mean: Any, deviation: Any) -> Any:
    """The logarithm of the density."""
    return -0.5 * ((x - mean) / deviation) ** 2 - xp.log(deviation) - math.log(ROOT_TWO_PI)


def _gaussian(xp: Any, g: Any, x: Any, mean: Any, deviation: Any) -> Values:
    z, scaled = (x - mean) / deviation, g / deviation
    return gaussian(xp, x, mean, deviation), -scaled * z, scaled * z, scaled * (z**2 - 1)


def logistic_loss(xp: Any, logit: Any, label: Any) -> Any:
    return xp.maximum(logit, 0) - logit * label + xp.log1p(xp.exp(-abs(logit)))


def _logistic_loss(xp: Any, g: Any, logit: Any, label: Any) -> Values:
    odds = xp.exp(-abs(logit))
    probability = xp.where(logit > 0, 1, odds) / (1 + odds)
    value = xp.maximum(logit, 0) - logit * label + xp.log1p(odds)
    return value, g * (probability - label), -g * logit


def planck(xp: Any, wavelength: Any, temperature: Any) -> Any:
    return RADIATION[0] / wavelength**5 / xp.expm1(RADIATION[1] / (wavelength * temperature))


def _planck(xp: Any, g: Any, wavelength: Any, temperature: Any) -> Values:
    exponent = RADIATION[1] / (wavelength * temperature)
    occupancy = 1 / xp.expm1(exponent)
    value, growth = RADIATION[0] / wavelength**5 * occupancy, exponent * (1 + occupancy)
    return value, g * value * (growth - 5) / wavelength, g * value * growth / temperature


def bump(xp: Any, x: Any, y: Any) -> Any:
    return xp.exp(-((x - y) ** 2) / 2) * xp.tanh(x) + xp.log1p(y * y)


def _bump(xp: Any, g: Any, x: Any, y: Any) -> Values:
    bell, tanh = xp.exp(-((x - y) ** 2) / 2), xp.tanh(x)
    flank = bell * tanh * (x - y)
    slopes = bell * (1 - tanh**2) - flank, flank + 2 * y / (1 + y * y)
    return bell * tanh + xp.log1p(y * y), g * slopes[0], g * slopes[1]


def haversine(xp: Any, lat1: Any, lon1: Any, lat2: Any, lon2: Any) -> Any:
    across = xp.cos(lat1) * xp.cos(lat2) * xp.sin((lon2 - lon1) / 2) ** 2
    return EARTH_DIAMETER * xp.arcsin(xp.sqrt(xp.sin((lat2 - lat1) / 2) ** 2 + across))


def _haversine(xp: Any, g: Any, lat1: Any, lon1: Any, lat2: Any, lon2: Any) -> Values:
    cos1, cos2, east = xp.cos(lat1), xp.cos(lat2), xp.sin((lon2 - lon1) / 2) ** 2
    h = xp.sin((lat2 - lat1) / 2) ** 2 + cos1 * cos2 * east
    scale = g * (EARTH_DIAMETER / 2) / xp.sqrt(h * (1 - h))
    north, d_lon = xp.sin(lat2 - lat1) / 2, scale * cos1 * cos2 * xp.sin(lon2 - lon1) / 2
    d_lat1 = -scale * (north + xp.sin(lat1) * cos2 * east)
    d_lat2 = scale * (north - cos1 * xp.sin(lat2) * east)
    return EARTH_DIAMETER * xp.arcsin(xp.sqrt(h)), d_lat1, -d_lon, d_lat2, d_lon


def _moneyness(xp: Any, spot: Any, strike: Any, years: Any, rate: Any, sigma: Any) -> Values:
    spread = sigma * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (rate + 0.5 * sigma**2) * years) / spread
    return d1, spread, xp.ndtr(d1), xp.exp(-rate * years) * xp.ndtr(d1 - spread)


def black_scholes(xp: Any, spot: Any, strike: Any, years: Any, rate: Any, sigma: Any) -> Any:
    _, _, shares, bonds = _moneyness(xp, spot, strike, years, rate, sigma)
    return spot * shares - strike * bonds


def _black_scholes(
    xp: Any, g: Any, spot: Any, strike: Any, years: Any, rate: Any, sigma: Any
) -> Values:
    d1, spread, shares, bonds = _moneyness(xp, spot, strike, years, rate, sigma)
    decay = spot * xp.exp(-0.5 * d1**2) * spread / (2 * ROOT_TWO_PI * years) + rate * strike * bonds
    return spot * shares - strike * bonds, g * shares, -g * bonds, g * decay


def checksum(xp: Any, a: Any, b: Any) -> Any:
    return ((a * 31 + b) ^ (a >> 3)) & 1023


def sharpen(xp: Any, pixel: Any, blurred: Any, threshold: Any) -> Any:
    detail = pixel - blurred
    return xp.where(abs(detail) > threshold, xp.clip(pixel + 2 * detail, 0, 255), pixel)


def diffusion(xp: Any, centre: Any, up: Any, down: Any, left: Any, right: Any) -> Any:
    return centre + 0.1 * (up + down + left + right - 4 * centre)


def heat(xp: Any, centre: Any, a: Any, b: Any, c: Any, d: Any, e: Any, f: Any) -> Any:
    return 0.4 * centre + 0.1 * (a + b + c + d + e + f)


def sobel(xp: Any, nw: Any, n: Any, ne: Any, w: Any, e: Any, sw: Any, s: Any, se: Any) -> Any:
    across = ne + 2 * e + se - (nw + 2 * w + sw)
    down = sw + 2 * s + se - (nw + 2 * n + ne)
    return xp.sqrt(across**2 + down**2)


def squared_error(xp: Any, a: Any, b: Any) -> Any:
    return (a - b) ** 2


def absolute_error(xp: Any, a: Any, b: Any) -> Any:
    return abs(a - b)


def line_fit(xp: Any, x: Any, y: Any, slope: Any, intercept: Any) -> Any:
    return (slope * x + intercept - y) ** 2


def _line_fit(xp: Any, x: Any, y: Any, slope: Any, intercept: Any) -> Values:
    residual = slope * x + intercept - y
    return residual**2, 2 * residual * x, 2 * residual


def decay_fit(xp: Any, t: Any, y: Any, height: Any, rate: Any) -> Any:
    return (height * xp.exp(-rate * t) - y) ** 2


def _decay_fit(xp: Any, t: Any, y: Any, height: Any, rate: Any) -> Values:
    decay = xp.exp(-rate * t)
    residual = height * decay - y
    return residual**2, 2 * residual * decay, -2 * residual * decay * height * t


def logistic_fit(xp: Any, x: Any, label: Any, weight: Any, bias: Any) -> Any:
    return logistic_loss(xp, weight * x + bias, label)


def _logistic_fit(xp: Any, x: Any, label: Any, weight: Any, bias: Any) -> Values:
    value, slope, _ = _logistic_loss(xp, 1, weight * x + bias, label)
    return value, slope * x, slope


def kerr(xp: Any, p: Any, k: Any) -> Any:
    """The nonlinear half of a split-step solver."""
    return p * xp.exp(1j * k * abs(p) ** 2)


def thin_film(xp: Any, r1: Any, r2: Any, phase: Any) -> Any:
    """The reflection from a film that absorbs."""
    inner = r2 * xp.exp(2j * phase)
    return (r1 + inner) / (1 + r1 * inner)


def mandelbrot(xp: Any, z: Any, c: Any) -> Any:
    return z * z + c


def _star(ndim: int) -> tuple[tuple[int, ...], ...]:
    """The centre, then its neighbours along each axis."""
    steps = ((axis, shift) for axis in range(ndim) for shift in (-1, 1))
    return (0,) * ndim, *(tuple(shift * (k == axis) for k in range(ndim)) for axis, shift in steps)


PIXEL: Range = (0, 255)
INTEGERS = ("int32", "int64")
COMPLEX = ("complex64", "complex128")

ARITHMETIC = (
    Formula(products, _products, (ANY,) * 4),
    Formula(smootherstep, _smootherstep, (ANY, -2.0, 2.5)),
    Formula(huber, _huber, (ANY, ANY, 1.35)),
    Formula(adam, None, (ANY, ANY, ANY, POSITIVE, 1e-3, 100.0)),
    Formula(gravity, _gravity, (ANY, ANY, ANY, POSITIVE)),
    Formula(lennard_jones, _lennard_jones, ((0.9, 2.5), 1.5, 1.1)),
    Formula(checksum, None, ((0, 10**6),) * 2, INTEGERS),
    Formula(sharpen, None, (PIXEL, PIXEL, 12), INTEGERS),
)
ELEMENTARY = (
    Formula(gaussian, _gaussian, (ANY, ANY, POSITIVE)),
    Formula(logistic_loss, _logistic_loss, (ANY, (0.0, 1.0))),
    Formula(planck, _planck, ((0.5, 3.0), (3000.0, 7000.0))),
    Formula(bump, _bump, (ANY, ANY)),
    Formula(haversine, _haversine, (LATITUDE, LONGITUDE, LATITUDE, LONGITUDE)),
    Formula(black_scholes, _black_scholes, ((50.0, 150.0), (50.0, 150.0), POSITIVE, 0.03, 0.25)),
)
WAVES = (
    Formula(kerr, None, (ANY, 0.3), COMPLEX),
    Formula(thin_film, None, ((-0.5, 0.5), (-0.5, 0.5), (0.1, 3.0)), COMPLEX),
    Formula(mandelbrot, None, (ANY, ANY), COMPLEX),
)
STENCILS = (
    Stencil(diffusion, _star(2)),
    Stencil(heat, _star(3)),
    Stencil(sobel, tuple((i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)),
)
REDUCTIONS = (
    Reduction(squared_error, (ANY, ANY), "sum", None),
    Reduction(squared_error, (ANY, ANY), "sum", 1, columns=3),
    Reduction(huber, (ANY, ANY, 1.35), "mean", 0),
    Reduction(gaussian, (ANY, ANY, POSITIVE), "sum", 1),
    Reduction(logistic_loss, (ANY, (0.0, 1.0)), "mean", None),
    Reduction(absolute_error, (ANY, ANY), "max", None),
)
LOSSES = (
    Loss(line_fit, _line_fit, (ANY, POSITIVE), (0.7, 0.2)),
    Loss(decay_fit, _decay_fit, (POSITIVE, POSITIVE), (0.7, 0.2)),
    Loss(logistic_fit, _logistic_fit, (ANY, (0.0, 1.0)), (0.7, 0.9)),
)
