"""The operator table, as the tests see it."""

import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients
from ufuncs._operators import GRADIENTS, OPERATORS

from ..references import REFERENCES
from ..references.reference import Reference

PRIMALS = {
    gradient.name: (OPERATORS[name], position)
    for name, entries in GRADIENTS.items()
    for position, gradient in enumerate(entries)
    if gradient
}
"""Per gradient ufunc, its operator and the position of its operand."""

FORWARD = list(OPERATORS.values())
BACKWARD = [gradient for entries in GRADIENTS.values() for gradient in entries if gradient]
EVERY = FORWARD + BACKWARD
TWINS = [op for op in FORWARD if op.numpy_twin]
BINARY_TWINS = [op for op in TWINS if len(op.operands) == 2]
NOVEL = [op for op in FORWARD if not op.numpy_twin]
DIFFERENTIABLE = [op for op in FORWARD if op.formulas]


def each(records):
    return pytest.mark.parametrize("op", list(records), ids=lambda op: op.name)


def named(*names):
    by_name = {op.name: op for op in EVERY}
    return [by_name[name] for name in names]


def ufunc_of(op):
    return getattr(gradients if op.name in PRIMALS else uf, op.name)


def reference_of(op):
    """The reference of an operator, or of a gradient's operator."""
    return REFERENCES.get(PRIMALS[op.name][0].name if op.name in PRIMALS else op.name, Reference())


def model_of(op):
    """A function of arrays that gives the operator's very bits, if there is one."""
    if op.name in PRIMALS:
        return None
    return reference_of(op).model or op.numpy_twin


def is_exact(op, dtype):
    return np.dtype(dtype).kind != "f" or not any(op.ulp)


def bound(op, dtype):
    """The operator's error bound in ULPs."""
    if is_exact(op, dtype):
        return 0
    return {2: 1, 4: op.ulp[0], 8: op.ulp[1]}[np.dtype(dtype).itemsize]


def inputs_of(loop):
    return loop.partition("->")[0]


def float_loops(op):
    return [loop for loop in op.loops if set(loop) & set("efd")]


def distinct_loops(op):
    """The loops, less those that are another's kernel under a second name (long, long long)."""
    return list(
        {tuple(np.dtype(c).str for c in inputs_of(loop)): loop for loop in op.loops}.values()
    )


def loop_for(op, char):
    """The loop of this dtype; failing that, the widest."""
    return op.loops[op.dtypes.find(char) % len(op.dtypes)]
