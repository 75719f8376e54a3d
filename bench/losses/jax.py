"""The losses for `jax.jit`. A loop is a `scan`, which compiles once whatever its length."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax.scipy import linalg, special

from ..libraries import load
from .problems import HEADS, SPOT, TIME_STEPS

load("jax")  # for its settings


def prepare(loss: Callable[..., Any], theta: Any, data: Any) -> Callable[[], Any]:
    theta, data = jax.block_until_ready(jax.device_put((theta, data)))
    function = jax.jit(jax.value_and_grad(loss))

    def finished() -> Any:
        value, gradient = function(theta, *data)
        return value.block_until_ready(), gradient  # One computation gives both.

    return finished


def logistic_regression(theta: Any, features: Any, labels: Any) -> Any:
    weights, bias = theta[1:], theta[0]
    scores = features @ weights + bias
    return jnp.mean(jnp.logaddexp(0, scores) - labels * scores) + 0.01 * jnp.sum(weights**2)


def negative_binomial(theta: Any, features: Any, counts: Any) -> Any:
    r, mu = jnp.exp(theta[0]), jnp.exp(features.dot(theta[1:]))
    ways = special.gammaln(counts + r) - special.gammaln(r)
    return -jnp.sum(ways + r * jnp.log(r / (r + mu)) + counts * jnp.log(mu / (r + mu)))


def mixture(theta: Any, x: Any) -> Any:
    logits, means, log_scales = theta.reshape(3, -1)
    log_weights = logits - special.logsumexp(logits)
    z = (x[:, None] - means) / jnp.exp(log_scales)
    log_densities = -0.5 * z**2 - log_scales - 0.5 * jnp.log(2 * jnp.pi)
    return -special.logsumexp(log_weights + log_densities, axis=1).sum()


def _normal(x: Any, mean: Any, log_scale: Any) -> Any:
    return jnp.sum(-0.5 * ((x - mean) / jnp.exp(log_scale)) ** 2 - log_scale)


def hierarchical(theta: Any, group: Any, x: Any, y: Any) -> Any:
    intercepts, slopes = theta[5:].reshape(2, -1)
    prior = _normal(intercepts, theta[0], theta[1]) + _normal(slopes, theta[2], theta[3])
    return -(prior + _normal(y, intercepts[group] + slopes[group] * x, theta[4]))


def option_prices(theta: Any, strike: Any, years: Any, quotes: Any) -> Any:
    level, skew, curvature, rate = theta
    moneyness = jnp.log(strike / SPOT) - rate * years
    spread = (level + skew * moneyness + curvature * moneyness**2) * jnp.sqrt(years)
    d1 = spread / 2 - moneyness / spread
    price = SPOT * special.ndtr(d1) - strike * jnp.exp(-rate * years) * special.ndtr(d1 - spread)
    return jnp.mean((price - quotes) ** 2)


def pair_potential(positions: Any) -> Any:
    offsets = positions[:, None, :] - positions[None, :, :]
    squares = jnp.where(jnp.eye(len(positions), dtype=bool), jnp.inf, jnp.sum(offsets**2, axis=-1))
    sixth = (1 / squares) ** 3  # The slope of an infinite cube would be NaN.
    return 2 * jnp.sum(sixth**2 - sixth)


def gaussian_process(theta: Any, x: Any, y: Any) -> Any:
    scaled = x / jnp.exp(theta[:3])
    norms = jnp.sum(scaled**2, axis=1)
    squares = norms[:, None] + norms - 2 * scaled @ scaled.T
    covariance = jnp.exp(theta[3]) * jnp.exp(-0.5 * squares) + jnp.exp(theta[4]) * jnp.eye(len(x))
    factor = jnp.linalg.cholesky(covariance)
    return 0.5 * y @ linalg.cho_solve((factor, True), y) + jnp.sum(jnp.log(jnp.diag(factor)))


def heat_equation(diffusivity: Any, start: Any, observed: Any) -> Any:
    def step(u: Any, _: None) -> tuple[Any, None]:
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        return u + jnp.pad(diffusivity * (around - 4 * u[1:-1, 1:-1]), 1), None

    u, _ = jax.lax.scan(step, start, length=TIME_STEPS)
    return jnp.mean((u - observed) ** 2)


def perceptron(theta: Any, x: Any, labels: Any) -> Any:
    hidden = jax.nn.relu(x @ theta["w1"] + theta["b1"])
    hidden = jnp.tanh(hidden @ theta["w2"] + theta["b2"])
    log_chances = jax.nn.log_softmax(hidden @ theta["w3"] + theta["b3"])
    return -log_chances[jnp.arange(len(labels)), labels].mean()


def _layer_norm(x: Any, gain: Any, bias: Any) -> Any:
    return gain * jax.nn.standardize(x, epsilon=1e-5) + bias


def transformer_block(theta: Any, x: Any, target: Any) -> Any:
    batch, length, width = x.shape
    normed = _layer_norm(x, theta["gain1"], theta["bias1"])
    query, key, value = (
        (normed @ theta[name]).reshape(batch, length, HEADS, -1).transpose(0, 2, 1, 3)
        for name in ("query", "key", "value")
    )
    scores = query @ key.swapaxes(-1, -2) / (width / HEADS) ** 0.5
    attended = jax.nn.softmax(jnp.where(jnp.tri(length, dtype=bool), scores, -1e9)) @ value
    x = x + attended.transpose(0, 2, 1, 3).reshape(batch, length, width) @ theta["mix"]
    normed = _layer_norm(x, theta["gain2"], theta["bias2"])
    return jnp.mean((x + jax.nn.gelu(normed @ theta["up"]) @ theta["down"] - target) ** 2)
