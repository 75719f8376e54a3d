// dtypes: floats
// softmax, log_softmax, logsumexp, cross_entropy and their gradients.
//
// The usual exp(x - peak) rounds the difference, by up to 50 ULP of the result, and many equal
// values would pass that on to the sum. Here exp(x) itself is reduced, and only its exponent is
// moved, by a whole number that puts the row's peak at about 2**LIFT. That high, every term that
// matters is a normal number, and only the last multiplication can underflow.
//
// A gradient's formula cancels at an element whose probability is nearly 1. So such a dominant
// element is parted from the others of its row, which may take its tile further sweeps.
#include "../../math/exp.h"
#include "../../math/log.h"
#include "../../simd/choices.h"

typedef struct {
    vec peak;
    vec shift;   // the peak if that is too far out to reduce; the differences are then exact
    vec floor;   // where the exponential becomes exactly 0
    vec rounder; // which moves the exponent
    extended reciprocal; // of the sum of the exponentials
    union {
        vec logarithm; // of the sum of exp(x - peak)
        vec pivot;     // the dominant element's g, or 0
        vec labelled;  // the logit that the label names
        vec remainder; // 1 less the dominant element's probability
    };
    vec upstream;  // what a gradient needs of g
    vec dominance; // only that element's exponential is above it; NO_DOMINANT if none can be
    vec other_gs;  // the sum of g without the dominant element's
} row;

#include "define.h"

#define LIFT BY_DTYPE(64, 128)
#define LIFTED_ONE BY_DTYPE(0x1p64f, 0x1p128)
#define FAR_OUT 2048
#define MANY_LOGITS 128
#define FEW_LOGITS 12
#define NO_DOMINANT v_splat(INFINITY)
#define DOMINANT 0.5625f // a probability that no rounding gives to two elements

INLINE vec lifted_exp(const row *r, vec x) {
    exp_reduced reduced = exp_reduce_moved(v_max(r->floor, x - r->shift), r->rounder);
    return exp_near_zero(reduced.r, EXP_ACCURATE, 1) * (vec)reduced.exponent;
}

// With both parts of the reciprocal, a lone term gives exactly 1.
INLINE vec probability(const row *r, vec exponential) {
    return v_fma(exponential, r->reciprocal.hi, exponential * r->reciprocal.lo);
}

SWEEP(peaks, .reads = X, .sums = {LARGEST_TERM}, .cost = 1) { e->term[0] = e->x; }

// Returns whether a peak is infinite, and in that case has classified the rows.
static bool find_peaks(tile *t, row rows[]) {
    run_sweep(t, &peaks, ANY_ROWS);
    mask infinite = {0};
    EACH_VECTOR(v, t) {
        row *r = &rows[v];
        r->peak = t->sums[v].of[0].hi;
        mask near = v_abs(r->peak) < FAR_OUT;
        r->shift = v_keep(~near, r->peak);
        vec lowest = exp_reduce(v_keep(near, r->peak)).n - (EXPONENT_BIAS + LIFT);
        r->floor = lowest * LN2_HI;
        r->rounder = ROUNDER - lowest;
        infinite |= v_isinf(r->peak);
    }
    if (!v_any(infinite))
        return false;
    classify_rows(t, X);
    return true;
}

// An infinite peak makes its whole row NaN, which is an error unless it held a NaN already.
static void find_finite_peaks(tile *t, row rows[]) {
    if (!find_peaks(t, rows))
        return;
    EACH_VECTOR(v, t) {
        if (v_any(v_isinf(rows[v].peak) & (t->sums[v].of[0].hi != HAS_NAN)))
            t->status |= UF_INVALID;
    }
}

INLINE extended reciprocal_of(extended sum) {
    vec hi = 1 / sum.hi, missed = v_fma(-sum.lo, hi, v_fma(-sum.hi, hi, v_splat(1)));
    return (extended){hi, hi * missed};
}

// Runs a sweep that keeps the exponentials, and has their sum first.
static void find_reciprocals(tile *t, row rows[], const sweep *summing) {
    find_finite_peaks(t, rows);
    run_sweep(t, summing, rows);
    EACH_VECTOR(v, t) {
        extended sum = ordered_sum(t->sums[v].of[0].hi, t->sums[v].of[0].lo);
        rows[v].reciprocal = reciprocal_of(sum);
        rows[v].dominance = DOMINANT * sum.hi;
    }
}

SWEEP(exponentials, .reads = X, .prefetches = X | G, .keeps = true, .sums = {SUMMED}, .cost = 6) {
    e->term[0] = e->out = lifted_exp(r, e->x);
}

SWEEP(probabilities, .reads = OUT, .after = &exponentials, .finishes = true, .cost = 2) {
    e->out = probability(r, e->out);
}

ROW_GUFUNC(softmax, 0.1, READS_FIRST, UF_X, UF_OUT) {
    row rows[MOST_VECTORS];
    find_reciprocals(t, rows, &exponentials);
    run_sweep(t, &probabilities, rows);
}

// The peak is left out of the sum, where it would swallow a tiny remainder.
SWEEP(remainders, .reads = X, .prefetches = X | OUT, .sums = {SUMMED, COUNTED}, .cost = 6) {
    mask at_peak = e->x == r->peak;
    e->term[0] = v_drop(at_peak, lifted_exp(r, e->x));
    e->term[1] = v_keep(at_peak, v_splat(1));
}

// The logarithm is NaN for an infinite peak too.
static void find_logarithms(tile *t, row rows[]) {
    run_sweep(t, &remainders, rows);
    EACH_VECTOR(v, t) {
        const extended *sums = t->sums[v].of;
        vec rest = rounded(sums[0]) / lifted_exp(&rows[v], rows[v].peak);
        rows[v].logarithm = log1p_normal(rest + (rounded(sums[1]) - 1));
    }
}

SWEEP(log_probabilities, .reads = X, .finishes = true, .cost = 2) {
    e->out = (e->x - r->peak) - r->logarithm;
}

ROW_GUFUNC(log_softmax, 0.1, READS_FIRST, UF_X, UF_OUT) {
    row rows[MOST_VECTORS];
    find_finite_peaks(t, rows);
    find_logarithms(t, rows);
    // In a row of NaN, the difference from the peak has nothing to report.
    EACH_VECTOR(v, t)
        rows[v].peak = v_select(v_isnan(rows[v].logarithm), rows[v].logarithm, rows[v].peak);
    run_sweep(t, &log_probabilities, rows);
}

static void store_row_results(tile *t, const vec results[]) {
    uf_swap_flags(0);
    stage_out(row_values(t, UF_ROW_OUT), (const char *)results, 0);
    t->status |= uf_get_flags() & UF_OVERFLOW; // of float16
}

ROW_GUFUNC(logsumexp, 0.08, READS_FIRST, UF_X, UF_ROW_OUT) {
    row rows[MOST_VECTORS];
    mask is_peak[MOST_VECTORS];
    vec results[MOST_VECTORS];
    find_peaks(t, rows);
    EACH_VECTOR(v, t)
        is_peak[v] = v_isinf(rows[v].peak) & (t->sums[v].of[0].hi != HAS_NAN);
    find_logarithms(t, rows);
    EACH_VECTOR(v, t)
        results[v] = rows[v].peak + v_keep(~is_peak[v], rows[v].logarithm);
    store_row_results(t, results);
}

ROW_GUFUNC(cross_entropy, 0.08, READS_FIRST, UF_X, UF_LABEL, UF_ROW_OUT) {
    row rows[MOST_VECTORS];
    size_t labels[MOST_ROWS];
    vec results[MOST_VECTORS];
    if (!read_labels(t, labels))
        return;
    find_finite_peaks(t, rows);
    pick_labelled(t, labels, results);
    find_logarithms(t, rows);
    mask overflowed = {0};
    EACH_VECTOR(v, t) {
        const vec labelled = results[v];
        results[v] = (rows[v].peak - labelled) + rows[v].logarithm;
        overflowed |= v_isinf(results[v]) & v_isfinite(labelled);
    }
    t->status |= v_any(overflowed) ? UF_OVERFLOW : 0;
    store_row_results(t, results);
}

static void check_upstream(tile *t, const row rows[]) {
    vec totals[MOST_VECTORS];
    EACH_VECTOR(v, t)
        totals[v] = rows[v].upstream;
    report_origins(t, X | G, totals);
}

// Returns whether any row may have one. In a tile of short rows, some nearly always do.
static bool find_dominants(const tile *t, row rows[]) {
    if (t->length < FEW_LOGITS && t->rows > 1)
        return true;
    mask found = {0};
    EACH_VECTOR(v, t) {
        const mask dominates = lifted_exp(&rows[v], rows[v].peak) > rows[v].dominance;
        rows[v].dominance = v_select(dominates, rows[v].dominance, NO_DOMINANT);
        found |= dominates;
    }
    return v_any(found);
}

SWEEP(dominant_g, .reads = G | OUT, .after = &exponentials, .sums = {COUNTED}, .cost = 2) {
    e->term[0] = v_keep(e->out > r->dominance, e->g);
}

// Adding a constant to g changes nothing. This one takes the dominant element out of the mean.
INLINE void find_pivots(tile *t, row rows[], bool dominated) {
    if (dominated)
        run_sweep(t, &dominant_g, rows);
    EACH_VECTOR(v, t) {
        const vec g = dominated ? t->sums[v].of[0].hi : v_splat(0);
        rows[v].pivot = v_keep(v_isfinite(g), g);
    }
}

SWEEP(mean_of_g, .reads = G | OUT, .after = &exponentials, .sums = {PRODUCTS}, .cost = 2) {
    e->term[0] = probability(r, e->out);
    e->times[0] = e->g - r->pivot;
}

SWEEP(exponentials_times_g, .reads = X | G, .prefetches = X | G, .keeps = true,
      .sums = {SUMMED, PRODUCTS}, .cost = 7) {
    exponentials_formula(r, e);
    e->term[1] = e->out * (1 / LIFTED_ONE);
    e->times[1] = e->g;
}

// The mean of g under the probabilities.
static void find_means(tile *t, row rows[]) {
    find_reciprocals(t, rows, &exponentials);
    find_pivots(t, rows, find_dominants(t, rows));
    run_sweep(t, &mean_of_g, rows);
    EACH_VECTOR(v, t)
        rows[v].upstream = rounded(t->sums[v].of[0]);
    check_upstream(t, rows);
}

// Among many elements a dominant one is rare, so there the mean is summed on the way, and takes
// sweeps of its own only for a dominant one or an overflow.
static void find_means_on_the_way(tile *t, row rows[]) {
    find_reciprocals(t, rows, &exponentials_times_g);
    const bool dominated = find_dominants(t, rows);
    mask found[MOST_VECTORS], missing = {0};
    EACH_VECTOR(v, t) {
        row *r = &rows[v];
        r->pivot = v_splat(0);
        r->upstream = probability(r, v_splat(LIFTED_ONE)) * rounded(t->sums[v].of[1]);
        found[v] = v_isfinite(r->upstream) & (r->dominance == NO_DOMINANT);
        missing |= ~found[v];
    }
    if (!v_any(missing))
        return;
    find_pivots(t, rows, dominated);
    run_sweep(t, &mean_of_g, rows);
    EACH_VECTOR(v, t)
        rows[v].upstream = v_select(found[v], rows[v].upstream, rounded(t->sums[v].of[0]));
    check_upstream(t, rows);
}

SWEEP(softmax_slopes, .reads = G | OUT, .after = &exponentials, .finishes = true, .cost = 2) {
    e->out = probability(r, e->out) * ((e->g - r->pivot) - r->upstream);
}

ROW_GUFUNC(softmax_grad, 0.13, REREADS, UF_G, UF_X, UF_OUT) {
    row rows[MOST_VECTORS];
    t->length < MANY_LOGITS ? find_means(t, rows) : find_means_on_the_way(t, rows);
    run_sweep(t, &softmax_slopes, rows);
}

// The sum of g is not divided by the length, so even its groups may not round.
SWEEP(exponentials_and_g, .reads = X | G, .prefetches = X | G, .keeps = true,
      .sums = {SUMMED, SUMMED_EXACTLY}, .cost = 8) {
    exponentials_formula(r, e);
    e->term[1] = e->g;
}

SWEEP(others, .reads = G | OUT, .after = &exponentials, .sums = {SUMMED, SUMMED_EXACTLY},
      .cost = 4) {
    const mask other = ~(e->out > r->dominance);
    e->term[0] = v_keep(other, e->out);
    e->term[1] = v_keep(other, e->g);
}

static void find_remainders(tile *t, row rows[]) {
    if (!find_dominants(t, rows)) {
        EACH_VECTOR(v, t)
            rows[v].remainder = rows[v].other_gs = v_splat(1);
        return;
    }
    run_sweep(t, &others, rows);
    EACH_VECTOR(v, t) {
        row *r = &rows[v];
        r->remainder = probability(r, rounded(t->sums[v].of[0]));
        r->other_gs = rounded(t->sums[v].of[1]);
        // Infinities and NaN spread as the plain formula has them.
        r->dominance = v_select(v_isfinite(r->upstream), r->dominance, NO_DOMINANT);
    }
}

// At the dominant element, g - p * sum(g) is g * (1 - p) - p * other_gs.
SWEEP(log_softmax_slopes, .reads = G | OUT, .after = &exponentials, .finishes = true, .cost = 2) {
    const mask dominant = (mask)e->out > (mask)r->dominance; // as floats, a NaN would raise a flag
    e->out = v_fma(probability(r, e->out), -v_select(dominant, r->other_gs, r->upstream),
                   e->g * v_select(dominant, r->remainder, v_splat(1)));
}

ROW_GUFUNC(log_softmax_grad, 0.13, REREADS, UF_G, UF_X, UF_OUT) {
    row rows[MOST_VECTORS];
    find_reciprocals(t, rows, &exponentials_and_g);
    EACH_VECTOR(v, t)
        rows[v].upstream = rounded(t->sums[v].of[1]);
    check_upstream(t, rows);
    find_remainders(t, rows);
    run_sweep(t, &log_softmax_slopes, rows);
}

SWEEP(logsumexp_slopes, .reads = OUT, .after = &exponentials, .finishes = true, .cost = 2) {
    e->out = probability(r, e->out) * r->upstream;
}

ROW_GUFUNC(logsumexp_grad, 0.1, READS_FIRST, UF_ROW_G, UF_X, UF_OUT) {
    row rows[MOST_VECTORS];
    vec g[MOST_VECTORS];
    stage_in((char *)g, 0, row_values(t, UF_ROW_G));
    find_reciprocals(t, rows, &exponentials);
    EACH_VECTOR(v, t)
        rows[v].upstream = g[v];
    run_sweep(t, &logsumexp_slopes, rows);
}

// The labelled logit is left out of the sum, and so are its equals, which are counted.
SWEEP(rivals, .reads = X, .prefetches = X, .keeps = true, .sums = {SUMMED, COUNTED}, .cost = 7) {
    const mask equal = e->x == r->labelled;
    e->out = lifted_exp(r, e->x);
    e->term[0] = v_drop(equal, e->out);
    e->term[1] = v_keep(equal, v_splat(1));
}

// g times each probability, and at the label -g times the sum of the others', which cannot cancel.
ROW_GUFUNC(cross_entropy_grad, 0.11, READS_FIRST, UF_ROW_G, UF_X, UF_LABEL, UF_OUT) {
    row rows[MOST_VECTORS];
    size_t labels[MOST_ROWS];
    vec g[MOST_VECTORS], at_label[MOST_VECTORS];
    if (!read_labels(t, labels))
        return;
    stage_in((char *)g, 0, row_values(t, UF_ROW_G));
    find_finite_peaks(t, rows);
    pick_labelled(t, labels, at_label);
    EACH_VECTOR(v, t)
        rows[v].labelled = at_label[v];
    run_sweep(t, &rivals, rows);
    EACH_VECTOR(v, t) {
        row *r = &rows[v];
        const vec own = lifted_exp(r, r->labelled), equals = rounded(t->sums[v].of[1]) - 1;
        const extended others = add_sums(SUMMED, t->sums[v].of[0], exact_product(equals, own));
        const extended sum = add_term(SUMMED, others, own);
        r->reciprocal = reciprocal_of(ordered_sum(sum.hi, sum.lo));
        r->upstream = g[v];
        at_label[v] = probability(r, rounded(others)) * -g[v];
    }
    run_sweep(t, &logsumexp_slopes, rows);
    put_labelled(t, labels, at_label);
}
