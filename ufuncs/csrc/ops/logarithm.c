// dtypes: floats
// Logarithms.
#define APPROXIMATING true
#include "define.h"

#include "../math/log.h"

#if UF_FLOAT64
#include "../math/rounded.h"

FUNCTION(log, 4, x) { return rounded_log(pass, x, (log_base){LN2_SHORT_HI, LN2_SHORT_LO, 1, 0}); }
FUNCTION(log2, 4, x) { return rounded_log(pass, x, (log_base){1, 0, LOG2_OF_E_HI, LOG2_OF_E_LO}); }
FUNCTION(log10, 4, x) {
    const log_base ten = {LOG10_OF_2_SHORT_HI, LOG10_OF_2_SHORT_LO, LOG10_OF_E_HI, LOG10_OF_E_LO};
    return rounded_log(pass, x, ten);
}

#else

FUNCTION(log, 4, x) { return log_anywhere(pass, x); }

// start + log(1 + f) * factor.
INLINE vec add_in_base(vec start, vec f, lane factor) {
    log_shortfall by = LOG_SHORTFALL(f, LOG_SERIES);
    return v_fma(v_fma(-by.s, by.t, f), v_splat(factor), start);
}

FUNCTION(log2, 4, x) {
    log_reduced reduced = log_reduce(pass, x);
    return add_in_base(reduced.k, reduced.f, LOG2_OF_E_HI);
}

// The low part of log10(2) makes powers of ten exact. It is positive, so an infinite k survives.
FUNCTION(log10, 4, x) {
    log_reduced reduced = log_reduce(pass, x);
    vec rest = add_in_base(reduced.k * LOG10_OF_2_LO, reduced.f, LOG10_OF_E_HI);
    return v_fma(reduced.k, v_splat(LOG10_OF_2_HI), rest);
}

#endif

CHECKED(log_grad, 4, g, x) { return g * log_slope(pass, v_splat(1), x); }
CHECKED(log2_grad, 4, g, x) { return g * log_slope(pass, v_splat(LOG2_OF_E_HI), x); }
CHECKED(log10_grad, 4, g, x) { return g * log_slope(pass, v_splat(LOG10_OF_E_HI), x); }

FUNCTION(log1p, 4, x) {
    vec result = v_with_sign_bit(log1p_normal(x), x);
    if (!carefully(pass, v_outside(x + 1, SMALLEST_NORMAL, LOG1P_LIMIT)))
        return result;
    mask huge = ~v_outside(x, LOG1P_LIMIT, INFINITY);
    if (rarely(pass, huge))
        result = v_select(huge, log_normal(x), result);
    return with_log_limits(pass, x + 1, result);
}

CHECKED(log1p_grad, 4, g, x) { return op_log_grad(pass, g, x + 1); }

// Zero where x1 is, unless x2 is NaN.
INLINE vec vanishing_with(vec x1, vec x2, vec value) {
    return v_keep((x1 != 0) | v_isnan(x2), value);
}

CHECKED(xlogy, 4, x1, x2) { return vanishing_with(x1, x2, x1 * log_anywhere(pass, x2)); }

CHECKED(xlogy_grad_x1, 4, g, x1, x2) { return g * log_anywhere(pass, x2); }
CHECKED(xlogy_grad_x2, 4, g, x1, x2) { return g * vanishing_with(x1, x2, log_slope(pass, x1, x2)); }

CHECKED(xlog1py, 4, x1, x2) { return vanishing_with(x1, x2, x1 * op_log1p(pass, x2)); }

CHECKED(xlog1py_grad_x1, 4, g, x1, x2) { return g * op_log1p(pass, x2); }
CHECKED(xlog1py_grad_x2, 4, g, x1, x2) { return op_xlogy_grad_x2(pass, g, x1, x2 + 1); }
