"""Every rule, from the table of calls."""

import pkgutil
from importlib import import_module

import pytest

from ufuncs._autodiff.programs import rules

from .calls import ROWS
from .differences import Trial
from .rows import name_of

pytestmark = pytest.mark.once


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_value_and_derivatives(row):
    Trial(row).check()


@pytest.mark.parametrize("row", [x for x in ROWS if x.has_complex], ids=lambda row: row.name)
def test_complex(row):
    Trial(row, is_complex=True).check()


@pytest.mark.parametrize("family", [module.name for module in pkgutil.iter_modules(rules.__path__)])
def test_each_rule_is_found_and_has_a_row(family):
    own = getattr(import_module(f"{rules.__name__}.{family}"), "RULES", {})
    assert [name_of(key) for key, rule in own.items() if rules.rule_for(key) is not rule] == []
    assert sorted(map(name_of, own.keys() - {row.key for row in ROWS})) == []
