"""One kernel's entry in the record. Workers import this, which they could not from __main__."""

import argparse
import hashlib
import math
from time import process_time
from typing import Any, NamedTuple

import numpy as np

import ufuncs as uf
from tests.support.operands import mixed
from tests.support.table import EVERY, loop_for

from .search import Search

INEXACT = {op.name: op for op in EVERY if any(op.ulp)}

Entry = dict[str, Any]


class Task(NamedTuple):
    name: str
    dtype: str
    known: Entry | None
    arguments: argparse.Namespace


def fingerprint(search: Search) -> str:
    """A digest of the kernel's results on a fixed sample."""
    results = search.ufunc(*mixed(search.op, loop_for(search.op, search.dtype.char), 2**16))
    return hashlib.sha256(np.where(np.isnan(results), np.nan, results).tobytes()).hexdigest()[:12]


@np.errstate(all="ignore")
def measure(task: Task) -> tuple[Entry, float]:
    """The entry for one kernel, and the CPU seconds that it took."""
    uf.set_num_threads(1)
    name, dtype, known, arguments = task
    started, search = process_time(), Search(INEXACT[name], dtype)
    stride = max(arguments.stride, arguments.gradient_stride if search.is_gradient else 1)
    stride = 1 if dtype == "float16" else stride
    exhaustive, digest = search.can_sweep and stride == 1, fingerprint(search)
    if known and known["fingerprint"] == digest:
        swept_enough = not search.can_sweep or known["stride"] <= stride
        if known["exhaustive"] or (swept_enough and known["samples"] >= arguments.samples):
            return known, 0.0

    # Before a full sweep, samples only serve to raise the bar early.
    search.sample(min(arguments.samples, 2**12) if exhaustive else arguments.samples)
    sampled = search.tried
    if search.can_sweep:
        search.sweep(stride)
    entry = {
        "error": math.floor(search.error * 1000) / 1000 if search.error < math.inf else math.inf,
        "at": search.worst[search.is_gradient :],
        "inputs": search.tried - sampled * exhaustive,
        "exhaustive": exhaustive,
        "stride": stride if search.can_sweep else None,
        "samples": arguments.samples,
        "fingerprint": digest,
    }
    return entry, process_time() - started
