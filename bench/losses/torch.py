"""The losses for PyTorch, with its own kernels for softmax, layer norm, GELU and cross entropy."""

import math
from collections.abc import Callable
from typing import Any

from ..libraries.torch import functional, own, torch
from .problems import HEADS, SPOT, TIME_STEPS


def prepare(loss: Callable[..., Any], theta: Any, data: Any) -> Callable[[], Any]:
    data = list(map(own, data))
    if isinstance(theta, dict):
        theta = {name: own(x).requires_grad_() for name, x in theta.items()}
        leaves = list(theta.values())
    else:
        leaves = [theta := own(theta).requires_grad_()]

    def value_and_gradient() -> Any:
        value = loss(theta, *data)
        found = torch.autograd.grad(value, leaves)
        is_dict = isinstance(theta, dict)
        return value.detach(), dict(zip(theta, found, strict=True)) if is_dict else found[0]

    return value_and_gradient


def logistic_regression(theta: Any, features: Any, labels: Any) -> Any:
    weights, bias = theta[1:], theta[0]
    scores = features @ weights + bias
    return torch.mean(functional.softplus(scores) - labels * scores) + 0.01 * torch.sum(weights**2)


def negative_binomial(theta: Any, features: Any, counts: Any) -> Any:
    r, mu = torch.exp(theta[0]), torch.exp(features @ theta[1:])
    ways = torch.lgamma(counts + r) - torch.lgamma(r)
    return -torch.sum(ways + r * torch.log(r / (r + mu)) + counts * torch.log(mu / (r + mu)))


def mixture(theta: Any, x: Any) -> Any:
    logits, means, log_scales = theta.reshape(3, -1)
    log_weights = logits - torch.logsumexp(logits, 0)
    z = (x[:, None] - means) / torch.exp(log_scales)
    log_densities = -0.5 * z**2 - log_scales - 0.5 * math.log(2 * math.pi)
    return -torch.logsumexp(log_weights + log_densities, 1).sum()


def _normal(x: Any, mean: Any, log_scale: Any) -> Any:
    return torch.sum(-0.5 * ((x - mean) / torch.exp(log_scale)) ** 2 - log_scale)


def hierarchical(theta: Any, group: Any, x: Any, y: Any) -> Any:
    intercepts, slopes = theta[5:].reshape(2, -1)
    prior = _normal(intercepts, theta[0], theta[1]) + _normal(slopes, theta[2], theta[3])
    return -(prior + _normal(y, intercepts[group] + slopes[group] * x, theta[4]))


def option_prices(theta: Any, strike: Any, years: Any, quotes: Any) -> Any:
    level, skew, curvature, rate = theta
    ndtr = torch.special.ndtr
    moneyness = torch.log(strike / SPOT) - rate * years
    spread = (level + skew * moneyness + curvature * moneyness**2) * torch.sqrt(years)
    d1 = spread / 2 - moneyness / spread
    price = SPOT * ndtr(d1) - strike * torch.exp(-rate * years) * ndtr(d1 - spread)
    return torch.mean((price - quotes) ** 2)


def pair_potential(positions: Any) -> Any:
    offsets = positions[:, None, :] - positions[None, :, :]
    squares = torch.sum(offsets**2, -1)
    squares.fill_diagonal_(math.inf)
    sixth = 1 / squares**3
    return 2 * torch.sum(sixth**2 - sixth)


def gaussian_process(theta: Any, x: Any, y: Any) -> Any:
    scaled = x / torch.exp(theta[:3])
    norms = torch.sum(scaled**2, 1)
    squares = norms[:, None] + norms - 2 * scaled @ scaled.T
    noise = torch.exp(theta[4]) * torch.eye(len(x), dtype=x.dtype)
    factor = torch.linalg.cholesky(torch.exp(theta[3]) * torch.exp(-0.5 * squares) + noise)
    solved = torch.cholesky_solve(y[:, None], factor)[:, 0]
    return 0.5 * y @ solved + torch.sum(torch.log(torch.diagonal(factor)))


def heat_equation(diffusivity: Any, start: Any, observed: Any) -> Any:
    u = start.clone()
    for _ in range(TIME_STEPS):
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        u[1:-1, 1:-1] += diffusivity * (around - 4 * u[1:-1, 1:-1])
    return torch.mean((u - observed) ** 2)


def perceptron(theta: Any, x: Any, labels: Any) -> Any:
    hidden = torch.relu(x @ theta["w1"] + theta["b1"])
    hidden = torch.tanh(hidden @ theta["w2"] + theta["b2"])
    return functional.cross_entropy(hidden @ theta["w3"] + theta["b3"], labels)


def transformer_block(theta: Any, x: Any, target: Any) -> Any:
    batch, length, width = x.shape
    normed = functional.layer_norm(x, (width,), theta["gain1"], theta["bias1"])
    query, key, value = (
        (normed @ theta[name]).reshape(batch, length, HEADS, -1).transpose(1, 2)
        for name in ("query", "key", "value")
    )
    scores = query @ key.mT / (width / HEADS) ** 0.5
    is_past = torch.ones(length, length, dtype=torch.bool).tril()
    attended = torch.softmax(torch.where(is_past, scores, -1e9), -1) @ value
    x = x + attended.transpose(1, 2).reshape(batch, length, width) @ theta["mix"]
    normed = functional.layer_norm(x, (width,), theta["gain2"], theta["bias2"])
    x = x + functional.gelu(normed @ theta["up"], approximate="tanh") @ theta["down"]
    return torch.mean((x - target) ** 2)
