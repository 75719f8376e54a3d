"""The analytical gradient of every operator, each a ufunc ``(g, *operands) -> gradient``.

It is called ``NAME_grad`` where the operator has one differentiable operand, and
``NAME_grad_OPERAND`` where it has several. `of` finds them, and `vjp` also undoes broadcasting.
"""

from . import (
    _gradient_names,
    _gufunc_vjp,  # noqa: F401 (registers its rules)
    _row_vjp,  # noqa: F401
)
from ._gradient_names import *  # noqa: F403
from ._unbroadcast import unbroadcast
from ._vjp import of, vjp

__all__ = ["of", "unbroadcast", "vjp"]
__all__ += _gradient_names.__all__
