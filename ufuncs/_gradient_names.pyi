# Written by `python -m tools.generate`.

import numpy as np

__all__ = [
    "absolute_grad",
    "add_grad_x1",
    "add_grad_x2",
    "arccos_grad",
    "arccosh_grad",
    "arcsin_grad",
    "arcsinh_grad",
    "arctan2_grad_x1",
    "arctan2_grad_x2",
    "arctan_grad",
    "arctanh_grad",
    "betaln_grad_x1",
    "betaln_grad_x2",
    "cbrt_grad",
    "ceil_grad",
    "clamp_grad_hi",
    "clamp_grad_lo",
    "clamp_grad_x",
    "conjugate_grad",
    "copysign_grad_x1",
    "copysign_grad_x2",
    "cos_grad",
    "cosh_grad",
    "cross_entropy_grad",
    "deg2rad_grad",
    "digamma_grad",
    "divide_grad_x1",
    "divide_grad_x2",
    "entr_grad",
    "erf_grad",
    "erfc_grad",
    "erfcinv_grad",
    "erfcx_grad",
    "erfinv_grad",
    "exp2_grad",
    "exp_grad",
    "expm1_grad",
    "exprel_grad",
    "fabs_grad",
    "float_power_grad_x1",
    "float_power_grad_x2",
    "floor_divide_grad_x1",
    "floor_divide_grad_x2",
    "floor_grad",
    "fma_grad_x1",
    "fma_grad_x2",
    "fma_grad_x3",
    "fmax_grad_x1",
    "fmax_grad_x2",
    "fmin_grad_x1",
    "fmin_grad_x2",
    "fmod_grad_x1",
    "fmod_grad_x2",
    "gamma_grad",
    "gammaln_grad",
    "gelu_grad",
    "gelu_tanh_grad",
    "heaviside_grad_x1",
    "heaviside_grad_x2",
    "hypot_grad_x1",
    "hypot_grad_x2",
    "i0e_grad",
    "i1e_grad",
    "layer_norm_grad_bias",
    "layer_norm_grad_weight",
    "layer_norm_grad_x",
    "log10_grad",
    "log1p_grad",
    "log2_grad",
    "log_grad",
    "log_ndtr_grad",
    "log_sigmoid_grad",
    "log_softmax_grad",
    "logaddexp2_grad_x1",
    "logaddexp2_grad_x2",
    "logaddexp_grad_x1",
    "logaddexp_grad_x2",
    "logit_grad",
    "logsumexp_grad",
    "maximum_grad_x1",
    "maximum_grad_x2",
    "minimum_grad_x1",
    "minimum_grad_x2",
    "multiply_grad_x1",
    "multiply_grad_x2",
    "ndtr_grad",
    "ndtri_grad",
    "negative_grad",
    "polygamma_grad_n",
    "polygamma_grad_x",
    "positive_grad",
    "power_grad_x1",
    "power_grad_x2",
    "rad2deg_grad",
    "reciprocal_grad",
    "rel_entr_grad_x1",
    "rel_entr_grad_x2",
    "relu_grad",
    "remainder_grad_x1",
    "remainder_grad_x2",
    "rint_grad",
    "rms_norm_grad_weight",
    "rms_norm_grad_x",
    "round_decimals_grad",
    "rsqrt_grad",
    "sigmoid_grad",
    "sign_grad",
    "silu_grad",
    "sin_grad",
    "sinc_grad",
    "sinh_grad",
    "softmax_grad",
    "softplus_grad",
    "sqrt_grad",
    "square_grad",
    "subtract_grad_x1",
    "subtract_grad_x2",
    "take_clip_grad",
    "take_raise_grad",
    "take_wrap_grad",
    "tan_grad",
    "tanh_grad",
    "trace_offset_grad",
    "trunc_grad",
    "where_grad_x",
    "where_grad_y",
    "xlog1py_grad_x1",
    "xlog1py_grad_x2",
    "xlogy_grad_x1",
    "xlogy_grad_x2",
]

absolute_grad: np.ufunc
add_grad_x1: np.ufunc
add_grad_x2: np.ufunc
arccos_grad: np.ufunc
arccosh_grad: np.ufunc
arcsin_grad: np.ufunc
arcsinh_grad: np.ufunc
arctan2_grad_x1: np.ufunc
arctan2_grad_x2: np.ufunc
arctan_grad: np.ufunc
arctanh_grad: np.ufunc
betaln_grad_x1: np.ufunc
betaln_grad_x2: np.ufunc
cbrt_grad: np.ufunc
ceil_grad: np.ufunc
clamp_grad_hi: np.ufunc
clamp_grad_lo: np.ufunc
clamp_grad_x: np.ufunc
conjugate_grad: np.ufunc
copysign_grad_x1: np.ufunc
copysign_grad_x2: np.ufunc
cos_grad: np.ufunc
cosh_grad: np.ufunc
cross_entropy_grad: np.ufunc
deg2rad_grad: np.ufunc
digamma_grad: np.ufunc
divide_grad_x1: np.ufunc
divide_grad_x2: np.ufunc
entr_grad: np.ufunc
erf_grad: np.ufunc
erfc_grad: np.ufunc
erfcinv_grad: np.ufunc
erfcx_grad: np.ufunc
erfinv_grad: np.ufunc
exp2_grad: np.ufunc
exp_grad: np.ufunc
expm1_grad: np.ufunc
exprel_grad: np.ufunc
fabs_grad: np.ufunc
float_power_grad_x1: np.ufunc
float_power_grad_x2: np.ufunc
floor_divide_grad_x1: np.ufunc
floor_divide_grad_x2: np.ufunc
floor_grad: np.ufunc
fma_grad_x1: np.ufunc
fma_grad_x2: np.ufunc
fma_grad_x3: np.ufunc
fmax_grad_x1: np.ufunc
fmax_grad_x2: np.ufunc
fmin_grad_x1: np.ufunc
fmin_grad_x2: np.ufunc
fmod_grad_x1: np.ufunc
fmod_grad_x2: np.ufunc
gamma_grad: np.ufunc
gammaln_grad: np.ufunc
gelu_grad: np.ufunc
gelu_tanh_grad: np.ufunc
heaviside_grad_x1: np.ufunc
heaviside_grad_x2: np.ufunc
hypot_grad_x1: np.ufunc
hypot_grad_x2: np.ufunc
i0e_grad: np.ufunc
i1e_grad: np.ufunc
layer_norm_grad_bias: np.ufunc
layer_norm_grad_weight: np.ufunc
layer_norm_grad_x: np.ufunc
log10_grad: np.ufunc
log1p_grad: np.ufunc
log2_grad: np.ufunc
log_grad: np.ufunc
log_ndtr_grad: np.ufunc
log_sigmoid_grad: np.ufunc
log_softmax_grad: np.ufunc
logaddexp2_grad_x1: np.ufunc
logaddexp2_grad_x2: np.ufunc
logaddexp_grad_x1: np.ufunc
logaddexp_grad_x2: np.ufunc
logit_grad: np.ufunc
logsumexp_grad: np.ufunc
maximum_grad_x1: np.ufunc
maximum_grad_x2: np.ufunc
minimum_grad_x1: np.ufunc
minimum_grad_x2: np.ufunc
multiply_grad_x1: np.ufunc
multiply_grad_x2: np.ufunc
ndtr_grad: np.ufunc
ndtri_grad: np.ufunc
negative_grad: np.ufunc
polygamma_grad_n: np.ufunc
polygamma_grad_x: np.ufunc
positive_grad: np.ufunc
power_grad_x1: np.ufunc
power_grad_x2: np.ufunc
rad2deg_grad: np.ufunc
reciprocal_grad: np.ufunc
rel_entr_grad_x1: np.ufunc
rel_entr_grad_x2: np.ufunc
relu_grad: np.ufunc
remainder_grad_x1: np.ufunc
remainder_grad_x2: np.ufunc
rint_grad: np.ufunc
rms_norm_grad_weight: np.ufunc
rms_norm_grad_x: np.ufunc
round_decimals_grad: np.ufunc
rsqrt_grad: np.ufunc
sigmoid_grad: np.ufunc
sign_grad: np.ufunc
silu_grad: np.ufunc
sin_grad: np.ufunc
sinc_grad: np.ufunc
sinh_grad: np.ufunc
softmax_grad: np.ufunc
softplus_grad: np.ufunc
sqrt_grad: np.ufunc
square_grad: np.ufunc
subtract_grad_x1: np.ufunc
subtract_grad_x2: np.ufunc
take_clip_grad: np.ufunc
take_raise_grad: np.ufunc
take_wrap_grad: np.ufunc
tan_grad: np.ufunc
tanh_grad: np.ufunc
trace_offset_grad: np.ufunc
trunc_grad: np.ufunc
where_grad_x: np.ufunc
where_grad_y: np.ufunc
xlog1py_grad_x1: np.ufunc
xlog1py_grad_x2: np.ufunc
xlogy_grad_x1: np.ufunc
xlogy_grad_x2: np.ufunc
