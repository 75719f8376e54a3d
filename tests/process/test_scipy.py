"""`scipy.special` under `accelerate()`."""

import itertools
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import special
from scipy.special import seterr

import ufuncs as uf
from ufuncs._operators import OPERATORS

from ..support.compare import assert_same, flags_of
from ..support.operands import mixed
from ..support.process import output_of
from ..support.table import each, ufunc_of

# SciPy's polygamma is a Python function, so there is no loop to take over.
IN_SCIPY = [op for op in OPERATORS.values() if op.scipy not in ("", "polygamma")]


@each(IN_SCIPY)
def test_scipy_gives_our_bits_in_silence_and_then_its_own_again(op):
    target = getattr(special, op.scipy)
    calls = [mixed(op, loop, 300) for loop in op.loops if "e" not in loop]
    before = [target(*operands) for operands in calls]
    with uf.accelerate():
        for operands in calls:
            want = ufunc_of(op)(*operands)
            for keywords in [{}, {"casting": "no"}]:
                assert_same(target(*operands, **keywords), want, operands)
                assert not flags_of(target, *operands, **keywords)
    for operands, want in zip(calls, before, strict=True):
        assert_same(target(*operands), want, operands)


@each(IN_SCIPY)
def test_scipy_keeps_its_dtypes(op):
    target = getattr(special, op.scipy)
    kinds = [True, 1, 0.5, np.float32(0.5), *(np.ones(3, char) for char in "?bHiLefd")]
    calls = list(itertools.product(kinds, repeat=target.nin))
    before = [target(*operands) for operands in calls]
    with uf.accelerate():
        for operands, want in zip(calls, before, strict=True):
            got = target(*operands)
            assert type(got) is type(want)
            assert_same(got, want, ulp=4)


@pytest.mark.once
@pytest.mark.parametrize("wrapped", ["", "1"], ids=["plain", "array API"])
def test_scipy_is_taken_over_when_it_is_imported(wrapped):
    script = """
        import sys
        x = np.linspace(-3, 3, 1000)
        finders = list(sys.meta_path)
        with uf.accelerate():
            pass
        print(sys.meta_path == finders)
        with uf.accelerate():
            print("scipy" in sys.modules)
            from scipy.special import ndtr
            print((ndtr(x) == uf.ndtr(x)).all())
        print((ndtr(x) == uf.ndtr(x)).all())
    """
    assert output_of(script, SCIPY_ARRAY_API=wrapped).split() == ["True", "False", "True", "False"]


@pytest.mark.once
def test_ufuncs_that_a_program_has_put_in_other_modules_stay_as_they_are():
    script = """
        from scipy import special
        special.erf, np.sigmoid, np.ndtr = uf.erf, uf.sigmoid, special.ndtr
        with uf.accelerate():
            pass
        print(uf.erf(np.float16([0])).dtype, uf.erf(np.float32([0])).dtype, uf.sigmoid(0.0))
    """
    assert output_of(script) == "float16 float32 0.5"


def reports_of(call, *operands, **keywords):
    """The bytes of the result or the error, and the warnings."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            outcome = call(*operands, **keywords).tobytes()
        except special.SpecialFunctionError as error:
            outcome = str(error)
    return outcome, [(warning.category, str(warning.message)) for warning in caught]


@each(IN_SCIPY)
@pytest.mark.parametrize("state", [{"all": "raise"}, {"all": "warn"}, {"domain": "raise"}], ids=str)
def test_errstate_reports_what_it_does_without(op, state):
    target = getattr(special, op.scipy)
    values = [np.nan, np.inf, -1e4, -2.0, -1.0, 0.0, 1e-200, 0.5, 1.0, 30.0, 1e4]
    inputs = [*values, np.array(values), np.float32(values), np.tile(values, 60), [-1, 0, 1]]

    def reports():
        with special.errstate(**state):
            return [
                reports_of(target, *[x] * target.nin, **keywords)
                for x in inputs
                for keywords in [{}, {"order": "C"}]
            ]

    want = reports()
    with uf.accelerate():
        assert reports() == want


def raises_at_a_pole():
    return isinstance(reports_of(special.logit, np.zeros(3))[0], str)


def runs_our_loops():
    x = np.linspace(-3, 3, 1000)
    return np.array_equal(special.ndtr(x), uf.ndtr(x))


def test_each_change_of_the_settings_is_followed():
    with uf.accelerate():
        for _ in range(2):
            assert runs_our_loops()
            previous = seterr(singular="raise")  # under a name that was bound before
            try:
                assert raises_at_a_pole()
            finally:
                seterr(**previous)
            assert not raises_at_a_pole()
        with special.errstate(all="ignore"):
            assert runs_our_loops()
    with special.errstate(singular="raise"), uf.accelerate():
        assert raises_at_a_pole()
    assert not runs_our_loops()


def test_each_thread_keeps_its_own_settings():
    with ThreadPoolExecutor(1, initializer=lambda: seterr(singular="raise")) as strict:
        assert strict.submit(raises_at_a_pole).result()
        with uf.accelerate():
            for _ in range(2):
                assert runs_our_loops()
                assert strict.submit(raises_at_a_pole).result()
