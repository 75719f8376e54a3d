// How a formula deals with unusual input and reports errors.
//
// A formula is written once and compiled twice. In the quick pass `rarely` is always false and
// only collects its masks, so the code is free of branches and several vectors can be in flight.
// Wherever a lane was flagged, the group is done again in the careful pass, where `rarely` tests.
//
// Two rules keep an element's bits independent of its neighbours:
//  - a rare branch changes only the lanes of the mask that it was entered on;
//  - the code outside rare branches terminates and stays in bounds on any input.
#pragma once

#include "../simd/simd.h"

typedef struct {
    bool careful;
    bool broad;   // a second quick pass, for the few formulas that ask for one
    bool chained; // a careful pass whose result the next step waits for
    mask unusual, laborious;
    mask poles;
    uf_status status;
} uf_pass;

// Sends these lanes to the careful pass.
INLINE void flag(uf_pass *pass, mask lanes) { pass->unusual |= lanes; }

INLINE bool rarely(uf_pass *pass, mask lanes) {
    if (pass->careful)
        return v_any(lanes);
    flag(pass, lanes);
    return false;
}

// Like `rarely`, but always true in the careful pass: for a few selects, which cost less than a
// mispredicted branch.
INLINE bool carefully(uf_pass *pass, mask lanes) {
    flag(pass, lanes);
    return pass->careful;
}

// For a short cut through the careful pass, which must give the bits of the long way.
INLINE bool wholly(uf_pass *pass, mask lanes) { return pass->careful && UNLIKELY(!v_any(~lanes)); }

// The same in a SKIPPING kernel, whose quick pass gives up a group with no laborious lane.
INLINE bool none_of(uf_pass *pass, mask laborious) {
    pass->laborious |= laborious;
    return wholly(pass, ~laborious);
}

// Reports what the result cannot show: underflow, and the errors of integers.
INLINE void report(uf_pass *pass, mask lanes, uf_status status) {
    if (rarely(pass, lanes))
        pass->status |= status;
}

// An infinite result in these lanes is exact, so it counts as a division by zero and not as an
// overflow. Costs nothing in the quick pass.
INLINE void mark_poles(uf_pass *pass, mask lanes) { pass->poles |= lanes; }
