// dtypes: floats
// Square and cube roots.
#include "define.h"

#include "../math/rsqrt.h"

IEEE(sqrt, x) { return v_sqrt(x); }
IEEE(sqrt_grad, g, x) { return g / (2 * v_abs(v_sqrt(x))); }

FUNCTION(rsqrt, 4, x) { return inverse_root(pass, x); }
CHECKED(rsqrt_grad, 4, g, x) { return g * ((lane)-0.5 * op_rsqrt(pass, x) / x); }
