"""The examples that `make demo` does not run."""

import re

import pytest

from .support.process import python

pytestmark = pytest.mark.once


def figures(example, pattern):
    done = python("-W", "error", "-m", f"examples.{example}")
    assert (done.returncode, done.stderr) == (0, "")
    return re.findall(pattern, done.stdout)


def test_word_embeddings_learn_to_predict_unseen_text():
    losses = [float(loss) for loss in figures("word_embeddings", r"held-out (\S+)")]
    assert losses[-1] < 0.8 * losses[0]


def test_calibration_recovers_the_parameters():
    pairs = figures("calibration", r"(\S+) +\(true +(\S+)\)")
    assert len(pairs) == 4
    for found, true in pairs:
        assert float(found) == pytest.approx(float(true), abs=0.01)


def test_standard_errors_are_small_and_cover_the_parameters():
    found = figures("standard_errors", r"(\S+) \+- (\S+) +\(true +(\S+)\)")
    assert len(found) == 4
    for estimate, error, true in (map(float, line) for line in found):
        assert abs(estimate - true) < 3 * error < 0.15
