"""The manual's list of the functions that can be differentiated, from the table of calls."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any

import numpy as np

from tests.programs.calls import ROWS
from tests.programs.differences import Trial
from ufuncs._autodiff.programs.dispatch import find_rule
from ufuncs._autodiff.programs.elementwise import elementwise_rule
from ufuncs._autodiff.programs.rules.distributions import CONTINUOUS, DISCRETE

RULE, SOURCE, CONSTANT, REFUSED = KINDS = (
    "By a rule",
    "Through rewritten source",
    "No derivative to give",
    "Refused",
)

_SERIES = ("polynomial", "chebyshev", "legendre", "laguerre", "hermite", "hermite_e")

# By section, where its functions are public.
NUMPY = {
    "numpy": ["numpy"],
    "numpy.ndarray": ["numpy.ndarray"],
    "numpy.linalg": ["numpy.linalg"],
    "numpy.fft": ["numpy.fft"],
    "numpy.emath": ["numpy.lib.scimath"],
    "numpy.lib.stride_tricks": ["numpy.lib.stride_tricks"],
    "numpy.polynomial": [f"numpy.polynomial.{name}" for name in _SERIES],
}
SCIPY = {f"scipy.{x}": [f"scipy.{x}"] for x in ("special", "linalg", "fft", "spatial.distance")}

INTRODUCTION = """\
# Differentiable functions

What [`grad` and its kin](gradients.md) can follow. A function works by a rule of its own, or
through its rewritten source, which takes some milliseconds to find on the first call. One with no
derivative to give returns plain indices, bools or text. A refused one raises `NotDifferentiable`.
Kinks and ties follow the [conventions](gradients.md#conventions).

Of NumPy's {total} functions that lead from floats to floats, {working} work: {share:.0%}.
Aliases count once. Each is tested to second order in both modes.

{table}

A differentiable ufunc also has `reduce`, `accumulate`, `reduceat`, `outer` and `at`. A keyword that
a rule lacks is refused, and so are these calls:

- `clip` of complex values;
- a quantile in `q`, by a method other than `"linear"` that interpolates;
- `reduce` with `where=`, for a ufunc such as `subtract` that has no identity;
- the vectors of `eigh` and `svd` at repeated or vanishing values, second derivatives of the values
  there, and `eig` there. So are arbitrary columns that complete a `qr` or an `svd`;
- complex vectors of `eigh` and `svd` in forward mode, or where the result depends on their phases;
- `scipy.linalg.eigh` with `type` 2 or 3 or `subset_by_value`, `qr` with pivoting or of dependent
  columns, and `lu_factor` of a matrix that is not square and regular;
- the metrics of `cdist` and `pdist` other than euclidean, sqeuclidean, seuclidean with `V`,
  cityblock, chebyshev, minkowski, cosine and correlation;
- the order of a Bessel function, the parameters of `gammainc` and `betainc`, and complex values in
  `scipy.special`.

A SciPy sparse matrix is a constant, which works with `@`, `.dot` and a sparse matrix's `*`.
"""


def public_functions(paths: list[str]) -> Iterator[tuple[str, Any]]:
    """With the name of each; of its aliases only the first that is its own."""
    seen = set()
    for path in paths:
        holder: Any = np.ndarray if path == "numpy.ndarray" else import_module(path)
        names = [x for x in getattr(holder, "__all__", dir(holder)) if not x.startswith("_")]
        members = [(name, getattr(holder, name)) for name in sorted(names)]
        for name, x in sorted(members, key=lambda m: getattr(m[1], "__name__", "") != m[0]):
            if callable(x) and id(x) not in seen:
                seen.add(id(x))
                yield name, x


def _has_rule(function: Any) -> bool:
    if getattr(function, "__objclass__", None) is np.ndarray and not find_rule(function):
        return _has_rule(getattr(np, function.__name__))
    return bool(find_rule(function) or (type(function) is np.ufunc and elementwise_rule(function)))


def kind_of(function: Any) -> str | None:
    """None if the table does not tell."""
    rows = [row for row in ROWS if row.key is function]
    if rows and all(row.is_refused for row in rows):
        return REFUSED
    if working := [row for row in rows if not row.is_refused]:
        with np.errstate(all="ignore"):
            if not any(Trial(row).floats for row in working):
                return CONSTANT
        return RULE if _has_rule(function) else SOURCE
    if type(function) is not np.ufunc:
        return None
    if _has_rule(function):
        return RULE
    results = [loop.partition("->")[2] for loop in function.types if "d" in loop[: function.nin]]
    if results and getattr(np, function.__name__, None) is function:
        return REFUSED if "d" in "".join(results) else CONSTANT
    return None


def _names_by_kind(paths: list[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name, function in public_functions(paths):
        if kind := kind_of(function):
            found[kind].append(name)
    return found


def _section(title: str, names: dict[str, list[str]]) -> str:
    lines = [
        f"**{kind}:** " + " ".join(f"`{name}`" for name in sorted(names[kind]))
        for kind in KINDS
        if names.get(kind)
    ]
    wrapped = [textwrap.fill(line, 100, break_on_hyphens=False) for line in lines]
    return "\n\n".join([f"## {title}", *wrapped]) + "\n"


def _distributions() -> str:
    def listed(names: Iterable[str]) -> str:
        return " ".join(f"`{name}`" for name in sorted(names))

    with_tails = [name for name, known in CONTINUOUS.items() if "logsf" in known.others]
    with_quantiles = [name for name, known in CONTINUOUS.items() if "ppf" in known.others]
    paragraphs = [
        f"**`logpdf` and `pdf`:** {listed([*CONTINUOUS, 'dirichlet', 'multivariate_normal'])}",
        f"**`logpmf` and `pmf`,** but not in a count: {listed(DISCRETE)}",
        f"**`cdf`, `logcdf`, `sf` and `logsf`:** {listed(with_tails)}. The other univariate "
        "densities above have them too, but not in a shape parameter.",
        f"**`ppf` and `isf`:** {listed(with_quantiles)}",
        "A frozen distribution has these methods too, except for `dirichlet`. Its others are "
        "refused if a parameter is traced, and so is a singular covariance. Other univariate "
        "distributions go through SciPy's source, which works for many.",
    ]
    wrapped = [textwrap.fill(text, 100, break_on_hyphens=False) for text in paragraphs]
    return "\n\n".join(["## scipy.stats", *wrapped]) + "\n"


def page() -> str:
    found = {title: _names_by_kind(paths) for title, paths in {**NUMPY, **SCIPY}.items()}
    counts = {x: [len(found[x].get(kind, ())) for kind in (RULE, SOURCE, REFUSED)] for x in NUMPY}
    by_rule, by_source, refused = map(sum, zip(*counts.values(), strict=True))
    table = ["| in | by a rule | through source | refused |", "|---|---|---|---|"]
    table += [f"| `{title}` | {' | '.join(map(str, row))} |" for title, row in counts.items()]
    working, total = by_rule + by_source, by_rule + by_source + refused
    introduction = INTRODUCTION.format(
        total=total, working=working, share=working / total, table="\n".join(table)
    )
    sections = [_section(title, names) for title, names in found.items()]
    return "\n".join([introduction, *sections, _distributions()])
