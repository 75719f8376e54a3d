"""Calibrates a volatility smile to option prices, with `scipy.optimize.minimize`.

The loss is plain NumPy and SciPy. `value_and_grad` runs its elementwise steps as fused programs,
and sums the gradient in each parameter as it goes.

The quotes are simulated from known parameters, so the fit can be judged.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import ndtr

from ufuncs import gradients

Array = NDArray[np.float64]

SPOT = 100.0
QUOTES = 100_000
NOISE = 0.05
TRUE_PARAMETERS = {"level": 0.22, "skew": -0.15, "curvature": 0.40, "rate": 0.03}


def call_price(strike: Any, years: Any, level: Any, skew: Any, curvature: Any, rate: Any) -> Any:
    """The Black-Scholes price of a call, with a volatility that is a parabola in log-moneyness."""
    moneyness = np.log(strike / SPOT) - rate * years
    volatility = np.maximum(level + skew * moneyness + curvature * moneyness**2, 0.01)
    spread = volatility * np.sqrt(years)
    d1 = spread / 2 - moneyness / spread
    return SPOT * ndtr(d1) - strike * np.exp(-rate * years) * ndtr(d1 - spread)


def loss(parameters: Array, quotes: Array, strikes: Array, years: Array) -> Any:
    return np.mean((call_price(strikes, years, *parameters) - quotes) ** 2)


def main() -> None:
    generator = np.random.default_rng(0)
    strikes, years = generator.uniform(70, 130, QUOTES), generator.uniform(0.1, 2, QUOTES)
    quotes = call_price(strikes, years, *TRUE_PARAMETERS.values())
    quotes += generator.normal(0, NOISE, QUOTES)

    loss_and_gradient = gradients.value_and_grad(loss)
    fit = minimize(loss_and_gradient, [0.3, 0, 0, 0], (quotes, strikes, years), "BFGS", jac=True)
    print(f"{fit.message} ({fit.nfev} evaluations)")
    print(f"root mean square error {np.sqrt(fit.fun):.4f}, with noise of {NOISE}")
    for (name, true), found in zip(TRUE_PARAMETERS.items(), fit.x, strict=True):
        print(f"{name:10} {found:7.4f}  (true {true:7.4f})")


if __name__ == "__main__":
    main()
