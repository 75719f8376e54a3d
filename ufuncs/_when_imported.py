"""Waits for a module that is too slow to import on the chance that it will be used."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


class Watch:
    """Calls `action` once the named module is there: at once, or at the end of its import."""

    def __init__(self, name: str, action: Callable[[ModuleType], object]) -> None:
        self.name, self.action = name, action

    def start(self) -> None:
        if module := sys.modules.get(self.name):
            self.action(module)
        else:
            sys.meta_path = [self, *sys.meta_path]

    def stop(self) -> None:
        # A new list, since another thread may be going through the old one.
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == self.name else None
        if spec is None or type(spec.loader) is not SourceFileLoader:
            return None
        watch = self

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                watch.stop()
                watch.action(module)

        spec.loader = Loader(name, spec.loader.path)
        return spec
