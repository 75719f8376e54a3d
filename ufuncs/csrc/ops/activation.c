// dtypes: floats
// The activation functions of neural networks.
#include "define.h"

#include "../math/logistic.h"

QUIET(sigmoid, x) { return logistic(x, exp_nonpositive(-v_abs(x), EXP_FAST)); }
CHECKED(sigmoid_grad, 4, g, x) { return g * logistic_slope(exp_nonpositive(-v_abs(x), EXP_FAST)); }
