"""The activation functions of neural networks."""

from .record import ALL, FLOATS, UNARY, Operator

OPERATORS = (
    Operator(
        "sigmoid",
        UNARY,
        FLOATS,
        "The logistic function ``1 / (1 + exp(-x))``.",
        ("[0.0, 2.0]", "array([0.5       , 0.88079708])"),
        gradients=("g * sigmoid(x) * sigmoid(-x)",),
        ulp=(4, 4),
        cost=4.0,
        aliases=("expit",),
    ),
    Operator(
        "relu",
        UNARY,
        ALL,
        "The rectifier ``maximum(x, 0)``.",
        ("[-2, 0, 3]", "array([0, 0, 3])"),
        notes="Integers stay integers, and NaN stays NaN.",
        gradients=("g where x > 0",),
    ),
)
