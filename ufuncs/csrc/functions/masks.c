#include "masks.h"

#include <string.h>

#include "../pool.h"

enum { WORDS = 4, GROUP = WORDS * sizeof(uint64_t) };
static const uint64_t ONES = 0x0101010101010101;

static size_t start_of(const uf_selection *selection, size_t piece) {
    const size_t groups = (selection->count + GROUP - 1) / GROUP;
    return MIN((groups + UF_MASK_PIECES - 1) / UF_MASK_PIECES * piece * GROUP, selection->count);
}

INLINE size_t count_in_group(const char *mask) {
    uint64_t words[WORDS], counts = 0;
    memcpy(words, mask, GROUP);
    for (int k = 0; k < WORDS; k++) // a byte's top bit is set if it is not zero
        counts += (words[k] | ((words[k] & 127 * ONES) + 127 * ONES)) >> 7 & ONES;
    return counts * ONES >> 56;
}

static uf_status count_pieces(void *context, size_t first, size_t last) {
    uf_selection *selection = context;
    for (size_t piece = first; piece < last; piece++) {
        size_t i = start_of(selection, piece), end = start_of(selection, piece + 1), count = 0;
        for (; i + GROUP <= end; i += GROUP)
            count += count_in_group(selection->mask + i);
        for (; i < end; i++)
            count += selection->mask[i] != 0;
        selection->before[piece + 1] = count;
    }
    return 0;
}

void uf_select(uf_selection *selection, const char *mask, size_t count) {
    selection->mask = mask;
    selection->count = count;
    selection->before[0] = 0;
    uf_parallel(count_pieces, selection, UF_MASK_PIECES, 0.1 * (double)count);
    for (int piece = 0; piece < UF_MASK_PIECES; piece++)
        selection->before[piece + 1] += selection->before[piece];
}

typedef struct {
    const uf_selection *selection;
    uf_masked_move move;
    char *array, *values;
    size_t size;
} job;

// Returns where the next value is.
INLINE char *move_one(uf_masked_move move, size_t size, char *element, char *value, char selected) {
    char unused[16];
    const uintptr_t all = -(uintptr_t)(selected != 0);
    if (move == UF_GATHER)
        memcpy(value, element, size); // the next one overwrites it if it is not selected
    else
        memcpy((char *)(((uintptr_t)element & all) | ((uintptr_t)unused & ~all)), value, size);
    return move == UF_FILL ? value : value + (size & all);
}

INLINE void move_piece(const job *work, size_t piece, uf_masked_move move, size_t size) {
    const uf_selection *selection = work->selection;
    const char *mask = selection->mask;
    size_t i = start_of(selection, piece), end = start_of(selection, piece + 1);
    char *array = work->array, *value = work->values, *last;
    char filler[(GROUP + 1) * 16];
    if (move == UF_FILL) {
        for (size_t k = 0; k < GROUP; k++)
            memcpy(filler + k * size, value, size);
        value = filler, last = filler + (GROUP + 1) * size;
    } else {
        last = value + selection->before[piece + 1] * size;
        value += selection->before[piece] * size;
    }
    for (; i + GROUP <= end && value < last; i += GROUP) {
        const size_t selected = count_in_group(mask + i);
        if (selected == 0)
            continue;
        if ((size_t)(last - value) < GROUP * size) {
            for (size_t k = i; k < i + GROUP && value < last; k++)
                value = move_one(move, size, array + k * size, value, mask[k]);
        } else if (selected == GROUP) {
            char *elements = array + i * size;
            memcpy(move == UF_GATHER ? value : elements, move == UF_GATHER ? elements : value,
                   GROUP * size);
            value += move == UF_FILL ? 0 : GROUP * size;
        } else {
            _Pragma("GCC unroll 4") for (size_t k = 0; k < GROUP; k++) value =
                move_one(move, size, array + (i + k) * size, value, mask[i + k]);
        }
    }
    for (; i < end && value < last; i++)
        value = move_one(move, size, array + i * size, value, mask[i]);
}

INLINE void move_items(const job *work, size_t piece, size_t size) {
    if (work->move == UF_GATHER)
        move_piece(work, piece, UF_GATHER, size);
    else if (work->move == UF_SCATTER)
        move_piece(work, piece, UF_SCATTER, size);
    else
        move_piece(work, piece, UF_FILL, size);
}

static uf_status move_pieces(void *context, size_t first, size_t last) {
    const job *work = context;
    for (size_t piece = first; piece < last; piece++) {
        switch (work->size) {
        case 1:
            move_items(work, piece, 1);
            break;
        case 2:
            move_items(work, piece, 2);
            break;
        case 4:
            move_items(work, piece, 4);
            break;
        case 8:
            move_items(work, piece, 8);
            break;
        default:
            move_items(work, piece, 16);
        }
    }
    return 0;
}

void uf_move_selected(const uf_selection *selection, uf_masked_move move, char *array, char *values,
                      size_t size) {
    job work = {selection, move, array, values, size};
    uf_parallel(move_pieces, &work, UF_MASK_PIECES, 0.7 * (double)selection->count);
}
