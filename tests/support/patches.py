"""Tells from outside which of the patches of `accelerate()` are in place."""

import sys

import numpy as np
from scipy import special

from ufuncs._kernels import REPLACEMENTS

from .compare import flags_of

# Only this package's loops give 0 for the reciprocal of an integer 0 with a divide flag alone.
ZEROS = np.zeros(40, np.int32)
X = np.linspace(0.01, 0.99, 500, dtype=np.float32)
LARGE, MASK = np.ones(40_000), np.ones(40_000, bool)


def accelerated():
    with np.errstate(all="ignore"):
        zero = not np.reciprocal(ZEROS).any()
    return zero and flags_of(np.reciprocal, ZEROS) == {"divide by zero"}


def replacements_that_serve():
    """One for each way in: a function, a method, reading and writing."""
    before = {name: x.calls for name, x in REPLACEMENTS.items()}
    copy = LARGE.copy()
    copy[MASK] = np.where(MASK, LARGE, 0)[MASK]
    return [name for name, x in REPLACEMENTS.items() if x.calls > before[name]]


def fingerprint():
    """It changes with the loops of ufuncs from all over the table, and with each other patch."""
    ufuncs = [np.exp, np.log, np.tanh, np.arctan, np.cbrt, special.erf, special.logit, special.ndtr]
    return [
        accelerated(),
        *(ufunc(X, order="C").tobytes() for ufunc in ufuncs),
        list(sys.meta_path),
        dict(vars(np.ufunc)),
        dict(vars(np._core._methods)),
        type(special._ufuncs._sf_error_action_map),
        replacements_that_serve(),
    ]
