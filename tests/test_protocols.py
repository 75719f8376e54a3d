"""What makes an operator a genuine ufunc to other code."""

import copy
import doctest
import pickle

import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from .support.compare import assert_same
from .support.operands import everyday, special_grid
from .support.table import BACKWARD, EVERY, FORWARD, TWINS, each, loop_for, ufunc_of

pytestmark = pytest.mark.per_path


@each(EVERY)
def test_is_a_ufunc(op):
    ufunc = ufunc_of(op)
    assert type(ufunc) is np.ufunc
    assert (ufunc.__name__, ufunc.nin, ufunc.nout) == (op.name, len(op.operands), 1)
    assert ufunc.signature is None
    assert all(getattr(uf, alias) is ufunc for alias in op.aliases)


@each(TWINS)
def test_attributes_and_aliases_are_numpys(op):
    ufunc, twin = ufunc_of(op), op.numpy_twin
    assert ufunc is not twin
    assert (ufunc.types, ufunc.ntypes) == (twin.types, twin.ntypes)
    assert repr(ufunc.identity) == repr(twin.identity)
    # Not all of vars(np) is NumPy's: numexpr, which pandas imports if it can, adds `expm1x`.
    names = {name for name in np.__all__ if vars(np).get(name) is twin}
    apart = {"deg2rad": {"radians"}, "rad2deg": {"degrees"}}  # which are ufuncs of their own
    assert {op.name, *op.aliases} == names | apart.get(op.name, set())


def test_star_import_gives_every_operator():
    assert {name for op in FORWARD for name in (op.name, *op.aliases)} <= set(uf.__all__)
    assert {op.name for op in BACKWARD} <= set(gradients.__all__)
    for module in [uf, gradients]:
        assert all(hasattr(module, name) for name in module.__all__)


@each(EVERY)
def test_pickles_and_copies_as_itself(op):
    ufunc = ufunc_of(op)
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.loads(pickle.dumps(ufunc, protocol)) is ufunc
    assert copy.deepcopy(ufunc) is ufunc


@pytest.mark.parametrize(
    ("stored", "ufunc"),
    [
        (b"cufuncs\nadd\np0\n.", uf.add),
        (b"cufuncs\nsigmoid\np0\n.", uf.sigmoid),
        (b"cufuncs.gradients\npower_grad_x2\np0\n.", gradients.power_grad_x2),
    ],
)
def test_stored_pickles_name_public_modules(stored, ufunc):
    """Users keep such bytes on disk: they must load for ever."""
    assert pickle.loads(stored) is ufunc
    assert pickle.dumps(ufunc, 0) == stored


def run_examples(function):
    names = {"np": np, "uf": uf, "gradients": gradients}
    examples = doctest.DocTestParser().get_doctest(
        function.__doc__, names, function.__name__, None, 0
    )
    failed, attempted = doctest.DocTestRunner(verbose=False).run(examples)
    assert not failed
    return attempted


@each(EVERY)
def test_docstring(op):
    assert op.summary in ufunc_of(op).__doc__
    assert run_examples(ufunc_of(op)) or op in BACKWARD


def test_examples_in_the_docstrings_of_functions():
    public = [getattr(module, name) for module in [uf, gradients] for name in module.__all__]
    functions = [value for value in public if callable(value) and type(value) is not np.ufunc]
    assert sum(map(run_examples, functions))


class Spy:
    def __array_ufunc__(self, ufunc, method, *operands, **keywords):
        return ufunc, method, operands, keywords


class SpyArray(Spy, np.ndarray):
    pass


class SpyFloat(Spy, float):
    pass


class Tagged(np.ndarray):
    def __array_finalize__(self, source):
        self.tag = getattr(source, "tag", None)


@each(EVERY)
def test_override_of_any_operand_takes_the_call(op):
    ufunc, operands = ufunc_of(op), everyday(op, loop_for(op, "d"), 4)
    for position, x in enumerate(operands):
        for spy in [Spy(), x.view(SpyArray), SpyFloat(1)]:
            called, method, given, _ = ufunc(*operands[:position], spy, *operands[position + 1 :])
            assert (called, method) == (ufunc, "__call__")
            assert given[position] is spy
    out = operands[0].view(SpyArray)
    assert ufunc(*operands, out)[3]["out"][0] is out


def test_override_takes_the_methods():
    spy = Spy()
    assert uf.add.reduce(spy, 1) == (uf.add, "reduce", (spy,), {"axis": 1})
    assert uf.add.accumulate(spy) == (uf.add, "accumulate", (spy,), {})
    assert uf.add.reduceat(spy, [0]) == (uf.add, "reduceat", (spy, [0]), {})
    assert uf.add.outer(1, spy) == (uf.add, "outer", (1, spy), {})
    assert uf.add.at(spy, [0], 1) == (uf.add, "at", (spy, [0], 1), {})


def test_override_comes_before_the_calls_left_to_numpy():
    assert uf.less(np.ones(3, np.int8).view(SpyArray), 1000)[0] is uf.less
    # A call with a dtype that has no loop here is NumPy's from the start.
    assert uf.add(np.array(["a"]), Spy())[0] in (uf.add, np.add)


def test_opting_out_is_a_type_error():
    class Aloof:
        __array_ufunc__ = None

    with pytest.raises(TypeError, match="does not support ufuncs"):
        uf.add(np.ones(3), Aloof())


@each(EVERY)
def test_subclass_is_kept(op):
    ufunc = ufunc_of(op)
    *others, last = everyday(op, loop_for(op, "d"), 4)
    tagged = last.view(Tagged)
    tagged.tag = "kept"
    result = ufunc(*others, tagged)
    assert (type(result), result.tag) == (Tagged, "kept")
    assert_same(result, ufunc(*others, last))
    assert type(ufunc(*others, tagged, subok=False)) is np.ndarray


@each([op for op in EVERY if not op.name.startswith("where")])
def test_masks_are_combined(op):
    ufunc, operands = ufunc_of(op), everyday(op, loop_for(op, "d"), 9)
    result = ufunc(*(np.ma.array(x, mask=np.arange(9) == i) for i, x in enumerate(operands)))
    assert_same(result.mask, np.arange(9) < len(operands))
    assert_same(result.compressed(), ufunc(*operands)[len(operands) :])


@each(TWINS)
def test_masked_arrays_mask_what_lies_outside_the_domain(op):
    operands = [np.ma.array(x) for x in special_grid(op, loop_for(op, "d"))]
    got, want = ufunc_of(op)(*operands), op.numpy_twin(*operands)
    assert_same(np.ma.getmaskarray(got), np.ma.getmaskarray(want), operands)


@pytest.mark.parametrize("name", ["radians", "degrees", "sinc"])
def test_numpys_other_names_are_known(name):
    theirs, ours, x = getattr(np, name), getattr(uf, name), np.linspace(-3, 3, 50, dtype="f")
    assert uf.gradients.of(theirs) == uf.gradients.of(ours)
    np.testing.assert_array_equal(uf.fuse(lambda x: theirs(x))(x), ours(x), strict=True)
    np.testing.assert_allclose(ours(x), theirs(x), rtol=0, atol=2e-7)
