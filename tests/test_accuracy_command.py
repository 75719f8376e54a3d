"""A quick sample of `python -m tools.accuracy`, and proof that it finds what is wrong."""

import json
import subprocess
import sys

import numpy as np
import pytest

from tools.accuracy.__main__ import RECORD
from tools.accuracy.measure import INEXACT
from tools.accuracy.search import Search
from tools.accuracy.ulps import ulps

from .support.table import bound, each, named, reference_of


@pytest.mark.per_tier
@each([op for op in INEXACT.values() if Search(op, "float32").can_sweep])
def test_strided_sweep(op):
    search = Search(op, "float32")
    search.sweep(4_194_319 if reference_of(op).costly else 65_537)
    assert search.error < bound(op, "float32") + 0.5, search.worst


@pytest.mark.once
def test_errors_have_their_fraction():
    info = np.finfo(np.float32)
    least, eps = float(info.smallest_subnormal), float(info.eps)
    got, exact, want = zip(
        (1, 1 + eps / 4, 0.25),
        (1 - eps / 2, 1 + eps / 4, 1.25),
        (least, -least / 2, 1.5),
        (np.inf, 1e300, 0),
        (info.max, np.inf, 1),
        (np.nan, np.nan, 0),
        (np.nan, 1, np.inf),
        strict=True,
    )
    assert ulps(np.array(got, np.float32), np.array(exact)).tolist() == list(want)


@pytest.mark.once
@pytest.mark.parametrize("pattern", [7 * 4099, 250_000 * 4099, 2**32 // 4099 * 4099, 0])
def test_sweep_finds_a_single_wrong_result(pattern):
    """Also at a subnormal, at a NaN in the last place of the sweep, and at zero."""
    search = Search(*named("arctan"), "float32")
    right = search.ufunc

    def spoiled(x, out):
        right(x, out=out)
        if x.dtype == np.float32:
            here = x.view(np.uint32) == pattern
            out[here] = np.nan_to_num(out[here]) + 5 * np.spacing(np.nan_to_num(out[here]))
        return out

    search.ufunc = spoiled
    search.sweep(4099)
    assert search.error > 4
    np.testing.assert_equal(search.worst, [np.uint32(pattern).view(np.float32)])
    assert search.tried == 2**32 // 4099 + 1


@pytest.mark.once
def test_record_keeps_the_more_thorough_entry_unless_the_kernel_changed(tmp_path):
    path = tmp_path / "accuracy.json"

    def run(stride):
        command = [sys.executable, "-m", "tools.accuracy", "--record", path, "--stride", stride]
        command += ["--operator", "sin", "--dtype", "float32", "--samples", "100"]
        subprocess.run(command, cwd=RECORD.parents[1], check=True)
        return json.loads(path.read_text())["sin"]["float32"]

    first = run("10007")
    assert 0.5 < first["error"] < 2.5
    assert not first["exhaustive"]
    assert run("100003") == first
    path.write_text(path.read_text().replace(first["fingerprint"], "another kernel"))
    assert run("100003")["inputs"] < first["inputs"]


@pytest.mark.once
def test_recorded_errors_are_within_their_bounds():
    for name, entries in json.loads(RECORD.read_text()).items():
        for dtype, entry in entries.items():
            assert entry["error"] < bound(INEXACT[name], dtype) + 0.5, (name, dtype)
