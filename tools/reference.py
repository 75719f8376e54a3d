"""The text of the operator reference, from the table and the measured errors."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ufuncs._operators import FAMILIES, GUFUNC_FAMILIES, Gufunc, Operator
from ufuncs._operators.dtypes import BOOL, FLOATS, INTEGERS

MEASURED = Path(__file__).resolve().parent.parent / "docs/accuracy.json"
WIDTHS = ("float16", "float32", "float64")

INTRODUCTION = """\
# Operator reference

Every operator is an `np.ufunc` in `ufuncs`, and every gradient one in `ufuncs.gradients`.
`help()` shows the notes and an example for each.

- A name that NumPy has means what NumPy's means, and takes its other dtypes (longdouble, datetime,
  object, and complex where it is not listed) through NumPy's loops.
  [Differences from NumPy](numpy.md) lists the exceptions. [Complex loops](complex.md) have a bound
  of their own.
- A name marked * is not a ufunc in NumPy. If it has only float loops, it takes integers and bools
  to float64.
- **Bound** is the promised error in float32 / float64, in ULPs from the correctly rounded result,
  over the whole domain. float16 is computed in float32 and is within 1 ULP. An inexact gradient is
  within 4 ULP at `g = 1`, or its operator's bound if that is more; see [gradients](gradients.md).
- **Worst** is the largest error found in float16 / float32 / float64, in ULPs from the exact
  result, so it may exceed the bound by up to a half. A figure in bold is over every input.
  [Measuring accuracy](measuring-accuracy.md) gives the method.
- Two allowances apply. Near a zero that arises by cancellation (`logaddexp` near 0, the slopes of
  `gelu`, `sinc`, `entr` and `rel_entr`, `betaln`, the gamma family below zero) the
  error is counted against the larger term, and in the tail of `gelu_tanh` against its condition
  number.
"""

Measured = dict[str, dict[str, dict[str, Any]]]


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("``", "`").replace("|", r"\|") for cell in cells) + " |"


def _header(*titles: str) -> str:
    return f"\n{_row(*titles)}\n|{'---|' * len(titles)}"


def _call(record: Operator) -> str:
    mark = "*" if record.numpy_twin is None else ""
    aliases = "".join(f", `{alias}`" for alias in record.aliases)
    return f"`{record.name}({', '.join(record.operands)})`{mark}{aliases}"


def _kinds(record: Operator) -> str:
    if record.in_float64:
        return "float64"
    kinds = {"bool": BOOL, "int": INTEGERS, "float": FLOATS}
    real = [kind for kind, codes in kinds.items() if codes in record.dtypes]
    return ", ".join(real + ["complex"] * bool(record.complex_loops))


def _worst(record: Operator, measured: Measured) -> str:
    if not any(record.ulp):
        return "exact"
    entries = [measured[record.name][width] for width in WIDTHS[-1 if record.in_float64 else 0 :]]
    return " / ".join(
        ("**{:.2f}**" if entry["exhaustive"] else "{:.2f}").format(entry["error"])
        for entry in entries
    )


def _family(records: tuple[Operator, ...], measured: Measured) -> Iterator[str]:
    yield _header("operator", "result", "loops", "bound", "worst")
    for record in records:
        bound = "{} / {}".format(*record.ulp) if any(record.ulp) else ""
        yield _row(_call(record), record.summary, _kinds(record), bound, _worst(record, measured))
    gradients = [
        _row(f"`{gradient.name}`", f"`{formula}`", _worst(gradient, measured))
        for record in records
        for gradient, formula in zip(record.gradient_operators, record.formulas, strict=True)
        if gradient
    ]
    if gradients:
        yield _header("gradient", "result", "worst")
        yield from gradients


def _gufuncs(records: tuple[Gufunc, ...]) -> Iterator[str]:
    yield _header("gufunc", "signature", "result", "loops", "gradients")
    for record in records:
        names = ", ".join(f"`{each.name}`" for each in record.gradient_operators if each)
        yield _row(_call(record), f"`{record.signature}`", record.summary, _kinds(record), names)


def page() -> str:
    measured = json.loads(MEASURED.read_text())
    lines = [INTRODUCTION.rstrip()]
    for title, operators in FAMILIES.items():
        lines += [f"\n## {title}", *_family(operators, measured)]
    for title, gufuncs in GUFUNC_FAMILIES.items():
        lines += [f"\n## {title}", *_gufuncs(gufuncs)]
    return "\n".join(lines) + "\n"
