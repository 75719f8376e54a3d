# Written by `python -m tools.generate`.

import numpy as np

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "add",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "betaln",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "cbrt",
    "ceil",
    "clamp",
    "conj",
    "conjugate",
    "copysign",
    "cos",
    "cosh",
    "cross_entropy",
    "deg2rad",
    "degrees",
    "digamma",
    "divide",
    "entr",
    "equal",
    "erf",
    "erfc",
    "erfcinv",
    "erfcx",
    "erfinv",
    "exp",
    "exp2",
    "expit",
    "expm1",
    "exprel",
    "fabs",
    "float_power",
    "floor",
    "floor_divide",
    "fma",
    "fmax",
    "fmin",
    "fmod",
    "gamma",
    "gammaln",
    "gelu",
    "gelu_tanh",
    "greater",
    "greater_equal",
    "heaviside",
    "hypot",
    "i0e",
    "i1e",
    "invert",
    "isfinite",
    "isinf",
    "isnan",
    "layer_norm",
    "left_shift",
    "less",
    "less_equal",
    "log",
    "log10",
    "log1p",
    "log2",
    "log_ndtr",
    "log_sigmoid",
    "log_softmax",
    "logaddexp",
    "logaddexp2",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "logit",
    "logsumexp",
    "maximum",
    "minimum",
    "mod",
    "multiply",
    "ndtr",
    "ndtri",
    "negative",
    "not_equal",
    "polygamma",
    "positive",
    "pow",
    "power",
    "psi",
    "rad2deg",
    "radians",
    "reciprocal",
    "rel_entr",
    "relu",
    "remainder",
    "right_shift",
    "rint",
    "rms_norm",
    "round_decimals",
    "rsqrt",
    "sigmoid",
    "sign",
    "signbit",
    "silu",
    "sin",
    "sinc",
    "sinh",
    "softmax",
    "softplus",
    "sqrt",
    "square",
    "subtract",
    "take_clip",
    "take_raise",
    "take_wrap",
    "tan",
    "tanh",
    "trace_offset",
    "true_divide",
    "trunc",
    "where",
    "xlog1py",
    "xlogy",
]

abs: np.ufunc
absolute: np.ufunc
acos: np.ufunc
acosh: np.ufunc
add: np.ufunc
arccos: np.ufunc
arccosh: np.ufunc
arcsin: np.ufunc
arcsinh: np.ufunc
arctan: np.ufunc
arctan2: np.ufunc
arctanh: np.ufunc
asin: np.ufunc
asinh: np.ufunc
atan: np.ufunc
atan2: np.ufunc
atanh: np.ufunc
betaln: np.ufunc
bitwise_and: np.ufunc
bitwise_invert: np.ufunc
bitwise_left_shift: np.ufunc
bitwise_not: np.ufunc
bitwise_or: np.ufunc
bitwise_right_shift: np.ufunc
bitwise_xor: np.ufunc
cbrt: np.ufunc
ceil: np.ufunc
clamp: np.ufunc
conj: np.ufunc
conjugate: np.ufunc
copysign: np.ufunc
cos: np.ufunc
cosh: np.ufunc
cross_entropy: np.ufunc
deg2rad: np.ufunc
degrees: np.ufunc
digamma: np.ufunc
divide: np.ufunc
entr: np.ufunc
equal: np.ufunc
erf: np.ufunc
erfc: np.ufunc
erfcinv: np.ufunc
erfcx: np.ufunc
erfinv: np.ufunc
exp: np.ufunc
exp2: np.ufunc
expit: np.ufunc
expm1: np.ufunc
exprel: np.ufunc
fabs: np.ufunc
float_power: np.ufunc
floor: np.ufunc
floor_divide: np.ufunc
fma: np.ufunc
fmax: np.ufunc
fmin: np.ufunc
fmod: np.ufunc
gamma: np.ufunc
gammaln: np.ufunc
gelu: np.ufunc
gelu_tanh: np.ufunc
greater: np.ufunc
greater_equal: np.ufunc
heaviside: np.ufunc
hypot: np.ufunc
i0e: np.ufunc
i1e: np.ufunc
invert: np.ufunc
isfinite: np.ufunc
isinf: np.ufunc
isnan: np.ufunc
layer_norm: np.ufunc
left_shift: np.ufunc
less: np.ufunc
less_equal: np.ufunc
log: np.ufunc
log10: np.ufunc
log1p: np.ufunc
log2: np.ufunc
log_ndtr: np.ufunc
log_sigmoid: np.ufunc
log_softmax: np.ufunc
logaddexp: np.ufunc
logaddexp2: np.ufunc
logical_and: np.ufunc
logical_not: np.ufunc
logical_or: np.ufunc
logical_xor: np.ufunc
logit: np.ufunc
logsumexp: np.ufunc
maximum: np.ufunc
minimum: np.ufunc
mod: np.ufunc
multiply: np.ufunc
ndtr: np.ufunc
ndtri: np.ufunc
negative: np.ufunc
not_equal: np.ufunc
polygamma: np.ufunc
positive: np.ufunc
pow: np.ufunc
power: np.ufunc
psi: np.ufunc
rad2deg: np.ufunc
radians: np.ufunc
reciprocal: np.ufunc
rel_entr: np.ufunc
relu: np.ufunc
remainder: np.ufunc
right_shift: np.ufunc
rint: np.ufunc
rms_norm: np.ufunc
round_decimals: np.ufunc
rsqrt: np.ufunc
sigmoid: np.ufunc
sign: np.ufunc
signbit: np.ufunc
silu: np.ufunc
sin: np.ufunc
sinc: np.ufunc
sinh: np.ufunc
softmax: np.ufunc
softplus: np.ufunc
sqrt: np.ufunc
square: np.ufunc
subtract: np.ufunc
take_clip: np.ufunc
take_raise: np.ufunc
take_wrap: np.ufunc
tan: np.ufunc
tanh: np.ufunc
trace_offset: np.ufunc
true_divide: np.ufunc
trunc: np.ufunc
where: np.ufunc
xlog1py: np.ufunc
xlogy: np.ufunc
