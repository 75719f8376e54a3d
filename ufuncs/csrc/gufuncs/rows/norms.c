// dtypes: floats
// layer_norm, rms_norm and their gradients.
//
// The mean is found to twice the precision before anything is squared, so that each deviation is
// accurate however large the mean. A row whose squares leave the range is done again, scaled.
// A long row is spared one sweep, by squaring its deviations from a guess at the mean.
#include "../../math/extended.h"
#include "../../simd/exponents.h"

typedef struct {
    vec scale;           // a power of two, by which x is multiplied first
    extended mean;       // of the scaled row; 0 for rms_norm
    vec variance;        // or its mean square
    vec factor;          // from a scaled deviation to a normalised one
    vec offset;          // what the mean's low part adds to that
    vec gain, boost;     // their product, which may be out of range, is factor * scale
    vec mean_h, mean_hz; // for h = g * weight and the normalised z
} row;

#include "define.h"

// Between these, a variance has lost nothing to the limits of the range.
#define TINY BY_DTYPE(0x1p-90f, 0x1p-900)
#define VAST BY_DTYPE(0x1p90f, 0x1p900)

enum { UNCENTRED, CENTRED };

// From the mean's high part.
INLINE vec deviation(const row *r, vec x, bool centred) {
    return centred ? v_fma(x, r->scale, -r->mean.hi) : x * r->scale;
}

INLINE vec normalised(const row *r, vec x, bool centred) {
    const vec d = deviation(r, x, centred);
    return centred ? v_fma(d, r->factor, r->offset) : d * r->factor;
}

SWEEP(totals, .reads = X, .sums = {SUMMED_EXACTLY}, .cost = 3) { e->term[0] = e->x * r->scale; }

SWEEP(layer_squares, .reads = X, .prefetches = OUT, .sums = {PRODUCTS}, .cost = 2) {
    e->term[0] = e->times[0] = deviation(r, e->x, CENTRED);
}

SWEEP(rms_squares, .reads = X, .prefetches = OUT, .sums = {PRODUCTS}, .cost = 2) {
    e->term[0] = e->times[0] = deviation(r, e->x, UNCENTRED);
}

SWEEP(magnitudes, .reads = X, .sums = {LARGEST_TERM}, .cost = 1) { e->term[0] = v_abs(e->x); }

// sum / count - estimate, for a close estimate.
INLINE vec shortfall(extended sum, size_t count, vec estimate) {
    lane hi = (lane)count, lo = (lane)((double)count - hi);
    return v_fma(estimate, v_splat(-lo), v_fma(estimate, v_splat(-hi), sum.hi) + sum.lo) * (1 / hi);
}

// Correcting the high part first gives a constant row deviations of exactly 0.
INLINE extended mean_of(extended sum, size_t count) {
    vec hi = (sum.hi + sum.lo) * (1 / (lane)count);
    hi += shortfall(sum, count, hi);
    return (extended){hi, shortfall(sum, count, hi)};
}

// From the squares about a centre that misses the mean by so much.
INLINE vec variance_of(extended squares, size_t count, vec miss) {
    return v_max(v_splat(0), v_fma(miss, -miss, rounded(squares) / (lane)count));
}

// The mean of some evenly spaced elements, for a vector of rows.
static vec guess_mean(const tile *t, size_t v, vec scale) {
    enum { SAMPLES = 64 };
    region from = row_values(t, UF_X);
    from.data += (ptrdiff_t)(v * LANES) * from.column_stride;
    from.columns = MIN(LANES, t->rows - v * LANES);
    from.lines = SAMPLES;
    from.line_stride = (ptrdiff_t)(t->length / SAMPLES) * t->plan->call->operand[UF_X].step;
    vec samples[SAMPLES], sum = v_splat(0);
    stage_in((char *)samples, UF_WIDTH, from);
    for (int i = 0; i < SAMPLES; i++)
        sum += samples[i] * scale;
    return sum * (1.0f / SAMPLES);
}

SWEEP(totals_and_squares, .reads = X, .sums = {SUMMED_EXACTLY, PRODUCTS}, .cost = 4) {
    totals_formula(r, e);
    e->term[1] = e->times[1] = deviation(r, e->x, CENTRED);
}

// Finds the means and, from the squares about a guess, the variances. Those are NaN where the guess
// was too poor. Returns whether none is.
static bool find_moments_at_once(tile *t, row rows[]) {
    EACH_VECTOR(v, t)
        rows[v].mean.hi = guess_mean(t, v, rows[v].scale);
    run_sweep(t, &totals_and_squares, rows);
    mask all_close = ~(mask){0};
    EACH_VECTOR(v, t) {
        const extended mean = mean_of(t->sums[v].of[0], t->length);
        const vec miss = (mean.hi - rows[v].mean.hi) + mean.lo,
                  variance = variance_of(t->sums[v].of[1], t->length, miss);
        const mask close = 3 * miss * miss < variance;
        rows[v].mean = mean, rows[v].variance = v_select(close, variance, v_splat(NAN));
        all_close &= close;
    }
    return !v_any(~all_close);
}

// Returns whether a variance is tiny, vast or NaN.
static bool find_moments(tile *t, row rows[], bool centred) {
    const bool guessing = centred && t->length >= LONG_ROW;
    if (centred && !guessing) {
        run_sweep(t, &totals, rows);
        EACH_VECTOR(v, t)
            rows[v].mean = mean_of(t->sums[v].of[0], t->length);
    }
    if (!guessing || !find_moments_at_once(t, rows)) {
        run_sweep(t, centred ? &layer_squares : &rms_squares, rows);
        EACH_VECTOR(v, t) {
            row *r = &rows[v];
            // No element is nearer to the mean than its high part, so at most one bit cancels.
            const vec variance =
                variance_of(t->sums[v].of[0], t->length, centred ? r->mean.lo : v_splat(0));
            r->variance =
                guessing ? v_select(v_isnan(r->variance), variance, r->variance) : variance;
        }
    }
    mask extreme = {0};
    EACH_VECTOR(v, t)
        extreme |= v_outside(rows[v].variance, TINY, VAST);
    return v_any(extreme);
}

// Scales the extreme rows to about 1, and returns whether there were any. Those that are constant
// or not finite are as well off without.
static bool rescale(tile *t, row rows[]) {
    run_sweep(t, &magnitudes, rows);
    bool changed = false;
    EACH_VECTOR(v, t) {
        vec largest = t->sums[v].of[0].hi, variance = rows[v].variance;
        mask wanted =
            ((variance < TINY) & (largest > 0) & (largest < (lane)0x1p-8)) |
            (v_not_less(variance, v_splat(VAST)) & (largest > (lane)0x1p8) & v_isfinite(largest));
        if (!v_any(wanted))
            continue;
        changed = true;
        EACH_LANE(i) {
            if (!wanted[i])
                continue;
            // Where eps outweighs the row, it is eps that must stay in range.
            double size = fmax(largest[i],
                               sqrt(fabs(eps_of(t, v * LANES + i))) * BY_DTYPE(0x1p-45, 0x1p-450));
            rows[v].scale[i] =
                (lane)ldexp(1, -MAX(1 - EXPONENT_BIAS, MIN(ilogb(size), EXPONENT_BIAS - 1)));
        }
    }
    return changed;
}

// For a row that is scaled, or whose variance and eps add up to something extreme.
static uf_status find_factor_carefully(row *r, int i, double eps) {
    const double scale = r->scale[i], variance = r->variance[i];
    // With no variance, eps decides alone, and may not survive the scaling.
    const double total = variance == 0 ? eps : variance + eps * scale * scale;
    double factor = 1 / sqrt(total), gain = factor * scale;
    if (variance == 0) {
        gain = factor;
        factor = eps > 0 ? fmin(gain / scale, LARGEST) : gain;
    }
    const bool split = gain > LARGEST && variance != 0;
    r->factor[i] = (lane)factor;
    r->gain[i] = (lane)(split ? factor : gain);
    r->boost[i] = (lane)(split ? scale : 1);
    return total < 0 ? UF_INVALID : total != 0 ? 0 : variance != 0 ? UF_DIVIDE : UF_INVALID;
}

static void find_factors(tile *t, row rows[], bool centred) {
    EACH_VECTOR(v, t)
        rows[v].scale = rows[v].boost = v_splat(1);
    if (find_moments(t, rows, centred)) {
        if (rescale(t, rows))
            find_moments(t, rows, centred);
        vec variances[MOST_VECTORS];
        EACH_VECTOR(v, t)
            variances[v] = rows[v].variance;
        report_origins(t, X, variances);
    }
    const bool one_eps = row_values(t, UF_EPS).column_stride == 0;
    vec eps = v_splat((lane)eps_of(t, 0));
    EACH_VECTOR(v, t) {
        row *r = &rows[v];
        for (int i = 0; i < LANES && !one_eps; i++)
            eps[i] = (lane)eps_of(t, v * LANES + i);
        vec total = r->variance + eps;
        r->factor = r->gain = 1 / v_sqrt(total);
        mask unusual = (total < TINY) | (total > VAST) | (r->scale != 1);
        for (int i = 0; UNLIKELY(v_any(unusual)) && i < LANES; i++) {
            if (unusual[i])
                t->status |= find_factor_carefully(r, i, eps_of(t, v * LANES + i));
        }
        if (centred)
            r->offset = -r->mean.lo * r->factor;
    }
}

static void normalise(tile *t, bool centred, const sweep *finishing) {
    row rows[MOST_VECTORS];
    find_factors(t, rows, centred);
    run_sweep(t, finishing, rows);
}

SWEEP(layer_values, .reads = X | WEIGHT | BIAS, .prefetches = X, .finishes = true, .cost = 2) {
    e->out = v_fma(normalised(r, e->x, CENTRED), e->weight, e->bias);
}

SWEEP(rms_values, .reads = X | WEIGHT, .prefetches = X, .finishes = true, .cost = 2) {
    e->out = normalised(r, e->x, UNCENTRED) * e->weight;
}

ROW_GUFUNC(layer_norm, 0.07, READS_FIRST, UF_X, UF_WEIGHT, UF_BIAS, UF_EPS, UF_OUT) {
    normalise(t, CENTRED, &layer_values);
}

ROW_GUFUNC(rms_norm, 0.045, READS_FIRST, UF_X, UF_WEIGHT, UF_EPS, UF_OUT) {
    normalise(t, UNCENTRED, &rms_values);
}

SWEEP(layer_weight_slopes, .reads = X | G, .finishes = true, .cost = 2) {
    e->out = normalised(r, e->x, CENTRED) * e->g;
}

SWEEP(rms_weight_slopes, .reads = X | G, .finishes = true, .cost = 2) {
    e->out = normalised(r, e->x, UNCENTRED) * e->g;
}

SWEEP(bias_slopes, .reads = G, .finishes = true, .cost = 2) { e->out = e->g; }

#define LAYER_GRADIENT_ROLES UF_G, UF_X, UF_WEIGHT, UF_BIAS, UF_EPS, UF_OUT
#define RMS_GRADIENT_ROLES UF_G, UF_X, UF_WEIGHT, UF_EPS, UF_OUT

ROW_GUFUNC(layer_norm_grad_weight, 0.07, READS_FIRST, LAYER_GRADIENT_ROLES) {
    normalise(t, CENTRED, &layer_weight_slopes);
}

ROW_GUFUNC(rms_norm_grad_weight, 0.045, READS_FIRST, RMS_GRADIENT_ROLES) {
    normalise(t, UNCENTRED, &rms_weight_slopes);
}

ROW_GUFUNC(layer_norm_grad_bias, 0.02, READS_FIRST, LAYER_GRADIENT_ROLES) {
    run_sweep(t, &bias_slopes, ANY_ROWS);
}

// On the way to the gradient in x, these leave each row's gradient in the weight to be summed.
SWEEP(layer_projections, .reads = X | G | WEIGHT, .prefetches = X | G, .keeps = true,
      .column_sums = OUT | G, .sums = {PRODUCTS, PRODUCTS}, .cost = 6) {
    layer_weight_slopes_formula(r, e);
    e->term[0] = e->out;
    e->term[1] = e->g;
    e->times[0] = e->times[1] = e->weight;
}

SWEEP(rms_projections, .reads = X | G | WEIGHT, .prefetches = X | G, .keeps = true,
      .column_sums = OUT, .sums = {PRODUCTS}, .cost = 4) {
    rms_weight_slopes_formula(r, e);
    e->term[0] = e->out;
    e->times[0] = e->weight;
}

INLINE vec slope_in_x(const row *r, const element *e, bool centred) {
    vec h = centred ? v_fma(e->g, e->weight, -r->mean_h) : e->g * e->weight;
    return v_fma(normalised(r, e->x, centred), -r->mean_hz, h) * r->gain * r->boost;
}

SWEEP(layer_slopes, .reads = X | G | WEIGHT, .finishes = true, .cost = 3) {
    e->out = slope_in_x(r, e, CENTRED);
}

SWEEP(rms_slopes, .reads = X | G | WEIGHT, .finishes = true, .cost = 3) {
    e->out = slope_in_x(r, e, UNCENTRED);
}

static void differentiate(tile *t, bool centred) {
    row rows[MOST_VECTORS];
    const bool in_x = t->plan->call->roles & OUT;
    if (!in_x && t->plan->call->column_sums[0] == NULL) {
        // Nothing to compute: the bias needs only the column sums of g.
        run_sweep(t, &(sweep){.reads = G, .column_sums = G, .cost = 2}, ANY_ROWS);
        return;
    }
    find_factors(t, rows, centred);
    run_sweep(t, centred ? &layer_projections : &rms_projections, rows);
    if (!in_x)
        return;
    vec means[MOST_VECTORS];
    EACH_VECTOR(v, t) {
        row *r = &rows[v];
        r->mean_hz = rounded(t->sums[v].of[0]) / (lane)t->length;
        r->mean_h = centred ? rounded(t->sums[v].of[1]) / (lane)t->length : v_splat(0);
        // A factor that is NaN has been accounted for.
        means[v] = v_keep(~v_isnan(r->factor), v_maximum(v_abs(r->mean_hz), v_abs(r->mean_h)));
    }
    report_origins(t, X | G | WEIGHT, means);
    run_sweep(t, centred ? &layer_slopes : &rms_slopes, rows);
}

ROW_GUFUNC(layer_norm_grad_x, 0.14, REREADS, LAYER_GRADIENT_ROLES) { differentiate(t, CENTRED); }

ROW_GUFUNC(rms_norm_grad_x, 0.09, REREADS, RMS_GRADIENT_ROLES) { differentiate(t, UNCENTRED); }
