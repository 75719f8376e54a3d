"""The constants of ops/tails.c."""

from mpmath import erfc, exp, pi, sqrt

from ..formats import Format, Real
from ..items import Bent, Constant, Items


def erfcx(a: Real) -> Real:
    return exp(a * a) * erfc(a)


def constants(dtype: Format) -> Items:
    root_pi = sqrt(pi)
    yield Constant("INVERSE_ROOT_PI", 1 / root_pi)
    yield Bent(
        "OVER_ERFCX",
        "1 / erfcx(a)",
        lambda a: 1 / erfcx(a),
        [1, root_pi],
        (0, dtype.pick(2**14, 2**28), 3),
        dtype.pick((4, 5), (9, 10)),
    )
    yield Bent(
        "OVER_ERFCX_FALL",
        "-1 / erfcx'(a)",
        lambda a: 1 / (2 / root_pi - 2 * a * erfcx(a)),
        [root_pi / 2, 0, root_pi],
        (0, dtype.pick(2**8, 2**15), 3),
        dtype.pick((4, 5), (9, 10)),
    )
    yield Bent(
        "HAZARD",
        "the normal density over its tail",
        lambda a: sqrt(2 / pi) / erfcx(a / sqrt(2)),
        [sqrt(2 / pi), 1],
        (0, dtype.pick(2**14, 2**28), 4),
        dtype.pick((4, 5), (9, 10)),
    )
