// dtypes: floats
// Powers. An element's bits may not depend on the exponent being a scalar, so the general kernels
// also take the short way wherever an exponent has one.
#define APPROXIMATING true
#include "define.h"

#include "../math/power.h"
#include "../math/short_power.h"

INLINE vec with_underflow(uf_pass *pass, vec x, vec y, vec result) {
    report(pass, (v_abs(result) < SMALLEST_NORMAL) & (x != 0) & v_isfinite(x) & v_isfinite(y),
           UF_UNDERFLOW);
    return result;
}

// For what polynomials and probabilities bring: small whole exponents, and bases of zero or less.
INLINE vec broad_power(uf_pass *pass, vec x, vec y) {
    uf_pass magnitudes = {.careful = false};
    vec size =
        power_normal(&magnitudes, log_of_normal_base(&magnitudes, v_abs(x)), y, EXP_NORMAL_LIMIT);
    mask vanishes = (x == 0) & (y >= 0), products = takes_products(y);
    flag(pass, (magnitudes.unusual & ~vanishes) | ((x < 0) & ~is_whole(y)));
    flag(pass, may_be_short(y) & (y < 2) & ~products);
    return v_select(products, with_further_factors(v_select(y == 0, v_splat(1), x), x, y),
                    v_flip_sign(v_drop(vanishes, size), v_keep(is_odd(y), x)));
}

// Every variant shares these for its careful pass.
#define OUT_OF_LINE static __attribute__((noinline))

OUT_OF_LINE vec careful_power(uf_pass *pass, vec x, vec y) {
    mask short_lanes = is_short(y), missing = v_unordered(x, y) & (x != 1);
    vec result = x + y;
    mark_poles(pass, x == 0);
    if (v_any(~(short_lanes | missing | is_limit(x, y))))
        result = v_select(missing, result, power_anywhere(pass, x, y));
    else
        result = v_select(missing, result, power_limit(x, y));
    if (v_any(short_lanes))
        result = v_select(short_lanes, short_powers(x, y), result);
    return with_underflow(pass, x, y, result);
}

// In a chain only the latency counts, and branches take the rare cases out of that.
OUT_OF_LINE vec chained_power(uf_pass *pass, vec x, vec y) {
    uf_pass quick = {.unusual = may_be_short(y)};
    if (v_any(quick.unusual | v_outside(x, SMALLEST_NORMAL, INFINITY)))
        return careful_power(pass, x, y);
    vec result = power_normal(&quick, log_of_normal_base(&quick, x), y, EXP_NORMAL_LIMIT);
    return v_any(quick.unusual) ? careful_power(pass, x, y) : result;
}

OUT_OF_LINE vec careful_base_slope(uf_pass *pass, vec x, vec y) {
    vec slope = base_slope_anywhere(pass, x, y);
    if (v_any(may_be_short(y))) {
#define TAKE_SHORT_SLOPE(name, exponent)                                                           \
    slope = v_select(y == (lane)exponent, short_power_slope(x, exponent), slope);
        EACH_SHORT_EXPONENT(TAKE_SHORT_SLOPE)
    }
    return slope;
}

OUT_OF_LINE vec careful_exponent_slope(uf_pass *pass, vec x, vec y) {
    return exponent_slope_anywhere(pass, x, y);
}

// A scalar base comes with its logarithm, so the general kernels are these after taking it.
VARIANT(power_of_scalar, 4, 0xd, x1, x2, log_hi, log_lo) {
    vec result = power_normal(pass, (extended){log_hi, log_lo}, x2, EXP_NORMAL_LIMIT);
    if (!pass->careful) {
        flag(pass, may_be_short(x2));
        return result;
    }
    if (v_any(pass->unusual))
        return careful_power(pass, x1, x2);
    // Whole exponents often bring a vector here for nothing but the short ways.
    return v_select(is_short(x2), short_powers(x1, x2), result);
}

VARIANT(base_slope_of_scalar, 4, 0x1a, g, x1, x2, log_hi, log_lo) {
    if (carefully(pass, may_be_short(x2)))
        return g * careful_base_slope(pass, x1, x2);
    return g * base_slope_normal(pass, x1, (extended){log_hi, log_lo}, x2);
}

VARIANT(exponent_slope_of_scalar, 4, 0x1a, g, x1, x2, log_hi, log_lo) {
    if (pass->careful)
        return g * careful_exponent_slope(pass, x1, x2);
    return g * exponent_slope_normal(pass, (extended){log_hi, log_lo}, x2);
}

BROADENING(power, 4, x1, x2) {
    // A chain of powers soon overflows or vanishes, and then stays at one of the two.
    if (pass->chained && wholly(pass, (((bits)x1 == 0) | (x1 == INFINITY)) & (v_abs(x2) > 0))) {
        mark_poles(pass, x1 == 0);
        return limit_magnitude(x1, x2);
    }
    if (pass->careful)
        return pass->chained ? chained_power(pass, x1, x2) : careful_power(pass, x1, x2);
    if (pass->broad)
        return broad_power(pass, x1, x2);
    extended log = log_of_normal_base(pass, x1);
    return op_power_of_scalar(pass, x1, x2, log.hi, log.lo);
}
ORDERED_METHODS(power);

CHECKED(power_grad_x1, 4, g, x1, x2) {
    extended log = log_of_normal_base(pass, x1);
    return op_base_slope_of_scalar(pass, g, x1, x2, log.hi, log.lo);
}

CHECKED(power_grad_x2, 4, g, x1, x2) {
    extended log = log_of_normal_base(pass, x1);
    return op_exponent_slope_of_scalar(pass, g, x1, x2, log.hi, log.lo);
}

// Under a scalar exponent, a negative base stays in the quick pass: it loses its sign if the
// exponent is whole, and the result takes the sign back if the exponent is odd.
VARIANT(power_to_scalar, 4, 0xe, x1, x2, dropped_sign, odd) {
    if (pass->careful)
        return careful_power(pass, x1, x2);
    extended log = log_of_normal_base(pass, (vec)((bits)x1 & ~(bits)dropped_sign));
    return (vec)((bits)power_normal(pass, log, x2, EXP_NORMAL_LIMIT) | ((bits)x1 & (bits)odd));
}

VARIANT(base_slope_to_scalar, 4, 0x1c, g, x1, x2, dropped_sign, odd) {
    if (pass->careful)
        return g * careful_base_slope(pass, x1, x2);
    extended log = log_of_normal_base(pass, (vec)((bits)x1 & ~(bits)dropped_sign));
    return g * base_slope_normal(pass, (vec)((bits)x1 & ~(bits)odd), log, x2);
}

// Only what has an error to report leaves the quick pass, since the careful one is no better.
INLINE vec reported_short_power(uf_pass *pass, vec x, lane y) {
    vec result = short_power(x, y);
    mask ordinary =
        ~v_outside(v_abs(x), y < 0 ? 0 : BY_DTYPE(FLT_TRUE_MIN, DBL_TRUE_MIN), INFINITY);
    mark_poles(pass, x == 0);
    if (DIVIDES_BY_ROUNDED(y))
        result = v_select(is_near_one(x), binomial_series(x, v_splat(y)), result);
    if (carefully(pass, ordinary & v_outside(v_abs(result), SMALLEST_NORMAL, INFINITY)))
        return with_underflow(pass, x, v_splat(y), result);
    return result;
}

#define SHORT_VARIANTS(name, exponent)                                                             \
    FUNCTION(power_##name, 4, x1) { return reported_short_power(pass, x1, exponent); }             \
    VARIANT(base_slope_##name, 4, 0x4, g, x1, x2) {                                                \
        mark_poles(pass, x1 == 0);                                                                 \
        return g * short_power_slope(x1, exponent);                                                \
    }
EACH_SHORT_EXPONENT(SHORT_VARIANTS)

// In these two, `base` is the position of x1 among the inputs.
static const uf_kernel *with_logarithm(uf_inputs *inputs, int base, const uf_kernel *variant) {
    uf_pass pass = {.careful = false};
    if (!is_scalar(inputs, base) || !rounds_to_nearest())
        return NULL;
    extended log = log_of_normal_base(&pass, load_one(inputs->in[base]));
    if (v_any(pass.unusual))
        return NULL;
    set_scalar(inputs, base + 2, log.hi[0]);
    set_scalar(inputs, base + 3, log.lo[0]);
    return variant;
}

static const uf_kernel *with_signs(uf_inputs *inputs, int base, const uf_kernel *variant) {
    vec exponent = load_one(inputs->in[base + 1]);
    set_scalar(inputs, base + 2, v_keep(is_whole(exponent), v_splat(-0.0))[0]);
    set_scalar(inputs, base + 3, v_keep(is_odd(exponent), v_splat(-0.0))[0]);
    return variant;
}

SPECIALIZER(power) {
    if (!is_scalar(inputs, 1))
        return with_logarithm(inputs, 0, &power_of_scalar_kernel);
#define PICK_POWER(name, exponent)                                                                 \
    if (load_lane(inputs->in[1]) == exponent)                                                      \
        return &power_##name##_kernel;
    EACH_SHORT_EXPONENT(PICK_POWER)
    return with_signs(inputs, 0, &power_to_scalar_kernel);
}

SPECIALIZER(power_grad_x1) {
    if (!is_scalar(inputs, 2))
        return with_logarithm(inputs, 1, &base_slope_of_scalar_kernel);
#define PICK_SLOPE(name, exponent)                                                                 \
    if (load_lane(inputs->in[2]) == exponent)                                                      \
        return &base_slope_##name##_kernel;
    EACH_SHORT_EXPONENT(PICK_SLOPE)
    return with_signs(inputs, 1, &base_slope_to_scalar_kernel);
}

SPECIALIZER(power_grad_x2) { return with_logarithm(inputs, 1, &exponent_slope_of_scalar_kernel); }

ALIAS(float_power_grad_x1, power_grad_x1);
ALIAS(float_power_grad_x2, power_grad_x2);
