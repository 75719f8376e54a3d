"""The gufuncs that normalise each row."""

from collections.abc import Callable
from typing import Any

from .dtypes import ANY_INDEX, FLOATS
from .gufunc import Gufunc
from .record import ANY_SIGN, POSITIVE, UNARY
from .rule import Namespace

_INSTEAD = (
    "``frame.to_numpy()`` or ``masked.filled(value)`` "
    "(a value of -inf leaves an element out of a softmax)"
)
_LAST_AXIS = "along the last axis or `axis` (SciPy's default is the whole array)"
_SOFTMAX_NOTES = (
    "A row that is all -inf, or holds +inf or NaN, gives NaN. The result is within 4 ULP."
)
_EPS = {"eps": "d"}
_NORM_NOTES = (
    "For another axis give each operand's, as in ``axes=[{}]``.\n"
    "`eps` never affects the result's dtype. The result is within 8 ULP of the row's largest "
    "output{}."
)


def _twice(xp: Namespace, project: Callable[[Any], Any], row: Any) -> Any:
    """A projection of a row. Doing it again takes out what cancellation has left behind."""
    once = project(row)
    return xp.stable(once, lambda xp: project(once))


def _cross_entropy_rule(xp: Namespace, g: Any, y: Any, x: Any, label: Any) -> Any:
    chosen = xp.one_hot(label, x)
    return xp.stable(g * (xp.softmax(x) - chosen), lambda xp: xp.log_softmax_grad(-g * chosen, x))


def _inverse_rms(xp: Namespace, row: Any, eps: Any) -> Any:
    """Scaled by a constant, so that no square overflows or underflows."""
    scale = xp.constant(xp.maximum(xp.constant_max(xp.absolute(row)), xp.sqrt(xp.absolute(eps))))
    return xp.rsqrt(xp.mean(xp.square(row / scale)) + eps / scale / scale) / scale


def _normalised(xp: Namespace, g: Any, row: Any, weight: Any, eps: Any) -> tuple[Any, Any]:
    """The gradients of ``row / sqrt(mean(row**2) + eps) * weight`` in the row and the weight."""
    factor = xp.named("r", xp.stable(xp.rsqrt(xp.mean(row**2) + eps), _inverse_rms, row, eps))
    z, h = xp.named("z", row * factor), xp.named("h", g * weight)
    return (h - z * xp.mean(h * z)) * factor, g * z


def _rms_norm_rule(xp: Namespace, g: Any, y: Any, x: Any, weight: Any, eps: Any) -> Any:
    return _normalised(xp, g, x, weight, eps)


def _layer_norm_rule(xp: Namespace, g: Any, y: Any, x: Any, weight: Any, _: Any, eps: Any) -> Any:
    centred = xp.named("c", _twice(xp, lambda row: row - xp.mean(row), x))
    in_centred, in_weight = _normalised(xp, g, centred, weight, eps)
    d = xp.named("d", in_centred)
    return d - xp.mean(d), in_weight, g


GUFUNCS = (
    Gufunc(
        "softmax",
        UNARY,
        FLOATS,
        f"``exp(x) / sum(exp(x))`` {_LAST_AXIS}.",
        ("[0.0, 0.0, -np.inf]", "array([0.5, 0.5, 0. ])"),
        notes=_SOFTMAX_NOTES,
        rule=lambda xp, g, y, x: y * _twice(xp, lambda h: h - xp.sum(h * y), g),
        symmetric=True,
        signature="(n)->(n)",
        instead=_INSTEAD,
    ),
    Gufunc(
        "log_softmax",
        UNARY,
        FLOATS,
        f"``x - logsumexp(x)`` {_LAST_AXIS}.",
        ("[0.0, -45.0]", "array([-2.86251858e-20, -4.50000000e+01])"),
        notes=_SOFTMAX_NOTES,
        rule=lambda xp, g, y, x: _twice(xp, lambda h: h - xp.softmax(x) * xp.sum(h), g),
        signature="(n)->(n)",
        instead=_INSTEAD,
    ),
    Gufunc(
        "logsumexp",
        UNARY,
        FLOATS,
        f"``log(sum(exp(x)))`` {_LAST_AXIS}.",
        ("[[1000.0, 1000.0]]", "array([1000.69314718])"),
        notes=(
            "An empty row gives -inf. The result is within 4 ULP of the largest of itself, the "
            "row's maximum and their difference."
        ),
        rule=lambda xp, g, y, x: g * xp.softmax(x),
        signature="(n)->()",
        instead=_INSTEAD,
    ),
    Gufunc(
        "cross_entropy",
        ("x", "label"),
        FLOATS,
        "``-log_softmax(x)[label]`` for the logits along the last axis or `axis`.",
        ("[[0.0, 0.0], [45.0, 0.0]], [1, 0]", "array([6.93147181e-01, 2.86251858e-20])"),
        notes=f"A label outside ``[0, n)`` is an IndexError. {_SOFTMAX_NOTES}",
        rule=_cross_entropy_rule,
        fixed={"label": ANY_INDEX},
        signature="(n),()->()",
        instead=_INSTEAD,
    ),
    Gufunc(
        "layer_norm",
        ("x", "weight", "bias", "eps"),
        FLOATS,
        "``(x - mean(x)) / sqrt(var(x) + eps) * weight + bias`` along the last axis.",
        ("[1.0, 3.0], [1.0, 2.0], [0.0, 0.5], 0.0", "array([-1. ,  2.5])"),
        notes=_NORM_NOTES.format("0, 0, 0, (), 0", " or bias"),
        rule=_layer_norm_rule,
        domain=(ANY_SIGN, ANY_SIGN, ANY_SIGN, POSITIVE),
        fixed=_EPS,
        signature="(n),(n),(n),()->(n)",
        instead=_INSTEAD,
    ),
    Gufunc(
        "rms_norm",
        ("x", "weight", "eps"),
        FLOATS,
        "``x / sqrt(mean(x**2) + eps) * weight`` along the last axis.",
        ("[2.0, -2.0], [1.0, 3.0], 0.0", "array([ 1., -3.])"),
        notes=_NORM_NOTES.format("0, 0, (), 0", ""),
        rule=_rms_norm_rule,
        domain=(ANY_SIGN, ANY_SIGN, POSITIVE),
        fixed=_EPS,
        signature="(n),(n),()->(n)",
        instead=_INSTEAD,
    ),
)
