"""Fits a negative-binomial regression by maximum likelihood, and gives its standard errors.

`scipy.optimize.minimize` gets the gradient from `value_and_grad`. At the optimum, the inverse of
the `hessian` of the negative log-likelihood estimates the covariance of the parameters.

The counts are simulated from known parameters, so the fit can be judged.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, stats

from ufuncs import gradients

Array = NDArray[np.float64]

PATIENTS = 5000
TRUE_PARAMETERS = {"log_size": 0.9, "intercept": 1.2, "age": 0.3, "treated": -0.5}


def distribution(parameters: Array, features: Array) -> Any:
    """Of the visits to a doctor, which vary more than Poisson's would."""
    size, mean = np.exp(parameters[0]), np.exp(features @ parameters[1:])
    return stats.nbinom(size, size / (size + mean))


def negative_log_likelihood(parameters: Array, features: Array, visits: Array) -> Any:
    return -distribution(parameters, features).logpmf(visits).sum()


def main() -> None:
    generator = np.random.default_rng(0)
    ages, is_treated = generator.standard_normal(PATIENTS), generator.random(PATIENTS) < 0.5
    features = np.column_stack([np.ones(PATIENTS), ages, is_treated])
    truth = np.array(list(TRUE_PARAMETERS.values()))
    data = features, distribution(truth, features).rvs(random_state=generator)

    objective = gradients.value_and_grad(negative_log_likelihood)
    fit = optimize.minimize(objective, np.zeros(len(truth)), data, "L-BFGS-B", jac=True)
    information = gradients.hessian(negative_log_likelihood)(fit.x, *data)
    errors = np.sqrt(np.diag(np.linalg.inv(information)))

    print(f"{fit.message} ({fit.nfev} evaluations)")
    for (name, true), found, error in zip(TRUE_PARAMETERS.items(), fit.x, errors, strict=True):
        print(f"{name:10} {found:7.4f} +- {error:.4f}  (true {true:7.4f})")


if __name__ == "__main__":
    main()
