"""`python -m ufuncs run`."""

import os
import py_compile
import zipfile

import pytest

from ..support.process import ROOT, python, search_path

PROGRAM = """
import sys, numpy as np, neighbour
print(__name__, sys.argv[1:], np.reciprocal(np.zeros(40, np.int32)).any(), neighbour.NAME)
sys.exit(3)
"""


@pytest.mark.once
@pytest.mark.unsanitized  # those runs set PYTHONSAFEPATH, which hides a script's neighbours
def test_run_is_python_with_our_loops(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "neighbour.py").write_text("NAME = 'near'")
    arguments = ["-h", "--", "-m", "two words"]
    for program, variables in [
        ([tmp_path / "program.py"], {}),
        (["-m", "program"], {"PYTHONPATH": search_path(tmp_path)}),
    ]:
        done = python("-m", "ufuncs", "run", *program, *arguments, **variables)
        assert (done.returncode, done.stdout) == (3, f"__main__ {arguments} False near\n")


LINGERING = """
import atexit, os, pickle, sys
class Model: pass
print(__file__, sys.argv, sys.path[0], __package__, type(__builtins__), type(__loader__))
os.chdir("/")
atexit.register(lambda: print(type(pickle.loads(pickle.dumps(Model()))) is Model, sys.argv))
1 / 0
"""


@pytest.mark.once
@pytest.mark.parametrize(
    ("words", "runs"),
    [
        ("{}/program.py", True),
        ("{}/program.pyc", True),
        ("{}/package", True),
        ("{}/program.zip", True),
        ("{}", False),
        ("-m program", True),
        ("-m package", True),
        ("-m absent", False),
        ("-m absent.inner", False),
        ("-m broken.inner", False),
        ("-m logging", False),
        ("-m sys", False),
    ],
)
def test_run_gives_the_program_what_python_gives(tmp_path, words, runs):
    files = {
        "program.py": LINGERING,
        "package/__main__.py": LINGERING,
        "package/__init__.py": "import sys; print(sys.argv)",
        "broken/__init__.py": "import absent",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    py_compile.compile(tmp_path / "program.py", tmp_path / "program.pyc")
    with zipfile.ZipFile(tmp_path / "program.zip", "w") as archive:
        archive.writestr("__main__.py", LINGERING)
    words = [word.format(os.path.relpath(tmp_path, ROOT)) for word in words.split()]
    want = python(*words, PYTHONPATH=search_path(tmp_path))
    got = python("-m", "ufuncs", "run", *words, PYTHONPATH=search_path(tmp_path))
    assert ("True" in want.stdout) == runs
    assert (got.returncode, got.stdout) == (want.returncode, want.stdout)
    assert got.stderr.splitlines()[-1] == want.stderr.splitlines()[-1]


@pytest.mark.once
@pytest.mark.parametrize(("words", "cause"), [([], "name the program"), (["no.py"], "'no.py'")])
def test_run_says_what_is_missing(words, cause):
    done = python("-m", "ufuncs", "run", *words)
    assert done.returncode == 2
    assert cause in done.stderr
