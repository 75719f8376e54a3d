"""Random calls of the gufuncs, of `take` and `trace`, and of their gradients."""

import functools

import numpy as np

import ufuncs as uf
from ufuncs._operators import GUFUNCS
from ufuncs._operators.dtypes import ALL, INTEGERS

from ..support.compare import recorded_flags
from .elementwise import program_values
from .trial import native, whole_numbers

RECORDS = [
    record
    for forward in GUFUNCS.values()
    for record in (forward, *forward.gradient_operators)
    if record
]


def gufunc_of(record):
    return getattr(uf if record.name in GUFUNCS else uf.gradients, record.name)


def rows_meant(indices, n, mode):
    indices = indices.astype(int)
    return indices.clip(0, n - 1) if mode == "clip" else indices % n


def take_rows(mode, table, indices):
    return np.take_along_axis(table, rows_meant(indices, table.shape[-2], mode)[..., None], -2)


def add_rows(mode, g, table, indices):
    total = np.zeros(table.shape)
    *outer, _ = np.indices(indices.shape, sparse=True)
    np.add.at(total, (*outer, rows_meant(indices, table.shape[-2], mode)), g.astype(float))
    return total.astype(g.dtype)


def on_diagonal(matrix, offset):
    rows, columns = np.indices(matrix.shape[-2:], sparse=True)
    return columns - rows == offset.astype(int)[..., None, None]


REFERENCES = {
    "trace_offset": lambda a, offset: np.sum(a, (-2, -1), where=on_diagonal(a, offset)),
    "trace_offset_grad": lambda g, a, offset: np.where(
        on_diagonal(a, offset), g[..., None, None], 0
    ),
}
for _mode in ("raise", "wrap", "clip"):
    REFERENCES[f"take_{_mode}"] = functools.partial(take_rows, _mode)
    REFERENCES[f"take_{_mode}_grad"] = functools.partial(add_rows, _mode)


def terms(trial, char, shape):
    """Whole numbers, whose sums are exact in any order."""
    return trial.pick(
        whole_numbers(char, -1, 1) if char in "efd" else whole_numbers(char, -99, 99), shape
    )


def positions(trial, char, shape, n, beyond):
    """Integers from -n to n - 1 where the dtype has them, and further out if `beyond`."""
    info, reach = np.iinfo(char), n * 3 + 1 if beyond else n
    low, high = max(-reach, info.min), min(reach, info.max)
    noise = trial.pick(whole_numbers("l", 0, 10**9), shape)
    return np.asarray(noise % (high - low) + low, char)


def gufunc(trial, record):
    """A row's bits depend on that row alone, so a row gufunc is held to its plain call."""
    function, loop = gufunc_of(record), trial.choice(record.loops)
    outer_axes, indexing = trial.choice([0, 1, 1, 1, 2, 3]), record.name in REFERENCES
    whole = trial.shape(outer_axes + len(record.dimensions))
    outer, sizes = whole[:outer_axes], dict(zip(record.dimensions, whole[outer_axes:], strict=True))
    if "take" in record.name or "label" in record.operands:
        sizes["n"] = max(sizes["n"], 1)

    values = []
    for name, char, core in zip(record.operands, loop, record.cores, strict=False):
        shape = (outer if name == "x" else trial.part_of(outer)) + tuple(map(sizes.get, core))
        if name in ("indices", "offset"):
            n = max(sizes["n"], 1)
            values.append(positions(trial, char, shape, n, beyond="raise" not in record.name))
        elif name == "label":
            values.append(trial.pick(np.arange(100, dtype=char) * 7 % min(sizes["n"], 701), shape))
        elif indexing:
            values.append(terms(trial, char, shape))
        else:
            picked = trial.pick(program_values(char), shape)
            values.append(np.asarray(abs(picked)) if name == "eps" else picked)

    # Every core axis may be anywhere among the others.
    ranks = [len(core) for core in record.cores]
    outer = np.broadcast_shapes(
        *(x.shape[: x.ndim - n] for x, n in zip(values, ranks, strict=False))
    )
    ndims = [*(x.ndim for x in values), len(outer) + ranks[-1]]
    last = axes = [tuple(range(-rank, 0)) for rank in ranks]
    keywords = {}
    if trial.chance(0.4):
        chosen = {ndim: trial.sample(range(ndim), ndim) for ndim in ndims}
        axes = [tuple(chosen[ndim][:rank]) for ndim, rank in zip(ndims, ranks, strict=True)]
        keywords["axes"] = axes
    operands, plain = [], []
    for x, own, usual in zip(values, axes, last, strict=False):
        operands.append(trial.place_input(np.moveaxis(x, usual, own)))
        x = np.moveaxis(operands[-1], own, usual)
        plain.append(np.full(outer + x.shape[x.ndim - len(own) :], x, x.dtype.char))

    with recorded_flags() as flags:
        want = np.asarray(REFERENCES.get(record.name, function)(*plain))
    want = np.moveaxis(want, last[-1], axes[-1])
    outs = [trial.output(want, operands)] if trial.chance(0.5) else []
    trial.notes += [loop, keywords, f"{len(outs)} out"]
    trial.check(lambda: function(*operands, *outs, **keywords), [want], outs, flags)


def norm_vjp(trial, record):
    """The gradients in a weight and a bias are sums over the rows, made in the same pass."""
    char, shape = trial.choice("efd"), trial.shape(trial.randint(1, 4))
    function, everyday = gufunc_of(record), program_values(char)[:3000]
    shapes = [shape, shape, *[shape[-1:]] * (len(record.operands) - 2)]
    g, *operands = (trial.place_input(trial.pick(everyday, own) - 1) for own in map(tuple, shapes))
    plain = [native(x) for x in [g, *operands]]
    of_x, *summed = (f(*plain, 0.5) for f in uf.gradients.of(function) if f)
    results = []
    trial.check(
        lambda: results.extend(uf.gradients.vjp(function, g, *operands, 0.5)) or results[0], [of_x]
    )
    for got, each in zip(results[1:], summed, strict=False):
        rows = tuple(range(each.ndim - 1))
        want, scale = each.sum(rows, np.longdouble), abs(each).sum(rows, np.longdouble)
        error = np.where(got == want.astype(char), 0, abs(got - want))
        assert np.all(error <= 8 * np.finfo(char).eps * np.maximum(scale, np.finfo(char).tiny))


def take(trial, _):
    char, mode = trial.choice(ALL + "efd" * 3), trial.choice(["raise", "wrap", "clip"])
    index_axes, table_axes = trial.choice([0, 1, 1, 1, 2]), trial.choice([1, 1, 2, 2, 3, 4])
    whole = trial.shape(index_axes + table_axes)
    shape = tuple(max(n, 1) for n in whole[index_axes:])
    axis = trial.choice([None, *range(-1, table_axes)])
    a = trial.place_input(terms(trial, char, shape))
    n = a.size if axis is None else shape[axis]
    indices = positions(trial, trial.choice(INTEGERS), whole[:index_axes], n, mode != "raise")
    indices = trial.place_input(indices)
    want = np.asarray(np.take(native(a), indices.astype(int), axis, mode=mode))
    outs = [trial.output(want, [a, indices])] if trial.chance(0.4) else []
    trial.notes += [axis, mode, f"{len(outs)} out"]
    trial.check(lambda: uf.take(a, indices, axis, *outs, mode=mode), [want], outs, set())
    if char in "efd":
        g = trial.place_input(terms(trial, char, want.shape))
        sources = np.take(np.arange(a.size).reshape(shape), indices.astype(int), axis, mode=mode)
        total = np.bincount(np.ravel(sources), g.ravel(), a.size).astype(char).reshape(shape)
        keywords = {"axis": axis, "mode": mode}
        trial.check(lambda: uf.gradients.vjp(uf.take, g, a, indices, **keywords)[0], [total])


def trace(trial, _):
    char, shape = trial.choice(ALL + "efd" * 3), trial.shape(trial.choice([2, 2, 3, 3, 4, 5]))
    axes = trial.sample(range(len(shape)), 2)
    offset = trial.choice([0, trial.randint(-shape[axes[0]] - 1, shape[axes[1]] + 1)])
    a = trial.place_input(terms(trial, char, shape))
    want = np.asarray(np.trace(native(a), offset, *axes))
    outs = [trial.output(want, [a])] if trial.chance(0.3) else []
    trial.notes += [offset, axes, f"{len(outs)} out"]
    trial.check(lambda: uf.trace(a, offset, *axes, None, *outs), [want], outs, set())
    if char in "efd":
        g = trial.place_input(terms(trial, char, want.shape))
        matrices = np.moveaxis(a, axes, (-2, -1))
        spread = REFERENCES["trace_offset_grad"](native(g), matrices, np.array(offset))
        want = np.moveaxis(spread, (-2, -1), axes)
        trial.check(lambda: uf.gradients.vjp(uf.trace, g, a, offset, *axes)[0], [want])
