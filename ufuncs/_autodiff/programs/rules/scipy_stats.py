"""The methods of the univariate distributions of `scipy.stats`.

Inside the support they are formulas that the tape can fuse. Anywhere else SciPy gives the value,
which is a constant unless the formula holds there too. A distribution that has no formula here is
followed through SciPy's source.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

from ..following import follow, follow_source
from ..operations import Operation, is_traced, refuse, value_of
from .distributions import (
    CONTINUOUS,
    DISCRETE,
    POSITIVE,
    REAL,
    TRIALS,
    UNIT,
    Interval,
    in_float64,
)

_KNOWN = {type(getattr(stats, name)): found for name, found in (CONTINUOUS | DISCRETE).items()}
_DENSITIES, _MASSES = ("logpdf", "pdf"), ("logpmf", "pmf")
_TAILS, _QUANTILES = ("cdf", "logcdf", "sf", "logsf"), ("ppf", "isf")


def _parameters(own: Any, given: Sequence[Any], keywords: dict[str, Any]) -> list[Any]:
    """The shapes, then `loc`, and `scale` if there is one. None stands for a default."""
    shapes = own.shapes.split(", ") if own.shapes else []
    names = [*shapes, "loc", "scale"][: len(shapes) + 1 + isinstance(own, stats.rv_continuous)]
    named = dict(zip(names, given, strict=False), **keywords)
    if len(named) < len(given) + len(keywords) or not set(shapes) <= set(named) <= set(names):
        raise TypeError(f"{own.name} takes the parameters {', '.join(names)}")
    return [in_float64(named[name]) if name in named else None for name in names]


def _is_within(x: Any, interval: Interval) -> bool:
    x = value_of(x)
    return not x.size or interval[0] < x.min() <= x.max() < interval[1]


def _is_whole(x: Any) -> bool:
    return bool(np.all(x == np.floor(x)))


def _standardised(x: Any, loc: Any, scale: Any) -> Any:
    x = x if loc is None else x - loc
    return x if scale is None else x / scale


def _by_density(g: Any, y: Any, z: Any, *shapes: Any, own: Any, name: str) -> Any:
    logarithm = _continuous("logpdf", own, z, *shapes)
    logarithm = logarithm - y if name.startswith("log") else logarithm
    return (g if name.endswith("cdf") else -g) * np.exp(logarithm)


_tail: Operation = Operation(
    lambda *operands, own, name: getattr(own, name)(*operands), _by_density, None, None
)


def _evaluate(name: str, own: Any, z: Any, shapes: Sequence[Any], loc: Any, scale: Any) -> Any:
    """From the standardised variable, or from the probability."""
    known = _KNOWN[type(own)]
    if name in _DENSITIES + _MASSES:
        logarithm = known.logarithm(z, *shapes)
        logarithm = logarithm if scale is None else logarithm - np.log(scale)
        return logarithm if name.startswith("log") else np.exp(logarithm)
    if name in known.others:
        result = known.others[name](z, *shapes)
    elif name in _TAILS and not is_traced(*shapes):
        result = _tail(z, *shapes, own=own, name=name)
    else:
        raise refuse(f"scipy.stats.{own.name}.{name} has no derivative rule for these parameters")
    if name in _QUANTILES:
        result = result if scale is None else result * scale
        result = result if loc is None else result + loc
    return result


def _where(
    is_regular: Any, formula: Callable[..., Any], operands: Sequence[Any], values: Any
) -> Any:
    """The other elements go through the formula as copies of a regular one, and do not count."""
    if not is_regular.any():
        return values
    first = np.unravel_index(is_regular.argmax(), is_regular.shape)

    def safe(x: Any) -> Any:
        return np.where(is_regular, x, np.broadcast_to(value_of(x), is_regular.shape)[first])

    inside = formula(*[None if x is None else safe(x) for x in operands])
    return np.where(is_regular, inside, values)[()]


def _plainly(name: str, own: Any, x: Any, shapes: Sequence[Any], **placement: Any) -> Any:
    given = {key: value_of(value) for key, value in placement.items() if value is not None}
    return getattr(own, name)(value_of(x), *map(value_of, shapes), **given)


def _continuous(name: str, own: Any, x: Any, /, *given: Any, **keywords: Any) -> Any:
    known, x = _KNOWN[type(own)], in_float64(x)
    *shapes, loc, scale = _parameters(own, given, keywords)

    def variable(x: Any, loc: Any, scale: Any) -> Any:
        return x if name in _QUANTILES else _standardised(x, loc, scale)

    if all(map(_is_within, shapes, known.shapes)) and (
        scale is None or _is_within(scale, POSITIVE)
    ):
        z, interval = variable(x, loc, scale), UNIT if name in _QUANTILES else known.support
        # On the whole line, the variable need not be computed to know that it is finite.
        checked = [x] + [loc] * (loc is not None) if interval is REAL else [z]
        if all(_is_within(part, interval) for part in checked):
            return _evaluate(name, own, z, shapes, loc, scale)[()]

    def formula(x: Any, loc: Any, scale: Any, *shapes: Any) -> Any:
        return _evaluate(name, own, variable(x, loc, scale), shapes, loc, scale)

    values = _plainly(name, own, x, shapes, loc=loc, scale=scale)
    with np.errstate(all="ignore"):
        if name in _TAILS:
            z = variable(*map(value_of, (x, loc, scale)))
            is_regular = (known.support[0] < z) & (z < known.support[1]) & np.isfinite(values)
        else:
            logarithms = (
                values
                if name != "pdf"
                else _plainly("logpdf", own, x, shapes, loc=loc, scale=scale)
            )
            is_regular = np.isfinite(logarithms)
    return _where(is_regular, formula, (x, loc, scale, *shapes), values)


def _discrete(name: str, own: Any, k: Any, /, *given: Any, **keywords: Any) -> Any:
    known = _KNOWN[type(own)]
    *shapes, loc = _parameters(own, given, keywords)
    trials = [x for x, interval in zip(shapes, known.shapes, strict=True) if interval is TRIALS]
    if is_traced(k, loc, trials):
        raise refuse(f"scipy.stats.{own.name}.{name} has no derivative in a count", "pass integers")
    k = value_of(_standardised(in_float64(k), loc, None))
    are_inner = all(map(_is_within, shapes, known.shapes))
    are_counts = _is_whole(k) and all(
        _is_whole(n) and np.all(k <= n) for n in map(value_of, trials)
    )
    if are_inner and are_counts and _is_within(k, known.support):
        return _evaluate(name, own, k, shapes, None, None)[()]

    logarithms = _plainly("logpmf", own, k, shapes)
    if name == "pmf" and not are_inner and np.any(np.isneginf(logarithms)):
        raise refuse(
            f"scipy.stats.{own.name}.pmf has no rule for a 0 at the end of a parameter's range",
            "keep the parameter inside its range",
        )

    def formula(k: Any, *shapes: Any) -> Any:
        return _evaluate(name, own, k, shapes, None, None)

    return _where(np.isfinite(logarithms), formula, (k, *shapes), _plainly(name, own, k, shapes))


_METHODS = {
    stats.rv_continuous: _DENSITIES + _TAILS + _QUANTILES,
    stats.rv_discrete: _MASSES,
}


def _kind(own: Any) -> Any:
    return stats.rv_discrete if isinstance(own, stats.rv_discrete) else stats.rv_continuous


def _method(name: str, own: Any, /, *given: Any, **keywords: Any) -> Any:
    kind = _kind(own)
    if name not in _METHODS[kind]:
        raise refuse(
            f"scipy.stats.{own.name}.{name} has no derivative rule", "write out its formula"
        )
    if type(own) not in _KNOWN:
        return follow_source(getattr(kind, name), (own, *given), keywords)
    if not given:
        given = (keywords.pop("k" if name in _MASSES else "q" if name in _QUANTILES else "x"),)
    return (_discrete if name in _MASSES else _continuous)(name, own, *given, **keywords)


class Frozen:
    """A distribution with traced parameters."""

    def __init__(self, own: Any, /, *given: Any, **keywords: Any) -> None:
        _parameters(own, given, keywords)  # for its errors
        self.dist, self.args, self.kwds = own, given, keywords

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self.dist, name):
            raise AttributeError(f"a frozen distribution has no attribute {name!r}")
        return partial(_of_frozen, name, self)


def _of_frozen(name: str, frozen: Any, /, *given: Any, **keywords: Any) -> Any:
    own, arguments = frozen.dist, (*given, *keywords.values(), *frozen.args)
    if name not in _METHODS[_kind(own)] or getattr(type(own), name) is getattr(_kind(own), name):
        return _method(name, own, *arguments, **frozen.kwds)
    return follow(getattr(own, name), arguments, frozen.kwds)  # its class has a method of its own


_FROZEN = type(stats.norm())

RULES: dict[object, Callable[..., Any]] = {
    stats.rv_continuous.__call__: Frozen,
    stats.rv_continuous.freeze: Frozen,
    **{getattr(kind, x): partial(_method, x) for kind, names in _METHODS.items() for x in names},
    **{getattr(_FROZEN, x): partial(_of_frozen, x) for x in _METHODS[stats.rv_continuous]},
}
