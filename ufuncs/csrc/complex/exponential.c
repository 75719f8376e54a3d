// dtypes: complex
// Exponentials and logarithms.
#define APPROXIMATING true
#include "define.h"

#include "exponential.h"

ANALYTIC(exp, 2, x) { return exponential(pass, x); }

// With exp(re) = power * (1 + excess), the terms that cancel near 0 are summed first, and exactly.
ANALYTIC(expm1, 2, x) {
    const uf_phase phase = phase_of(pass, x.im);
    const exp_reduced reduced = exp_reduce(x.re);
    const vec r = reduced.r, power = exp_power(reduced, 0);
    const vec excess = power * v_fma(r * r, POLYNOMIAL(r, EXPM1_TAIL), r);
    const vec head = v_fma(power, phase.cosine.lo, v_fma(power, phase.cosine.hi, v_splat(-1)));
    const cvec result = {v_fma(excess, phase.unit.re, head), (power + excess) * phase.unit.im};
    const mask far = v_magnitude_reaches(x.re, EXP_NORMAL_LIMIT);
    if (!rarely(pass, far))
        return result;
    const cvec whole = far_exponential(x, phase.unit);
    return c_select(far, (cvec){whole.re - 1, whole.im}, result);
}

ANALYTIC(log, 2, x) { return plain_logarithm(pass, x); }
ANALYTIC(log1p, 2, x) { return logarithm(pass, exact_sum(x.re, v_splat(1)), x.im, true); }
