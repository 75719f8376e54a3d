// Which row an index means. `take` and its gradient share this rule, and touch only the rows that
// it has copied out, so not even indices that another thread is changing can lead out of bounds.
#pragma once

#include "../simd/types.h"
#include "gufunc.h"

typedef enum { RAISE, WRAP, CLIP } index_mode;

// Rows are found this many at a time, so that they stay in the first-level cache.
enum { INDEX_BLOCK = 1024 };

// Integers of any width, which pick among `rows` rows.
typedef struct {
    const char *data;
    ptrdiff_t step, stride; // between problems, and within one
    size_t count, rows;
    int size;
    bool is_unsigned;
    index_mode mode;
} index_list;

INLINE index_list read_indices(const uf_problems *problems, int operand, ptrdiff_t stride,
                               size_t count, size_t rows, index_mode mode) {
    return (index_list){
        .data = problems->data[operand],
        .step = problems->count > 1 ? problems->steps[operand] : 0,
        .stride = stride,
        .count = count,
        .rows = rows,
        .size = problems->item_size[operand],
        .is_unsigned = problems->unsigneds >> operand & 1,
        .mode = mode,
    };
}

INLINE uint64_t load_index(const char *from, int size, bool is_unsigned) {
    switch (size) {
    case 8:
        return *(const uint64_t *)from;
    case 4:
        return is_unsigned ? *(const uint32_t *)from : (uint64_t)*(const int32_t *)from;
    case 2:
        return is_unsigned ? *(const uint16_t *)from : (uint64_t)*(const int16_t *)from;
    default:
        return is_unsigned ? *(const uint8_t *)from : (uint64_t)*(const int8_t *)from;
    }
}

// Copies indices as 64-bit integers, and tells whether all are rows as they stand.
INLINE bool copy_indices(const index_list *list, const char *from, size_t count, size_t *to) {
    typedef VECTOR_OF(uint64_t) __attribute__((aligned(1), may_alias)) words;
    typedef int32_t __attribute__((vector_size(UF_WIDTH / 2), aligned(1), may_alias)) ints;
    typedef VECTOR_OF(int64_t) longs;
    enum { WORDS = UF_WIDTH / 8 };
    const uint64_t last = list->rows - 1;
    const ptrdiff_t stride = list->stride;
    const int size = list->size;
    const bool is_unsigned = list->is_unsigned;
    // An index outside [0, last] sets the top bit of itself or of its distance from `last`.
    words outside = {0};
    size_t j = 0;
    if (size == 8 && stride == 8) {
        UNROLLED_BY_4
        for (; j < count / WORDS * WORDS; j += WORDS) {
            words index = *(words *)(to + j) = *(const words *)(from + 8 * j);
            outside |= index | (last - index);
        }
    } else if (size == 4 && stride == 4 && !is_unsigned) {
        UNROLLED_BY_4
        for (; j < count / WORDS * WORDS; j += WORDS) {
            words index = (words) __builtin_convertvector(*(const ints *)(from + 4 * j), longs);
            *(words *)(to + j) = index;
            outside |= index | (last - index);
        }
    }
    uint64_t any = 0;
    for (int i = 0; i < WORDS; i++)
        any |= outside[i];
    for (; j < count; j++) {
        to[j] = load_index(from + (ptrdiff_t)j * stride, size, is_unsigned);
        any |= to[j] | (last - to[j]);
    }
    return any >> 63 == 0;
}

// The rows of `count` indices of one problem, from the `first` on. False if one has no row.
// Nothing branches on an index, since wrapped and clipped ones come in no order.
static bool find_rows(const index_list *list, size_t problem, size_t first, size_t count,
                      size_t *rows) {
    const char *from =
        list->data + (ptrdiff_t)problem * list->step + (ptrdiff_t)first * list->stride;
    if (copy_indices(list, from, count, rows))
        return true;
    const uint64_t n = list->rows, if_signed = list->is_unsigned ? 0 : UINT64_MAX;
    if (n == 0)
        return false;
#define NEGATIVE(index) ((uint64_t)((int64_t)(index) >> 63) & if_signed)
    bool stray = false;
    if (list->mode == RAISE) {
        for (size_t j = 0; j < count; j++) {
            rows[j] += NEGATIVE(rows[j]) & n;
            stray |= rows[j] >= n;
        }
    } else if (list->mode == CLIP) {
        for (size_t j = 0; j < count; j++)
            rows[j] = MIN(rows[j] & ~NEGATIVE(rows[j]), n - 1);
    } else {
        // The quotient by way of the reciprocal is at most one short. A negative index i lies
        // as far from the last row as ~i does from the first.
        const uint64_t reciprocal = UINT64_MAX / n;
        for (size_t j = 0; j < count; j++) {
            uint64_t negative = NEGATIVE(rows[j]), distance = rows[j] ^ negative;
            distance -= (uint64_t)((unsigned __int128)distance * reciprocal >> 64) * n;
            distance = MIN(distance, distance - n);
            rows[j] = (distance ^ negative) + (negative & n);
        }
    }
#undef NEGATIVE
    return !stray;
}

// The rows of the block that was asked for last, which problems that share indices ask for again.
typedef struct {
    size_t problem, first, count;
    size_t rows[INDEX_BLOCK];
} row_block;

INLINE void forget_rows(row_block *block) { block->problem = block->first = block->count = 0; }

INLINE bool fetch_rows(row_block *block, const index_list *list, size_t problem, size_t first,
                       size_t count) {
    problem = list->step ? problem : 0;
    if (block->problem == problem && block->first == first && block->count == count)
        return true;
    block->problem = problem, block->first = first, block->count = count;
    const bool found = find_rows(list, problem, first, count, block->rows);
    // The next block of indices comes in while these are used.
    const char *next =
        list->data + (ptrdiff_t)problem * list->step + (ptrdiff_t)(first + count) * list->stride;
    if (list->stride == (ptrdiff_t)list->size && first + 2 * count <= list->count)
        uf_prefetch(next, count * list->size);
    return found;
}

// Reports the first index that has no row, if there is one.
static uf_status check_indices(const index_list *list, uf_problems *problems) {
    size_t rows[INDEX_BLOCK];
    for (size_t problem = 0; problem < (list->step ? problems->count : 1); problem++) {
        for (size_t j = 0; j < list->count; j += INDEX_BLOCK) {
            if (find_rows(list, problem, j, MIN(INDEX_BLOCK, list->count - j), rows))
                continue;
            while (j + 1 < list->count && find_rows(list, problem, j, 1, rows))
                j++;
            const char *at =
                list->data + (ptrdiff_t)problem * list->step + (ptrdiff_t)j * list->stride;
            problems->stray.index = load_index(at, list->size, list->is_unsigned);
            problems->stray.negative = !list->is_unsigned && problems->stray.index >> 63;
            problems->stray.size = list->rows;
            return UF_STRAY_INDEX;
        }
    }
    return 0;
}

// What a routine returns. Threads meet stray indices in any order, so the first is sought anew.
INLINE uf_status with_first_stray(uf_status status, const index_list *list, uf_problems *problems) {
    if (status & UF_STRAY_INDEX) {
        problems->stray = (uf_stray){.size = list->rows};
        check_indices(list, problems);
    }
    return status;
}

// With no columns nothing moves, and only a mode that raises looks at the indices.
INLINE uf_status without_columns(const index_list *list, uf_problems *problems) {
    return list->mode == RAISE && problems->count > 0 ? check_indices(list, problems) : 0;
}

// Exports routine(problems, mode) as take_raise##suffix and so on.
#define IN_MODE(name, routine, mode)                                                               \
    static uf_status name(uf_problems *problems) { return routine(problems, mode); }               \
    GUFUNC(name, name)
#define IN_EVERY_MODE(suffix, routine)                                                             \
    IN_MODE(take_raise##suffix, routine, RAISE);                                                   \
    IN_MODE(take_wrap##suffix, routine, WRAP);                                                     \
    IN_MODE(take_clip##suffix, routine, CLIP)
