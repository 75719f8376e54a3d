// dtypes: floats
// Powers and roots.
#include "define.h"

IEEE(sqrt, x) { return v_sqrt(x); }
IEEE(sqrt_grad, g, x) { return g / (2 * v_abs(v_sqrt(x))); }
