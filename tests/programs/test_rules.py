"""Every rule, from the table of calls."""

import pkgutil
from importlib import import_module

import pytest

from ufuncs._autodiff.programs import rules
from ufuncs.gradients import NotDifferentiable

from .calls import ROWS
from .differences import Trial
from .rows import name_of

pytestmark = pytest.mark.once

CHOICES = {
    "test_value_and_derivatives": lambda row: not row.is_refused,
    "test_complex": lambda row: row.has_complex,
    "test_refusal": lambda row: row.is_refused,
}


def pytest_generate_tests(metafunc):
    if "row" in metafunc.fixturenames:
        is_chosen = CHOICES[metafunc.function.__name__]
        has_all = metafunc.config.getoption("all_calls")
        rows = [row for row in ROWS if is_chosen(row) and (has_all or not row.is_rare)]
        metafunc.parametrize("row", rows, ids=lambda row: row.name)


def test_value_and_derivatives(row, pytestconfig):
    Trial(row).check(is_thorough=pytestconfig.getoption("all_calls"))


def test_complex(row):
    Trial(row, is_complex=True).check()


@pytest.mark.filterwarnings("ignore:the matrix subclass")
def test_refusal(row):
    trial = Trial(row)
    with pytest.raises(NotDifferentiable):
        trial.gradient(*trial.point)


@pytest.mark.parametrize("family", [module.name for module in pkgutil.iter_modules(rules.__path__)])
def test_each_rule_is_found_and_has_a_row(family):
    own = getattr(import_module(f"{rules.__name__}.{family}"), "RULES", {})
    assert [name_of(key) for key, rule in own.items() if rules.rule_for(key) is not rule] == []
    assert sorted(map(name_of, own.keys() - {row.key for row in ROWS})) == []
