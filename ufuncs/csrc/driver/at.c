// Gathers slots of ufunc.at that differ, so that the kernel has whole vectors to work on.
#include "at.h"

enum {
    BATCH = 256, // slots
    BATCH_BYTES = BATCH * sizeof(double),
    LONG_SLOT = 256, // bytes; a longer one is computed where it lies
    HASHES = 4096,
};

typedef struct {
    size_t count;
    size_t position[BATCH], times[BATCH];
    uint8_t place[HASHES]; // where a position is listed, if it is
    _Alignas(UF_MAX_VECTOR_BYTES) char items[BATCH_BYTES];
} batch;

// Lists up to `most` slots, and returns how many of the updates they stand for. A slot may come
// again if there are no values, since the order is then free.
static size_t fill(batch *slots, size_t most, bool repeats, const size_t *positions, size_t count) {
    size_t taken = 0, listed = 0;
    for (; taken < count && listed < most; taken++) {
        const size_t position = positions[taken], place = slots->place[position % HASHES];
        if (place >= listed || slots->position[place] % HASHES != position % HASHES) {
            slots->place[position % HASHES] = (uint8_t)listed;
            slots->position[listed] = position;
            slots->times[listed++] = 1;
        } else if (repeats && slots->position[place] == position) {
            slots->times[place]++;
        } else {
            break;
        }
    }
    slots->count = listed;
    return taken;
}

INLINE char *slot_at(const uf_update *update, size_t position) {
    return update->array + (ptrdiff_t)position * update->stride;
}

INLINE void copy_slot(char *to, const char *from, size_t width, size_t bytes) {
    if (width == 1)
        uf_copy_item(to, from, bytes);
    else
        memmove(to, from, bytes);
}

// In place, on `count` slots that lie side by side and take the values from the `first` one's on.
static uf_status compute(const uf_update *update, char *slots, size_t first, size_t count) {
    const ptrdiff_t size = update->loop->size[0];
    char *data[3] = {slots, slots, slots};
    ptrdiff_t strides[3] = {size, size, size};
    if (update->values) {
        data[1] = update->values + (ptrdiff_t)(first * update->width) * update->value_stride;
        strides[1] = update->value_stride;
    }
    return uf_map(update->loop, data, count * update->width, strides);
}

// Each round updates every slot once, and puts back those that are then done.
static uf_status run_batch(const uf_update *update, batch *slots, size_t first) {
    const size_t width = update->width, bytes = width * update->loop->size[0];
    char *const items = slots->items;
    for (size_t k = 0; k < slots->count; k++)
        copy_slot(items + k * bytes, slot_at(update, slots->position[k]), width, bytes);
    uf_status status = 0;
    for (size_t round = 1, count = slots->count, left; count > 0; round++, count = left) {
        status |= compute(update, items, first, count);
        left = 0;
        for (size_t k = 0; k < count; k++) {
            if (slots->times[k] == round) {
                copy_slot(slot_at(update, slots->position[k]), items + k * bytes, width, bytes);
            } else if (left++ != k) {
                slots->position[left - 1] = slots->position[k];
                slots->times[left - 1] = slots->times[k];
                copy_slot(items + (left - 1) * bytes, items + k * bytes, width, bytes);
            }
        }
    }
    return status;
}

uf_status uf_update_at(const uf_update *update, const size_t *positions, size_t count) {
    _Static_assert(sizeof(batch) <= UF_SCRATCH_BYTES, "a batch fits");
    batch *slots = uf_scratch(UF_FOR_CASTS);
    if (slots == NULL)
        return UF_NO_MEMORY;
    memset(slots->place, 0, sizeof slots->place);
    const size_t bytes = update->width * update->loop->size[0],
                 most = MIN(BATCH, BATCH_BYTES / bytes);
    uf_status status = 0;
    const uf_status before = uf_take_flags(update->loop);
    for (size_t done = 0, taken = 1; done < count; done += taken) {
        if (bytes <= LONG_SLOT)
            taken = fill(slots, most, update->values == NULL, positions + done, count - done);
        status |= taken > 1 ? run_batch(update, slots, done)
                            : compute(update, slot_at(update, positions[done]), done, 1);
    }
    return uf_return_flags(update->loop, before, status);
}
