// The driver: takes strided operands to a kernel, which knows only contiguous ones.
// It sees to aliasing, staging, threads and floating-point flags, and knows nothing of Python.
#pragma once

#include "../cpu.h"
#include "../pool.h"
#include "../scratch.h"
#include "../simd/state.h"

#include <string.h>

enum { UF_MAX_OPERANDS = 64, UF_MAX_DIMS = 8 };

#define HAS_BIT(set, k) ((set) >> (k) & 1)

enum { UF_SINK_BYTES = 4 << 10 };

// Takes outputs block by block, while they are in the first-level cache. Each block but the last is
// made of whole groups of UF_TERM_GROUP.
typedef struct uf_sink uf_sink;
struct uf_sink {
    void (*take)(const uf_sink *sink, char *const block[], size_t first, size_t count);
    uint64_t operands; // bit k: block[k] is given, and data[k] has room for UF_SINK_BYTES only
};

// One loop of a ufunc. Its operands are the inputs, then the outputs.
typedef struct uf_loop uf_loop;
struct uf_loop {
    // Runs on contiguous operands, with float32 in place of float16. An input may be an output
    // too. Bit k of `scalars`: input k is one value.
    uf_status (*compute)(const uf_loop *loop, char *const data[], uint64_t scalars, size_t count,
                         bool stream);
    // The same for rows that are `steps` bytes apart and share their scalars, with one set-up for
    // all. NULL where that would save little.
    uf_status (*compute_rows)(const uf_loop *loop, char *const data[], const ptrdiff_t steps[],
                              uint64_t scalars, size_t rows, size_t count, bool stream);
    // The same as `compute`, into a sink. It returns false, and all is to be done again without
    // one, if there is anything to report, be it the sink's overflow or invalid value. It may be
    // NULL.
    bool (*compute_into)(const uf_loop *loop, char *const data[], uint64_t scalars, size_t count,
                         const uf_sink *sink);
    // What `cost` comes down to with these scalars. NULL if they make no difference.
    float (*cost_with_scalars)(const uf_loop *loop, uint64_t scalars);
    const uf_kernel *kernel;
    const uf_kernel *on_halves; // the same for float16 as it is stored, or NULL
    void *context;              // for a `compute` that runs something other than `kernel`
    const uf_methods *methods;  // NULL unless it has them
    int inputs, operands;
    uint64_t halves; // bit k: operand k is stored as float16
    uint64_t unread; // bit k: `compute` ignores input k
    float cost;      // nanoseconds per element on one thread
    bool true_flags; // see uf_kernel
    bool warns;      // it may report errors shifted by UF_WARNING
    bool boolean;    // every operand is a bool
    int8_t deciding; // the bool that ends a reduction, as a true one ends `any`; or -1
    uint8_t size[UF_MAX_OPERANDS];
};

typedef struct {
    char *data;
    ptrdiff_t strides[UF_MAX_DIMS]; // in bytes
} uf_strided;

// Operands broadcast to one shape.
typedef struct {
    int ndim;
    bool masked; // after the outputs comes a bool operand, and only its true elements are computed
    bool in_order; // go forward on one thread, and read a block before writing it
    bool fresh;    // the outputs come straight from the system
    size_t shape[UF_MAX_DIMS];
    uf_strided operand[UF_MAX_OPERANDS + 1];
} uf_layout;

// Completes a loop of which `inputs`, `halves` and `size` are set, to run one kernel.
// `cost` is in additions of the same dtype.
void uf_use_kernel(uf_loop *loop, const uf_kernel *kernel, float cost);

// Runs a kernel on contiguous operands of any length. It may rewrite `inputs`.
uf_status uf_run(const uf_kernel *kernel, uf_inputs *inputs, char *out, size_t count, bool stream);

// Sorts the axes by the first output's strides, innermost first, and merges those that it can.
// One axis always remains.
void uf_simplify(const uf_loop *loop, uf_layout *layout);

// Its first and its last step. The first sees that there is an axis, and stills the unread inputs.
void uf_prepare_axes(const uf_loop *loop, uf_layout *layout);
void uf_merge_axes(uf_layout *layout, int operands);

// Reverses the axes along which the first output runs backwards, unless the order matters, and
// simplifies again. Returns whether there was one.
bool uf_turn_forward(const uf_loop *loop, uf_layout *layout);

void uf_swap_axes(uf_layout *layout, int operands, int a, int b);

// Whether the elements of a simplified layout are sure to be computable in any order.
bool uf_independent(const uf_loop *loop, const uf_layout *layout);

// Computes a simplified layout that is not empty. The hardware's flags are left as they fall.
uf_status uf_walk(const uf_loop *loop, uf_layout *layout);

// The same, but the status tells all, and the hardware's flags are left as they were.
uf_status uf_call(const uf_loop *loop, uf_layout *layout);

// The same for one element of a loop without float16.
uf_status uf_call_once(const uf_loop *loop, char *const data[]);

// Computes one run of elements as if one after another, whatever overlaps. The hardware's flags are
// left as they fall.
uf_status uf_map(const uf_loop *loop, char *const data[], size_t count, const ptrdiff_t strides[]);

// NumPy's inner loop: as if one element after another, whatever overlaps. These two leave the
// floating-point errors in the hardware's flags, where NumPy looks, and return any other.
uf_status uf_inner_loop(const uf_loop *loop, char *const data[], size_t count,
                        const ptrdiff_t strides[]);

// NumPy's loop for ufunc.at, with the arguments of uf_methods.indexed.
uf_status uf_indexed_loop(const uf_loop *loop, char *const data[3], size_t count,
                          const ptrdiff_t strides[4]);

// A copy of a constant size is a single move.
INLINE void uf_copy_item(char *to, const char *from, size_t size) {
    UNROLLED
    for (size_t constant = 1; constant <= UF_MAX_ITEM; constant *= 2) {
        if (size == constant)
            memcpy(to, from, constant);
    }
}

// Between these two, the hardware's flags are the loop's own. The second puts back the ones from
// before, and completes the status.
INLINE uf_status uf_take_flags(const uf_loop *loop) {
    return loop->true_flags ? uf_swap_flags(0) : uf_get_flags();
}

INLINE uf_status uf_return_flags(const uf_loop *loop, uf_status before, uf_status status) {
    uf_status raised = uf_swap_flags(before);
    return loop->true_flags ? status | raised : status;
}

// Narrows results. Its overflow and underflow count even where the kernel's flags do not.
INLINE uf_status uf_narrow_by(const uf_loop *loop, uf_cast cast, char *to, const char *from,
                              size_t count) {
    if (!loop->true_flags)
        uf_swap_flags(0);
    cast(to, from, count);
    return loop->true_flags ? 0 : uf_get_flags() & (UF_OVERFLOW | UF_UNDERFLOW);
}

// From float32 to float16.
INLINE uf_status uf_narrow(const uf_loop *loop, char *to, const char *from, size_t count) {
    return uf_narrow_by(loop, uf_cpu.halves->narrow, to, from, count);
}
