"""The activation functions of neural networks."""

from typing import Any

from .dtypes import ALL, FLOATS
from .record import RISING, UNARY, Operator
from .rule import Namespace, held


def _logistic_slope(xp: Namespace, x: Any) -> Any:
    """The derivative of y * (1 - y) would cancel near 0."""
    return xp.tanh_grad(0.25, x / 2)


def _gelu_tanh_rule(xp: Namespace, g: Any, y: Any, x: Any) -> Any:
    x, factor = held(xp, x, 40), xp.sqrt(8 / xp.pi)
    u = xp.named("u", factor * (x + 0.044715 * x**3))
    return g * (xp.sigmoid(u) + xp.sigmoid_grad(factor * (x + 0.134145 * x**3), u))


OPERATORS = (
    Operator(
        "sigmoid",
        UNARY,
        FLOATS,
        "The logistic function ``1 / (1 + exp(-x))``.",
        ("[0.0, 2.0]", "array([0.5       , 0.88079708])"),
        rule=lambda xp, g, y, x: g * xp.stable(y * (1 - y), _logistic_slope, x),
        ulp=(4, 4),
        cost=4.0,
        aliases=("expit",),
        scipy="expit",
        monotone=(RISING,),
    ),
    Operator(
        "log_sigmoid",
        UNARY,
        FLOATS,
        "The logarithm of `sigmoid`, accurate in both tails.",
        ("[-1000.0, 40.0]", "array([-1.00000000e+03, -4.24835426e-18])"),
        rule=lambda xp, g, y, x: g * xp.sigmoid(-x),
        ulp=(4, 4),
        cost=6.0,
        scipy="log_expit",
        monotone=(RISING,),
    ),
    Operator(
        "softplus",
        UNARY,
        FLOATS,
        "The smooth rectifier ``log(1 + exp(x))``, which never overflows.",
        ("[0.0, 2.0]", "array([0.69314718, 2.12692801])"),
        rule=lambda xp, g, y, x: g * xp.sigmoid(x),
        ulp=(4, 4),
        cost=6.0,
        monotone=(RISING,),
    ),
    Operator(
        "relu",
        UNARY,
        ALL,
        "The rectifier ``maximum(x, 0)``.",
        ("[-2, 0, 3]", "array([0, 0, 3])"),
        notes="Integers stay integers, and NaN stays NaN.",
        rule=lambda xp, g, y, x: xp.where(x > 0, g, 0),
        selects=True,
        monotone=(RISING,),
    ),
    Operator(
        "silu",
        UNARY,
        FLOATS,
        "The sigmoid linear unit ``x * sigmoid(x)``, also called swish.",
        ("[-1.0, 1.0]", "array([-0.26894142,  0.73105858])"),
        rule=lambda xp, g, y, x: g * (xp.sigmoid(x) + held(xp, x, 800) * xp.sigmoid_grad(1, x)),
        ulp=(4, 4),
        cost=4.0,
    ),
    Operator(
        "gelu",
        UNARY,
        FLOATS,
        "The Gaussian error linear unit ``x * ndtr(x)``.",
        ("[-1.0, 1.0]", "array([-0.15865525,  0.84134475])"),
        notes="This is the exact form; `gelu_tanh` is its usual approximation.",
        rule=lambda xp, g, y, x: g * (xp.ndtr(x) + held(xp, x, 40) * xp.ndtr_grad(1, x)),
        ulp=(4, 4),
        cost=7.0,
    ),
    Operator(
        "gelu_tanh",
        UNARY,
        FLOATS,
        "The approximation ``x / 2 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x**3)))`` of `gelu`.",
        ("[-1.0, 1.0]", "array([-0.15880801,  0.84119199])"),
        notes="In the negative tail the error bound grows with the condition number.",
        rule=_gelu_tanh_rule,
        ulp=(4, 4),
        cost=5.0,
    ),
)
