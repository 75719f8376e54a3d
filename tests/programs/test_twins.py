"""Twins are found wherever source is to be had, and only from the source that is running."""

import ast
import doctest
import functools
import gc
import importlib.util
import sys
import textwrap
import traceback
import weakref

import pytest

from ufuncs._rewrite import Twins, hook, source

from ..support.process import ROOT, python, search_path

pytestmark = pytest.mark.once


def _mark(definition, _class_name):
    """Passes each 7 through a hook."""

    class Marker(ast.NodeTransformer):
        def visit_Constant(self, node):
            if type(node.value) is not int or node.value != 7:
                return node
            where = {name: getattr(node, name) for name in node._attributes}
            return ast.Call(hook("marked", **where), [node], [], **where)

    Marker().visit(definition)


class Hooks:
    @staticmethod
    def marked(x):
        return -x


@pytest.fixture
def twins():
    return Twins(_mark, Hooks)


def imported(path, text):
    path.write_text(textwrap.dedent(text), "utf-8")
    specification = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(specification)
    exec(compile(path.read_text("utf-8"), path, "exec", dont_inherit=True), vars(module))
    return module


SOURCES = {
    "imports": "import math\ntext = ''\ndef f():\n    return math.floor(7) + text.count('a')",
    "future": "from __future__ import annotations\ndef f():\n  def g(x: no): 0\n  return 7",
    "lambdas in a row": "g, f, h = lambda: 1 + 7, lambda: (7), lambda: 7 + 2",
    "nested lambda": "f = (lambda a: lambda b=(lambda: 1): (a + (7)))(0)",
    "lambda over lines": "é = dict(\n  ü=1, k=lambda: max(\n 7,\n -9), z=2)\nf = é['k']",
    "lambda with dead code": "f = lambda: 7 if True else (\n 8)",
    "lambda in a comprehension": "(f,) = [lambda: 7 + k for k in [0]]",
    "decorated": "def same(g): return g\n@same\n@(\n same)\ndef f(\n a=0,\n):\n return 7\n # end",
    "text at the margin": "if 1:\n  def f():\n    return 7\n    '''\nx\n'''",
    "tabs": "class A:\n\tdef m(self):\n\t\treturn 7\nf = lambda: 0\nf = A.m\nf.__defaults__ = (0,)",
    "declared global": "def g(a):\n  global f\n  def f(): return 7 + a\ng(0)",
    "same name within": "def f(a):\n  def f(): return 7 + a\n  return f\nf = f(0)",
    "local class": "def f():\n  class A:\n    x = 7\n  return A.x * (A.__qualname__[0] == 'f')",
    "unoptimised constants": "def f(): return 7 if 1.0 in {1, 2} else (0.0, -0.0)",
}
if sys.version_info >= (3, 12):
    SOURCES["generic"] = "def f[T](a: T = 0): return T and 7"
    SOURCES["generic class"] = "class A[T]:\n  def m[U](a=0): return T and U and 7\nf = A.m"


@pytest.mark.parametrize("name", SOURCES)
def test_kinds_of_definitions(name, tmp_path, twins):
    f = imported(tmp_path / "module.py", SOURCES[name]).f
    assert twins.of(f)() == -7
    assert f() == 7


def test_methods_generators_and_wrappers(twins):
    class Base:
        def size(self):
            return 1

    class Derived(Base):
        __private = 10

        def size(self):
            yield super().size() + self.__private + 7

        @functools.wraps(Base.size)
        async def later(self):
            return 7

    assert list(twins.of(Derived.size)(Derived())) == [4]
    with pytest.raises(StopIteration, match="-7"):
        twins.of(Derived.later)(Derived()).send(None)


def test_a_twin_shares_its_functions_state(twins):
    count = 0

    def f(a=1, *, b=2):
        nonlocal count
        count += 7
        return a, b, globals(), sorted(locals())

    f.__defaults__, f.__kwdefaults__ = (3,), {"b": 4}
    assert twins.of(f)() == (3, 4, globals(), ["a", "b", "count"])
    assert count == -7
    assert twins.of(f).__code__ is twins.of(f).__code__
    assert twins.of(f).__qualname__ == f.__qualname__


def test_an_error_has_the_same_place(twins):
    def f():
        return 7 / (
            0  # on a line of its own
        )

    def place(function):
        with pytest.raises(ZeroDivisionError) as caught:
            function()
        frame = traceback.extract_tb(caught.tb)[-1]
        return frame.filename, frame.name, frame.lineno, frame.colno, frame.end_lineno

    assert place(twins.of(f)) == place(f)


def test_asserts_that_pytest_has_rewritten(twins):
    def f(x):
        assert abs(x) == 7, "not seven"

    with pytest.raises(AssertionError, match=r"(?s)not seven.*3 = abs\(-3\)"):
        twins.of(f)(-3)
    with pytest.raises(AssertionError):
        twins.of(f)(7)


def test_edited_source_is_not_believed(tmp_path, twins):
    old = imported(tmp_path / "module.py", "def f(): return 7\ndef g(): return 7\n")
    assert twins.of(old.f)() == -7
    new = imported(tmp_path / "module.py", "def f(): return 7, 1\ndef g(): return 7, 2\n")
    assert twins.of(new.f)() == (-7, 1)
    assert twins.of(old.g) is old.g


def test_only_the_function_is_parsed(tmp_path, twins, monkeypatch):
    text = "import math\ndef f(): return math.floor(7)\nother = 1, lambda: (7), 2\n"
    module = imported(tmp_path / "module.py", text)
    seen, parsed = [], source._parsed
    monkeypatch.setattr(source, "_parsed", lambda text: seen.append(text) or parsed(text))
    assert twins.of(module.f)() == twins.of(module.other[1])() == -7
    assert not any("other" in text for text in seen)


def test_nothing_is_kept_of_a_function_that_is_gone(tmp_path, twins):
    module = imported(tmp_path / "module.py", "def f(): return lambda: 7")
    inner = twins.of(module.f)()
    assert twins.of(inner) is inner
    assert inner() == -7
    watcher = weakref.ref(twins.code_of(module.f))
    del module, inner
    gc.collect()
    assert watcher() is None
    assert not twins.codes


def test_doctest(twins):
    text = ">>> def f():\n...     return 7\n>>> twins.of(f)(), twins.of(lambda: 7)()\n(-7, -7)"
    test = doctest.DocTestParser().get_doctest(text, {"twins": twins}, "example", None, 0)
    assert doctest.DocTestRunner().run(test) == (0, 2)


PROGRAM = """\
import math, numpy as np
from ufuncs.gradients import grad
def f(x):
    out = np.zeros(2)
    out[0] = math.exp(x)
    return out.sum()
print("slopes", grad(f)(0.0), grad(lambda x: 2 * float(x))(0.0))
"""


@pytest.mark.parametrize("how", ["script", "command", "ipython"])
def test_ways_to_run_a_program(how, tmp_path, monkeypatch):
    (script := tmp_path / "script.py").write_text(PROGRAM)
    arguments = {"script": [script], "command": ["-c", PROGRAM, "argument"]}.get(how)
    if how == "ipython":
        if not importlib.util.find_spec("IPython"):
            pytest.skip("needs IPython")
        monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
        arguments = ["-m", "IPython", "--quick", "--HistoryManager.enabled=False"]
        arguments += ["-c", "%precision 3\n" + PROGRAM]
    done = python(*arguments, PYTHONPATH=search_path(ROOT))
    assert "slopes 1.0 2.0" in done.stdout, done.stdout + done.stderr
