// What a compiled kernel offers to the driver. ops/define.h builds one from a formula.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define EXPORTED __attribute__((visibility("default")))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNROLLED _Pragma("GCC unroll 8")
#define UNROLLED_BY_4 _Pragma("GCC unroll 4")
#define UNROLLED_FULLY _Pragma("GCC unroll 64")
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum {
    UF_MAX_INPUTS = 6,
    UF_MAX_VECTOR_BYTES = 64,
    UF_MAX_GROUP_BYTES = 8 * UF_MAX_VECTOR_BYTES,
    UF_CACHE_LINE = 64,
    UF_TREE_ROWS = 8,
};

INLINE void uf_prefetch(const char *from, size_t bytes) {
    UNROLLED_BY_4
    for (size_t at = 0; at < bytes; at += UF_CACHE_LINE)
        __builtin_prefetch(from + at);
}

// What a computation has to report. The first four have the values of NumPy's NPY_FPE_ flags.
typedef unsigned uf_status;
enum {
    UF_DIVIDE = 1,
    UF_OVERFLOW = 2,
    UF_UNDERFLOW = 4,
    UF_INVALID = 8,
    UF_FLOATING_POINT = UF_DIVIDE | UF_OVERFLOW | UF_UNDERFLOW | UF_INVALID,
    UF_NEGATIVE_POWER = 16,
    UF_STRAY_INDEX = 256,
    UF_NO_MEMORY = 512,
    // Shifts of a floating-point error that warns, or raises, whatever the caller has set.
    UF_WARNING = 16,
    UF_RAISING = 20,
};

// Contiguous operands. Element i of input k is in[k][i & moving[k]], so one loop serves every
// mix of arrays (moving is all ones) and scalars (zero, with the value repeated for one group).
typedef struct {
    const char *in[UF_MAX_INPUTS];
    size_t moving[UF_MAX_INPUTS];
    char *out;
    bool stream; // write past the caches; out is then aligned to a vector
} uf_block;

// The inputs of a call, as a specializer sees and may rewrite them.
typedef struct {
    const char *in[UF_MAX_INPUTS];
    unsigned scalars; // bit k: input k is one value
    uint64_t derived[UF_MAX_INPUTS];
} uf_inputs;

typedef void (*uf_fold)(const char *first, const char *x, size_t count, char *out);
typedef void (*uf_fold_columns)(const char *x, ptrdiff_t stride, size_t rows, size_t columns,
                                char *out);

// The ufunc methods of a binary operator whose operands and result share a dtype. Strides are in
// bytes.
typedef struct uf_methods {
    // out[i] = in[0][i] op in[1][i], in order, whatever overlaps.
    uf_status (*serial)(char *const operands[3], const ptrdiff_t strides[3], size_t count);
    // out[i] = out[i - 1] op x[i], starting from *first.
    uf_status (*scan)(const char *first, const char *x, ptrdiff_t x_stride, char *out,
                      ptrdiff_t out_stride, size_t count);
    // The same down each of some contiguous columns, for rows >= 1. `first` is a row too.
    uf_status (*scan_columns)(const char *first, const char *x, ptrdiff_t x_stride, char *out,
                              ptrdiff_t out_stride, size_t rows, size_t columns);
    // operands[0][operands[1][i]] op= operands[2][i]; a negative index counts from strides[3].
    uf_status (*indexed)(char *const operands[3], const ptrdiff_t strides[4], size_t count);
    // *out = count >= 1 contiguous elements, combined pairwise, and then with *first unless that is
    // NULL. There are no folds where the order matters.
    uf_fold fold;
    // Combines 1 to UF_TREE_ROWS rows of contiguous columns into one, which may be the first.
    uf_fold_columns fold_columns;
    // Of a float32 kernel: the same on elements that are stored as float16, but for the folds.
    const struct uf_methods *halves;
} uf_methods;

typedef struct uf_kernel uf_kernel;
typedef const uf_kernel *(*uf_specializer)(uf_inputs *inputs);

struct uf_kernel {
    // Both take whole groups. `quick` stops before the first group with an unusual lane and
    // returns where that is; `careful` is right for every input.
    size_t (*quick)(const uf_block *block, size_t begin, size_t end);
    uf_status (*careful)(const uf_block *block, size_t begin, size_t end);
    const uf_methods *methods;         // members may be NULL
    const uf_specializer *specializer; // may point to NULL
    uint16_t group;                    // elements per step, a power of two
    uint8_t inputs;
    uint8_t in_size[UF_MAX_INPUTS];
    uint8_t out_size;
    bool true_flags; // the hardware's flags tell the truth; otherwise they are to be discarded
};

// Copies between strided and contiguous memory, for one item size. Strides are in bytes.
typedef struct {
    // Repeats *value over `bytes`, rounded up to whole vectors.
    void (*fill)(char *to, const char *value, size_t bytes);
    // Copies count >= 1 elements and repeats the first of them up to `bytes`.
    void (*pad)(char *to, const char *from, size_t count, size_t bytes);
    // `to` needs a vector's room after its last element.
    void (*gather)(char *to, const char *from, size_t rows, ptrdiff_t row_stride, size_t columns,
                   ptrdiff_t column_stride);
    void (*scatter)(char *to, const char *from, size_t rows, ptrdiff_t row_stride, size_t columns,
                    ptrdiff_t column_stride);
    void (*gather_at)(char *to, const char *from, ptrdiff_t stride, const uint16_t *positions,
                      size_t count);
    void (*scatter_at)(char *to, const char *from, ptrdiff_t stride, const uint16_t *positions,
                       size_t count);
} uf_movers;

// Converts contiguous elements to another dtype.
typedef void (*uf_cast)(char *to, const char *from, size_t count);

// From float16 to float32 and back, with the hardware's flags.
typedef struct {
    uf_cast widen, narrow;
} uf_halves;
