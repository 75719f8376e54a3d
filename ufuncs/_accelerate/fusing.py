"""Fuses the expressions of a program's own modules as they are imported, or of IPython's cells."""

import ast
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, FunctionType
from typing import Any

from .._jit.code import fused_module
from .._jit.sites import Site
from .._rewrite import original_of

SITES: dict[str, list[Site]] = {}
"""By file, for the report."""
LEFT_ALONE: dict[str, str] = {}
"""Likewise, why a file has none."""

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_INSTALLED = frozenset({"site-packages", "dist-packages"})
_COMPILERS = frozenset({"numba", "pythran", "taichi", "triton"})  # they read bytecode
# A longer module that never names NumPy is not worth the time that rewriting takes.
_SHORT = 8000  # bytes


def _imports_a_compiler(tree: ast.AST) -> bool:
    imports = [x for x in ast.walk(tree) if isinstance(x, ast.Import | ast.ImportFrom)]
    names = [getattr(x, "module", None) or alias.name for x in imports for alias in x.names]
    return any(name.partition(".")[0] in _COMPILERS for name in names)


def _restore_functions() -> None:
    """For a compiler, which may be handed any of them."""
    for function in gc.get_objects():
        if type(function) is FunctionType and function.__code__.co_filename in SITES:
            function.__code__ = original_of(function.__code__)


def fused_code(source: bytes, plain: CodeType) -> CodeType:
    """For the source of a module, and its code."""
    file = plain.co_filename
    SITES[file] = []
    if len(source) > _SHORT and b"numpy" not in source and b"scipy" not in source:
        LEFT_ALONE[file] = "its module is long, and names neither NumPy nor SciPy"
        return plain
    try:
        with warnings.catch_warnings(action="ignore"):  # compiling it has given them
            tree = ast.parse(source, file)
    except (RecursionError, SyntaxError):  # its bytecode file may be all that compiles
        LEFT_ALONE[file] = "its module's source cannot be parsed"
        return plain
    if not _COMPILERS.isdisjoint(sys.modules) or (
        any(name.encode() in source for name in _COMPILERS) and _imports_a_compiler(tree)
    ):
        LEFT_ALONE[file] = "the program imports a compiler that reads bytecode"
        return plain
    code, SITES[file] = fused_module(
        tree, plain, lambda x: compile(x, file, "exec", dont_inherit=True)
    )
    return code


class _Loader(SourceFileLoader):
    """Its bytecode files hold the module as written, and the module sees Python's own loader."""

    def get_code(self, fullname: str) -> CodeType | None:
        plain = super().get_code(fullname)
        self.__class__ = SourceFileLoader  # type: ignore[assignment]
        return plain and fused_code(self.get_data(self.path), plain)


class OwnModules:
    """Stands in `sys.meta_path` just before Python's finder of files."""

    def __init__(self, folder: str) -> None:
        self.folder = os.path.join(os.path.realpath(folder), "")
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def _is_own(self, file: str) -> bool:
        file = os.path.realpath(file)
        within = file.removeprefix(self.folder)
        is_library = file.startswith((_PACKAGE, os.path.dirname(os.__file__) + os.sep))
        return within != file and not is_library and _INSTALLED.isdisjoint(within.split(os.sep))

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and name in _COMPILERS:
            _restore_functions()
        if spec and type(spec.loader) is SourceFileLoader and self._is_own(spec.loader.path):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def fuse_cells(compiler: Any) -> None:
    """Changes the class of a shell's compiler. `stop_fusing_cells` undoes that."""

    class Fusing(type(compiler)):  # type: ignore[misc]
        has_met_a_compiler = False

        def __call__(self, source: Any, *arguments: Any, **keywords: Any) -> Any:
            compile_tree = super().__call__
            plain = compile_tree(source, *arguments, **keywords)
            if Fusing.has_met_a_compiler or not isinstance(source, ast.Module | ast.Interactive):
                return plain
            if not _COMPILERS.isdisjoint(sys.modules):
                Fusing.has_met_a_compiler = True
                _restore_functions()
                return plain
            SITES.setdefault(plain.co_filename, [])
            return fused_module(source, plain, lambda x: compile_tree(x, *arguments, **keywords))[0]

    compiler.__class__ = Fusing


def stop_fusing_cells(compiler: Any) -> None:
    compiler.__class__ = type(compiler).__base__
