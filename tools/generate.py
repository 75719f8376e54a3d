"""Writes the stubs and the reference pages from their tables: `python -m tools.generate`."""

from pathlib import Path

from ufuncs._operators import Operator
from ufuncs._registry import RECORDS

from . import differentiable, reference

ROOT = Path(__file__).resolve().parent.parent
COMMAND = "python -m tools.generate"


def gradients_of(record: Operator) -> list[Operator]:
    return [gradient for gradient in record.gradient_operators if gradient]


def stub(names: list[str]) -> str:
    listed = "".join(f'    "{name}",\n' for name in sorted(names))
    declared = "".join(f"{name}: np.ufunc\n" for name in sorted(names))
    return (
        f"# Written by `{COMMAND}`.\n\nimport numpy as np\n\n__all__ = [\n{listed}]\n\n{declared}"
    )


def files() -> dict[str, str]:
    """The text of each generated file, by its path in the repository."""
    records = RECORDS.values()
    names = [name for record in records for name in (record.name, *record.aliases)]
    gradients = [gradient.name for record in records for gradient in gradients_of(record)]
    notice = f"<!-- Written by `{COMMAND}`. -->\n\n"
    return {
        "ufuncs/_operator_names.pyi": stub(names),
        "ufuncs/_gradient_names.pyi": stub(gradients),
        "docs/operators.md": notice + reference.page(),
        "docs/differentiable-functions.md": notice + differentiable.page(),
    }


def main() -> None:
    for path, text in files().items():
        (ROOT / path).write_text(text)


if __name__ == "__main__":
    main()
