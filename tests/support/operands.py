"""Seeded operands for a loop of an operator."""

import functools

import numpy as np

from .table import PRIMALS, inputs_of, reference_of


@functools.cache
def specials(char):
    """The values of a dtype at which operators change behaviour."""
    dtype = np.dtype(char)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind == "f":
        info = np.finfo(dtype)
        small = [0, info.smallest_subnormal, info.tiny, 0.1, 0.5, 1 - info.epsneg, 1, 2, 2.5, 3]
        sizes = np.array([*small, 1000, 2.0**info.nmant + 1, info.max, np.inf, np.nan], dtype)
        return np.concatenate([sizes, -sizes])
    info = np.iinfo(dtype)
    small = [0, 1, 2, 3, 7, 10, info.bits - 1, info.bits, -1, -2, -7, -info.bits]
    large = [info.min, info.min + 1, info.max // 2 + 1, info.max - 1, info.max]
    return np.array(sorted({value for value in small + large if value >= info.min}), dtype)


def every_value(char):
    dtype = np.dtype(char)
    if dtype.kind == "b":
        return specials(char)
    return np.arange(256**dtype.itemsize, dtype=f"u{dtype.itemsize}").view(dtype)


def random_bits(rng, char, count):
    """Any value of the dtype, except a signalling NaN. Integers come in every magnitude."""
    dtype = np.dtype(char)
    if dtype.kind == "b":
        return rng.random(count) < 0.5
    values = np.frombuffer(rng.bytes(count * dtype.itemsize), dtype)
    if dtype.kind == "f":
        return np.where(np.isnan(values), np.nan, values)
    shifts = rng.integers(-8 * dtype.itemsize, 8 * dtype.itemsize, count).clip(0)
    return (values >> shifts.astype(dtype)).view(dtype)


def uniform(rng, char, limits, shape):
    kind = np.dtype(char).kind
    if kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    values = rng.uniform(*limits, shape)
    if kind != "f":
        values = np.ceil(np.abs(values) if kind == "u" else values)
    return np.array(values, char)


def admitted(op, operands):
    admit = reference_of(op).admit
    first = op.name in PRIMALS
    return [*operands[:first], *admit(*operands[first:])] if admit else list(operands)


def cross(op, columns):
    """Every combination of the values given for each operand."""
    return admitted(op, [axis.ravel() for axis in np.meshgrid(*columns, indexing="ij")])


def special_grid(op, loop):
    """Combinations of special values: all, or a few thousand. A gradient's `g` is 1."""
    columns = [specials(char) for char in inputs_of(loop)]
    if op.name in PRIMALS:
        columns[0] = np.ones(1, loop[0])
    grid = cross(op, columns)
    chosen = np.random.default_rng(0).permutation(grid[0].size)[:3000]
    return [column[chosen] for column in grid]


def everyday(op, loop, shape, seed=0):
    """Operands from the ranges of the operator's record."""
    rng = np.random.default_rng(seed)
    pairs = zip(inputs_of(loop), op.ranges, strict=True)
    return admitted(op, [uniform(rng, char, limits, shape) for char, limits in pairs])


def mixed(op, loop, count, seed=0):
    """Everyday operands, with special values and random bits among those of the latter half.

    So some vectors are wholly ordinary and others not, which a kernel may treat differently.
    """
    rng = np.random.default_rng(seed)
    operands = everyday(op, loop, count, seed)
    for operand, char in zip(operands, inputs_of(loop), strict=True):
        tail = operand[count // 2 :]
        choices = [tail, rng.choice(specials(char), tail.size), random_bits(rng, char, tail.size)]
        tail[:] = np.choose(rng.integers(3, size=tail.size), choices)
    return admitted(op, operands)


def anywhere(rng, char, limits, count):
    """Values from all over a dtype, with extra weight where functions are hard to get right."""
    if np.dtype(char).kind != "f":
        return uniform(rng, char, limits, count)
    info = np.finfo(char)
    sign = rng.choice([-1.0, 1.0], count)
    log_max = np.log(float(info.max))
    regions = [
        random_bits(rng, char, count),
        random_bits(rng, char, count),
        rng.uniform(*limits, count),
        sign * 2 ** rng.uniform(-info.nmant - 4, 0, count),
        sign * 2 ** rng.uniform(-2, 12, count),
        sign * (1 + rng.normal(size=count) * 2 ** rng.uniform(-info.nmant, -1, count)),
        sign * log_max * rng.uniform(0.95, 1.2, count),  # where exp overflows and underflows
        sign * 2 ** rng.uniform(info.minexp - info.nmant, info.minexp + 2, count),
        sign * float(info.max) * rng.random(count),
        rng.choice(specials(char), count),
    ]
    return np.choose(rng.integers(len(regions), size=count), regions).astype(char)


def whole_domain(op, loop, count, seed=0):
    """About `count` finite non-zero operands from the whole domain. A gradient's `g` is 1."""
    rng = np.random.default_rng(seed)
    pairs = zip(inputs_of(loop), op.ranges, strict=True)
    parts = [
        [anywhere(rng, char, limits, count * 3 // 4) for char, limits in pairs],
        everyday(op, loop, count // 4, seed),
    ]
    if hard := reference_of(op).hard:
        g = [np.ones(count // 3)] * (op.name in PRIMALS)
        parts.append(
            [*g, *hard(rng, count // 3, np.finfo(loop[-1] if not op.predicate else loop[0]))]
        )
    columns = zip(zip(*parts, strict=True), inputs_of(loop), strict=True)
    operands = [np.concatenate(pieces).astype(char) for pieces, char in columns]
    if op.name in PRIMALS:
        operands[0][:] = 1
    return ordinary(admitted(op, operands))


def ordinary(operands):
    """The elements at which every float is finite and non-zero, as mpmath needs them."""
    keep = np.all([np.isfinite(x) & (x != 0) for x in operands if x.dtype.kind == "f"], axis=0)
    return [x[keep] for x in operands]
