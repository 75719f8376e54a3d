// dtypes: floats
// The element of each row that a label names. Labels are copied before they are checked, so not
// even one that another thread is changing can lead out of bounds.
#include "tile.h"

enum { HALF = 2 };

INLINE uint64_t label_at(const char *labels, ptrdiff_t stride, size_t row) {
    return *(const uint64_t *)(labels + (ptrdiff_t)row * stride);
}

bool read_labels(tile *t, size_t labels[]) {
    const region given = row_values(t, UF_LABEL);
    uint64_t largest = 0; // a negative one is huge
    for (size_t i = 0; i < given.columns; i++) {
        labels[i] = label_at(given.data, given.column_stride, i);
        largest = MAX(largest, labels[i]);
    }
    t->status |= largest < t->length ? 0 : UF_STRAY_INDEX;
    return largest < t->length;
}

// Between an operand's labelled elements and a packed list of them, as they are stored.
INLINE void move_labelled(const tile *t, uf_role role, const size_t labels[], char *packed,
                          size_t size) {
    const region rows = row_values(t, role);
    const ptrdiff_t step = t->plan->call->operand[role].step;
    for (size_t i = 0; i < rows.columns; i++, packed += size) {
        char *element = rows.data + (ptrdiff_t)i * rows.column_stride + (ptrdiff_t)labels[i] * step;
        role == UF_OUT ? memcpy(element, packed, size) : memcpy(packed, element, size);
    }
}

void pick_labelled(const tile *t, const size_t labels[], vec values[]) {
    if (UF_FLOAT32 && t->plan->call->half) {
        char packed[MOST_ROWS * HALF];
        move_labelled(t, UF_X, labels, packed, HALF);
        stage_in((char *)values, 0, (region){packed, true, 1, t->rows, 0, HALF});
        return;
    }
    char *lanes = (char *)values;
    move_labelled(t, UF_X, labels, lanes, SIZE);
    for (size_t i = t->rows; i < t->vectors * LANES; i++)
        memcpy(lanes + i * SIZE, lanes + (t->rows - 1) * SIZE, SIZE);
}

void put_labelled(const tile *t, const size_t labels[], const vec values[]) {
    if (UF_FLOAT32 && t->plan->call->half) {
        char packed[MOST_ROWS * HALF];
        stage_out((region){packed, true, 1, t->rows, 0, HALF}, (const char *)values, 0);
        move_labelled(t, UF_OUT, labels, packed, HALF);
    } else {
        move_labelled(t, UF_OUT, labels, (char *)values, SIZE);
    }
}

// Among the labels from `at` on along the first `axes` axes.
static bool find_among(const uf_rows *call, const char *at, int axes, uint64_t *stray) {
    if (axes == 0)
        return (*stray = label_at(at, 0, 0)) >= call->length;
    const ptrdiff_t stride = call->operand[UF_LABEL].strides[axes - 1];
    for (size_t i = 0; i < call->shape[axes - 1]; i++) {
        if (find_among(call, at + (ptrdiff_t)i * stride, axes - 1, stray))
            return true;
    }
    return false;
}

uint64_t find_stray_label(const uf_rows *call) {
    uint64_t stray = 0;
    find_among(call, call->operand[UF_LABEL].data, call->ndim, &stray);
    return stray;
}
