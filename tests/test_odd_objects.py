"""What NumPy's ufuncs put up with, ours do too."""

import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from .support.compare import assert_same
from .support.process import output_of

pytestmark = pytest.mark.per_path

X = np.array([[1.0, 2.0], [3.0, 4.0]])


class Unhashable(type):
    def __eq__(cls, other):
        return cls is other


# NumPy itself fails on an unhashable subclass of ndarray.
@pytest.mark.parametrize(
    ("base", "metaclass", "module"),
    [
        (object, Unhashable, "odd"),
        (list, Unhashable, "odd"),
        (object, type, property(len)),
        (np.ndarray, type, 3),
        (np.ma.MaskedArray, type, None),
    ],
)
def test_an_operand_of_an_odd_class(base, metaclass, module):
    kind = metaclass("Odd", (base,), {"__module__": module, "__array__": lambda *_, **__: X})
    x = kind() if base is object else kind(X) if base is list else X.view(kind)
    for call in [
        lambda xp: xp.add(x, X),
        lambda xp: xp.sqrt(x),
        lambda xp: xp.add.reduce(x),
        lambda xp: xp.multiply.outer(X, x),
        lambda xp: xp.where(x, x, 0),
        lambda xp: xp.clip(x, 2, x),
        lambda xp: xp.round(x),
        lambda xp: xp.take(x, [3]),
        lambda xp: xp.trace(x),
    ]:
        assert_same(call(uf), call(np))
    assert_same(uf.fuse(lambda a: a + 1)(x), X + 1)
    assert_same(gradients.vjp(uf.multiply, x, x, x)[0], X * X)
    assert_same(gradients.vjp(uf.take, x, np.ones(4), [[0, 1], [2, 3]])[0], X.ravel())
    with uf.accelerate():
        assert_same(np.add(x, x), 2 * X)
    if base is not np.ma.MaskedArray:
        assert_same(uf.softmax(x), uf.softmax(X))


@pytest.mark.once
@pytest.mark.parametrize("holder", ["last", "sys.last"])
def test_calls_while_python_exits(holder):
    source = f"""
        import array, functools, os, sys

        class Last:
            def __del__(self, write=os.write, repr=repr):
                write(1, repr([call().tolist() for call in self.calls]).encode())

        {holder} = Last()
        {holder}.calls = [
            functools.partial(uf.add, range(2), (1, 2)),
            functools.partial(uf.add.reduce, array.array("d", [1, 2])),
            functools.partial(uf.where, [1, 0], range(2), 5),
            functools.partial(uf.softmax, range(1)),
            functools.partial(uf.fuse(lambda x: x + 1), np.arange(2.0)),
        ]
        {holder}.calls[-1]()  # Python cannot make a new variant once it has emptied its modules
    """
    assert output_of(source) == "[[1, 3], 3.0, [0, 5], [1.0], [1.0, 2.0]]"


@pytest.mark.once
def test_a_first_masked_array_while_python_exits():
    source = """
        class Last:
            x = np.ma.array([0.0, 1.0, 2.0], mask=[0, 0, 1])

            def __del__(self):
                with np.errstate(all="ignore"):
                    print(uf.log(self.x).mask.tolist(), uf.relu(self.x).mask.tolist())
                print(uf.take(self.x, [2]).mask.tolist(), uf.clip(self.x, 0, 1).mask.tolist())

        last = Last()
    """
    assert output_of(source).splitlines() == [
        "[True, False, True] [False, False, True]",
        "[True] [False, False, True]",
    ]
