"""Waiting for the import of threadpoolctl and of SciPy, beside whoever else takes part in it."""

import py_compile
import sys
import zipfile
from importlib import import_module
from importlib.machinery import FrozenImporter, SourcelessFileLoader
from importlib.util import LazyLoader, find_spec, module_from_spec
from zipimport import zipimporter

import pytest

from ufuncs._when_imported import Watch

from ..support.process import printed_by, search_path

pytestmark = pytest.mark.once

either_order = pytest.mark.parametrize(
    "imports", ["threadpoolctl, ufuncs", "ufuncs, threadpoolctl"]
)


@either_order
def test_threadpoolctl_sees_the_pool_whichever_is_imported_first(imports):
    script = f"import {imports}; print([p['user_api'] for p in threadpoolctl.threadpool_info()])"
    assert "'ufuncs'" in printed_by(script)


@either_order
def test_a_threadpoolctl_that_takes_no_controllers_is_left_alone(tmp_path, imports):
    (tmp_path / "threadpoolctl.py").write_text("__version__ = '3.1.0'\nclass LibController: pass")
    script = f"import {imports}; print(threadpoolctl.__version__)"
    assert printed_by(script, PYTHONPATH=search_path(tmp_path)) == "3.1.0"


@pytest.mark.parametrize("steps", ["hook(); start()", "start(); hook()"])
def test_wrapts_hooks_fire_and_so_do_ours(steps):
    script = f"""
        import numpy as np, wrapt

        def hook():
            for name in ["threadpoolctl", "scipy.special"]:
                wrapt.register_post_import_hook(lambda module: print(module.__name__), name)

        def start():
            global uf
            import ufuncs as uf
            uf.accelerate()

        {steps}
        import threadpoolctl, scipy.special
        x = np.linspace(-3, 3, 1000)
        print("ufuncs" in [pool["user_api"] for pool in threadpoolctl.threadpool_info()])
        print((scipy.special.ndtr(x) == uf.ndtr(x)).all())
    """
    assert printed_by(script).split() == ["threadpoolctl", "scipy.special", "True", "True"]


@pytest.fixture
def watch(monkeypatch):
    """Starts a watch, and gives the list to which it adds the module's `initialized`."""
    names, seen = [], []

    def start(name):
        names.append(name)
        watch = Watch(name, lambda module: seen.append(module.initialized))
        monkeypatch.setattr(sys, "meta_path", [watch, *sys.meta_path])
        return seen

    yield start
    for name in names:
        sys.modules.pop(name, None)


@pytest.mark.parametrize("loader", [zipimporter, SourcelessFileLoader, FrozenImporter])
def test_a_module_keeps_its_own_loader(tmp_path, monkeypatch, watch, loader):
    name = "__hello__" if loader is FrozenImporter else "watched"
    (tmp_path / "source").write_text("initialized = True")
    py_compile.compile(tmp_path / "source", tmp_path / "watched.pyc")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(tmp_path / "source", "watched.py")
    monkeypatch.syspath_prepend(tmp_path / "all.zip" if loader is zipimporter else tmp_path)
    seen = watch(name)
    module = import_module(name)
    assert seen == [True]
    assert module.__loader__ is module.__spec__.loader
    assert loader in (module.__loader__, type(module.__loader__))


def test_looking_for_a_module_or_loading_it_lazily_does_not_run_it(watch):
    seen = watch("__hello__")
    spec = find_spec("__hello__")
    assert spec.loader.is_package("__hello__") is False
    spec.loader = LazyLoader(spec.loader)
    module = sys.modules["__hello__"] = module_from_spec(spec)
    spec.loader.exec_module(module)
    assert seen == []
    assert module.initialized
    assert seen == [True]


def test_a_missing_module_is_still_missing(watch):
    watch("absent")
    with pytest.raises(ModuleNotFoundError, match="absent"):
        import_module("absent")
