// dtypes: floats
// Logarithms.
#include "define.h"

#include "../math/log.h"

// The slope 1 / x of a logarithm, and NaN where there is none.
INLINE vec log_slope(uf_pass *pass, vec x) {
    mark_poles(pass, x == 0);
    return (vec)((mask)(1 / v_abs(x)) | (x < 0));
}

FUNCTION(log, 4, x) { return log_anywhere(pass, x); }
CHECKED(log_grad, 4, g, x) { return g * log_slope(pass, x); }
