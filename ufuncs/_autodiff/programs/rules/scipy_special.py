"""The functions of `scipy.special` that have no kernels here: SciPy's values, with their slopes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import special

from ...._registry import UFUNCS
from ..operations import Operation, as_array, constant_result, is_traced, refuse, value_of

Function = Callable[..., Any]

_ROOT_PI = float(np.sqrt(np.pi))


def _rule(function: Function, *slopes: Function | None) -> Function:
    """A slope is a function of the result and the operands, or None if there is none to give."""

    def times(slope: Function) -> Function:
        return lambda g, y, *operands: g * slope(y, *operands)

    operation = Operation(function, *[slope and times(slope) for slope in slopes], elementwise=True)

    def rule(*operands: Any) -> Any:
        for position, (x, slope) in enumerate(zip(operands, slopes, strict=True), 1):
            if slope is None and is_traced(x):
                raise refuse(f"{function.__name__} has no derivative rule in argument {position}")
        result = operation(*operands)
        if np.iscomplexobj(result):
            raise refuse(f"{function.__name__} has no derivative rule for complex values")
        return result

    return rule


def _rgamma_slope(y: Any, x: Any) -> Any:
    """To the left it is reflected, since the zeros there are poles of digamma."""
    is_left = value_of(x) < 0.5
    if not np.any(is_left):
        return -y * special.digamma(x)
    z = np.where(is_left, 1 - x, x)
    turn = np.pi * (x - 2 * np.round(value_of(x) / 2))
    psi = special.digamma(z)
    reflected = special.gamma(np.where(is_left, z, 1)) * (np.cos(turn) - np.sin(turn) * psi / np.pi)
    return np.where(is_left, reflected, -y * psi)


def _exprel_slope(x: Any) -> Any:
    """By its series near 0, where the difference cancels."""
    is_small = abs(value_of(x)) < 0.25
    near, far = np.where(is_small, x, 0), np.where(is_small, 1, x)
    series: Any = 0
    for k in range(15, 0, -1):
        series = (series * near + k) / (k + 1)
    return np.where(is_small, series, (np.exp(far) * (far - 1) + 1) / far**2)


def _boxcox_slope(logarithm: Any, power: Any) -> Any:
    """In the power. At a logarithm of minus infinity the value is `-1 / power`."""
    is_end = np.isneginf(value_of(logarithm))
    logarithm = np.where(is_end, 0, logarithm)
    inside = logarithm**2 * _exprel_slope(power * logarithm)
    return np.where(is_end, 1 / np.where(is_end, power, 1) ** 2, inside)


def _huber_slopes(position: int, _y: Any, delta: Any, r: Any) -> Any:
    is_inner, is_valid = abs(value_of(r)) <= value_of(delta), np.greater_equal(value_of(delta), 0)
    slope = (
        np.where(is_inner, r, delta * np.sign(r))
        if position
        else np.where(is_inner, 0, abs(r) - delta)
    )
    return np.where(is_valid, slope, 0)


def _gamma_density(a: Any, x: Any) -> Any:
    return np.exp(special.xlogy(a - 1, x) - x - special.gammaln(a))


def _beta_density(_y: Any, a: Any, b: Any, x: Any) -> Any:
    return np.exp(special.xlogy(a - 1, x) + special.xlog1py(b - 1, -x) - special.betaln(a, b))


def _neighbours(function: Function, below: float, above: float) -> Function:
    """The slope of a Bessel function, from the orders on either side."""
    return lambda _y, v, x: below * function(v - 1, x) + above * function(v + 1, x)


def _kl_slope(_y: Any, x: Any, q: Any) -> Any:
    return 1 - x / np.where((value_of(x) == 0) & (value_of(q) == 0), 1, q)


_SLOPES: dict[Function, tuple[Function | None, ...]] = {
    special.beta: (
        lambda y, a, b: y * (special.digamma(a) - special.digamma(a + b)),
        lambda y, a, b: y * (special.digamma(b) - special.digamma(a + b)),
    ),
    special.binom: (
        lambda y, n, k: y * (special.digamma(n + 1) - special.digamma(n - k + 1)),
        lambda y, n, k: y * (special.digamma(n - k + 1) - special.digamma(k + 1)),
    ),
    special.poch: (
        lambda y, z, m: y * (special.digamma(z + m) - special.digamma(z)),
        lambda y, z, m: y * special.digamma(z + m),
    ),
    special.rgamma: (_rgamma_slope,),
    special.loggamma: (lambda _y, x: special.digamma(x),),
    special.gammainc: (None, lambda _y, a, x: _gamma_density(a, x)),
    special.gammaincc: (None, lambda _y, a, x: -_gamma_density(a, x)),
    special.betainc: (None, None, _beta_density),
    special.boxcox: (
        lambda _y, x, power: x ** (power - 1.0),
        lambda _y, x, power: _boxcox_slope(np.log(x), power),
    ),
    special.boxcox1p: (
        lambda _y, x, power: (1 + x) ** (power - 1.0),
        lambda _y, x, power: _boxcox_slope(np.log1p(x), power),
    ),
    special.inv_boxcox: (
        lambda y, x, power: y / (1 + power * x),
        lambda y, x, power: -y / (1 + power * x) * _boxcox_slope(np.log(y), power),
    ),
    special.inv_boxcox1p: (
        lambda y, x, power: (1 + y) / (1 + power * x),
        lambda y, x, power: -(1 + y) / (1 + power * x) * _boxcox_slope(np.log1p(y), power),
    ),
    special.kl_div: (lambda _y, x, q: np.log(x / q), _kl_slope),
    special.huber: (partial(_huber_slopes, 0), partial(_huber_slopes, 1)),
    special.pseudo_huber: (
        lambda y, delta, r: (y / delta) ** 2 / np.hypot(delta, r),
        lambda _y, delta, r: delta * r / np.hypot(delta, r),
    ),
    special.exp10: (lambda y, _x: y * float(np.log(10)),),
    special.cosm1: (lambda _y, x: -np.sin(x),),
    special.dawsn: (lambda y, x: 1 - 2 * x * y,),
    special.erfi: (lambda _y, x: 2 / _ROOT_PI * np.exp(x * x),),
    special.expi: (lambda _y, x: np.exp(x) / x,),
    special.exp1: (lambda _y, x: -np.exp(-x) / x,),
    special.i0: (lambda _y, x: special.i1(x),),
    special.i1: (lambda _y, x: _neighbours(special.iv, 0.5, 0.5)(None, 1, x),),
    special.j0: (lambda _y, x: -special.j1(x),),
    special.j1: (lambda _y, x: _neighbours(special.jv, 0.5, -0.5)(None, 1, x),),
    special.y0: (lambda _y, x: -special.y1(x),),
    special.y1: (lambda y, x: special.y0(x) - y / x,),
    special.k0: (lambda _y, x: -special.k1(x),),
    special.k1: (lambda y, x: -special.k0(x) - y / x,),
    special.iv: (None, _neighbours(special.iv, 0.5, 0.5)),
    special.jv: (None, _neighbours(special.jv, 0.5, -0.5)),
    special.yv: (None, _neighbours(special.yv, 0.5, -0.5)),
    special.kv: (None, _neighbours(special.kv, -0.5, -0.5)),
}


def _multigammaln(a: Any, d: Any) -> Any:
    a = as_array(a)
    special.multigammaln(value_of(a), d)  # for its errors
    terms = [special.gammaln(a - k / 2) for k in range(int(d))]
    return sum(terms, d * (d - 1) / 4 * np.log(np.pi))


def _polygamma(n: Any, x: Any) -> Any:
    if is_traced(n):
        raise refuse("polygamma has no derivative in its order", "pass an integer")
    return UFUNCS["polygamma"](n, as_array(x).astype(float, copy=False))


RULES: dict[object, Function] = {
    **{function: _rule(function, *slopes) for function, slopes in _SLOPES.items()},
    special.gammasgn: constant_result(special.gammasgn),
    special.multigammaln: _multigammaln,
    special.polygamma: _polygamma,
}
