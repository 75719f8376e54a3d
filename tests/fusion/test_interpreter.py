"""Random typed programs give the bits and errors of their operators called one by one."""

import random

import numpy as np
import pytest

import ufuncs as uf
from ufuncs import _kernels
from ufuncs._fusion.lowering import Code, Operation
from ufuncs._operators.dtypes import width_of

from .test_programs import outcome

ARITHMETIC = ["add", "subtract", "multiply", "square", "negative", "absolute"]
ORDER = [
    "less",
    "less_equal",
    "greater",
    "greater_equal",
    "equal",
    "not_equal",
    "maximum",
    "minimum",
    "clamp",
    "where",
]
BITS = ["bitwise_and", "bitwise_or", "bitwise_xor", "invert"]
ON_FLOATS = [
    "divide",
    "sqrt",
    "reciprocal",
    "fma",
    "copysign",
    "sign",
    "relu",
    "floor",
    "ceil",
    "trunc",
    "rint",
]
ON_FLOATS += ["isnan", "isinf", "isfinite", "exp", "fmax"]
OPERATORS = {
    "f": [*ARITHMETIC * 5, *ORDER, *["where"] * 5, *ON_FLOATS, "cast", "cast"],
    "i": [*ARITHMETIC * 2, *ORDER, *BITS, "left_shift", "right_shift", "floor_divide", "cast"],
    "b": [*BITS, "logical_and", "logical_or", "logical_not", "add", "multiply", "where", "cast"],
}
OPERATORS["u"] = OPERATORS["i"]
PALETTES = [
    "f",
    "d",
    "f",
    "d",
    "fd",
    "f?",
    "d?",
    "i",
    "l",
    "I",
    "L",
    "fi?",
    "dlB",
    "fBhH",
    "diBHh",
    "liBhH",
    "iBhH",
    "fdhIl?",
]
IGNORING = 0b01010101


def sample(rng, code, shape, wild):
    if code == "?":
        return rng.random(shape) < 0.5
    if code in "fd":
        special = [0.0, -0.0, 1.0, np.inf, -np.inf, np.nan, np.finfo(code).max, np.finfo(code).tiny]
        plain = rng.integers(-40, 40, shape) / rng.choice([1, 7], shape)
        return np.where(rng.random(shape) < wild, rng.choice(special, shape), plain).astype(code)
    large = rng.integers(-(2**63), 2**63, shape)
    return np.where(rng.random(shape) < 0.3, large, rng.integers(-3, 40, shape)).astype(code)


class Trial:
    """A random program, which `expected` runs one operator at a time."""

    def __init__(self, seed):
        self.random, self.rng = random.Random(seed), np.random.default_rng(seed)
        self.palette = self.random.choice(PALETTES)
        self.inputs = self.palette + "".join(self.random.choices(self.palette, k=2))
        self.wild = self.random.choice([0, 0, 0.002, 0.2])
        self.parameters, self.constants = (
            [sample(self.rng, code, (), self.wild)[()] for code in self.palette] for _ in "pc"
        )
        self.types, self.operations = [*self.inputs, *self.palette * 2], []
        for _ in range(self.random.choice([2, 4, 8, 16, 32, 100])):
            self.add_operation()
        count = len(self.operations)
        self.results = [*{count - 1, *self.random.sample(range(count), self.random.randrange(3))}]
        for position, k in enumerate(self.results, len(self.inputs)):
            self.operations[k] = self.operations[k]._replace(output=position)
        self.outputs = "".join(self.types[k - count] for k in self.results)
        signature = f"{self.inputs}->{self.outputs}"
        code = Code(signature, self.palette, self.constants, self.operations)
        self.ufunc = _kernels.make_program_ufunc("program", code, tuple(self.parameters))

    def pick(self, code):
        """Often one of the last values, so that chains and pairs form."""
        fitting = [k for k, own in enumerate(self.types) if own == code]
        used = {k for operation in self.operations for k in operation.operands}
        fresh = [k for k in fitting[-3:] if k not in used]
        given = [k for k in fitting if k < len(self.types) - len(self.operations)]
        return self.random.choice(self.random.choice([fresh, fresh, given, fitting]) or fitting)

    def add_operation(self):
        code = self.random.choice([*self.types[-2:], *self.palette])
        name = self.random.choice(OPERATORS[np.dtype(code).kind])
        if name == "where" and "?" not in self.types:
            name = "less"
        if name == "cast":
            result = self.random.choice([x for x in self.palette if code not in "fd" or x in "fd?"])
            name, taken = "cast_to_" + width_of(np.dtype(result)), code
        else:
            taken = "?" + code * 2 if name == "where" else code * getattr(uf, name).nin
            result = getattr(uf, name)(*(np.ones(1, x) for x in taken)).dtype.char
        errors = IGNORING * (self.random.random() < 0.2)
        operands = [self.pick(x) for x in taken]
        if name == "copysign":  # which sign a NaN gets from arithmetic is left open
            operands[1] = self.types.index(code)
        self.operations.append(Operation(name, code, tuple(operands), 1.0, errors=errors))
        self.types.append(result)

    def expected(self, *operands):
        shape = np.broadcast_shapes(*(x.shape for x in operands))
        values = [np.broadcast_to(x, shape) for x in (*operands, *self.parameters, *self.constants)]
        for name, _, taken, _, _, errors in self.operations:
            with np.errstate(all="ignore" if errors else None):
                if name.startswith("cast"):
                    values.append(values[taken[0]].astype(self.types[len(values)]))
                else:
                    values.append(getattr(uf, name)(*(values[k] for k in taken)))
        return [values[k - len(self.operations)] for k in self.results]

    def check(self, operands, **options):
        expected, errors = outcome(self.expected, *(x.copy() for x in operands))
        results, reported = outcome(self.ufunc, *operands, **options)
        results = results if len(expected) > 1 else [results]
        for result, wanted in zip(results, expected, strict=True):
            np.testing.assert_array_equal(result, wanted, strict=True)
            if wanted.dtype.kind == "f":
                assert (np.signbit(result) == np.signbit(wanted))[wanted == 0].all()
        assert reported == errors

    def operands(self, shape, padding=0):
        """Each is a scalar now and then. The others start anywhere in a larger array."""
        operands = []
        for k, code in enumerate(self.inputs):
            whole = sample(self.rng, code, [n + padding for n in shape], self.wild)
            starts = [self.random.randint(0, padding) for _ in shape]
            array = whole[tuple(slice(at, at + n) for at, n in zip(starts, shape, strict=True))]
            operands.append(array.flat[0] if k and self.random.random() < 0.25 else array)
        return operands


@pytest.mark.parametrize("seeds", [range(n, n + 25) for n in range(0, 400, 25)], ids=str)
def test_any_length_and_layout(seeds):
    for seed in seeds:
        trial = Trial(seed)
        for length in (trial.random.randint(1, 20), trial.random.randint(21, 300), 20_011):
            trial.check(trial.operands([length], padding=9))
        trial.check(trial.operands([3, 11, trial.random.randint(3, 300)], padding=2))


@pytest.mark.parametrize("shape", [(5,), (77,), (9_001,), (7, 131)], ids=str)
def test_outputs_may_replace_inputs(shape):
    for seed in range(400, 460):
        trial = Trial(seed)
        operands = trial.operands(shape, padding=3)
        arrays = {x.dtype.char: x for x in operands if x.ndim}
        out = tuple(arrays.pop(code, np.empty(shape, code)) for code in trial.outputs)
        trial.check(operands, out=out)


def test_long_rows_and_broadcast_ones():
    for seed in range(460, 490):
        trial = Trial(seed)
        trial.check(trial.operands([3, 9_001], padding=3))
        first, *others = trial.operands([40, 301])
        trial.check(
            [
                first,
                *(
                    x[:, :1] if k % 2 else x[0]
                    for k, x in enumerate(np.broadcast_arrays(*others, first)[:-1])
                ),
            ]
        )


@pytest.mark.parametrize("skew", [0, 1])
def test_outputs_that_are_streamed(skew):
    count = (24 << 20) // 8 + 1001
    x, out = np.arange(count, dtype=float), np.zeros((2, count + 15 + skew))
    x[count // 2] = np.nan
    steps = [
        Operation("square", "d", (0,), 1.0, 1),
        Operation("negative", "d", (1,), 1.0, 2),
        Operation("less", "d", (0, 1), 1.0, 3),
    ]
    f = _kernels.make_program_ufunc("program", Code("d->dd?", "", [], steps))
    _, _, below = f(x, out=(out[0, 3 : 3 + count], out[1, 3 : 3 + count], np.empty(count, bool)))
    np.testing.assert_array_equal(out[:, 3 : 3 + count], [x * x, -(x * x)])
    np.testing.assert_array_equal(below, x < x * x)
    assert not out[:, :3].any()
    assert not out[:, 3 + count :].any()
    steps = [Operation("sqrt", "d", (0,), 1.0), Operation("negative", "d", (1,), 1.0, 1)]
    g = _kernels.make_program_ufunc("program", Code("d->d", "", [], steps))
    x[count // 3] = -1
    expected = outcome(lambda: -np.sqrt(x))
    np.testing.assert_equal(outcome(g, x, out=out[1, 3 : 3 + count]), expected)
    assert not out[:, 3 + count :].any()


@pytest.mark.parametrize(
    "out",
    [
        lambda x: (x.copy(), None),
        lambda x: (x.copy(), x.astype("f")),
        lambda x: (x[::-1], x.copy()),
        lambda x: (x.copy(), x),
    ],
)
def test_several_outputs_of_any_kind(out):
    steps = [Operation("square", "d", (0,), 1.0, 1), Operation("negative", "d", (0,), 1.0, 2)]
    f = _kernels.make_program_ufunc("program", Code("d->dd", "", [], steps))
    x = np.arange(1000.0)
    expected = [x * x, -x]
    np.testing.assert_array_equal(f(x, out=out(x)), expected)
    with pytest.raises(ValueError, match="broadcast"):
        f(x, out=(x.copy(), x[:1].copy()))
    with pytest.raises(TypeError):
        f(x, (x.copy(), x.copy()))
