// dtypes: floats
// The gamma function, its logarithm and that logarithm's derivatives.
#define APPROXIMATING true
#include "define.h"

#include "../math/polygamma.h"

// A CHECKED kernel that takes negative arguments in a broad pass.
#define REFLECTING(name, unroll, ...)                                                              \
    KERNEL(vec, name, unroll, false, 0, 0,                                                         \
           (.two_passes = true, .checked = true, .broadens = true), __VA_ARGS__)

REFLECTING(gammaln, 1, x) { return log_gamma(pass, x); }
REFLECTING(gammaln_grad, 1, g, x) { return g * digamma(pass, x); }

REFLECTING(digamma, 1, x) { return digamma(pass, x); }
REFLECTING(digamma_grad, 2, g, x) {
    vec slope = g * trigamma(pass, x);
    return pass->careful ? nan_where(is_gamma_pole(x) & (x != 0), slope) : slope;
}

// Factorials come from a table, so they are exact as far as the dtype holds them.
REFLECTING(gamma, 1, x) {
    const int count = COUNT_OF(FACTORIALS);
    mask listed = (past_whole(x) == 0) & (x >= 0) & (x <= (lane)count);
    const bool looks_up = pass->broad ? v_any(listed) : rarely(pass, listed);
    vec computed = !looks_up || v_any(~listed) ? gamma_times(pass, x, v_splat(1)) : x;
    if (!looks_up)
        return computed;
    mark_poles(pass, x == 0);
    vec entries = v_select(x == 0, v_copysign(v_splat(INFINITY), x),
                           v_table_entry(FACTORIALS, count, (bits)(x + (ROUNDER - 1))));
    return v_select(listed, entries, computed);
}

CHECKED(gamma_grad, 1, g, x) { return g * gamma_times(pass, x, digamma(pass, x)); }

CHECKED(polygamma, 1, n, x) {
    mark_poles(pass, is_gamma_pole(x));
    return polygamma(n, x);
}

REFLECTING(polygamma_1, 2, n, x) { return n * trigamma(pass, x); }

SPECIALIZER(polygamma) {
    if (!is_scalar(inputs, 0))
        return NULL;
    const lane n = load_lane(inputs->in[0]);
    if (n != 0)
        return n == 1 ? &polygamma_1_kernel : NULL;
    set_scalar(inputs, 0, 1);
    return &gammaln_grad_kernel;
}

CHECKED(polygamma_grad_x, 1, g, n, x) {
    mark_poles(pass, is_gamma_pole(x));
    mask undefined = (n < 0) | (past_whole(n) != 0) | ((n == 0) & (x != 0) & is_gamma_pole(x));
    return g * nan_where(undefined, polygamma(n + 1, x));
}
