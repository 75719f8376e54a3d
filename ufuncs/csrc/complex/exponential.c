// dtypes: complex
// Exponentials and logarithms.
#define APPROXIMATING true
#include "define.h"

#include "exponential.h"

ANALYTIC(exp, 2, x) { return exponential(pass, x); }

// With exp(re) = power * (1 + r + rest), the terms that cancel near 0 are summed first.
ANALYTIC(expm1, 2, x) {
    const uf_phase phase = phase_of(pass, x.im, false);
    const exp_reduced reduced = exp_reduce(x.re);
    const vec r = reduced.parts.hi, power = exp_power(reduced, 0);
    const vec rest =
        v_fma(reduced.r * reduced.r, POLYNOMIAL(reduced.r, EXPM1_TAIL), reduced.parts.lo);
    const vec lead = power * phase.cosine.hi, head = v_fma(lead, r, lead - 1);
    const vec small = v_fma(rest, phase.unit.re, v_fma(phase.cosine.lo, r, phase.cosine.lo));
    const cvec result = {v_fma(power, small, head), v_fma(power, r + rest, power) * phase.unit.im};
    const mask far = v_magnitude_reaches(x.re, EXP_NORMAL_LIMIT);
    if (!rarely(pass, far))
        return result;
    const cvec whole = far_exponential(x, phase.unit);
    return c_select(far, (cvec){whole.re - 1, whole.im}, result);
}

ANALYTIC(log, 2, x) { return plain_logarithm(pass, x); }
ANALYTIC(log1p, 2, x) { return logarithm(pass, exact_sum(x.re, v_splat(1)), x.im, true); }
