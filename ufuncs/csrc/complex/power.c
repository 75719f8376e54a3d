// dtypes: complex
// The magnitude, the square root and the power.
#define APPROXIMATING true
#include "define.h"

#include "arithmetic.h"
#include "exponential.h"

COMPLEX_KERNEL(absolute, DERIVED_ERRORS, 2, AS_COMPLEX, AS_COMPLEX, AS_REAL, x) {
    const mask flagged = pass->unusual;
    const vec length = distance(pass, x.re, x.im);
    // Zeros and NaNs are common in data, and come out right as they are.
    pass->unusual = flagged | c_isinf(x) | (pass->unusual & (c_size(x) > 0));
    return (cvec){.re = length};
}

// The larger part is sqrt((|x| + |re|) / 2), in which nothing cancels. The other follows from it.
ANALYTIC(sqrt, 2, x) {
    const uf_radius radius = radius_of(pass, x.re, x.im);
    vec larger = v_sqrt((v_sqrt(radius.squared) + v_abs(x.re) * radius.scale) * (lane)0.5);
    if (pass->careful)
        larger = v_select(c_isinf(x), v_splat(INFINITY), larger * v_sqrt(radius.unscale));
    vec other = v_abs(x.im) / (larger + larger);
    if (pass->careful)
        other = v_select(v_isinf(x.im), larger, v_drop(c_iszero(x), other));
    v_swap(x.re < 0, &larger, &other);
    return (cvec){larger, v_with_sign_bit(v_abs(other), x.im)};
}

// As in NumPy, these exponents are multiplied out, so that 1j ** 2 is exactly -1.
INLINE mask is_small_whole(cvec w) {
    return (w.im == 0) & (v_abs(w.re) < 100) & ((w.re + ROUNDER) - ROUNDER == w.re);
}

// For these exponents NumPy's product starts from 1 + 0j. That sets the sign of a zero part, and so
// the side of any branch cut that the result meets later.
INLINE mask starts_from_one(vec n) { return (n < 0) | (n > 3); }

// z ** n by squaring.
INLINE cvec multiplied_out(uf_pass *pass, cvec z, unsigned n, bool from_one) {
    if (n == 0)
        return c_splat(1, 0);
    for (; n % 2 == 0; n /= 2)
        z = product(pass, z, z);
    cvec result = from_one ? product(pass, c_splat(1, 0), z) : z;
    while (n /= 2) {
        z = product(pass, z, z);
        if (n % 2)
            result = product(pass, result, z);
    }
    return result;
}

// z ** |n| for a small whole n. Unless all lanes are `alike`, each takes its own steps of the
// above.
INLINE cvec repeated_product(uf_pass *pass, cvec z, vec n, bool alike) {
    if (alike)
        return multiplied_out(pass, z, (unsigned)LIBM(fabs)(n[0]), starts_from_one(n)[0]);
    cvec result = c_splat(1, 0);
    mask started = starts_from_one(n);
    for (bits left = (bits)(v_abs(n) + ALL_WHOLE) & 127;; z = product(pass, z, z)) {
        const mask takes = ~v_is_even(left);
        result = c_select(takes, c_select(started, product(pass, result, z), z), result);
        started |= takes;
        if (!v_any((left >>= 1) != 0))
            return result;
    }
}

#define SAFE_SIZE (1 / (SMALLEST_NORMAL * ALL_WHOLE))

// Where the product leaves the safe range, z is brought near 1 and the result is scaled back.
INLINE cvec whole_power_of(uf_pass *pass, cvec z, vec n, bool alike) {
    cvec result = repeated_product(pass, z, n, alike);
    mask extreme = v_outside(c_size(result), 1 / SAFE_SIZE, SAFE_SIZE);
    const bool rescales =
        carefully(pass, extreme) && v_any(extreme &= c_isfinite(z) & ~c_iszero(z));
    vec octaves = {0};
    if (rescales) {
        octaves = split_finite(v_max(v_abs(z.re), v_abs(z.im))).count;
        const cvec near_one = scaled(z, v_splat(1), -octaves);
        result = c_select(extreme, repeated_product(pass, near_one, n, alike), result);
    }
    if (alike ? n[0] < 0 : v_any(n < 0))
        result = c_select(n < 0, quotient(pass, c_splat(1, 0), result), result);
    if (rescales) {
        result = c_select(extreme, scaled(result, v_splat(1), octaves * n), result);
        report(pass, extreme & (c_size(result) < SMALLEST_NORMAL), UF_UNDERFLOW);
    }
    return result;
}

// C99 leaves the powers of zero open, and these are NumPy's.
INLINE cvec with_powers_of_zero(uf_pass *pass, cvec z, cvec w, cvec usual) {
    if (!pass->careful)
        return usual;
    pass->poles = (mask){0};
    const vec zero_or_nan = v_drop(w.re > 0, v_splat(NAN));
    return c_select(c_iszero(z) & ~c_iszero(w), (cvec){zero_or_nan, zero_or_nan}, usual);
}

ANALYTIC(power, 1, x1, x2) {
    const mask whole = is_small_whole(x2);
    cvec result = x1;
    if (!wholly(pass, whole)) {
        const cvec exponent = pass->careful ? c_keep(~whole, x2) : x2;
        result = exponential(pass, product(pass, exponent, plain_logarithm(pass, x1)));
    }
    if (rarely(pass, whole))
        result = c_select(whole, whole_power_of(pass, x1, v_keep(whole, x2.re), false), result);
    return with_powers_of_zero(pass, x1, x2, result);
}
COMPLEX_METHODS(power, IN_ORDER);

ANALYTIC(whole_power, 2, x1, x2) {
    return with_powers_of_zero(pass, x1, x2, whole_power_of(pass, x1, x2.re, true));
}

SPECIALIZER(power) {
    return is_scalar(inputs, 1) && is_small_whole(load_item(AS_COMPLEX, inputs->in[1]))[0]
               ? &whole_power_kernel
               : NULL;
}
