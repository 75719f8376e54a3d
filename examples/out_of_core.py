"""Fits a curve to more samples than are ever in memory at once, on Dask's worker processes.

Each pass makes the samples chunk by chunk, as if read from disk, and reduces a chunk to its share
of the loss and of the gradient before it makes the next. For more machines, give `Client` the
address of their scheduler.

The samples are simulated from known parameters, so the fit can be judged.
"""

import argparse
from typing import Any

import dask
import dask.array as da
import numpy as np
from distributed import Client
from numpy.typing import NDArray
from scipy.optimize import minimize

import ufuncs as uf
from ufuncs import gradients

NOISE = 0.1
TRUE_PARAMETERS = {"height": 2.0, "slope": 1.5, "centre": 0.5}


@uf.fuse
def curve(x: Any, height: Any, slope: Any, centre: Any) -> Any:
    return height * uf.sigmoid(slope * (x - centre))


@uf.fuse
def squared_error(y: Any, x: Any, height: Any, slope: Any, centre: Any) -> Any:
    return (curve(x, height, slope, centre) - y) ** 2


def samples(count: int, chunk: int) -> tuple[Any, Any]:
    """Lazy, and the same at each pass."""
    generator = da.random.default_rng(0)
    x = generator.uniform(-4, 4, count, chunks=chunk)
    return curve(x, *TRUE_PARAMETERS.values()) + generator.normal(0, NOISE, count, chunks=chunk), x


def loss_and_gradient(parameters: NDArray[np.float64], y: Any, x: Any) -> tuple[float, Any]:
    loss = squared_error(y, x, *parameters).mean()
    slopes = gradients.vjp(squared_error, 1 / x.size, y, x, *parameters, wrt=(2, 3, 4))
    # One `compute` for both, so that they share one pass over the samples.
    loss, *slopes_in_parameters = dask.compute(loss, *slopes[2:])
    return loss, np.array(slopes_in_parameters)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=100_000_000)
    parser.add_argument("--chunk", type=int, default=1_000_000, help="samples in one chunk")
    parser.add_argument("--workers", type=int, default=2, help="processes of one thread each")
    parser.add_argument("--memory", default="500MB", help="the limit of each worker")
    options = parser.parse_args()

    y, x = samples(options.samples, options.chunk)
    print(f"{(x.nbytes + y.nbytes) / 1e9:.3g} GB of samples, {options.memory} for each worker")
    with Client(
        n_workers=options.workers,
        threads_per_worker=1,
        memory_limit=options.memory,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ):
        fit = minimize(loss_and_gradient, [1, 1, 0], (y, x), "L-BFGS-B", jac=True, tol=1e-6)
    print(
        f"root mean square error {np.sqrt(fit.fun):.4f} ({fit.nfev} passes), with noise of {NOISE}"
    )
    for (name, true), found in zip(TRUE_PARAMETERS.items(), fit.x, strict=True):
        print(f"{name:7} {found:7.4f}  (true {true:7.4f})")


if __name__ == "__main__":
    main()
