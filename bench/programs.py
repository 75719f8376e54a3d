"""Ordinary NumPy programs, which know nothing of this package."""

from typing import Any

import numpy as np
from scipy import special


def black_scholes(spot: Any, strike: Any, years: Any) -> Any:
    rate, volatility = 0.02, 0.3
    spread = volatility * np.sqrt(years)
    d1 = (np.log(spot / strike) + (rate + volatility**2 / 2) * years) / spread
    return spot * special.ndtr(d1) - strike * np.exp(-rate * years) * special.ndtr(d1 - spread)


def distance_matrix(latitude: Any, longitude: Any) -> Any:
    north, east = latitude[:, None] - latitude, longitude[:, None] - longitude
    parallels = np.cos(latitude)[:, None] * np.cos(latitude)
    return 12742 * np.arcsin(np.sqrt(np.sin(north / 2) ** 2 + parallels * np.sin(east / 2) ** 2))


def cross_entropy(logits: Any, targets: Any) -> Any:
    shifted = logits - logits.max(axis=1, keepdims=True)
    log_probabilities = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return -(targets * log_probabilities).mean(axis=1)


def mixture_step(x: Any, means: Any, scales: Any) -> Any:
    density = np.exp(-0.5 * ((x[:, None] - means) / scales) ** 2) / scales
    responsibility = density / density.sum(axis=1, keepdims=True)
    return (responsibility * x[:, None]).sum(axis=0) / responsibility.sum(axis=0)


def gravity(position: Any, mass: Any) -> Any:
    offset = position[None, :, :] - position[:, None, :]
    weight = mass * ((offset**2).sum(axis=-1) + 0.01) ** -1.5
    return (offset * weight[:, :, None]).sum(axis=1)


def asian_option(shocks: Any) -> Any:
    paths = 100 * np.exp(np.cumsum(0.0001 + 0.02 * shocks, axis=1))
    return np.maximum(paths.mean(axis=1) - 80, 0)


def adam_step(weight: Any, gradient: Any, mean: Any, variance: Any) -> Any:
    mean = 0.9 * mean + 0.1 * gradient
    variance = 0.999 * variance + 0.001 * gradient**2
    return weight - 1e-3 * mean / (np.sqrt(variance) + 1e-8)


def logistic_loss(score: Any, label: Any) -> Any:
    chance = special.expit(score)
    return -(special.xlogy(label, chance) + (1 - label) * np.log1p(-chance))


def tone_map(image: Any) -> Any:
    linear = (image / 255) ** 2.2
    return 255 * (linear / (linear + 0.18)) ** (1 / 2.2)


def heat_steps(grid: Any) -> Any:
    grid = grid.copy()
    for _ in range(4):
        around = grid[:-2, 1:-1] + grid[2:, 1:-1] + grid[1:-1, :-2] + grid[1:-1, 2:]
        grid[1:-1, 1:-1] += 0.2 * (around - 4 * grid[1:-1, 1:-1])
    return grid


def ripples(x: Any) -> Any:
    radius, angle = np.hypot(x[:, None], x), np.arctan2(x[:, None], x)
    return 2 + np.exp(-radius / 5) * np.cos(3 * radius) * np.sin(2 * angle)


def perceptron(x: Any, weights: Any) -> Any:
    for _ in range(4):
        x = np.tanh(x @ weights / 50 + 0.1)
    return x


def power_iteration(matrix: Any, vector: Any) -> Any:
    for _ in range(20):
        vector = matrix @ vector
        vector /= np.sqrt((vector * vector).sum())
    return vector


def orbit(position: Any, velocity: Any) -> Any:
    for _ in range(100):
        velocity = velocity - 0.01 * position / np.sum(position**2) ** 1.5
        position = position + 0.01 * velocity
    return position


def scalar_loop(values: Any) -> Any:
    return np.array([np.log(value) + np.sqrt(2.0) * np.maximum(value, 1) for value in values])


def list_arguments(values: Any) -> Any:
    pairs = values.reshape(-1, 2).tolist()
    return np.array([np.sum(np.exp(pair)) + np.max(np.add(pair, [1, 2])) for pair in pairs])


def spectrum(signal: Any) -> Any:
    return np.sort(np.abs(np.fft.rfft(signal * np.hanning(signal.size))))


def column_statistics(table: Any) -> Any:
    chosen = table[:, 1:4]
    return chosen.mean(axis=0) + chosen.std(axis=0) + (table > 1).sum(axis=0)[:3]
