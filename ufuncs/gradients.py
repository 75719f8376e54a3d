"""The analytical gradient of every operator, each a ufunc ``(g, *operands) -> gradient``.

It is called ``NAME_grad`` where the operator has one differentiable operand, and
``NAME_grad_OPERAND`` where it has several. `of` finds them, and theirs in turn. `vjp` also undoes
broadcasting, and `jvp` is forward mode.

`grad` and its kin differentiate whole functions that are written in plain NumPy.
"""

from typing import TYPE_CHECKING

from . import _gradient_names
from ._autodiff import jvp, of, unbroadcast, vjp
from ._autodiff.errors import NotDifferentiable
from ._autodiff.transforms import (
    custom_vjp,
    grad,
    hessian,
    hvp,
    jacobian,
    stop_gradient,
    value_and_grad,
)
from ._pickled_names import publish as _publish

__all__ = [
    "NotDifferentiable",
    "custom_vjp",
    "grad",
    "hessian",
    "hvp",
    "jacobian",
    "jvp",
    "of",
    "stop_gradient",
    "unbroadcast",
    "value_and_grad",
    "vjp",
]
_publish(__name__, __all__)
__all__ += _gradient_names.__all__

if TYPE_CHECKING:
    from ._gradient_names import *  # noqa: F403
else:
    _gradient_names.defer(globals())
