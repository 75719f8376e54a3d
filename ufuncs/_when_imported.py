"""Waits for a module that is too slow to import on the chance that it will be used."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class Watch:
    """While it stands in `sys.meta_path`, it calls `action` at the end of the module's import.

    The module is still found and loaded by whoever would have done so, other hooks included.
    """

    def __init__(self, name: str, action: Callable[[ModuleType], object]) -> None:
        self.name, self.action = name, action
        self._is_asking = False  # Python lets one thread at a time ask a finder

    def start(self) -> None:
        """For the rest of the process."""
        if not self.catch_up():
            # A new list, since another thread may be going through the old one.
            sys.meta_path = [self, *sys.meta_path]

    def catch_up(self) -> bool:
        """Calls `action` if the module's import has begun already, and tells whether it has."""
        if sys.modules.get(self.name) is None:
            return False
        self.action(import_module(self.name))  # which waits for another thread to finish it
        return True

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self.name or self._is_asking:
            return None
        try:
            self._is_asking = True
            finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
            specs = (finder.find_spec(name, path, target) for finder in finders)
            spec = next(filter(None, specs), None)
        finally:
            self._is_asking = False
        if spec is not None and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec.loader, self.action)  # type: ignore[assignment]
        return spec


class _Loader:
    """Stands in for another loader until the module runs."""

    def __init__(self, loader: Any, action: Callable[[ModuleType], object]) -> None:
        self._loader, self._action = loader, action

    def __getattr__(self, name: str) -> Any:
        return getattr(super().__getattribute__("_loader"), name)

    def exec_module(self, module: ModuleType) -> None:
        # Another hook's stand-in may hold this one, and have put it in the module's attributes.
        spec: Any = module.__spec__
        if getattr(spec, "loader", None) is self:
            spec.loader = self._loader
        if getattr(module, "__loader__", None) is self:
            module.__loader__ = self._loader
        self._loader.exec_module(module)
        self._action(module)
