"""Logical and bitwise operators."""

from .dtypes import ALL, BOOL, INTEGERS
from .record import BINARY, UNARY, Operator

_TRUTHS = "[0, 0, 1], [0, 1, 1]"
_WORDS = (-100.0, 100.0)
_SHIFTS = (0.0, 7.0)

OPERATORS = (
    Operator(
        "logical_and",
        BINARY,
        ALL,
        "Whether both operands are non-zero.",
        (_TRUTHS, "array([False, False,  True])"),
        predicate=True,
        signless=True,
    ),
    Operator(
        "logical_or",
        BINARY,
        ALL,
        "Whether either operand is non-zero.",
        (_TRUTHS, "array([False,  True,  True])"),
        predicate=True,
        signless=True,
    ),
    Operator(
        "logical_xor",
        BINARY,
        ALL,
        "Whether exactly one operand is non-zero.",
        (_TRUTHS, "array([False,  True, False])"),
        predicate=True,
        signless=True,
    ),
    Operator(
        "logical_not",
        UNARY,
        ALL,
        "Whether `x` is zero.",
        ("[0, 3]", "array([ True, False])"),
        predicate=True,
        signless=True,
    ),
    Operator(
        "bitwise_and",
        BINARY,
        BOOL + INTEGERS,
        "The bits ``x1 & x2``.",
        ("[5, 6], 3", "array([1, 2])"),
        signless=True,
    ),
    Operator(
        "bitwise_or",
        BINARY,
        BOOL + INTEGERS,
        "The bits ``x1 | x2``.",
        ("[5, 8], 3", "array([ 7, 11])"),
        signless=True,
    ),
    Operator(
        "bitwise_xor",
        BINARY,
        BOOL + INTEGERS,
        "The bits ``x1 ^ x2``.",
        ("[5, 6], 3", "array([6, 5])"),
        signless=True,
    ),
    Operator(
        "invert",
        UNARY,
        BOOL + INTEGERS,
        "The bits ``~x``.",
        ("[0, 5]", "array([-1, -6])"),
        aliases=("bitwise_not", "bitwise_invert"),
        signless=True,
    ),
    Operator(
        "left_shift",
        BINARY,
        INTEGERS,
        "The bits ``x1 << x2``.",
        ("5, [1, 64]", "array([10,  0])"),
        notes="A shift that is negative or as wide as the dtype gives 0.",
        domain=(_WORDS, _SHIFTS),
        aliases=("bitwise_left_shift",),
        signless=True,
    ),
    Operator(
        "right_shift",
        BINARY,
        INTEGERS,
        "The bits ``x1 >> x2``.",
        ("-5, [1, 64]", "array([-3, -1])"),
        notes="A shift that is negative or as wide as the dtype gives 0, or -1 if ``x1 < 0``.",
        domain=(_WORDS, _SHIFTS),
        aliases=("bitwise_right_shift",),
    ),
)
