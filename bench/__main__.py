"""Times this package against NumPy, SciPy, PyTorch and JAX.

A row's ratio is the fastest peer's time over ours, so above 1 we are faster; one in brackets
does not count in the means. Filters take several values and shell patterns:

    python -m bench --suite operators gradients --operator exp 'log*' --size 1M --peer numpy
"""

import argparse
import signal
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from time import perf_counter

import numpy as np

from . import allocator, libraries, machine, suites
from .measure import measure
from .report import report, summary
from .result import Label, Result, append, load
from .row import Row
from .suites import npbench

HEADLINE_SUITES = ["operators", "gradients"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--suite", nargs="+", choices=[*suites.NAMES, "all"], help="default: operators gradients")
    for name in Label._fields[1:]:
        add(f"--{name}", nargs="+", default=["*"], metavar="PATTERN")
    add("--peer", nargs="*", choices=libraries.PEERS, default=libraries.PEERS)
    add("--npbench", type=Path, metavar="PATH", help="a checkout of NPBench, for that suite")
    add("--effort", type=int, default=1, metavar="N", help="N times the turns, for steadier ratios")
    add("--json", type=Path, metavar="FILE", help="append each row's result, one object to a line")
    add("--resume", action="store_true", help="skip the sound rows that the --json file has")
    add("--young-heap", action="store_true", help="leave malloc untouched for every suite")
    add("--report", nargs="+", type=Path, metavar="FILE", help="only report on these --json files")
    add("--chart", type=Path, metavar="FILE", help="also draw the ratios, as PNG or SVG")
    add("--list", action="store_true", help="only name the rows")
    arguments = parser.parse_args()
    if arguments.npbench:
        if not (arguments.npbench / "bench_info").is_dir():
            parser.error(f"{arguments.npbench} is no checkout of NPBench: it has no bench_info")
        npbench.use_checkout(arguments.npbench)
    elif "npbench" in (arguments.suite or []) and not arguments.report:
        parser.error("the suite npbench needs --npbench, with a checkout of spcl/npbench")
    arguments.suite = arguments.suite or (["all"] if arguments.report else HEADLINE_SUITES)
    if "all" in arguments.suite:
        arguments.suite = suites.NAMES
    if arguments.effort < 1:
        parser.error("--effort must be at least 1")
    if arguments.resume and not arguments.json:
        parser.error("--resume needs --json")
    return arguments


def is_selected(label: Label, arguments: argparse.Namespace) -> bool:
    return all(
        any(fnmatchcase(value, pattern) for pattern in getattr(arguments, name))
        for name, value in label._asdict().items()
    )


def selected_rows(arguments: argparse.Namespace) -> dict[Label, Row]:
    rows: dict[Label, Row] = {}
    for suite in dict.fromkeys(arguments.suite):
        for row in suites.rows_of(suite):
            label = Label(suite, row.operator, row.dtype, row.size, row.layout)
            if label in rows:
                raise ValueError(f"two rows are labelled {label}")
            rows[label] = row
    return {label: row for label, row in rows.items() if is_selected(label, arguments)}


def run(
    rows: dict[Label, Row], results: dict[Label, Result], arguments: argparse.Namespace
) -> None:
    """Adds the results that are missing."""
    if not arguments.young_heap:
        allocator.settle()
    description = machine.describe(arguments.peer) + ("\nA young heap" * arguments.young_heap)
    np.seterr(all="ignore")
    start = perf_counter()
    for number, (label, row) in enumerate(rows.items(), 1):
        if label in results and not results[label].stalled:
            continue
        result = Result(label, description, row.scored, row.group)
        measure(row, arguments.peer, arguments.effort, result)
        results[label] = result
        if arguments.json:
            append(arguments.json, result)
        progress = f"[{number}/{len(rows)} {perf_counter() - start:.1f} s]"
        print(progress, summary(result), file=sys.stderr)


def main() -> int | str:
    arguments = parse_arguments()
    results: dict[Label, Result] = {}
    unfinished = False
    if arguments.report:
        results = load(arguments.report)
    elif arguments.list:
        print(*("\t".join(label) for label in selected_rows(arguments)), sep="\n")
        return 0
    else:
        if arguments.resume and arguments.json.exists():
            results = load([arguments.json])
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            run(selected_rows(arguments), results, arguments)
        except KeyboardInterrupt:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)  # `timeout` sends it twice.
            unfinished = True

    shown = [result for label, result in results.items() if is_selected(label, arguments)]
    names = {result.label.suite for result in shown}
    sizes = {name: sum(1 for _ in suites.rows_of(name)) for name in names}
    print(report(shown, sizes, suites.goal_of))
    if arguments.chart and shown:
        from .chart import draw

        draw(shown, arguments.chart)
    if unfinished:
        return f"Interrupted: this report has only {len(shown)} of the rows."
    if not shown:
        return "No row matches the filters; --list names the rows."
    return 0 if all(result.seconds for result in shown) else "Some results are wrong."


if __name__ == "__main__":
    sys.exit(main())
