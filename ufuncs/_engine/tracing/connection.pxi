# What is handed in from above. `_autodiff/programs/protocols.py` describes each name.

cdef object hooks, vjp, fingerprint, PRODUCT_OF_MATRICES
cdef object add, add_reduce, multiply, negative, where, not_equal
cdef dict known_ufuncs, known_functions
cdef Elementwise ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, REMAINDER, POWER
cdef Elementwise NEGATIVE, ABSOLUTE, EXP, SIGMOID, SOFTPLUS, LOG_SIGMOID


def connect(namespace):
    global hooks, vjp, fingerprint, known_ufuncs, known_functions
    global PRODUCT_OF_MATRICES, add, add_reduce, multiply, negative, where, not_equal
    global ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, REMAINDER, POWER
    global NEGATIVE, ABSOLUTE, EXP, SIGMOID, SOFTPLUS, LOG_SIGMOID
    hooks, vjp, fingerprint = namespace, namespace.vjp, namespace.fingerprint
    known_ufuncs, ufuncs = namespace.known_ufuncs, namespace.ufuncs
    known_functions, PRODUCT_OF_MATRICES = namespace.known_functions, namespace.product
    add, multiply, negative = ufuncs["add"], ufuncs["multiply"], ufuncs["negative"]
    add_reduce, where, not_equal = add.reduce, ufuncs["where"], ufuncs["not_equal"]
    ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, REMAINDER, POWER = map(
        namespace.named_rule,
        ("add", "subtract", "multiply", "divide", "floor_divide", "remainder", "power"),
    )
    NEGATIVE, ABSOLUTE, EXP, SIGMOID, SOFTPLUS, LOG_SIGMOID = map(
        namespace.named_rule, ("negative", "absolute", "exp", "sigmoid", "softplus", "log_sigmoid")
    )
