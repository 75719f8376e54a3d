"""Dask's worker processes, and its threads."""

import os
import re
import tracemalloc
from unittest import mock

import dask
import dask.array as da
import numpy as np
import pytest
from distributed import Client

import ufuncs as uf
from examples import out_of_core
from ufuncs import gradients

from ..support.process import python
from .cases import assert_close, bump, normal, polar

pytestmark = pytest.mark.once


def program(x, weight, ids):
    """Every kind of task that the package puts in a graph."""
    return [
        *(uf.gelu(x), gradients.gelu_grad(x, x), bump(x, 0.5), *polar(x, weight)),
        *(uf.layer_norm(x, weight, weight, 1e-5), uf.trace(x), uf.clip(x, 0, 1), uf.round(x, 1)),
        *(uf.take(x, ids, 0), uf.take(weight, ids, mode="clip"), gradients.unbroadcast(x, 6)),
        *gradients.vjp(bump, x, x, weight),
        *gradients.vjp(uf.rms_norm, x, x, weight, 1e-5)[:2],
        *gradients.vjp(uf.take, 1.0, x, ids, axis=0)[:1],
        *gradients.vjp(uf.trace, 1.0, x),
    ]


def test_worker_processes_compute_on_one_thread_each(monkeypatch):
    def threads_and_process():
        import ufuncs

        return ufuncs.get_num_threads(), os.getpid()

    x, weight, ids = normal((8, 6)), normal(6, 1), np.array([7, 0, 7])
    lazy = program(da.from_array(x, 4), weight, da.from_array(ids, 2))
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    monkeypatch.delenv("UFUNCS_NUM_THREADS", raising=False)
    # The cluster sets its workers' variables in this process too.
    with (
        mock.patch.dict(os.environ),
        Client(n_workers=2, threads_per_worker=1, **options) as client,
    ):
        results = dask.compute(*lazy)
        threads, processes = zip(*client.run(threads_and_process).values(), strict=True)
    assert threads == (1, 1)
    assert len({*processes, os.getpid()}) == 3
    for got, want in zip(results, program(x, weight, ids), strict=True):
        assert_close(got, want)


def test_threaded_scheduler_shares_the_pool():
    x = normal(4_000_000)
    got = bump(da.from_array(x, 250_000, name=False), 0.5).compute(
        scheduler="threads", num_workers=4
    )
    assert np.array_equal(got, bump(x, 0.5))


def test_example_holds_only_a_few_chunks():
    y, x = out_of_core.samples(2_000_000, 50_000)
    height, slope, centre = parameters = np.array([1.0, 2, 0.25])
    with dask.config.set(scheduler="sync"):
        tracemalloc.start()
        loss, gradient = out_of_core.loss_and_gradient(parameters, y, x)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        y, x = dask.compute(y, x)
    assert peak < x.nbytes / 2

    s = 1 / (1 + np.exp(-slope * (x - centre)))
    error, inner = height * s - y, height * s * (1 - s)
    want = [np.mean(2 * error * d) for d in (s, inner * (x - centre), -inner * slope)]
    np.testing.assert_allclose([loss, *gradient], [np.mean(error**2), *want], rtol=1e-12)


@pytest.mark.unsanitized  # a sanitized worker is over its memory limit from the start
def test_example_finds_the_parameters():
    done = python("-m", "examples.out_of_core", "--samples=200000", "--chunk=100000", "--workers=1")
    assert done.returncode == 0, done.stderr
    found, true = np.array(re.findall(r"(\S+) +\(true +(\S+)\)", done.stdout), float).T
    np.testing.assert_allclose(found, [2, 1.5, 0.5], atol=0.01)
    assert true.tolist() == [2, 1.5, 0.5]
