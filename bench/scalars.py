"""Code with no arrays in it, which fusion can only slow down."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction


def pendulum(steps: int) -> float:
    angle, speed, dt = 1.0, 0.0, 1e-4
    for _ in range(steps):
        speed -= (9.81 * math.sin(angle) + 0.1 * speed) * dt
        angle += speed * dt + 0.5 * dt * dt
    return angle


def edit_distance(length: int) -> int:
    a, b = "kitten" * length, "sitting" * length
    previous = list(range(len(b) + 1))
    for i in range(len(a)):
        row = [i + 1] * (len(b) + 1)
        for j in range(len(b)):
            row[j + 1] = min(row[j] + 1, previous[j + 1] + 1, previous[j] + (a[i] != b[j]))
        previous = row
    return previous[-1]


def word_counts(lines: int) -> int:
    counts: Counter[str] = Counter()
    prefix, dash = "item", "-"
    for k in range(lines):
        word = prefix + dash * (k % 3) + str(k * k % 101)
        counts[word] += 2 * len(word) + 1
    return max(counts.values())


@dataclass
class Point:
    x: float
    y: float

    def __add__(self, other: "Point") -> "Point":
        return Point(self.x + other.x, self.y + other.y)

    def __mul__(self, factor: float) -> "Point":
        return Point(self.x * factor, self.y * factor)


def curve_length(steps: int) -> float:
    a, b, c = Point(0, 0), Point(1, 2), Point(3, 0)
    last, length = a, 0.0
    for k in range(steps):
        t = k / steps
        point = a * (1 - t) ** 2 + b * (2 * t * (1 - t)) + c * t**2
        length += math.sqrt((point.x - last.x) ** 2 + (point.y - last.y) ** 2)
        last = point
    return length


def fractions(terms: int) -> float:
    total = 0.0
    for k in range(1, terms):
        x = Fraction(k, k + 1)
        total += float(3 * x * x - 2 * x + 1)
    return total


def _cubic(x: float, a: float, b: float) -> float:
    return (a * x + b) * x * x - 1


def small_calls(count: int) -> float:
    return sum(_cubic(k / count, 2.0, 3.0) for k in range(count))
