// dtypes: floats
#include "define.h"
QUIET(power, x1, x2) { return x1; }
QUIET(rsqrt, x) { return x; }
ALIAS(exp, rsqrt);
ALIAS(log, rsqrt);
ALIAS(sigmoid, rsqrt);
ALIAS(exp_grad, rsqrt);
ALIAS(log_grad, rsqrt);
ALIAS(sigmoid_grad, rsqrt);
ALIAS(rsqrt_grad, rsqrt);
ALIAS(power_grad_x1, rsqrt);
ALIAS(power_grad_x2, rsqrt);
