"""A ufunc's docstring, from its record."""

from ._operators import Gufunc, Operator


def accuracy(record: Operator) -> str:
    single, double = record.ulp
    if not double:
        return "exact"
    if single == double:
        return f"within {double} ULP"
    return f"within {single} ULP in float32 and {double} ULP in float64"


def docstring(record: Operator) -> str:
    """In NumPy's style. NumPy puts the signature before it."""
    notes = [record.notes] if record.notes else []
    if any(record.ulp):
        notes.append(f"The result is {accuracy(record)}.")
    if record.numpy_twin is not None:
        notes.append(f"Dtypes, warnings and methods are those of `numpy.{record.name}`.")
    names = [gradient.name for gradient in record.gradient_operators if gradient]
    sections = {
        "Parameters": (
            f"{', '.join(record.operands)} : array_like\n"
            f"    {'Operands, which are broadcast together' if record.operands[1:] else 'Input'}.\n"
            "out, where, **kwargs\n"
            "    As for every `numpy.ufunc`."
        ),
        "Returns": f"ndarray or scalar{' of bool' if record.predicate else ''}",
        "See Also": "\n".join(f"ufuncs.gradients.{name}" for name in names),
        "Notes": "\n".join(notes),
    }
    if isinstance(record, Gufunc):
        sections["Parameters"] = (
            f"{', '.join(record.operands)} : array_like\n"
            f"    Signature ``{record.signature}``; any other axes are broadcast together.\n"
            "out, axes, **kwargs\n"
            "    As for every generalized `numpy.ufunc`."
        )
    if record.example:
        arguments, result = record.example
        sections["Examples"] = f">>> uf.{record.name}({arguments})\n{result}"
    parts = [f"{title}\n{'-' * len(title)}\n{text}" for title, text in sections.items() if text]
    return "\n\n".join([record.summary, *parts]) + "\n"
