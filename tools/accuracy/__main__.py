"""Measures the worst error of every inexact operator and gradient, and records it.

Kernels of one operand get every float16 and float32 input; all kernels get seeded samples. An error
is the distance from the exact result in ULPs, so a bound of N allows anything below N + 0.5. The
exit status is 1 if a bound is broken.

An entry is kept if it is at least as thorough as asked and its kernel still gives the same bits on
a fixed sample, so an interrupted run resumes. A quick look at some kernels:

    python -m tools.accuracy --operator sin 'arc*' --stride 257 --samples 100000 --dry-run
"""

import argparse
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path

from tests.support.table import bound

from .measure import INEXACT, Entry, Task, measure

RECORD = Path(__file__).parents[2] / "docs/accuracy.json"
DTYPES = ("float16", "float32", "float64")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m tools.accuracy",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--operator", nargs="+", default=["*"], metavar="PATTERN", help="gradients too: sin_grad")
    add("--dtype", nargs="+", choices=DTYPES, default=DTYPES)
    add("--stride", type=positive, default=1, metavar="N", help="every N-th float32 (default: 1)")
    add("--gradient-stride", type=positive, default=61, metavar="N", help="the least, for those")
    add("--samples", type=positive, default=2**21, metavar="N", help="1/256 where all need mpmath")
    add("--jobs", type=positive, default=1, metavar="N", help="kernels to measure at once")
    add("--record", type=Path, default=RECORD, metavar="FILE", help="default: docs/accuracy.json")
    add("--again", action="store_true", help="replace entries that could be kept")
    add("--dry-run", action="store_true", help="measure afresh, and leave the record alone")
    arguments = parser.parse_args()
    for pattern in arguments.operator:
        if not any(fnmatchcase(name, pattern) for name in INEXACT):
            parser.error(f"no inexact operator or gradient matches {pattern!r}")
    return arguments


def save(record: dict[str, dict[str, Entry]], path: Path) -> None:
    """One line per entry, in the order of the operator table."""
    blocks = []
    for name in filter(record.get, INEXACT):
        lines = (f'    "{key}": {json.dumps(entry)}' for key, entry in sorted(record[name].items()))
        blocks.append(f'  "{name}": {{\n' + ",\n".join(lines) + "\n  }")
    unfinished = path.with_suffix(".part")
    unfinished.write_text("{\n" + ",\n".join(blocks) + "\n}\n")
    unfinished.replace(path)


def main() -> int:
    arguments = parse_arguments()
    record = json.loads(arguments.record.read_text()) if arguments.record.exists() else {}
    known = {} if arguments.again or arguments.dry_run else record
    tasks = [
        Task(name, dtype, known.get(name, {}).get(dtype), arguments)
        for name in INEXACT
        if any(fnmatchcase(name, pattern) for pattern in arguments.operator)
        for dtype in arguments.dtype
        if dtype == "float64" or not INEXACT[name].in_float64
    ]
    broken = False
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for (name, dtype, *_), (entry, seconds) in zip(
            tasks, pool.map(measure, tasks), strict=True
        ):
            limit = bound(INEXACT[name], dtype)
            verdict = "within" if entry["error"] < limit + 0.5 else "BEYOND"
            broken |= verdict == "BEYOND"
            print(
                f"{name:20} {dtype} {entry['error']:6.3f} ULP, {verdict} {limit}"
                f" {entry['inputs']:13,} inputs {seconds:5.1f} s  at {entry['at']}",
                flush=True,
            )
            if not arguments.dry_run:
                record.setdefault(name, {})[dtype] = entry
                save(record, arguments.record)
    return int(broken)


if __name__ == "__main__":
    sys.exit(main())
