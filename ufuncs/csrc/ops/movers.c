// dtypes: u8 u16 u32 u64
// The copies with which the driver makes operands contiguous (see uf_movers).
#include "../simd/shuffles.h"

#define SIZE ((ptrdiff_t)sizeof(lane))

enum { PREFETCH_DISTANCE = 4096 }; // bytes

// A signed count, since it multiplies strides.
#define EACH(i, count) for (ptrdiff_t i = 0; i < (ptrdiff_t)(count); i++)

static void fill(char *to, const char *value, size_t size) {
    vec repeated = v_splat(load_lane(value));
    for (size_t at = 0; at < size; at += UF_WIDTH)
        v_store(to + at, repeated);
}

static void pad(char *to, const char *from, size_t count, size_t size) {
    vec first = v_splat(load_lane(from));
    size_t at = 0;
    for (; count >= LANES; count -= LANES, at += UF_WIDTH)
        v_store(to + at, v_load(from + at));
    if (count > 0) {
        v_store(to + at, v_load_partial(from + at, count, first));
        at += UF_WIDTH;
    }
    for (; at < size; at += UF_WIDTH)
        v_store(to + at, first);
}

INLINE void copy_strided(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride,
                         size_t count) {
    UNROLLED
    EACH(i, count)
        store_lane(to + i * to_stride, load_lane(from + i * from_stride));
}

// Operands are staged in turns, which the hardware's prefetcher does not look past.
INLINE vec load_ahead(const char *from) {
    __builtin_prefetch(from + PREFETCH_DISTANCE);
    return v_load(from);
}

// For a source whose columns are contiguous. It goes in squares, then fills in the edges.
static void gather_transposed(char *to, const char *from, size_t rows, size_t columns,
                              ptrdiff_t column_stride) {
    const ptrdiff_t row_size = columns * SIZE, whole_rows = rows / SQUARE * SQUARE;
    ptrdiff_t column = 0;
    for (; column + SQUARE <= (ptrdiff_t)columns; column += SQUARE) {
        const char *source = from + column * column_stride;
        for (ptrdiff_t at = 0; at < whole_rows * SIZE + 64; at += 64) {
            UNROLLED
            for (int k = 0; k < SQUARE; k++)
                __builtin_prefetch(source + (k + 16) * column_stride + at);
        }
        for (ptrdiff_t row = 0; row < whole_rows; row += SQUARE)
            copy_transposed(to + row * row_size + column * SIZE, row_size, source + row * SIZE,
                            column_stride);
    }
    for (; column < (ptrdiff_t)columns; column++)
        copy_strided(to + column * SIZE, row_size, from + column * column_stride, SIZE, whole_rows);
    for (ptrdiff_t row = whole_rows; row < (ptrdiff_t)rows; row++)
        copy_strided(to + row * row_size, SIZE, from + row * SIZE, column_stride, columns);
}

INLINE vec reversed(vec v) {
    UNROLLED
    for (int distance = 1; distance < LANES; distance *= 2)
        v = v_exchange(v, distance);
    return v;
}

static void gather_row(char *to, const char *from, size_t count, ptrdiff_t stride) {
    if (stride == 0) {
        fill(to, from, count * SIZE);
    } else if (stride == SIZE) {
        pad(to, from, count, 0);
    } else {
        for (; stride == 2 * SIZE && count >= LANES;
             count -= LANES, to += UF_WIDTH, from += 2 * UF_WIDTH)
            v_store(to, v_every_second(load_ahead(from), v_load(from + UF_WIDTH - SIZE)));
        for (; stride == -SIZE && count >= LANES; count -= LANES, to += UF_WIDTH, from -= UF_WIDTH)
            v_store(to, reversed(v_load(from + SIZE - UF_WIDTH)));
        copy_strided(to, SIZE, from, stride, count);
    }
}

// Fills each row with one value.
INLINE void spread(char *to, const char *from, size_t rows, ptrdiff_t row_stride,
                   ptrdiff_t row_size) {
    if (row_size <= UF_WIDTH) {
        EACH(row, rows)
            v_store(to + row * row_size, v_splat(load_lane(from + row * row_stride)));
        return;
    }
    for (; rows > 0; rows--, to += row_size, from += row_stride) {
        const vec value = v_splat(load_lane(from));
        v_store(to, value);
        // The rest goes in aligned pairs, and a last vector that may overlap them.
        char *at = to + UF_WIDTH - (uintptr_t)to % UF_WIDTH, *const last = to + row_size - UF_WIDTH;
        for (; at < last; at += 2 * UF_WIDTH)
            v_store(at, value), v_store(at + UF_WIDTH, value);
        v_store(last, value);
    }
}

// Whether to go down the columns: they are the longer way, or the nearer one in memory.
INLINE bool by_columns(size_t rows, ptrdiff_t row_stride, size_t columns, ptrdiff_t column_stride) {
    if (rows < 8)
        return false;
    return columns < 6 ||
           (row_stride != 0 && __builtin_labs(row_stride) < __builtin_labs(column_stride));
}

static void gather(char *to, const char *from, size_t rows, ptrdiff_t row_stride, size_t columns,
                   ptrdiff_t column_stride) {
    const ptrdiff_t row_size = columns * SIZE;
    if (rows == 1 || row_stride == (ptrdiff_t)columns * column_stride) {
        gather_row(to, from, rows * columns, column_stride);
    } else if (column_stride == 0) {
        spread(to, from, rows, row_stride, row_size);
    } else if (row_stride == SIZE && column_stride != 0 && rows >= SQUARE && columns >= SQUARE) {
        gather_transposed(to, from, rows, columns, column_stride);
    } else if (by_columns(rows, row_stride, columns, column_stride)) {
        EACH(column, columns)
            copy_strided(to + column * SIZE, row_size, from + column * column_stride, row_stride,
                         rows);
    } else {
        EACH(row, rows)
            gather_row(to + row * row_size, from + row * row_stride, columns, column_stride);
    }
}

static void scatter(char *to, const char *from, size_t rows, ptrdiff_t row_stride, size_t columns,
                    ptrdiff_t column_stride) {
    const ptrdiff_t row_size = columns * SIZE;
    if (by_columns(rows, row_stride, columns, column_stride)) {
        EACH(column, columns)
            copy_strided(to + column * column_stride, row_stride, from + column * SIZE, row_size,
                         rows);
    } else if (column_stride == SIZE) {
        EACH(row, rows)
            memcpy(to + row * row_stride, from + row * row_size, row_size);
    } else {
        EACH(row, rows)
            copy_strided(to + row * row_stride, column_stride, from + row * row_size, SIZE,
                         columns);
    }
}

static void gather_at(char *to, const char *from, ptrdiff_t stride, const uint16_t *positions,
                      size_t count) {
    UNROLLED
    EACH(i, count)
        store_lane(to + i * SIZE, load_lane(from + positions[i] * stride));
}

static void scatter_at(char *to, const char *from, ptrdiff_t stride, const uint16_t *positions,
                       size_t count) {
    UNROLLED
    EACH(i, count)
        store_lane(to + positions[i] * stride, load_lane(from + i * SIZE));
}

const uf_movers *const UF_SYMBOL(movers) = &(const uf_movers){fill,    pad,       gather,
                                                              scatter, gather_at, scatter_at};
