"""Functions made of randomly chosen operators, to be fused."""

import random

import numpy as np

import ufuncs as uf
from ufuncs._operators import OPERATORS

ARITHMETIC = ["add", "subtract", "multiply", "divide", "negative", "absolute", "square", "sqrt"]
OTHERS = ["exp", "log", "maximum", "clamp", "where", "fma", "floor", "less", "equal", "isnan"]
OTHERS += ["logical_and", "logical_or", "logical_xor", "logical_not", "sigmoid", "remainder"]
CONSTANTS = [0.0, -0.0, 1.0, -1.0, 2.0, -0.5, 0.1, 3.0, np.inf]


def random_function(seed, length, results):
    """A function of four values with up to three results, for arrays and for tracing alike."""
    rng = random.Random(seed)
    steps = []
    for count in range(4, 4 + length):
        ufunc = getattr(uf, rng.choice(OTHERS if rng.random() < seed % 3 / 4 else ARITHMETIC))
        recent = [
            rng.choice([count - 1, count - 2, rng.randrange(count)]) for _ in range(ufunc.nin)
        ]
        if ufunc.nin > 1 and rng.random() < 0.3:
            recent[rng.randrange(ufunc.nin)] = rng.choice(CONSTANTS)
        steps.append((ufunc, recent))
    chosen = [3 + length, rng.randrange(4 + length), rng.randrange(4 + length)][:results]
    needed = set(chosen)
    for value in range(3 + length, 3, -1):
        needed.update(x for x in steps[value - 4][1] if type(x) is int and value in needed)

    def function(a, b, c, d):
        def number(x):
            if type(x) is not int:
                return x
            is_truth = x >= 4 and OPERATORS[steps[x - 4][0].__name__].predicate
            return uf.where(values[x], np.ones_like(a), 0) if is_truth else values[x]

        values = dict(enumerate([a, b, c, d]))
        for value, (ufunc, operands) in enumerate(steps, 4):
            if value in needed:
                values[value] = ufunc(*map(number, operands))
        return tuple(values[value] for value in chosen) if results > 1 else values[chosen[0]]

    return function
