"""Draws every scored row's ratio, a band for each suite and size."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean

import matplotlib.pyplot as plt
import numpy as np

from .result import Result


def draw(results: Iterable[Result], path: Path) -> None:
    bands: dict[str, list[float]] = defaultdict(list)
    for result in results:
        if result.scored and result.ratio:
            bands[f"{result.label.suite}, {result.label.size}"].append(result.ratio)
    figure, axes = plt.subplots(figsize=(8, 1 + 0.36 * len(bands)), layout="constrained")
    scatter = np.random.default_rng(0)
    for height, ratios in enumerate(bands.values()):
        heights = height + scatter.uniform(-0.25, 0.25, len(ratios))
        axes.plot(ratios, heights, ".", color="tab:blue", alpha=0.45, markersize=5)
        mean = geometric_mean(ratios)
        axes.plot([mean, mean], [height - 0.4, height + 0.4], color="tab:red")
        axes.text(1.01, height, f"{mean:.1f}x", va="center", transform=axes.get_yaxis_transform())
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("speed over the fastest peer's: a dot per row, a bar at the geometric mean")
    axes.set_yticks(range(len(bands)), list(bands))
    axes.invert_yaxis()
    figure.savefig(path, dpi=110)
