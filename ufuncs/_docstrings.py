"""A ufunc's docstring and signature, from its record."""

from functools import cache
from inspect import Parameter, Signature

from ._operators import Gufunc, Operator
from ._operators.record import BINARY, UNARY


def own_signature(record: Operator, doc: str) -> dict[str, object]:
    """What gives `help` the operands' names, where NumPy's x1, x2 ... are not them."""
    if record.operands in (UNARY, BINARY):
        return {}
    signature, text = _signature(record.operands)
    return {"__signature__": signature, "__doc__": f"{record.name}{text}\n\n{doc}"}


@cache
def _signature(operands: tuple[str, ...]) -> tuple[Signature, str]:
    signature = Signature(
        [
            *(Parameter(name, Parameter.POSITIONAL_ONLY) for name in operands),
            Parameter("out", Parameter.POSITIONAL_OR_KEYWORD, default=None),
            Parameter("kwargs", Parameter.VAR_KEYWORD),
        ]
    )
    return signature, str(signature)


def accuracy(record: Operator) -> str:
    single, double = record.ulp
    if not double:
        return "exact"
    if single == double:
        return f"within {double} ULP"
    return f"within {single} ULP in float32 and {double} ULP in float64"


def docstring(record: Operator) -> str:
    """In NumPy's style, without the signature that goes before it."""
    notes = [record.notes] if record.notes else []
    if any(record.ulp):
        notes.append(f"The result is {accuracy(record)}.")
    if record.rounded:
        share = f"{100 * record.rounded:g}%"
        notes.append(f"In float64 it is correctly rounded for {share} of everyday arguments.")
    if record.numpy_twin is not None:
        notes.append(f"Dtypes, warnings and methods are those of `numpy.{record.name}`.")
    names = record.gradient_names.values()
    core = record.signature if isinstance(record, Gufunc) else ""
    parts = [record.summary, _parameters_and_result(record.operands, core, record.predicate)]
    if names:
        parts.append(_section("See Also", *(f"ufuncs.gradients.{name}" for name in names)))
    if notes:
        parts.append(_section("Notes", *notes))
    if record.example:
        arguments, result = record.example
        parts.append(_section("Examples", f">>> uf.{record.name}({arguments})", result))
    return "\n\n".join(parts) + "\n"


@cache
def _parameters_and_result(operands: tuple[str, ...], core: str, predicate: bool) -> str:
    if core:
        lines = [
            f"    Signature ``{core}``; any other axes are broadcast together.",
            "out, axes, **kwargs\n    As for every generalized `numpy.ufunc`.",
        ]
    else:
        lines = [
            f"    {'Operands, which are broadcast together' if operands[1:] else 'Input'}.",
            "out, where, **kwargs\n    As for every `numpy.ufunc`.",
        ]
    result = _section("Returns", f"ndarray or scalar{' of bool' if predicate else ''}")
    return _section("Parameters", f"{', '.join(operands)} : array_like", *lines) + "\n\n" + result


def _section(title: str, *lines: str) -> str:
    return "\n".join([title, "-" * len(title), *lines])
