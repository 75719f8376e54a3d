"""Random statements under `jit` and as `run` has them, against the plain ones."""

import ast
import linecache
import math
import random
import traceback
import warnings

import numpy as np
import pytest

import ufuncs as uf
from ufuncs._jit import code, sites

pytestmark = [pytest.mark.once, pytest.mark.filterwarnings("ignore::SyntaxWarning")]

SCALARS = ["2", "0.5", "-1", "0", "s", "n", "t", "box.rate", "len(a)", "a[0, 1]", "300", "(n - 4)"]
ARRAYS = ["a", "b", "c", "v", "box.field", "a[:, :1]", "a[n - 3]", "b[::-1]", "w", "m", "f.T"]
ODD = ["noted(a)", "noted(s)", "touch(a)", "box.logged", "loud", "[1.0]", "a[99]", "v[:2]"]
SYMBOLS = [*"++--***/", "**", "//", "%", "<", ">=", "&"]
FUNCTIONS = ["np.sqrt({})", "np.exp({})", "abs({})", "-{}", "np.maximum({}, {})", "({}) ** 2"]
FUNCTIONS += ["np.where({} > 0, {}, {})", "({}).astype(np.float32)", "np.floor({})"]
STATEMENTS = ["r = {}", "r = {}", "b[:] = {}", "a[...] = {}", "w[1:] = ({})[1:]", "b += {}"]
STATEMENTS += ["r = np.max({}, axis=-1)", "r = ({}).min()", "c[:, :] = {}", "w[::-1] = {}"]
STATEMENTS += ["for _ in range(3): w[:] = {}", "r = [{} for _ in 'ab'][1]"]
SCALARS += ["np.sqrt(2)", "np.exp(t)", "math.tanh(s)", "True", "c[1, 1]", "box.field[0, 0]", "1e30"]
ARRAYS += ["box.half", "box.tiled", "box.pair['x']", "a[box.order]", "v[None]", "f", "c[:, ::-1]"]
ODD += [
    "np.log(0)",
    "(1 / 0)",
    "a[m]",
    "b[b > 1]",
    "box.point",
    "box.swapped",
    "box.masked",
    "None",
]
ODD += ["noted(a * b + 1)", "(s := 2.5)", "(a if n else b)", "np.roll(a, 1)", "box.frozen", "a[:0]"]
ARRAYS += ["np.outer(a[:, 0], v)", "a[1:2, :]"]
SYMBOLS += ["==", "|", "<<", "^"]
FUNCTIONS += ["np.clip({}, {}, {})", "np.clip({}, *box.bounds)", "np.clip({}, box.lo, box.hi)"]
FUNCTIONS += ["({}).astype(int)", "({}).clip(0, s)", "~{}", "+{}", "np.isnan({})", "np.log({})"]
FUNCTIONS += ["np.sign({})", "np.nan_to_num({})", "np.round({})", "max({}, {})", "np.square({})"]
STATEMENTS += ["w[1] = ({})[0] * s + v", "w[None][0] = {}", "box.field[:] = {}", "w[m] = {}"]
STATEMENTS += ["box.frozen[:] = {}", "box.pair['x'] = {}", "w.T[:] = {}", "r = w[:] = {}"]
STATEMENTS += ["r = ({}).max(0, keepdims=True)", "w[:, :1] = {}", "r = (lambda: {})()", "m[:] = {}"]
STATEMENTS += ["for box.lo, box.hi in (None, s), (s, None): r = {}", "r = 1 if {} else 0"]
STATEMENTS += ["r = [{} for _ in range(34) if _ % 16 == 1][-1]", "while {}: break"]


def expression(draw, depth):
    if depth == 0 or draw.random() < 0.15:
        return draw.choice(draw.choices([SCALARS, ARRAYS, ODD], [6, 14, 1])[0])
    if draw.random() < 0.3:
        return draw.choice(FUNCTIONS).format(*(expression(draw, depth - 1) for _ in range(3)))
    return f"({expression(draw, depth - 1)} {draw.choice(SYMBOLS)} {expression(draw, depth - 1)})"


def source_of(draw):
    lines = [draw.choice(STATEMENTS).format(expression(draw, draw.randint(1, 3))) for _ in "ab"]
    parameters = "a, b, c, v, w, m, f, s, n, t, box, loud, noted, touch"
    return f"def program({parameters}):\n    r = None\n    " + "\n    ".join([*lines, "return r\n"])


def arguments(seed, log):
    rng = np.random.default_rng(seed)
    shape = (130, 64) if seed % 3 == 0 else (4, 3)
    a, b, c, w, field, f = rng.normal(1, 1 if seed % 2 else 0.1, (6, *shape))

    class Box:
        rate = 0.25

        @property
        def logged(self):
            log.append("property")
            return field

    class Loud:
        __array_ufunc__ = None

        def __add__(self, other):
            log.append("operator")
            return other

        __radd__ = __mul__ = __rmul__ = __add__

    def noted(x):
        log.append("call")
        return x

    def touch(x):
        x += 1
        return x

    box = Box()
    box.field = field.astype("f")
    c = (c * 9).astype(rng.choice(["l", "B", "f"]))
    box.half, box.tiled = field.astype("e"), np.broadcast_to(field[0], shape)
    box.pair, box.order, box.point = {"x": field}, rng.permutation(len(a)), np.array(0.5)
    box.swapped, box.masked = field.astype(">f8"), np.ma.masked_less(field, 1)
    box.frozen, box.bounds, box.lo, box.hi = field.copy(), (0, 1), None, 1
    box.frozen.flags.writeable = False
    arrays = [a, b, c, a[0].copy(), w, b > 1, f.T.copy()]
    return [*arrays, 1.5, 3, np.float64(0.75), box, Loud(), noted, touch]


def described(x):
    if isinstance(x, np.ndarray | np.generic):
        canonical = np.where(x != x, 7, x) if x.dtype.kind == "f" else x
        order = np.argsort([-s for s, n in zip(x.strides, x.shape, strict=True) if n > 1])
        return type(x), x.dtype, x.shape, order.tolist(), x.dtype.hasobject or canonical.tobytes()
    return type(x), x if isinstance(x, int | float) and x == x else None


def outcome(function, seed):
    log = []
    given = arguments(seed, log)
    action, errors = ("always", "error", "always")[seed % 5 % 3], ("warn", "raise")[seed % 7 == 0]
    with warnings.catch_warnings(record=True, action=action) as caught, uf.accelerate():
        try:
            with np.errstate(all=errors, under="ignore"):
                result = described(function(*given))
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)[1:]
            result = repr(error), [(x.name, x.lineno, x.colno, x.end_colno) for x in frames]
    return (
        result,
        log,
        [(str(x.message), x.lineno) for x in caught],
        list(map(described, [*given[:7], given[10].field, given[10].pair["x"]])),
    )


def test_nothing_but_the_speed_changes(request, monkeypatch):
    monkeypatch.setattr(sites, "_COMPILING", 0)
    monkeypatch.setattr(sites, "_FIRST_COMPILING", 0)
    monkeypatch.setattr(sites.Site, "_least_size", lambda *_: 0)
    first, fused = request.config.getoption("--first-seed"), 0
    count = request.config.getoption("--cases") // 25
    for seed in range(first, first + count):
        source, file = source_of(random.Random(seed)), "<random statements>"
        monkeypatch.setitem(linecache.cache, file, (0, None, source.splitlines(True), file))
        plain, as_run = compile(source, file, "exec"), {"np": np, "math": math}
        rewritten, found = code.fused_module(
            ast.parse(source), plain, lambda tree, file=file: compile(tree, file, "exec")
        )
        exec(plain, as_written := dict(as_run))
        exec(rewritten, as_run)
        expected = outcome(as_written["program"], seed)
        assert outcome(as_run["program"], seed) == expected, f"seed {seed}\n{source}"
        if "** -1" not in source and "** 300" not in source:  # which have a way of their own
            assert outcome(uf.jit(as_written["program"]), seed) == expected, f"{seed}\n{source}"
        fused += sum(site.fused for site in found)
    assert fused > count / 4
