// Reductions along one axis. How the elements are grouped depends on their number alone, so the
// result does not depend on the threads.
#include "driver.h"

#include <string.h>

enum {
    STAGED = 512,            // elements at a time, where they are strided or float16
    PIECE_BYTES = 128 << 10, // a reduction that is no longer is not worth splitting
    FEW_BRANCHES = 16,       // partial results, which then make a balanced tree
    BRANCHES = 64,
};

typedef struct {
    _Alignas(UF_MAX_VECTOR_BYTES) char bytes[STAGED * sizeof(double) + UF_MAX_VECTOR_BYTES];
} staging;

// The size of the kernel's elements, which for float16 is that of float32.
INLINE size_t lane_size(const uf_loop *loop) { return loop->kernel->out_size; }

INLINE bool is_ready(const uf_loop *loop, ptrdiff_t stride) {
    return !loop->halves && stride == loop->size[1];
}

static const char *stage(const uf_loop *loop, staging *buffer, const char *x, ptrdiff_t stride,
                         size_t count) {
    char *gathered = buffer->bytes + (loop->halves ? STAGED * sizeof(float) : 0);
    if (stride != loop->size[1]) {
        uf_cpu.movers[loop->size[1]]->gather(gathered, x, 1, 0, count, stride);
        x = gathered;
    }
    if (!loop->halves)
        return x;
    uf_cpu.halves->widen(buffer->bytes, x, count);
    return buffer->bytes;
}

static __attribute__((noinline)) void fold_staged(const uf_loop *loop, const char *x,
                                                  ptrdiff_t stride, size_t count, char *out) {
    staging buffer;
    loop->methods->fold(NULL, stage(loop, &buffer, x, stride, count), count, out);
}

typedef struct {
    const uf_loop *loop;
    const char *x;
    ptrdiff_t stride;
    size_t count, piece;
    char partials[BRANCHES * sizeof(double)];
} split_fold;

static void fold(const uf_loop *loop, const char *x, ptrdiff_t stride, size_t count, char *out,
                 bool outermost);

static uf_status fold_pieces(void *context, size_t begin, size_t end) {
    split_fold *split = context;
    for (size_t i = begin; i < end; i++) {
        size_t first = i * split->piece;
        fold(split->loop, split->x + (ptrdiff_t)first * split->stride, split->stride,
             MIN(split->piece, split->count - first), split->partials + i * lane_size(split->loop),
             false);
    }
    return 0;
}

static void fold(const uf_loop *loop, const char *x, ptrdiff_t stride, size_t count, char *out,
                 bool outermost) {
    const bool ready = is_ready(loop, stride);
    const size_t unit = ready ? PIECE_BYTES / lane_size(loop) : STAGED;
    if (ready && (count <= unit || !outermost)) {
        loop->methods->fold(NULL, x, count, out);
    } else if (count <= unit) {
        fold_staged(loop, x, stride, count, out);
    } else {
        split_fold split;
        split.loop = loop;
        split.x = x;
        split.stride = stride;
        split.count = count;
        size_t branches = count > FEW_BRANCHES * unit ? BRANCHES : FEW_BRANCHES;
        branches = ready ? branches
                         : MIN(branches, (size_t)2 << (63 - __builtin_clzll((count - 1) / unit)));
        split.piece = (count + branches - 1) / branches;
        size_t pieces = (count + split.piece - 1) / split.piece;
        // A fold reads one array where an addition moves three.
        double nanoseconds = count * (ready ? loop->cost / 3 : 0.3);
        uf_parallel(fold_pieces, &split, pieces, outermost ? nanoseconds : 0);
        loop->methods->fold(NULL, split.partials, pieces, out);
    }
}

INLINE uf_status fold_into(const uf_loop *loop, char *total, const char *x, ptrdiff_t stride,
                           size_t count) {
    char folded[sizeof(double)];
    if (!is_ready(loop, stride) || count * stride > PIECE_BYTES) {
        fold(loop, x, stride, count, folded, true);
        x = folded;
        count = 1;
    }
    loop->methods->fold(total, x, count, total);
    return 0;
}

// Looks at ever longer stretches, so that it stops soon after the answer is known.
static uf_status fold_until_decided(const uf_loop *loop, char *total, const char *x,
                                    ptrdiff_t stride, size_t count) {
    for (size_t step = 64; count > 0 && *total != loop->deciding; step *= 16) {
        size_t now = MIN(step, count);
        fold_into(loop, total, x, stride, now);
        x += (ptrdiff_t)now * stride;
        count -= now;
    }
    return 0;
}

static __attribute__((noinline)) uf_status scan_halves(const uf_loop *loop, char *total,
                                                       const char *x, ptrdiff_t stride,
                                                       size_t count) {
    staging buffer;
    uf_status status = 0;
    for (size_t done = 0; done < count; done += STAGED) {
        size_t now = MIN(STAGED, count - done);
        const char *wide = stage(loop, &buffer, x + (ptrdiff_t)done * stride, stride, now);
        status |= loop->kernel->methods->scan(total, wide, sizeof(float), total, 0, now);
    }
    return status;
}

uf_status uf_reduce(const uf_loop *loop, char *total, const char *x, ptrdiff_t stride,
                    size_t count) {
    if (loop->halves) {
        char wide[sizeof(float)];
        uf_cpu.halves->widen(wide, total, 1);
        uf_status status = loop->methods->fold ? fold_into(loop, wide, x, stride, count)
                                               : scan_halves(loop, wide, x, stride, count);
        return status | uf_narrow(loop, total, wide, 1);
    }
    if (loop->deciding >= 0)
        return fold_until_decided(loop, total, x, stride, count);
    return fold_into(loop, total, x, stride, count);
}
