// dtypes: floats
// The logarithm of the beta function.
#define APPROXIMATING true
#include "define.h"

#include "../math/beta.h"

CHECKED(betaln, 1, x1, x2) { return log_beta(pass, x1, x2); }
CHECKED(betaln_grad_x1, 1, g, x1, x2) { return g * log_beta_slope(pass, x1, x2); }
CHECKED(betaln_grad_x2, 1, g, x1, x2) { return g * log_beta_slope(pass, x2, x1); }
