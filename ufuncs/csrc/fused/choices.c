// dtypes: floats
// `where` on a comparison, in one kernel, which spares packing the mask into bools and back.
#include "../ops/define.h"

QUIET(where_less, x1, x2, yes, no) { return v_select(x1 < x2, yes, no); }
QUIET(where_less_equal, x1, x2, yes, no) { return v_select(x1 <= x2, yes, no); }
QUIET(where_equal, x1, x2, yes, no) { return v_select(x1 == x2, yes, no); }
