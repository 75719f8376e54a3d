// dtypes: c128
// The movers for items of 16 bytes (see uf_movers), each of which fills a small vector by itself.
#include "number.h"

INLINE void copy_strided(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride,
                         size_t count) {
    UNROLLED_BY_4
    for (; count > 0; count--, to += to_stride, from += from_stride)
        memcpy(to, from, ITEM);
}

static void fill(char *to, const char *value, size_t size) {
    const vec repeated =
        v_join(v_splat(load_lane(value)), v_splat(load_lane(value + sizeof(lane))), 0);
    for (size_t at = 0; at < size; at += UF_WIDTH)
        v_store(to + at, repeated);
}

static void pad(char *to, const char *from, size_t count, size_t size) {
    fill(to, from, size);
    copy_strided(to, ITEM, from, ITEM, count);
}

// It goes down the columns if the rows are very short, or the columns lie closer in the array.
INLINE void copy_block(char *to, ptrdiff_t to_row, ptrdiff_t to_column, const char *from,
                       ptrdiff_t from_row, ptrdiff_t from_column, size_t rows, size_t columns) {
    const bool transposed = from_row != 0 && __builtin_labs(from_row) < __builtin_labs(from_column);
    if (rows >= 4 && (columns < 4 || transposed)) {
        for (; columns > 0; columns--, to += to_column, from += from_column)
            copy_strided(to, to_row, from, from_row, rows);
    } else {
        for (; rows > 0; rows--, to += to_row, from += from_row)
            copy_strided(to, to_column, from, from_column, columns);
    }
}

static void gather(char *to, const char *from, size_t rows, ptrdiff_t row_stride, size_t columns,
                   ptrdiff_t column_stride) {
    copy_block(to, columns * ITEM, ITEM, from, row_stride, column_stride, rows, columns);
}

static void scatter(char *to, const char *from, size_t rows, ptrdiff_t row_stride, size_t columns,
                    ptrdiff_t column_stride) {
    copy_block(to, row_stride, column_stride, from, columns * ITEM, ITEM, rows, columns);
}

static void gather_at(char *to, const char *from, ptrdiff_t stride, const uint16_t *positions,
                      size_t count) {
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * ITEM, from + positions[i] * stride, ITEM);
}

static void scatter_at(char *to, const char *from, ptrdiff_t stride, const uint16_t *positions,
                       size_t count) {
    for (size_t i = 0; i < count; i++)
        memcpy(to + positions[i] * stride, from + i * ITEM, ITEM);
}

const uf_movers *const UF_SYMBOL(movers) = &(const uf_movers){fill,    pad,       gather,
                                                              scatter, gather_at, scatter_at};
