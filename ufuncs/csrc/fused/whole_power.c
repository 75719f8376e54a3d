// dtypes: floats
// x ** n for a small whole n, by repeated squaring. The rounding errors are carried along in a
// second float, so the result is as accurate as that of `power`, at a fraction of its cost.
#define APPROXIMATING true
#include "../ops/define.h"

// Beyond this either way, the carried errors could underflow.
#define SAFE_MAGNITUDE BY_DTYPE(0x1p90f, 0x1p950)

INLINE vec raise_to(uf_pass *pass, vec x, int n) {
    const int factors = n < 0 ? -n : n, top = 30 - __builtin_clz((unsigned)factors);
    vec high = x, low = {0};
    UNROLLED
    for (int bit = top; bit >= 0; bit--) {
        vec square = high * high, error = v_fma(high, high, -square);
        low = bit == top ? error : v_fma(high + high, low, error);
        high = square;
        if (factors >> bit & 1) {
            high = square * x;
            low = v_fma(low, x, v_fma(square, x, -high));
        }
    }
    vec plain = high, result = high + low;
    if (n < 0) {
        plain = 1 / high;
        result = v_fma(plain, v_fma(-plain, low, v_fma(-plain, high, v_splat(1))), plain);
    }

    vec size = v_abs(high);
    mask extreme = v_not_less(size, v_splat(SAFE_MAGNITUDE)) | (size < 1 / SAFE_MAGNITUDE);
    if (rarely(pass, extreme)) {
        mask inexact = extreme & v_isfinite(x) & (x != 0);
        result = v_select(extreme, plain, result);
        for (int i = 0; i < LANES && v_any(inexact); i++)
            result[i] = inexact[i] ? (lane)pow(x[i], n) : result[i];
        mark_poles(pass, x == 0);
        report(pass, inexact & (v_abs(result) < SMALLEST_NORMAL), UF_UNDERFLOW);
    }
    return result;
}

static __attribute__((noinline)) vec raise_carefully(uf_pass *pass, vec x, int n) {
    return raise_to(pass, x, n);
}

#define POWER_KERNEL(name, n)                                                                      \
    KERNEL(vec, name, 4, false, 0, 0, (.two_passes = true, .uniform = 0x2), x, exponent) {         \
        return pass->careful ? raise_carefully(pass, x, (int)exponent[0]) : raise_to(pass, x, n);  \
    }

POWER_KERNEL(whole_power, (int)exponent[0])

// The common exponents, and one less for their gradients, are worth code without a loop.
#define EACH_COMMON(APPLY) APPLY(4) APPLY(5) APPLY(6) APPLY(7) APPLY(8) APPLY(11) APPLY(12)
#define DEFINE(n) POWER_KERNEL(whole_power_##n, n)
#define PICK(n) load_lane(inputs->in[1]) == n ? &whole_power_##n##_kernel:

EACH_COMMON(DEFINE)

SPECIALIZER(whole_power) { return EACH_COMMON(PICK) NULL; }
