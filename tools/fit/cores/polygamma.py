"""The constants of math/polygamma.h."""

from mpmath import bernoulli, e, factorial

from ..formats import Format
from ..items import Items, Table, split


def constants(dtype: Format) -> Items:
    yield from split("INVERSE_E", 1 / e, dtype)
    yield Table(
        "EULER_MACLAURIN",
        "The Bernoulli numbers B(2 j) over (2 j)!, from j = 1",
        [bernoulli(2 * j) / factorial(2 * j) for j in range(1, dtype.pick(4, 9) + 1)],
    )
