"""The rules of NumPy's and SciPy's functions. Each family has `RULES`, and is imported when needed.

A key is a function, an array's method, or a pair of a ufunc and the name of its method.
"""

import operator
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

Rules = dict[object, Callable[..., Any]]

# By the package that defines a function, the families that may have it, the commonest first.
_FAMILIES = {
    "numpy": (
        *("products", "extremes", "running", "moments", "shapes", "pointwise", "discrete"),
        *("gathering", "patterns", "calculus", "sorting", "quantiles", "grids", "polynomials"),
        *("einsum", "writing", "histograms"),
    ),
    "ufuncs": ("gathering", "pointwise", "patterns"),
    "numpy.fft": ("fft",),
    "numpy.linalg": (
        *("linalg_norms", "linalg_systems", "linalg_factors", "linalg_spectra", "linalg_fits"),
        "products",
    ),
    "scipy.fft": ("scipy_fft",),
    "scipy.linalg": ("scipy_systems", "scipy_matrices"),
    "scipy.sparse": ("scipy_sparse",),
    "scipy.spatial": ("scipy_distances",),
    "scipy.special": ("scipy_softmax", "scipy_special"),
    "scipy.stats": ("scipy_stats", "scipy_multivariate"),
}

# The methods of an array that are not just NumPy's function of their name. The others are asked for
# too, which must not import every family.
_FAMILY_OF_METHOD = {
    "dot": "products",
    "compress": "gathering",
    "put": "writing",
    **dict.fromkeys(("sort", "partition"), "sorting"),
    **dict.fromkeys(("resize", "to_device"), "shapes"),
    **dict.fromkeys(("clip", "conj", "conjugate"), "pointwise"),
}

_found: Rules = {}


@cache
def _rules_of(family: str) -> Rules:
    rules: Rules = import_module(f"{__name__}.{family}").RULES
    return rules


@cache
def _rule_of_method() -> Callable[[np.ufunc, str], Callable[..., Any] | None]:
    return import_module(f"{__name__}.ufunc_methods").rule_of_method  # type: ignore[no-any-return]


@cache
def _families_in(module: str) -> tuple[str, ...]:
    while module and module not in _FAMILIES:
        module = module.rpartition(".")[0]
    return _FAMILIES.get(module, ())


def _module_of(function: Any) -> str:
    if function is operator.matmul:
        return "scipy.sparse" if "scipy.sparse" in sys.modules else ""
    module = getattr(function, "__module__", None)
    if module is None and type(function) is np.ufunc:  # only NumPy's own name their module
        return "scipy.special" if "scipy.special" in sys.modules else ""
    return module if type(module) is str else ""


def rule_for(key: Any) -> Callable[..., Any] | None:
    if rule := _found.get(key):
        return rule
    if type(key) is tuple:
        return _rule_of_method()(*key)
    if getattr(key, "__objclass__", None) is np.ndarray:
        name = key.__name__
        return _rules_of(_FAMILY_OF_METHOD[name]).get(key) if name in _FAMILY_OF_METHOD else None
    for family in _families_in(_module_of(key)):
        if rule := _rules_of(family).get(key):
            _found[key] = rule
            return rule
    return None
