// dtypes: bool integers floats
// Comparisons, and the predicates that classify a number.
#include "define.h"

PREDICATE(greater, x1, x2) { return x1 > x2; }
PREDICATE(greater_equal, x1, x2) { return x1 >= x2; }
PREDICATE(less, x1, x2) { return x1 < x2; }
PREDICATE(less_equal, x1, x2) { return x1 <= x2; }
PREDICATE(equal, x1, x2) { return x1 == x2; }
PREDICATE(not_equal, x1, x2) { return x1 != x2; }

#if UF_INTEGER && UF_BITS == 64

// x1 has this dtype and x2 the other signedness. They compare as usual unless a top bit is set,
// and then the unsigned one is the larger.
#define MIXED(name, op)                                                                            \
    PREDICATE(name##_mixed, x1, x2) {                                                              \
        mask apart = (mask)(x1 | x2) < 0, usual = (mask)x1 op(mask) x2;                            \
        return UF_UNSIGNED op UF_SIGNED ? usual | apart : usual & ~apart;                          \
    }

MIXED(greater, >)
MIXED(greater_equal, >=)
MIXED(less, <)
MIXED(less_equal, <=)
MIXED(equal, ==)
MIXED(not_equal, !=)

// Whether float64 cannot hold it: its highest and lowest set bits lie too far apart.
PREDICATE(rounds_as_float, x) {
    const bits magnitude = v_magnitude(x);
    return magnitude >> 53 > (magnitude & -magnitude) - 1;
}

#endif

#if UF_FLOAT

PREDICATE(isnan, x) { return v_isnan(x); }
PREDICATE(isinf, x) { return v_isinf(x); }
PREDICATE(isfinite, x) { return v_isfinite(x); }
PREDICATE(signbit, x) { return v_signbit(x); }

#else

PREDICATE(isnan, x) { return (mask){0}; }
ALIAS(isinf, isnan);
PREDICATE(isfinite, x) { return ~(mask){0}; }

#endif
