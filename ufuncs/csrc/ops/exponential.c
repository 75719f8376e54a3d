// dtypes: floats
// Exponentials.
#include "define.h"

#include "../math/exp.h"

INLINE vec exp_of(uf_pass *pass, vec x) {
    if (carefully(pass, v_outside(v_abs(x), 0, EXP_NORMAL_LIMIT)))
        return exp_anywhere(x, EXP_FAST);
    return exp_normal(x, EXP_FAST);
}

INLINE vec with_underflow(uf_pass *pass, vec x, vec result) {
    if (pass->careful)
        report(pass, (result < SMALLEST_NORMAL) & (x >= -LARGEST), UF_UNDERFLOW);
    return result;
}

FUNCTION(exp, 4, x) { return with_underflow(pass, x, exp_of(pass, x)); }
CHECKED(exp_grad, 4, g, x) { return g * exp_of(pass, x); }
