"""Whole scripts of the usual kinds, which know nothing of this package. Each is given its data."""

from typing import Any

import numpy as np
from scipy import special


def clean_readings(raw: Any) -> Any:
    """A table of sensors with sentinels, gaps and outliers."""
    data = raw.copy()
    data[data < -900] = np.nan
    z = (data - np.nanmean(data, axis=0)) / np.nanstd(data, axis=0)
    data[np.abs(z) > 3] = np.nan
    usable = np.isnan(data).sum(axis=1) <= 3
    data = data[usable]
    data = np.where(np.isnan(data), np.nanmean(data, axis=0), data)
    low, high = data.min(axis=0), data.max(axis=0)
    scaled = np.clip((data - low) / (high - low), 0.01, 0.99)
    features = np.log(scaled / (1 - scaled))
    return features.std(axis=0), np.round(features, 3).astype(np.float32)


def k_means(points: Any) -> Any:
    centres = points[:8].copy()
    for _ in range(4):
        distances = np.sqrt(((points[:, None, :] - centres[None, :, :]) ** 2).sum(axis=2))
        labels = distances.argmin(axis=1)
        centres = np.array([points[labels == k].mean(axis=0) for k in range(len(centres))])
    return centres, np.sum((points - centres[labels]) ** 2)


def enhance_photo(photo: Any) -> Any:
    """Sharpens it, darkens the corners and marks the edges."""
    image = (photo.astype(np.float32) / 255) ** 2.2
    padded = np.pad(image, ((1, 1), (1, 1), (0, 0)), mode="edge")
    blurred = (padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]) / 4
    image = np.clip(image + 0.6 * (image - blurred), 0, 1)
    grey = 0.2126 * image[..., 0] + 0.7152 * image[..., 1] + 0.0722 * image[..., 2]
    dy, dx = np.gradient(grey)
    edges = np.sqrt(dx**2 + dy**2) > 0.4
    height, width = grey.shape
    y, x = np.ogrid[:height, :width]
    vignette = np.exp(-((x / width - 0.5) ** 2 + (y / height - 0.5) ** 2) / 0.8)
    image *= vignette[:, :, None]
    result = (255 * image ** (1 / 2.2)).astype(np.uint8)
    return np.float32(result.mean()), np.float32(edges.mean())


def _accelerations(position: Any, mass: Any) -> Any:
    x, y, z = position[:, 0:1], position[:, 1:2], position[:, 2:3]
    dx, dy, dz = x.T - x, y.T - y, z.T - z
    pull = mass * (dx**2 + dy**2 + dz**2 + 0.05**2) ** -1.5
    return np.stack([np.sum(d * pull, axis=1) for d in (dx, dy, dz)], axis=1)


def n_body(position: Any, mass: Any) -> Any:
    dt = 1e-4
    position, velocity = position.copy(), np.zeros_like(position)
    acceleration = _accelerations(position, mass)
    for _ in range(4):
        velocity += acceleration * dt / 2
        position += velocity * dt
        acceleration = _accelerations(position, mass)
        velocity += acceleration * dt / 2
    return position, 0.5 * np.sum(mass[:, None] * velocity**2)


def count_likelihood(features: Any, counts: Any) -> Any:
    """The profile of a negative binomial regression over its dispersion."""
    mu = np.exp(1 + features @ np.linspace(-0.3, 0.3, features.shape[1]))
    profile = []
    for r in np.geomspace(0.5, 8, 6):
        ways = special.gammaln(counts + r) - special.gammaln(r) - special.gammaln(counts + 1)
        profile.append(np.sum(ways + r * np.log(r / (r + mu)) + counts * np.log(mu / (r + mu))))
    return np.array(profile)


def fit_mixture(x: Any) -> Any:
    """Expectation and maximisation, for four normal components."""
    weights, means, sigmas = np.full(4, 0.25), np.linspace(-2, 2, 4), np.ones(4)
    for _ in range(5):
        log_p = np.log(weights / sigmas) - 0.5 * ((x[:, None] - means) / sigmas) ** 2
        top = log_p.max(axis=1, keepdims=True)
        log_total = top + np.log(np.exp(log_p - top).sum(axis=1, keepdims=True))
        shares = np.exp(log_p - log_total)
        n = shares.sum(axis=0)
        weights, means = n / len(x), (shares * x[:, None]).sum(axis=0) / n
        sigmas = np.sqrt((shares * (x[:, None] - means) ** 2).sum(axis=0) / n)
    return weights, sigmas, log_total.mean()


def interference(sources: Any) -> Any:
    """The complex field of point sources, behind a lens."""
    k = 2 * np.pi / 0.3
    x, y = np.meshgrid(np.linspace(-4, 4, 601), np.linspace(-4, 4, 599))
    field = np.zeros(x.shape, dtype=complex)
    for x0, y0, phase in sources:
        r = np.sqrt((x - x0) ** 2 + (y - y0) ** 2 + 1)
        field += np.exp(1j * (k * r + phase)) / r
    field *= np.exp(-1j * k * (x**2 + y**2) / 40)
    field[x**2 + y**2 > 15] = 0
    intensity = np.abs(field) ** 2
    return intensity / intensity.max(), np.mean(np.cos(np.angle(field)) ** 2)


def _layer_norm(x: Any) -> Any:
    return (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-5)


def _softmax(x: Any) -> Any:
    e = np.exp(x - np.max(x, axis=-1, keepdims=True))
    return e / np.sum(e, axis=-1, keepdims=True)


def _gelu(x: Any) -> Any:
    return 0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x**3)))


def transformer(tokens: Any, embedding: Any, attention: Any, up: Any, down: Any) -> Any:
    """Inference with a small one, in float32."""
    x = embedding[tokens]
    future = np.triu(np.ones((tokens.shape[1],) * 2, dtype=bool), 1)
    for layer in range(len(attention)):
        q, k, v = np.split(_layer_norm(x) @ attention[layer], 3, axis=-1)
        scores = q @ k.transpose(0, 2, 1) / q.shape[-1] ** 0.5
        x = x + _softmax(np.where(future, -1e9, scores)) @ v
        x = x + _gelu(_layer_norm(x) @ up[layer]) @ down[layer]
    return _softmax(_layer_norm(x[:, -1]) @ embedding.T)
