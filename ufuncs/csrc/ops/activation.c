// dtypes: floats
// The activation functions of neural networks.
#define APPROXIMATING true
#include "define.h"

#include "../math/coefficients/activation.h"
#include "../math/gaussian.h"
#include "../math/log.h"
#include "../math/logistic.h"
#include "../math/reflect.h"

QUIET(sigmoid, x) { return logistic_of(x); }
CHECKED(sigmoid_grad, 4, g, x) { return g * logistic_slope(exp_nonpositive(-v_abs(x), EXP_FAST)); }

QUIET(softplus, x) {
    return v_max(v_splat(0), x) + log1p_up_to_one(exp_nonpositive(-v_abs(x), EXP_FAST));
}

CHECKED(softplus_grad, 4, g, x) { return g * op_sigmoid(pass, x); }

QUIET(log_sigmoid, x) { return -op_softplus(pass, -x); }
CHECKED(log_sigmoid_grad, 4, g, x) { return g * op_sigmoid(pass, -x); }

// silu and gelu_tanh are x * sigmoid(u) for an odd u(x). Both are computed at -|x|.
typedef struct {
    vec x;             // -|x|, held where exp(u) has become exactly 0
    exp_factors decay; // exp(u)
    vec lead;          // 1 + x u'
} gate;

INLINE gate silu_gate(vec x) {
    vec left = v_max(v_splat(EXP_FLOOR), -v_abs(x));
    return (gate){left, exp_factored(exp_reduce(left), EXP_ACCURATE), 1 + left};
}

// The linear term of u is not rounded: where it leads, the function is too well conditioned to
// excuse that.
INLINE gate gelu_tanh_gate(vec x) {
    const vec linear = v_splat(GELU_LINEAR_HI);
    vec left = v_max(v_splat(-32), -v_abs(x));
    vec rest = left * v_fma(left * left, v_splat(GELU_CUBIC), v_splat(GELU_LINEAR_LO));
    vec sum = v_fma(left, linear, rest);
    extended u = {v_max(v_splat(EXP_FLOOR), sum), v_fma(left, linear, -sum) + rest};
    // In x u' the cubic term counts three times, and so would the low part of the linear one.
    vec lead = v_fma(left, linear - 2 * GELU_LINEAR_LO, v_fma(rest, v_splat(3), v_splat(1)));
    return (gate){left, exp_factored(exp_reduce_extended(u), EXP_ACCURATE), lead};
}

// The numerator is x on the right and x exp(u) on the left: the larger of the two on either side.
INLINE vec gated(vec x, gate at) {
    return v_max(at.x * at.decay.power * at.decay.fraction, x) /
           v_fma(at.decay.fraction, at.decay.power, v_splat(1));
}

// With e = exp(u), the slope on the left is e (1 + x u' + e) / (1 + e)**2.
INLINE vec gated_slope(vec x, gate at) {
    vec e = at.decay.fraction * at.decay.power;
    vec left =
        v_fma(at.lead * at.decay.power, at.decay.fraction, e * e) / v_fma(e, e + 2, v_splat(1));
    return v_select(v_signbit(x), left, 1 - left);
}

QUIET(silu, x) { return gated(x, silu_gate(x)); }
CHECKED(silu_grad, 4, g, x) { return g * gated_slope(x, silu_gate(x)); }

QUIET(gelu_tanh, x) { return gated(x, gelu_tanh_gate(x)); }
CHECKED(gelu_tanh_grad, 4, g, x) { return g * gated_slope(x, gelu_tanh_gate(x)); }

// max(x, 0) - |x| ndtr(-|x|), where a zero of -0.0 keeps the sign of a result that underflows.
QUIET(gelu, x) {
    bell b = bell_at(x, 0.5);
    return v_fma(-(b.height.fraction / bell_over_normal_tail(b.a)), b.a * b.height.power,
                 v_max(v_splat(-0.0), x));
}

CHECKED(gelu_grad, 4, g, x) {
    bell b = bell_at(x, 0.5);
    vec over_bell = v_fma(b.a, v_splat(-NORMAL_PEAK), 1 / bell_over_normal_tail(b.a));
    return g * reflected(x, b.height.fraction, over_bell * b.height.power, 1);
}
