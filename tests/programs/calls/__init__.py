"""The table of calls. Each module here has `ROWS`, made with `tests.programs.rows`."""

import pkgutil
from importlib import import_module

ROWS = [
    row
    for module in pkgutil.iter_modules(__path__)
    for row in import_module(f"{__name__}.{module.name}").ROWS
]
