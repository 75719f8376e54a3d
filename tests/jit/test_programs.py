"""Fusion under `python -m ufuncs run`, and in IPython."""

import re
import textwrap

import pytest

import ufuncs as uf

from ..support.process import printed_by, python

pytestmark = pytest.mark.once

HELPER = """
    import numpy as np

    def energy(x):
        return np.sum(np.sin(np.asarray(x)) * x + 1)
"""
SCRIPT = """
    import multiprocessing, pickle, time
    import numpy as np
    from ufuncs import gradients
    from model.helper import energy

    def double(x):
        return (x + x * 1).sum()

    if __name__ == "__main__":
        x = np.linspace(0, 1, 200_000)
        assert pickle.loads(pickle.dumps(double)) is double
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(round(pool.apply(double, (x,))), round(energy(x)))
        assert np.allclose(gradients.grad(energy)(x), np.cos(x) * x + np.sin(x))
        y = np.where(x > 0.5, x, 0)
        time.sleep(0.3)
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "helper.py").write_text(textwrap.dedent(HELPER))
    for script in ("script.py", "model/main.py"):
        (tmp_path / script).write_text(textwrap.dedent(SCRIPT))
    return tmp_path


@pytest.mark.parametrize("as_module", [False, True])
def test_the_report_tells_what_became_of_the_programs_own_modules(folder, as_module):
    program = ["-m", "model.main"] if as_module else [folder / "script.py"]
    done = python(
        *("-W", "ignore", "-m", "ufuncs", "run", "--report", *program), PYTHONPATH=str(folder)
    )
    assert (done.returncode, done.stdout) == (0, "200000 260234\n"), done.stderr
    calls, fused, others = re.split("\nLines fused.*|\nCostly lines.*", done.stderr)
    assert re.search(r"\d+  cos\n", calls)
    assert re.search(r" 1  helper.py:5  return np.sum", fused)
    assert re.search(r"%  \w+.py:17  time.sleep\(0.3\)\n +it has no two", others)


def test_no_fuse_leaves_the_source_alone(folder):
    (folder / "script.py").write_text(
        "from model import helper\nprint(len(helper.energy.__code__.co_consts))"
    )
    counts = [
        python(*command, folder / "script.py").stdout
        for command in ([], ["-m", "ufuncs", "run", "--no-fuse"], ["-m", "ufuncs", "run"], [])
    ]
    assert counts[0] == counts[1] == counts[3] != counts[2]


def test_a_function_on_scalars_or_for_a_compiler_goes_back_to_what_it_was(folder):
    (folder / "numba.py").write_text("")
    script = """
    import marshal
    from model.helper import energy

    class Scalars:
        def f(self, x):
            return x * x + 1

    print(sum(map(Scalars().f, range(10))), bool(marshal.dumps(Scalars.f.__code__)))
    __import__("numba")
    print(bool(marshal.dumps(energy.__code__)))
    """
    (folder / "script.py").write_text(textwrap.dedent(script))
    done = python("-m", "ufuncs", "run", folder / "script.py")
    assert done.stdout == "295 True\nTrue\n", done.stderr


def test_the_report_gives_the_reason_for_any_line_of_an_expression(folder):
    script = """
    import time
    y = (
        2.0
        * (time.sleep(0.3) or 1)
        + 1
    )
    """
    (folder / "script.py").write_text(textwrap.dedent(script))
    done = python("-m", "ufuncs", "run", "--report", folder / "script.py")
    assert re.search(r"script.py:5 .*\n +its arithmetic is on scalars", done.stderr), done.stderr


def test_a_program_ends_with_the_traceback_that_python_gives(folder):
    (folder / "script.py").write_text("import numpy as np\nx = np.ones(200_000)\nx * 2 + x[:3]\n")
    want, got = (python(*words, folder / "script.py") for words in ([], ["-m", "ufuncs", "run"]))
    assert "could not be broadcast" in want.stderr
    assert (got.returncode, got.stderr) == (want.returncode, want.stderr)


def test_the_version_is_shown():
    assert python("-m", "ufuncs", "--version").stdout == f"ufuncs {uf.__version__}\n"


def test_ipython_loads_the_extension(tmp_path):
    script = """
    from IPython.core.interactiveshell import InteractiveShell

    shell = InteractiveShell()
    for cell in [
        "%load_ext ufuncs",
        "import numpy as np, ufuncs as uf; x = np.ones(200_000)",
        "def f(x):\\n    return np.sum(np.asarray(x) * x + 1)",
        "print(uf.is_accelerated(), f(x), uf.gradients.grad(f)(x)[0])",
        "print([c.fused for c in f.__code__.co_consts if hasattr(c, 'fused')])",
        "%unload_ext ufuncs",
        "print(uf.is_accelerated(), (lambda: x * x + 1).__code__.co_consts[-1])",
    ]:
        shell.run_cell(cell, store_history=True).raise_error()
    """
    lines = printed_by(script, IPYTHONDIR=str(tmp_path)).splitlines()
    assert lines == ["True 400000.0 2.0", "[1]", "False 1"]
