// dtypes: floats
// A lane follows one line of elements, so neither short rows nor columns need a branch. The least
// is the greatest of the negated values.
#include "extremes.h"

#include "../pool.h"
#include "../simd/simd.h"

enum { STRIP = 256, ROWS_AT_ONCE = 4 * LANES };

INLINE vec gathered(const lane *x, size_t apart, size_t count) {
    if (apart == 1)
        return count >= LANES ? v_load(x) : v_load_partial(x, count, v_splat(0));
    vec values = {0};
    _Pragma("GCC unroll 16") EACH_LANE(i) values[i] = x[MIN((size_t)i, count - 1) * apart];
    return values;
}

// Of `count` lines that begin `apart` elements from each other.
INLINE void search_lines(const uf_extremes *search, const lane *x, size_t apart, size_t count,
                         ptrdiff_t *positions) {
    vec best[STRIP / LANES], at[STRIP / LANES];
    const size_t vectors = (count + LANES - 1) / LANES, length = search->length;
    const size_t step = search->columns;
    const vec sign = v_splat(search->greatest ? 1 : -1);
    for (size_t v = 0; v < vectors; v++)
        best[v] = v_splat(-(lane)__builtin_inf()), at[v] = v_splat(0);
    vec position = v_splat(0);
    for (size_t k = 0; k < length; k++, x += step, position += 1) {
        _Pragma("GCC unroll 4") for (size_t v = 0; v < vectors; v++) {
            const vec values = sign * gathered(x + v * LANES * apart, apart, count - v * LANES);
            const mask wins = ~(values <= best[v]) & (best[v] == best[v]);
            best[v] = v_select(wins, values, best[v]);
            at[v] = v_select(wins, position, at[v]);
        }
    }
    for (size_t line = 0; line < count; line++)
        positions[line] = (int32_t)at[line / LANES][line % LANES];
}

static uf_status search_rows(void *context, size_t row, size_t end) {
    const uf_extremes *search = context;
    const lane *x = (const lane *)search->values;
    const size_t length = search->length;
    for (; row + ROWS_AT_ONCE <= end; row += ROWS_AT_ONCE)
        search_lines(search, x + row * length, length, ROWS_AT_ONCE, search->positions + row);
    for (; row < end; row++)
        search_lines(search, x + row * length, length, 1, search->positions + row);
    return 0;
}

static uf_status search_columns(void *context, size_t line, size_t end) {
    const uf_extremes *search = context;
    for (size_t count; line < end; line += count) {
        const size_t block = line / search->columns, column = line % search->columns;
        const lane *x = (const lane *)search->values + block * search->length * search->columns;
        count = MIN(MIN(STRIP, end - line), search->columns - column);
        search_lines(search, x + column, 1, count, search->positions + line);
    }
    return 0;
}

static void find(const uf_extremes *search) {
    const size_t lines = search->blocks * search->columns;
    uf_parallel_coarsely(search->columns == 1 ? search_rows : search_columns, (void *)search, lines,
                         0.5 * (double)(lines * search->length), STRIP);
}

const uf_find_extremes UF_SYMBOL(find_extremes) = find;
