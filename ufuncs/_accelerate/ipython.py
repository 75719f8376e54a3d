"""`%load_ext ufuncs`."""

from importlib import import_module
from typing import Any

from . import accelerate, restore


def load_ipython_extension(shell: Any) -> None:
    """Turns `accelerate` on, and fuses the expressions of the cells that follow."""
    accelerate()
    import_module(".fusing", __package__).fuse_cells(shell.compile)


def unload_ipython_extension(shell: Any) -> None:
    import_module(".fusing", __package__).stop_fusing_cells(shell.compile)
    restore()
