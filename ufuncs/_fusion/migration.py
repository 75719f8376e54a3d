"""Writes into the formula of a format 1 pickle the casts that the format implied.

It computed all in one float type: the promotion of the arguments, or float64 if none was a float.
For float16 it computed in float32, and rounded the results.
"""

from .._operators.dtypes import BOOL
from .formula import RECORDS, SILENT, Formula, Recorder
from .graph import MAX_NODES


def from_format_1(old: Formula) -> Formula:
    new, arguments = Recorder(old.inputs, MAX_NODES), range(old.inputs)
    rounded = [new.step("as_common_float", k, *arguments) for k in arguments]
    values = [new.step("widened", x, detail="f32") for x in rounded]
    numbers, truths = {}, set()
    for value, (name, reads, number, _) in enumerate(old.steps, old.inputs):
        if name == "constant":
            numbers[value] = number
            values.append(new.step("full_like", values[0], new.constant(number), errors=SILENT))
            continue
        record, operands = RECORDS.get(name), [values[x] for x in reads]
        if record is None or "d" not in record.dtypes:
            raise ValueError(
                f"invalid pickle of a fused ufunc: its format has no operator {name!r}"
            )
        for k, dtype in record.fixed_positions.items():
            if dtype != BOOL:
                if not numbers.get(reads[k], 0.5).is_integer():
                    raise ValueError(
                        f"invalid pickle of a fused ufunc: {name} needs a constant whole number"
                    )
                operands[k] = new.constant(int(numbers[reads[k]]))
        truths.update([value] * record.predicate)
        values.append(new.step(name, *operands))
    return new.finish(
        [
            values[x] if x in truths else new.step("full_like", rounded[0], values[x])
            for x in old.results
        ]
    )
