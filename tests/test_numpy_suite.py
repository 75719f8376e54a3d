"""A judge that nobody here wrote: the installed NumPy's tests, run on this package's loops."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

from .support.process import python

NUMPY_TESTS = Path(np.__file__).parent / "_core" / "tests"

EXCEPTIONS = {
    "TestReplaceLoopBySignature::test_replace_loop": (
        "The direct path does not notice that another extension has replaced a loop since."
    ),
}
"""The tests that may fail under `accelerate()`, each with its reason."""


def failures(*arguments):
    options = ["-q", "-rfE", "-c", os.devnull, f"--rootdir={NUMPY_TESTS}", "-p", "no:cacheprovider"]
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
    path = NUMPY_TESTS / file
    failed, report = failures("-p", "tests.support.accelerated", path)
    assert "accelerated by ufuncs" in report
    unexcused = {test for test in failed if test.partition("[")[0] not in EXCEPTIONS}
    if unexcused:
        failed_anyway, _ = failures(*(f"{path}::{test}" for test in unexcused))
        assert unexcused == failed_anyway, report
