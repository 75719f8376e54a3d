"""The gufuncs behind `take` and `trace`."""

from .dtypes import ALL, ANY_INDEX
from .gufunc import Gufunc


def _take(mode: str, rule: str, indices: str, result: str) -> Gufunc:
    return Gufunc(
        f"take_{mode}",
        ("table", "indices"),
        ALL,
        f"The rows of `table` that `indices` name; {rule}.",
        (f"[[10], [20], [30]], {indices}", result),
        notes="`ufuncs.take` does this along any axis, for indices of any shape.",
        transpose="zeros, to whose row indices[j] each g[j] is added",
        fixed={"indices": ANY_INDEX},
        signature="(n,k),(m)->(m,k)",
        instead="ufuncs.take",
        moves_bytes=True,
        complex_cost=1.0,
    )


GUFUNCS = (
    _take("raise", "one outside [-n, n) is an IndexError", "[-1]", "array([[30]])"),
    _take("wrap", "each is taken modulo n", "[4]", "array([[20]])"),
    _take("clip", "each is held within [0, n - 1]", "[-1]", "array([[10]])"),
    Gufunc(
        "trace_offset",
        ("matrix", "offset"),
        ALL,
        "The sum of the diagonal that lies `offset` places above the main one.",
        ("[[1, 2], [3, 4]], [0, 1, -1]", "array([5, 2, 3])"),
        notes=(
            "Floats are summed in float64. Bools and small integers widen to 64 bits. "
            "`ufuncs.trace` has NumPy's signature."
        ),
        transpose="g on that diagonal, 0 elsewhere",
        fixed={"offset": ANY_INDEX},
        signature="(m,n),()->()",
        instead="ufuncs.trace",
        widens=True,
        complex_cost=1.0,
    ),
)
