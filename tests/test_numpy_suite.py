"""A judge that nobody here wrote: the installed NumPy's tests, run on this package's loops."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

from .support.process import python

NUMPY = Path(np.__file__).parent
NUMPY_TESTS = NUMPY / "_core" / "tests"

EXCEPTIONS = {
    "TestReplaceLoopBySignature::test_replace_loop": (
        "The direct path does not notice that another extension has replaced a loop since."
    ),
}
"""The tests that may fail under `accelerate()`, each with its reason."""


def failures(*arguments):
    options = ["-q", "-rfE", "-c", os.devnull, f"--rootdir={NUMPY}", "-p", "no:cacheprovider"]
    done = python("-m", "pytest", *options, "--tb=short", "--assert=plain", *arguments)
    report = done.stdout + done.stderr
    failed = set(re.findall(r"^(?:FAILED|ERROR) \S*?::(.*?)(?: - .*)?$", report, re.MULTILINE))
    assert done.returncode == (pytest.ExitCode.TESTS_FAILED if failed else pytest.ExitCode.OK), (
        report
    )
    return failed, report


@pytest.mark.per_tier
@pytest.mark.parametrize(
    "file",
    [
        "test_umath.py",
        "test_umath_accuracy.py",
        "test_umath_complex.py",
        pytest.param("test_ufunc.py", marks=pytest.mark.once),  # of NumPy's machinery
    ],
)
def test_numpys_tests_pass_as_they_do_without(file):
    pass_as_they_do_without(NUMPY_TESTS / file)


def pass_as_they_do_without(path, *options):
    failed, report = failures("-p", "tests.support.accelerated", path, *options)
    assert "accelerated by ufuncs" in report
    unexcused = {test for test in failed if test.partition("[")[0] not in EXCEPTIONS}
    if unexcused:
        failed_anyway, _ = failures(*(f"{path}::{test}" for test in unexcused))
        assert unexcused == failed_anyway, report
    return report


ARRAY_TESTS = (
    "TestWhere TestClip TestTake TestArgmax TestArgmin TestStats TestStdVar TestFancyIndexing "
    "TestAssignment TestNonarrayArgs TestAsType TestWritebackIfCopy test_round test_copy"
)
ARRAYS = " or ".join(ARRAY_TESTS.split())
# A file, which of its tests to run, and replacements that they must reach.
SAMPLE = [
    (
        "test_indexing.py",
        "not TestMultiIndexingAutomated",
        ["a[array]", "a[mask] = b"],
    ),
    ("test_item_selection.py", "TestTake", ["ndarray.take"]),
]
THE_REST = [
    ("test_indexing.py", "TestMultiIndexingAutomated", ["a[array]"]),
    ("test_item_selection.py", "not TestTake", []),
    ("test_indexerrors.py", "", []),
    ("test_conversion_utils.py", "", []),
    ("test_casting_unittests.py", "", ["ndarray.astype"]),
    ("test_casting_floatingpoint_errors.py", "", []),
    ("test_api.py", "astype or copy", ["ndarray.astype", "ndarray.copy", "copy"]),
    (
        "test_multiarray.py",
        ARRAYS,
        ["a[slices] = b", "where", "ndarray.argmax", "ndarray.argmin", "ndarray.var"],
    ),
    ("test_numeric.py", ARRAYS, ["ndarray.clip", "var", "std"]),
    ("../../lib/tests/test_nanfunctions.py", "", ["nansum", "nanmean", "nanvar", "nanstd"]),
]


@pytest.mark.once
@pytest.mark.parametrize("case", SAMPLE + THE_REST, ids=lambda case: Path(case[0]).stem)
def test_so_do_those_of_the_functions_that_are_replaced(case, request):
    if case in THE_REST and not request.config.getoption("--all-numpy"):
        pytest.skip("needs --all-numpy")
    file, selection, names = case
    path = (NUMPY_TESTS / file).resolve()
    report = pass_as_they_do_without(path, "-k", selection, "--every-size")
    assert [name for name in names if f"served {name}\n" not in report] == []
