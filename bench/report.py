"""Turns results into text."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from statistics import geometric_mean, median

from .result import Result, Target
from .row import OURS, Goal
from .suites import targets_of

WORST_ROWS = 10
MEMORY_BOUND = 0.7  # Of a plain copy's bandwidth.
NOISY = 0.1
MANY_FAULTS = 1e4  # A second, which take a few percent of it.


def report(
    results: Collection[Result], suite_sizes: Mapping[str, int], goal_of: Callable[[str, str], Goal]
) -> str:
    sections = list(dict.fromkeys(result.machine for result in results))
    suites = _grouped(results, lambda result: result.label.suite)
    for suite, members in suites.items():
        by_operator = _grouped(members, lambda result: result.label.operator).values()
        sections.append(f"{suite}\n{_rows([r for group in by_operator for r in group])}")
        if debuts := [result for result in members if result.peak_bytes]:
            sections.append(f"{suite}: the first call, and peak memory\n{_debuts(debuts)}")
        if targets := targets_of(suite, members):
            sections.append(f"{suite}: the peer's figure over ours\n{_targets(targets)}")
    sections += _bandwidths(results)
    if scored := _scored(results):
        means = [
            line
            for suite, members in suites.items()
            for line in _means(suite, members, suite_sizes[suite], goal_of)
        ]
        heading = [
            "suite",
            "part",
            "rows",
            "goal",
            "mean",
            "least",
            "floor",
            "below",
            "memory-bound",
        ]
        sections.append(
            "Speed over the fastest peer's, geometric means\n" + _table([heading, *means], 2)
        )
        sections += _rewrites(results)
        worst = sorted(scored, key=lambda pair: pair[0])[:WORST_ROWS]
        sections.append("Worst rows\n" + "\n".join(summary(result) for _, result in worst))
    if stalled := [summary(result) for result in results if result.stalled]:
        sections.append("Stalled rows, which --resume measures again\n" + "\n".join(stalled))
    if wrong := [summary(result) for result in results if not result.seconds]:
        sections.append("Wrong results\n" + "\n".join(wrong))
    return "\n\n".join(sections)


def summary(result: Result) -> str:
    """One row on one line."""
    times = ", ".join(f"{name} {duration(result.seconds[name])}" for name in _contenders(result))
    return f"{_ratio(result):>7}  {' '.join(result.label)}: {times}  {_remarks(result)}".rstrip()


def _contenders(result: Result) -> list[str]:
    return [name for name in (OURS, result.peer) if name and name in result.seconds]


def _debuts(results: Sequence[Result]) -> str:
    sides = list(dict.fromkeys(name for result in results for name in result.peak_bytes))
    lines = [["operator", "size", *sides, *sides]]
    for result in results:
        times = {name: duration(seconds) for name, seconds in result.first_seconds.items()}
        peaks = {name: f"{size / 1e6:.1f} MB" for name, size in result.peak_bytes.items()}
        cells = [figures.get(name, "-") for figures in (times, peaks) for name in sides]
        lines.append([result.label.operator, result.label.size, *cells])
    return _table(lines, 2)


def _targets(targets: Sequence[Target]) -> str:
    lines = [
        [title, str(rows), f"{mean:.2f}", f"{bar:g}", "met" if mean >= bar else "MISSED"]
        for title, rows, mean, bar in targets
    ]
    return _table([["", "rows", "mean", "goal", ""], *lines], 1)


def _rows(results: Sequence[Result]) -> str:
    sides = list(dict.fromkeys(name for result in results for name in result.seconds))
    sides += dict.fromkeys(name for result in results for name in result.rewrites)
    lines = [["operator", "dtype", "size", "layout", *sides, "ratio", ""]]
    for result in results:
        seconds = result.seconds | result.rewrites
        times = [duration(seconds[name]) if name in seconds else "-" for name in sides]
        lines.append([*result.label[1:], *times, _ratio(result), ""])
    remarks = ["", *map(_remarks, results)]
    table = _table(lines, 4).splitlines()
    return "\n".join((line + remark).rstrip() for line, remark in zip(table, remarks, strict=True))


def _means(
    suite: str, results: Sequence[Result], suite_size: int, goal_of: Callable[[str, str], Goal]
) -> list[list[str]]:
    """The first line is the suite's headline, and says so if it lacks some of the rows."""
    sizes = _grouped(results, lambda result: result.label.size)
    groups = _grouped((result for result in results if result.group), lambda result: result.group)
    lines = []
    for part, members in ({"all": results} | (sizes if len(sizes) > 1 else {}) | groups).items():
        if ratios := [ratio for ratio, _ in _scored(members)]:
            is_partial = part == "all" and len(ratios) < suite_size
            count = f"only {len(ratios)} of {suite_size}" if is_partial else str(len(ratios))
            goal, floor = goal_of(suite, part)
            figures = [
                f"{goal:g}" if goal else "-",
                f"{geometric_mean(ratios):.2f}",
                f"{min(ratios):.2f}",
                f"{floor:g}",
            ]
            below, bound = sum(ratio < floor for ratio in ratios), sum(map(_is_bound, members))
            lines.append([suite, part, count, *figures, str(below), str(bound)])
    return lines


def _rewrites(results: Iterable[Result]) -> list[str]:
    """Each library beside us, on the rows for which it has a rewrite that runs."""
    pairs = defaultdict(list)
    for ratio, result in _scored(results):
        for name, seconds in result.rewrites.items():
            theirs = ratio * result.seconds[OURS] / seconds
            pairs[result.label.suite, result.group, name].append((theirs, ratio))
    lines = [
        [*key, str(len(ratios)), *(f"{geometric_mean(x):.2f}" for x in zip(*ratios, strict=True))]
        for key, ratios in sorted(pairs.items())
    ]
    heading = ["suite", "part", "rewritten for", "rows", "its mean", "ours, unchanged"]
    title = "Speed over NumPy's of the same programs rewritten, compiling left out\n"
    return [title + _table([heading, *lines], 3)] if lines else []


def _is_bound(result: Result) -> bool:
    """Whether memory's bandwidth is what limits our side."""
    if not result.bandwidth:
        return False
    return result.traffic / result.seconds[OURS] >= MEMORY_BOUND * result.bandwidth


def _bandwidths(results: Iterable[Result]) -> list[str]:
    sizes = _grouped((r for r in results if r.bandwidth), lambda result: result.label.size)
    figures = [
        f"{median(result.bandwidth or 0 for result in members) / 1e9:.0f} GB/s at {size}"
        for size, members in sizes.items()
    ]
    heading = "Bandwidth (read plus written) of a copy into a new array, on every core: "
    return [heading + ", ".join(figures)] if figures else []


def _scored(results: Iterable[Result]) -> list[tuple[float, Result]]:
    return [(result.ratio, result) for result in results if result.scored and result.ratio]


def _ratio(result: Result) -> str:
    if not result.ratio:
        return "-"
    return f"{result.ratio:.2f}" if result.scored else f"({result.ratio:.2f})"


def _remarks(result: Result) -> str:
    remarks = list(result.remarks)
    if result.bandwidth and _is_bound(result):
        rate = result.traffic / result.seconds[OURS]
        remarks.append(f"memory-bound: {rate / 1e9:.0f} GB/s, copy {result.bandwidth / 1e9:.0f}")
    faults = {name: result.faults[name] for name in _contenders(result)}
    if any(count >= max(1, MANY_FAULTS * result.seconds[name]) for name, count in faults.items()):
        remarks.append("page faults: " + ", ".join(f"{n} {c:.0f}" for n, c in faults.items()))
    remarks += [f"{name} STALLED" for name in result.stalled]
    if result.spread > NOISY:
        remarks.append(f"noise {result.spread:.0%}")
    return "; ".join(remarks)


def duration(seconds: float) -> str:
    for unit, scale in (("ns", 1e9), ("µs", 1e6), ("ms", 1e3)):
        if seconds * scale < 999.5:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds:.3g} s"


def _table(lines: Sequence[Sequence[str]], text_columns: int) -> str:
    """Aligns the first columns to the left and the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        for line in lines
    )


def _grouped(results: Iterable[Result], key: Callable[[Result], str]) -> dict[str, list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return groups
