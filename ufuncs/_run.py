"""Runs a program as the `python` command does.

`runpy.run_path` would not do: it takes the program's `__main__` away after the last line, while
threads and exit handlers still need it to pickle, and its `__file__` does not survive a `chdir`.
"""

import builtins
import io
import os
import pkgutil
import runpy
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType


def run_as_main(program: str, arguments: list[str], is_module: bool) -> None:
    """`program` is a module's name, or the path of a script, a directory or a zip file."""
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__builtins__=builtins)
    sys.argv = [program, *arguments]
    run_module = runpy._run_module_as_main  # type: ignore[attr-defined]  # what `python -m` calls
    if is_module:
        run_module(program)
        return
    path = os.path.join(os.getcwd(), program)
    if not sys.flags.safe_path:
        del sys.path[0]
    if pkgutil.get_importer(path):
        sys.path.insert(0, path)
        run_module("__main__", alter_argv=False)
        return
    if not sys.flags.safe_path:
        sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    loader = SourceFileLoader("__main__", path)
    vars(main).update(__file__=path, __loader__=loader, __cached__=None)
    compiled = pkgutil.read_code(io.BytesIO(content := loader.get_data(path)))
    exec(compiled or compile(content, path, "exec"), vars(main))
