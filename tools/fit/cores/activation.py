"""The constants of ops/activation.c."""

from mpmath import mpf, pi, sqrt

from ..formats import Format
from ..items import Constant, Items, split


def constants(dtype: Format) -> Items:
    linear = sqrt(8 / pi)
    yield from split("GELU_LINEAR", linear, dtype)
    yield Constant("GELU_CUBIC", linear * mpf("0.044715"))
