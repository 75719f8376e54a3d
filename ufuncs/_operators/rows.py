"""The gufuncs that normalise each row."""

from .gufunc import Gufunc
from .record import ANY_SIGN, FLOATS, POSITIVE, UNARY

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

GUFUNCS = (
    Gufunc(
        "softmax",
        UNARY,
        FLOATS,
        f"``exp(x) / sum(exp(x))`` {_LAST_AXIS}.",
        ("[0.0, 0.0, -np.inf]", "array([0.5, 0.5, 0. ])"),
        notes=_SOFTMAX_NOTES,
        gradients=("y * (g - sum(g * y)), where y = softmax(x)",),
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
        gradients=("g - softmax(x) * sum(g)",),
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
        gradients=("g * softmax(x)",),
        signature="(n)->()",
        instead=_INSTEAD,
    ),
    Gufunc(
        "layer_norm",
        ("x", "weight", "bias", "eps"),
        FLOATS,
        "``(x - mean(x)) / sqrt(var(x) + eps) * weight + bias`` along the last axis.",
        ("[1.0, 3.0], [1.0, 2.0], [0.0, 0.5], 0.0", "array([-1. ,  2.5])"),
        notes=_NORM_NOTES.format("0, 0, 0, (), 0", " or bias"),
        gradients=(
            "(h - mean(h) - z * mean(h * z)) / sqrt(var(x) + eps), "
            "where h = g * weight and z is the normalised x",
            "g * z, where z is the normalised x",
            "g",
            None,
        ),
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
        gradients=(
            "(h - z * mean(h * z)) / sqrt(mean(x**2) + eps), "
            "where h = g * weight and z is the normalised x",
            "g * z, where z is the normalised x",
            None,
        ),
        domain=(ANY_SIGN, ANY_SIGN, POSITIVE),
        fixed=_EPS,
        signature="(n),(n),()->(n)",
        instead=_INSTEAD,
    ),
)
