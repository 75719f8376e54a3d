#include "casting.h"
#include "tile.h"

enum { BLOCK = 512 }; // elements, unless they are wider than a double

#define CAST_COST 0.08f // nanoseconds per element

static uf_status compute(const uf_loop *loop, char *const data[], uint64_t scalars, size_t count,
                         bool stream) {
    const uf_casting *casting = (const uf_casting *)loop;
    char (*buffers)[BLOCK * sizeof(double)] = uf_scratch(UF_FOR_CASTS);
    _Static_assert(2 * UF_MAX_INPUTS * sizeof *buffers <= UF_SCRATCH_BYTES, "the buffers fit");
    if (buffers == NULL)
        return UF_NO_MEMORY;
    const int castable = MIN(loop->operands, loop->inputs + UF_MAX_INPUTS);
    char *at[UF_MAX_OPERANDS];
    // After a first block that is shorter, the output is aligned to a vector.
    const size_t skew = (uintptr_t)data[loop->inputs] % UF_MAX_VECTOR_BYTES;
    const size_t most = uf_widest_item(casting->inner) > sizeof(double) ? BLOCK / 2 : BLOCK;
    size_t block = most - skew / loop->size[loop->inputs];
    uf_status status = 0;
    for (size_t begin = 0; begin < count; begin += block, block = most) {
        block = MIN(block, count - begin);
        for (int k = 0; k < loop->operands; k++) {
            const bool scalar = HAS_BIT(scalars, k);
            at[k] = data[k] + (scalar ? 0 : begin * loop->size[k]);
            if (k < loop->inputs && casting->cast[k])
                casting->cast[k](buffers[k], at[k], scalar ? 1 : block);
            if (k < castable && casting->cast[k])
                at[k] = buffers[k];
        }
        status |= casting->inner->compute(casting->inner, at, scalars, block, stream);
        for (int k = loop->inputs; k < castable; k++) {
            if (casting->cast[k])
                status |= uf_narrow_by(loop, casting->cast[k], data[k] + begin * loop->size[k],
                                       buffers[k], block);
        }
    }
    return status;
}

void uf_start_casting(uf_casting *casting, const uf_loop *inner) {
    *casting = (uf_casting){.loop = *inner, .inner = inner};
}

void uf_cast_operand(uf_casting *casting, int k, uf_cast cast, size_t size) {
    casting->cast[k] = cast;
    casting->loop.compute = compute;
    casting->loop.compute_rows = NULL;
    casting->loop.compute_into = NULL;
    casting->loop.methods = NULL;
    casting->loop.size[k] = size;
    casting->loop.cost += CAST_COST;
}
