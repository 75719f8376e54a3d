"""Importing this registers the package's derivatives with autograd (1.9 or later).

autograd then differentiates programs that use the operators, the gufuncs, their gradients, `take`,
`trace`, `clip`, `round` and fused ufuncs, in both modes and to any order.
"""

from ._libraries.autograd import register as _register

__all__: list[str] = []

_register()
