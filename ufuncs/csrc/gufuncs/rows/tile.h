// How the row gufuncs work.
//
// A call is cut into tiles of whole rows. An operator is a program for one tile: it alternates
// sweeps over the elements, which add up terms for each row, with arithmetic on those sums, where a
// lane is a row. A sweep is one formula, compiled for two directions (see define.h):
//
//  - along: a vector holds consecutive elements of one row;
//  - across: a vector holds the same element of consecutive rows. This serves short rows, and rows
//    whose elements lie further apart than the rows themselves.
//
// Both add in the same order, which depends on a row's length alone. So a row's bits do not depend
// on the layout, on the other rows or on the number of threads. A row is cut into segments, which
// threads can share, and a segment is summed in LANES interleaved chains, or in one if it is short.
#pragma once

#include "../../math/extended.h"
#include "../gufunc.h"
#include "call.h"

#define SIZE ((ptrdiff_t)sizeof(lane))
#define BIT(k) (1u << (k))
#define WHOLE_VECTORS(count) (((count) + LANES - 1) / LANES)
#define EACH_STREAM(k, set)                                                                        \
    UNROLLED                                                                                       \
    for (int k = 0; k < UF_STREAMS; k++)                                                           \
        if ((set) & BIT(k))
// Each vector of a tile's rows.
#define EACH_VECTOR(v, tile) for (size_t v = 0; v < (tile)->vectors; v++)

enum {
    X = BIT(UF_X),
    G = BIT(UF_G),
    WEIGHT = BIT(UF_WEIGHT),
    BIAS = BIT(UF_BIAS),
    OUT = BIT(UF_OUT),
    ALL_STREAMS = BIT(UF_STREAMS) - 1,
};

enum {
    MOST_VECTORS = 1024 / UF_WIDTH, // of rows in a tile
    MOST_ROWS = MOST_VECTORS * LANES,
    SHORT_ROW = 5 * LANES,  // a row with fewer elements always goes across
    SEGMENT = 16384 / SIZE, // the last of a row may be up to a vector longer
    LONG_ROW = 4 * SEGMENT, // which no sweep finds in the first-level cache
    GROUP = 4,              // vectors in flight
    SUMS = 2,
};

// How the terms of a row are combined. Sums carry their rounding errors along, so none drifts.
typedef enum {
    NOT_SUMMED,
    LARGEST_TERM, // which may pass over a NaN, or over its neighbours
    COUNTED,      // the terms are 0 or 1, or all but one are 0
    SUMMED,       // a group's terms are added in pairs first, with rounding
    PRODUCTS,     // the same for each term times another, with fma
    SUMMED_EXACTLY,
} summation;

typedef struct {
    extended of[SUMS];
} row_sums;

// One segment of a tile in memory, as lines of contiguous columns. Along, a line is a row and has
// at least a vector of columns; across, a column is a row and they come in whole vectors.
typedef struct {
    char *data[UF_STREAMS];
    ptrdiff_t stride[UF_STREAMS]; // from line to line
    ptrdiff_t ahead[UF_STREAMS];  // from an element to one that is worth prefetching
    size_t moving[UF_STREAMS];    // across, zero for a weight or bias of one vector per line
    size_t lines, columns;
    bool prefetches_lines;
    const void *rows; // the program's values for each vector of rows
} block;

// A vector of chains for each of LANES rows.
typedef struct {
    vec hi[LANES], lo[LANES];
} chains;

typedef struct sweep sweep;
struct sweep {
    void (*along)(const block *block, size_t first_line, size_t lines, chains sums[SUMS]);
    // Adds the lines first, first + step ... before `end` to the sums.
    void (*across)(const block *block, size_t first, size_t step, size_t end, row_sums sums[]);
    unsigned reads, prefetches;
    bool keeps; // it writes OUT, for a later sweep to read
    // It writes the result, with nothing but IEEE basic operations, whose flags are reported.
    bool finishes;
    unsigned column_sums; // OUT, G: to be summed over the rows, if the call asks for that
    summation sums[SUMS];
    const sweep *after; // the one whose OUT it reads
    float cost;         // in sweeps that only read
};

INLINE bool writes(const sweep *sweep) { return sweep->keeps || sweep->finishes; }
INLINE unsigned streams_used(const sweep *sweep) {
    return sweep->reads | (writes(sweep) ? OUT : 0);
}
INLINE unsigned streams_of(const sweep *sweep) { return streams_used(sweep) | sweep->prefetches; }

// What the tiles of a call have in common.
typedef struct {
    const uf_row_operator *op;
    const uf_rows *call;
    bool across;
    int axis;          // along which a tile's rows lie
    size_t height;     // the rows of a full tile
    size_t tiled_rows; // of that axis; the rest, less than a vector, are a tile of their own
    size_t rows, tiles_on_axis, tiles, segments;
    unsigned streams;              // those in use
    unsigned staged;               // those that always go through a buffer
    unsigned shared;               // a weight or bias that is the same for all rows of a tile
    bool prefetches_lines;         // across, where a tile outgrows the nearer caches
    bool resident;                 // the buffers hold whole rows, and not one segment at a time
    size_t extent;                 // the elements of a row in a buffer
    size_t offset[UF_STREAMS + 1]; // of each buffer, then of their end
    size_t bands;                  // runs of tiles with column sums of their own
    double *column_sums;
} plan;

typedef struct uf_tile {
    const plan *plan;
    size_t length, rows, vectors; // lanes past the last row repeat it
    char *origin[UF_ROLES];
    char *buffers;
    unsigned staged, loaded;
    double *column_sums; // its band's
    row_sums *segment_sums;
    uf_status status;
    row_sums sums[MOST_VECTORS]; // from the last sweep
} tile;

// What is shared between the files of this folder has a name for each dtype and tier.
#define run_rows UF_SYMBOL(run_rows)
#define run_problems UF_SYMBOL(run_problems)
#define make_plan UF_SYMBOL(make_plan)
#define run_sweep UF_SYMBOL(run_sweep)
#define stage_in UF_SYMBOL(stage_in)
#define stage_out UF_SYMBOL(stage_out)
#define add_columns UF_SYMBOL(add_columns)
#define finish_columns UF_SYMBOL(finish_columns)
#define read_labels UF_SYMBOL(read_labels)
#define pick_labelled UF_SYMBOL(pick_labelled)
#define put_labelled UF_SYMBOL(put_labelled)
#define find_stray_label UF_SYMBOL(find_stray_label)
#define classify_rows UF_SYMBOL(classify_rows)
#define report_origins UF_SYMBOL(report_origins)
#define survey UF_SYMBOL(survey)

// run.c
uf_status run_rows(const uf_row_operator *op, uf_rows *call);
uf_status run_problems(const uf_row_operator *op, uf_problems *problems);

// plan.c: for a call with at least one row.
void make_plan(plan *plan, const uf_row_operator *op, uf_rows *call);

// sweep.c: fills in the tile's sums.
void run_sweep(tile *tile, const sweep *sweep, const void *rows);

// staging.c: copies between an operand and a buffer, whose lines lie `pitch` bytes apart.
typedef struct {
    char *data;
    bool half;
    size_t lines, columns;
    ptrdiff_t line_stride, column_stride;
} region;

// Repeats the last column up to a whole vector.
void stage_in(char *buffer, ptrdiff_t pitch, region from);
void stage_out(region to, const char *buffer, ptrdiff_t pitch);

// columns.c: sums over all rows, in float64. A band has a line of them for each of the two, and
// where the terms are float64 too, a line of their rounding errors after it.
enum { COLUMN_PARTS = BY_DTYPE(1, 2) };
INLINE bool sums_columns(const uf_rows *call) {
    return call->column_sums[0] || call->column_sums[1];
}
INLINE size_t column_pitch(const uf_rows *call) { return WHOLE_VECTORS(call->length) * LANES; }
INLINE size_t band_size(const uf_rows *call) { return 2 * COLUMN_PARTS * column_pitch(call); }
// A call of one tile has no bands, and its totals are stored at once.
uf_status add_columns(const tile *tile, const block *block, size_t first_element, unsigned streams);
// Adds up the bands and stores the totals. Both give SAW_INFINITY and SAW_NAN for such totals.
uf_status finish_columns(const plan *plan);

// labels.c: the one element of each row that its label names.
// Returns false, and sets UF_STRAY_INDEX, if a label is out of range.
bool read_labels(tile *tile, size_t labels[]);
// From x, and to the output after the last sweep. A lane of the values is a row.
void pick_labelled(const tile *tile, const size_t labels[], vec values[]);
void put_labelled(const tile *tile, const size_t labels[], const vec values[]);
uint64_t find_stray_label(const uf_rows *call);

// origins.c: where an infinity or NaN came from.
enum { ALL_FINITE, HAS_INFINITY, HAS_NAN };
// Leaves one of those in each row's first sum. The streams are X, X | G or X | G | WEIGHT.
void classify_rows(tile *tile, unsigned streams);
// Reports the values, one for each row, that are infinite or NaN although the streams are not.
void report_origins(tile *tile, unsigned streams, const vec values[]);
// A program that sets these bits of the status for what any input holds. The pool carries 16.
enum { SAW_INFINITY = 1 << 14, SAW_NAN = 1 << 15 };
void survey(tile *tile);

INLINE extended empty_sum(summation kind) {
    return (extended){v_splat(kind == LARGEST_TERM ? -INFINITY : 0), v_splat(0)};
}

// exact_sum for a loop of little else. Some CPUs have adders beside their multipliers, so it
// gives work to both.
INLINE extended exact_sum_on_all_units(vec a, vec b) {
#if UF_AVX2 || UF_AVX512
    const vec one = v_splat(1), hi = a + b, from_b = hi - a;
    return (extended){hi, v_fma(v_fma(hi - from_b, -one, a), one, v_fma(from_b, -one, b))};
#else
    return exact_sum(a, b);
#endif
}

INLINE extended add_term(summation kind, extended sum, vec term) {
    if (kind == LARGEST_TERM)
        return (extended){v_max(term, sum.hi), sum.lo};
    if (kind == COUNTED)
        return (extended){sum.hi + term, sum.lo};
    extended next =
        kind == SUMMED_EXACTLY ? exact_sum_on_all_units(sum.hi, term) : exact_sum(sum.hi, term);
    return (extended){next.hi, sum.lo + next.lo};
}

INLINE extended add_sums(summation kind, extended a, extended b) {
    extended sum = add_term(kind, a, b.hi);
    return (extended){sum.hi, sum.lo + b.lo};
}

// A group's terms as one, which has a low part only if they are SUMMED_EXACTLY.
INLINE extended subtotal(summation kind, const vec t[GROUP], const vec times[GROUP]) {
    if (kind == LARGEST_TERM)
        return (extended){.hi = v_max(v_max(t[0], t[1]), v_max(t[2], t[3]))};
    if (kind == PRODUCTS)
        return (extended){.hi = v_fma(t[1], times[1], t[0] * times[0]) +
                                v_fma(t[3], times[3], t[2] * times[2])};
    if (kind == SUMMED_EXACTLY)
        return add_sums(kind, exact_sum_on_all_units(t[0], t[1]),
                        exact_sum_on_all_units(t[2], t[3]));
    return (extended){.hi = (t[0] + t[1]) + (t[2] + t[3])};
}

INLINE extended add_subtotal(summation kind, extended sum, extended part) {
    return kind == SUMMED_EXACTLY ? add_sums(kind, sum, part) : add_term(kind, sum, part.hi);
}

// A sum as one number. The error of an infinite sum is NaN, and does not count.
INLINE vec rounded(extended sum) { return sum.hi + v_keep(sum.lo == sum.lo, sum.lo); }

// The values that an operand has for each row.
INLINE region row_values(const tile *tile, uf_role role) {
    const uf_rows *call = tile->plan->call;
    return (region){tile->origin[role], call->half, 1,
                    tile->rows,         0,          call->operand[role].strides[tile->plan->axis]};
}

// The eps of a row, or of the last if there is no such row.
INLINE double eps_of(const tile *tile, size_t row) {
    ptrdiff_t stride = row_values(tile, UF_EPS).column_stride;
    return *(const double *)(tile->origin[UF_EPS] + (ptrdiff_t)MIN(row, tile->rows - 1) * stride);
}
