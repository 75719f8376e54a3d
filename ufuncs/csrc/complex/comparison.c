// dtypes: complex
// Equality, the predicates that classify a number, and choosing by one.
#include "define.h"

QUESTION(equal, x1, x2) { return answer((x1.re == x2.re) & (x1.im == x2.im)); }
QUESTION(not_equal, x1, x2) { return answer((x1.re != x2.re) | (x1.im != x2.im)); }
QUESTION(isnan, x) { return answer(c_isnan(x)); }
QUESTION(isinf, x) { return answer(c_isinf(x)); }
QUESTION(isfinite, x) { return answer(c_isfinite(x)); }

COMPLEX_KERNEL(where, NO_ERRORS, 2, AS_BOOL, AS_PAIRS, AS_PAIRS, condition, x, y) {
    return (cvec){v_select((mask)v_join(condition.re, condition.re, 0), x.re, y.re),
                  v_select((mask)v_join(condition.re, condition.re, 1), x.im, y.im)};
}
