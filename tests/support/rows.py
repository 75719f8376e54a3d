"""The row gufuncs by their definitions, in long double, and how their errors are counted.

A reference returns the right values, and the magnitudes in whose ULPs an error is measured
where they exceed those values.
"""

import numpy as np

import ufuncs as uf
from ufuncs import gradients

WIDE = np.longdouble


def _sum(x):
    return np.sum(np.ascontiguousarray(x), -1, keepdims=True)  # pairwise


def _mean(x):
    return _sum(x) / x.shape[-1]


def _largest(*arrays):
    return np.max(np.abs(np.broadcast_arrays(*arrays)), axis=(0, -1))[..., None]


def _peak_and_logarithm(x):
    peak = x.max(-1, keepdims=True)
    others = np.exp(x - peak)
    np.put_along_axis(others, x.argmax(-1, keepdims=True), 0, -1)
    return peak, np.log1p(_sum(others))


def softmax(x):
    e = np.exp(x - x.max(-1, keepdims=True))
    return (e / _sum(e),) * 2


def log_softmax(x):
    peak, logarithm = _peak_and_logarithm(x)
    return ((x - peak) - logarithm,) * 2


def logsumexp(x):
    peak, logarithm = _peak_and_logarithm(x)
    return (peak + logarithm)[..., 0], _largest(peak + logarithm, peak, logarithm)[..., 0]


def _one_hot(label, x):
    return np.arange(x.shape[-1]) == label[..., None]


def cross_entropy(x, label):
    return (-np.where(_one_hot(label, x), log_softmax(x)[0], 0).sum(-1),) * 2


def cross_entropy_grad(g, x, label):
    y, chosen = softmax(x)[0], _one_hot(label, x)
    return (g[..., None] * np.where(chosen, -_sum(np.where(chosen, 0, y)), y),) * 2


def softmax_grad(g, x):
    y, _ = softmax(x)
    return y * (g - _sum(g * y)), y * np.maximum(abs(g), _sum(abs(g) * y))


def log_softmax_grad(g, x):
    term = softmax(x)[0] * _sum(g)
    return g - term, np.maximum(abs(g), abs(term))


def logsumexp_grad(g, x):
    return (g[..., None] * softmax(x)[0],) * 2


def _normalised(x, eps, centred):
    for _ in range(2 * centred):  # the second time removes the rounding of a large mean
        x = x - _mean(x)
    gain = 1 / np.sqrt(_mean(x * x) + eps[..., None])
    return x * gain, gain


def _norm_grad_x(g, x, weight, eps, centred):
    (z, gain), h = _normalised(x, eps, centred), g * weight
    terms = h, -centred * _mean(h), -z * _mean(h * z)
    return gain * sum(terms), gain * _largest(*terms)


def layer_norm(x, weight, bias, eps):
    y = _normalised(x, eps, True)[0] * weight + bias
    return y, _largest(y, bias)


def rms_norm(x, weight, eps):
    y = _normalised(x, eps, False)[0] * weight
    return y, _largest(y)


def layer_norm_grad_x(g, x, weight, bias, eps):
    return _norm_grad_x(g, x, weight, eps, True)


def layer_norm_grad_weight(g, x, weight, bias, eps):
    return layer_norm(x, g, WIDE(0), eps)


def layer_norm_grad_bias(g, x, weight, bias, eps):
    return g, np.zeros_like(g)


def rms_norm_grad_x(g, x, weight, eps):
    return _norm_grad_x(g, x, weight, eps, False)


def rms_norm_grad_weight(g, x, weight, eps):
    return rms_norm(x, g, eps)


FORWARD = ("softmax", "log_softmax", "logsumexp", "layer_norm", "rms_norm")
GUFUNCS = {name: getattr(uf, name) for name in FORWARD}
GUFUNCS |= {f.__name__: f for name in FORWARD for f in gradients.of(GUFUNCS[name]) if f}
SOFTMAXES = [name for name in GUFUNCS if "norm" not in name]
NORMS = [name for name in GUFUNCS if "norm" in name]


def bound(name, dtype):
    return 1 if dtype == np.float16 else 4 if name in FORWARD[:3] else 8


def operands_for(name, x, seed=0, eps=1e-5):
    """Everyday values for the other operands, with the core axis last."""
    rng = np.random.default_rng(seed)
    operands = [x]
    if "norm" in name:
        operands += [*rng.normal(size=(1 + ("layer" in name), x.shape[-1])).astype(x.dtype), eps]
    if "grad" in name:
        shape = x.shape[:-1] if name == "logsumexp_grad" else x.shape
        operands.insert(0, rng.normal(size=shape).astype(x.dtype))
    return operands


def reference(name, *operands):
    return globals()[name](*(np.asarray(a, WIDE) for a in operands))


def ulps(got, want, magnitude):
    """The error from the correctly rounded result. What is not finite must be the same."""
    info = np.finfo(got.dtype)
    want = want.astype(got.dtype)
    exponent = np.frexp(
        np.clip(np.fmax(abs(magnitude), abs(want)), info.smallest_normal, info.max)
    )[1]
    error = abs(got.astype(WIDE) - want) / np.ldexp(WIDE(info.eps), exponent - 1)
    same = (got == want) | (np.isnan(got) & np.isnan(want))
    return np.where(same, 0, np.nan_to_num(error, nan=np.inf, posinf=np.inf))


def worst_error(name, *operands):
    got = np.asarray(GUFUNCS[name](*operands))
    return float(ulps(got, *reference(name, *operands)).max(initial=0))
