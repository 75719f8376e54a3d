"""Runs a program as the `python` command does.

`runpy`'s public functions would not do: they take the program's `__main__` away after the last
line, while threads and exit handlers still need it to pickle, and its `__file__` does not survive
a `chdir`.
"""

import builtins
import os
import pkgutil
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader, SourcelessFileLoader
from importlib.util import MAGIC_NUMBER, find_spec
from types import CodeType, ModuleType, TracebackType
from typing import NoReturn

from .. import _kernels
from .fusing import OwnModules, fused_code


def run_as_main(program: str, arguments: list[str], is_module: bool, fuses: bool) -> None:
    """`program` is a module's name, or the path of a script, a directory or a zip file."""
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__builtins__=builtins)
    if is_module:
        sys.argv = ["-m", *arguments]
        if fuses:
            OwnModules(_home_of(program))
        code = _load(_find_module(program), main)
        sys.argv[0] = vars(main)["__file__"]
    else:
        sys.argv = [program, *arguments]
        code = _load_path(os.path.join(os.getcwd(), program), main)
        if fuses and type(loader := vars(main)["__loader__"]) is SourceFileLoader:
            OwnModules(os.path.dirname(os.path.realpath(loader.path)))
            code = fused_code(loader.get_data(loader.path), code)
    try:
        exec(code, vars(main))
    except BaseException as error:
        if not isinstance(error, SystemExit) and error.__traceback__:
            _show_only(_without_engine(error.__traceback__.tb_next))
        raise


def _without_engine(frames: TracebackType | None) -> TracebackType | None:
    """NumPy's C code, whose place the engine takes, has no frames."""
    kept = []
    while frames:
        if frames.tb_frame.f_globals is not vars(_kernels):
            kept.append(frames)
        frames = frames.tb_next
    for entry in reversed(kept):
        frames = TracebackType(frames, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return frames


def _show_only(frames: TracebackType | None) -> None:
    """Leaves this package's frames out of the traceback with which the program ends."""
    hook = sys.excepthook

    def show(kind: type[BaseException], error: BaseException, _: object) -> None:
        sys.excepthook = hook
        hook(kind, error.with_traceback(frames), frames)

    sys.excepthook = show


def _home_of(module: str) -> str:
    """The folder of its outermost package, or else its own."""
    outermost = module.partition(".")[0]
    spec = PathFinder.find_spec(outermost) if outermost else None
    if spec is None:
        return os.getcwd()
    return next(iter(spec.submodule_search_locations or ()), os.path.dirname(spec.origin or ""))


def _refuse(reason: str) -> NoReturn:
    sys.exit(f"{sys.executable}: {reason}")


def _find_module(name: str, hint: str = "") -> ModuleSpec:
    if name.startswith("."):
        _refuse("Relative module names not supported")
    if package := name.rpartition(".")[0]:
        try:
            import_module(package)
        except ModuleNotFoundError as error:
            # A failure within a package that exists is the program's, and shows its traceback.
            if not f"{package}.".startswith(f"{error.name}."):
                raise
    try:
        spec = find_spec(name)
    except (ImportError, ValueError) as error:
        cause = f"{type(error).__name__}: {error}"
        _refuse(f"Error while finding module specification for {name!r} ({cause})")
    if spec is None:
        _refuse(f"No module named {name}{hint}")
    if spec.submodule_search_locations is None:
        return spec
    hint = f"; {name!r} is a package and cannot be directly executed"
    return _find_module(f"{name}.__main__", hint)


def _load(spec: ModuleSpec, main: ModuleType) -> CodeType:
    get_code = getattr(spec.loader, "get_code", lambda _: None)
    code: CodeType = get_code(spec.name) or _refuse(f"No code object available for {spec.name}")
    vars(main).update(__spec__=spec, __loader__=spec.loader, __package__=spec.parent)
    vars(main).update(__file__=spec.origin, __cached__=spec.cached)
    return code


def _load_path(path: str, main: ModuleType) -> CodeType:
    if not sys.flags.safe_path:
        del sys.path[0]
    if finder := pkgutil.get_importer(path):
        sys.path.insert(0, path)
        spec = finder.find_spec("__main__") or _refuse(f"can't find '__main__' module in {path!r}")
        return _load(spec, main)
    if not sys.flags.safe_path:
        sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    loader = SourceFileLoader("__main__", path)
    vars(main).update(__file__=path, __loader__=loader, __cached__=None)
    if (content := loader.get_data(path)).startswith(MAGIC_NUMBER):
        compiled = vars(main)["__loader__"] = SourcelessFileLoader("__main__", path)
        return compiled.get_code("__main__") or _refuse(f"{path!r} holds no code")
    return compile(content, path, "exec")
