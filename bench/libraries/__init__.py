"""One module per library that is timed, named after its distribution and imported on first use.

Each has:

- `SPIN_SECONDS`: how long its idle threads stay busy after a call.
- `to_numpy(result)`: a result as a NumPy array, for the check.
- `forward(function, *operands)`: the `Side` that calls `function` on the operands, with the arrays
  among them already in the library's own type.

Those that have the operators of the table also have:

- `spelling(name)`: its fastest function for the operator, or NotImplementedError.
- `gradient(name, wrt, g, *operands)`: the `Side` for the value and the gradients at `wrt`.
- `backward(function, wrt, g, *operands)`: the same for any function that it can differentiate.
- `own(array)`: the array in its own type, if that can be written to.

Those that compile formulas have `compiled(formula, *operands)`, which gives the `Side`. Some
also have `stencil(formula, grid)` and `reduced(formula, method, axis, *operands)`.
"""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from ..row import OURS

PEERS = [
    module.name
    for module in iter_modules(__path__)
    if module.name != OURS and not module.name.startswith("_")
]


def load(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
