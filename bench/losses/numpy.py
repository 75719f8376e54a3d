"""The losses in plain NumPy and SciPy. Only `prepare` knows of this package."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg, special

from ufuncs import gradients

from .problems import HEADS, SPOT, TIME_STEPS


def prepare(loss: Callable[..., Any], theta: Any, data: Any) -> Callable[[], Any]:
    function = gradients.value_and_grad(loss)
    return lambda: function(theta, *data)


def logistic_regression(theta: Any, features: Any, labels: Any) -> Any:
    weights, bias = theta[1:], theta[0]
    scores = features @ weights + bias
    return np.mean(np.logaddexp(0, scores) - labels * scores) + 0.01 * np.sum(weights**2)


def negative_binomial(theta: Any, features: Any, counts: Any) -> Any:
    theta = np.asarray(theta)
    r, mu = np.exp(theta[0]), np.exp(features.dot(theta[1:]))
    ways = special.gammaln(counts + r) - special.gammaln(r)
    return -np.sum(ways + r * np.log(r / (r + mu)) + counts * np.log(mu / (r + mu)))


def mixture(theta: Any, x: Any) -> Any:
    logits, means, log_scales = theta.reshape(3, -1)
    log_weights = logits - special.logsumexp(logits)
    z = (x[:, None] - means) / np.exp(log_scales)
    log_densities = -0.5 * z**2 - log_scales - 0.5 * np.log(2 * np.pi)
    return -special.logsumexp(log_weights + log_densities, axis=1).sum()


def _normal(x: Any, mean: Any, log_scale: Any) -> Any:
    return np.sum(-0.5 * ((x - mean) / np.exp(log_scale)) ** 2 - log_scale)


def hierarchical(theta: Any, group: Any, x: Any, y: Any) -> Any:
    intercepts, slopes = theta[5:].reshape(2, -1)
    prior = _normal(intercepts, theta[0], theta[1]) + _normal(slopes, theta[2], theta[3])
    return -(prior + _normal(y, intercepts[group] + slopes[group] * x, theta[4]))


def option_prices(theta: Any, strike: Any, years: Any, quotes: Any) -> Any:
    level, skew, curvature, rate = theta
    moneyness = np.log(strike / SPOT) - rate * years
    spread = (level + skew * moneyness + curvature * moneyness**2) * np.sqrt(years)
    d1 = spread / 2 - moneyness / spread
    price = SPOT * special.ndtr(d1) - strike * np.exp(-rate * years) * special.ndtr(d1 - spread)
    return np.mean((price - quotes) ** 2)


def pair_potential(positions: Any) -> Any:
    offsets = positions[:, None, :] - positions[None, :, :]
    squares = np.sum(offsets**2, axis=-1)
    np.fill_diagonal(squares, np.inf)
    sixth = 1 / squares**3
    return 2 * np.sum(sixth**2 - sixth)


def gaussian_process(theta: Any, x: Any, y: Any) -> Any:
    scaled = x / np.exp(theta[:3])
    norms = np.sum(scaled**2, axis=1)
    squares = norms[:, None] + norms - 2 * scaled @ scaled.T
    covariance = np.exp(theta[3]) * np.exp(-0.5 * squares) + np.exp(theta[4]) * np.eye(len(x))
    factor = np.linalg.cholesky(covariance)
    return 0.5 * y @ linalg.cho_solve((factor, True), y) + np.sum(np.log(np.diag(factor)))


def heat_equation(diffusivity: Any, start: Any, observed: Any) -> Any:
    u = start.copy()
    for _ in range(TIME_STEPS):
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        u[1:-1, 1:-1] += diffusivity * (around - 4 * u[1:-1, 1:-1])
    return np.mean((u - observed) ** 2)


def perceptron(theta: Any, x: Any, labels: Any) -> Any:
    hidden = np.maximum(x @ theta["w1"] + theta["b1"], 0)
    hidden = np.tanh(hidden @ theta["w2"] + theta["b2"])
    logits = hidden @ theta["w3"] + theta["b3"]
    logits = logits - logits.max(axis=1, keepdims=True)
    log_chances = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
    return -log_chances[np.arange(len(labels)), labels].mean()


def _layer_norm(x: Any, gain: Any, bias: Any) -> Any:
    mean, variance = x.mean(axis=-1, keepdims=True), x.var(axis=-1, keepdims=True)
    return gain * (x - mean) / np.sqrt(variance + 1e-5) + bias


def _softmax(x: Any) -> Any:
    powers = np.exp(x - x.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def _gelu(x: Any) -> Any:
    return 0.5 * x * (1 + np.tanh(0.7978845608028654 * (x + 0.044715 * x**3)))


def transformer_block(theta: Any, x: Any, target: Any) -> Any:
    batch, length, width = x.shape
    normed = _layer_norm(x, theta["gain1"], theta["bias1"])
    query, key, value = (
        (normed @ theta[name]).reshape(batch, length, HEADS, -1).transpose(0, 2, 1, 3)
        for name in ("query", "key", "value")
    )
    scores = query @ key.swapaxes(-1, -2) / (width / HEADS) ** 0.5
    attended = _softmax(np.where(np.tri(length, dtype=bool), scores, -1e9)) @ value
    x = x + attended.transpose(0, 2, 1, 3).reshape(batch, length, width) @ theta["mix"]
    x = x + _gelu(_layer_norm(x, theta["gain2"], theta["bias2"]) @ theta["up"]) @ theta["down"]
    return np.mean((x - target) ** 2)
