// dtypes: floats
// Copies between an operand in any layout, float16 included, and a buffer of contiguous lines.
#include "../../simd/transpose.h"
#include "tile.h"

enum { HALF = 2, BATCH = 1024 }; // elements converted at a time
enum { INWARD, OUTWARD };

// A signed count, since it multiplies strides.
#define EACH(i, count) for (ptrdiff_t i = 0; i < (ptrdiff_t)(count); i++)

INLINE void move_lane(char *operand, char *buffer, bool outward) {
    store_lane(outward ? operand : buffer, load_lane(outward ? buffer : operand));
}

// PIECE lines of LANES columns, of which the buffer has only the first `lines`.
INLINE void move_transposed(char *operand, ptrdiff_t stride, char *buffer, ptrdiff_t pitch,
                            size_t lines, bool outward) {
    vec v[PIECE];
    if (outward) {
        UNROLLED
        EACH(k, PIECE)
            v[k] = v_load(buffer + MIN(k, (ptrdiff_t)lines - 1) * pitch);
        v_store_transposed(operand, stride, v);
    } else {
        v_load_transposed(v, operand, stride);
        UNROLLED
        for (ptrdiff_t k = PIECE - 1; k >= 0; k--)
            v_store(buffer + MIN(k, (ptrdiff_t)lines - 1) * pitch, v[k]);
    }
}

// Moves as many columns as it can do quickly, for an operand that is contiguous from line to line.
INLINE size_t transpose(region at, char *buffer, ptrdiff_t pitch, bool outward) {
    const ptrdiff_t stride = at.column_stride;
    if (at.lines >= PIECE) {
        EACH(v, at.columns / LANES) {
            for (size_t next = 0; next < at.lines; next += PIECE) {
                size_t line = MIN(next, at.lines - PIECE);
                move_transposed(at.data + v * LANES * stride + line * SIZE, stride,
                                buffer + line * pitch + v * UF_WIDTH, pitch, PIECE, outward);
            }
        }
        return at.columns / LANES * LANES;
    }
    // A piece reaches into the next column, so there must be one, with no gap before it.
    if (stride != (ptrdiff_t)at.lines * SIZE || 2 * at.lines < PIECE)
        return 0;
    EACH(v, (at.columns - 1) / LANES)
        move_transposed(at.data + v * LANES * stride, stride, buffer + v * UF_WIDTH, pitch,
                        at.lines, outward);
    return (at.columns - 1) / LANES * LANES;
}

INLINE void move_floats(region at, char *buffer, ptrdiff_t pitch, bool outward) {
    if (at.column_stride == SIZE && at.columns >= LANES) {
        EACH(line, at.lines) {
            char *operand = at.data + line * at.line_stride, *own = buffer + line * pitch;
            memcpy(outward ? operand : own, outward ? own : operand, at.columns * SIZE);
        }
        return;
    }
    ptrdiff_t done = at.line_stride == SIZE ? transpose(at, buffer, pitch, outward) : 0;
    if (at.columns - done < LANES) {
        for (; done < (ptrdiff_t)at.columns; done++) {
            EACH(line, at.lines)
                move_lane(at.data + line * at.line_stride + done * at.column_stride,
                          buffer + line * pitch + done * SIZE, outward);
        }
        return;
    }
    EACH(line, at.lines) {
        UNROLLED_BY_4
        for (ptrdiff_t i = done; i < (ptrdiff_t)at.columns; i++)
            move_lane(at.data + line * at.line_stride + i * at.column_stride,
                      buffer + line * pitch + i * SIZE, outward);
    }
}

static void floats_in(region at, char *buffer, ptrdiff_t pitch) {
    move_floats(at, buffer, pitch, INWARD);
}
static void floats_out(region at, char *buffer, ptrdiff_t pitch) {
    move_floats(at, buffer, pitch, OUTWARD);
}

// Converts `count` float16 that lie `stride` bytes apart.
static void convert(char *halves, ptrdiff_t stride, char *floats, size_t count, bool outward) {
    if (stride == HALF) {
        outward ? uf_cpu.halves->narrow(halves, floats, count)
                : uf_cpu.halves->widen(floats, halves, count);
        return;
    }
    char packed[BATCH * HALF + UF_MAX_VECTOR_BYTES];
    for (size_t done = 0; done < count; done += BATCH, halves += BATCH * stride) {
        size_t size = MIN(BATCH, count - done);
        if (!outward)
            uf_cpu.movers[HALF]->gather(packed, halves, 1, 0, size, stride);
        convert(packed, HALF, floats + done * SIZE, size, outward);
        if (outward)
            uf_cpu.movers[HALF]->scatter(halves, packed, 1, 0, size, stride);
    }
}

static void move_halves(region at, char *buffer, ptrdiff_t pitch, bool outward) {
    if (at.line_stride != HALF || at.lines > BATCH / LANES || at.lines == 0 ||
        (at.column_stride != (ptrdiff_t)at.lines * HALF && at.columns > 1)) {
        EACH(line, at.lines)
            convert(at.data + line * at.line_stride, at.column_stride, buffer + line * pitch,
                    at.columns, outward);
        return;
    }
    // Short columns with no gaps between them are converted in one run, and transposed as floats.
    lane floats[BATCH];
    const size_t most = BATCH / at.lines / LANES * LANES;
    for (size_t done = 0; done < at.columns; done += most) {
        region batch = {(char *)floats, false,          at.lines, MIN(most, at.columns - done),
                        SIZE,           at.lines * SIZE};
        if (outward)
            floats_out(batch, buffer + done * SIZE, pitch);
        convert(at.data + done * at.lines * HALF, HALF, batch.data, batch.columns * at.lines,
                outward);
        if (!outward)
            floats_in(batch, buffer + done * SIZE, pitch);
    }
}

void stage_in(char *buffer, ptrdiff_t pitch, region from) {
    if (from.columns == 1 && !from.half) {
        EACH(line, from.lines)
            v_store(buffer + line * pitch, v_splat(load_lane(from.data + line * from.line_stride)));
        return;
    }
    UF_FLOAT32 &&from.half ? move_halves(from, buffer, pitch, INWARD)
                           : floats_in(from, buffer, pitch);
    const size_t ragged = from.columns % LANES;
    const mask given = v_first_lanes(ragged);
    EACH(line, ragged ? from.lines : 0) {
        char *end = buffer + line * pitch + (from.columns - ragged) * SIZE;
        v_store(end, v_select(given, v_load(end), v_splat(load_lane(end + (ragged - 1) * SIZE))));
    }
}

void stage_out(region to, const char *buffer, ptrdiff_t pitch) {
    UF_FLOAT32 &&to.half ? move_halves(to, (char *)buffer, pitch, OUTWARD)
                         : floats_out(to, (char *)buffer, pitch);
}
