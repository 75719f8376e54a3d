"""Runs one side alone, in this process and unchecked, as a profiler wants it.

python -m bench.losses 'heat*' --size large
python -m cProfile -s tottime -m bench.losses mixture --size small --seconds 2
"""

import argparse
from fnmatch import fnmatchcase
from itertools import product
from time import perf_counter

from ..report import duration
from ..row import OURS
from .problems import PROBLEMS, SIZES
from .sides import side


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m bench.losses", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("patterns", nargs="*", default=["*"], help=" ".join(PROBLEMS))
    parser.add_argument("--size", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--side", choices=[OURS, "jax", "torch"], default=OURS)
    parser.add_argument("--seconds", type=float, default=0.3, help="of calls after the first")
    options = parser.parse_args()
    names = [name for name in PROBLEMS if any(fnmatchcase(name, x) for x in options.patterns)]
    if not names:
        parser.error("no loss matches")
    for size, name in product(options.size, names):
        function = side(name, size, options.side).function
        times: list[float] = []
        spent = 0.0
        while len(times) < 2 or spent < times[0] + options.seconds:
            start = perf_counter()
            function()
            times.append(perf_counter() - start)
            spent += times[-1]
        print(f"{name:20} {size}  best {duration(min(times)):>8}  first {duration(times[0]):>8}")


if __name__ == "__main__":
    main()
