#include "bundle.h"

enum { BLOCK_BYTES = 4096 }; // of each input, so that all stay in the first-level cache

static uf_status compute(const uf_loop *loop, char *const data[], uint64_t scalars, size_t count,
                         bool stream) {
    const uf_bundle *bundle = (const uf_bundle *)loop;
    const uf_kernel *first = bundle->members[0]->kernel;
    const size_t block = BLOCK_BYTES / first->out_size;
    uf_status status = 0;
    for (size_t begin = 0; begin < count; begin += block) {
        char *at[UF_MAX_INPUTS + 1];
        // Only a bool operand differs in size from the others.
        for (int k = 0; k < loop->inputs; k++)
            at[k] = data[k] +
                    (HAS_BIT(scalars, k) ? 0 : begin * (loop->size[k] == 1 ? 1 : first->out_size));
        for (int i = 0; i < loop->operands - loop->inputs; i++) {
            const uf_loop *member = bundle->members[i];
            const bool keeps_flags = member->true_flags && !loop->true_flags;
            at[loop->inputs] = data[loop->inputs + i] + begin * first->out_size;
            if (keeps_flags)
                uf_swap_flags(0);
            status |= member->compute(member, at, scalars, MIN(block, count - begin), stream);
            status |= keeps_flags ? uf_get_flags() : 0;
        }
    }
    return status;
}

void uf_bundle_loops(uf_bundle *bundle, const uf_loop *const members[], int count) {
    uf_loop *loop = &bundle->loop;
    *loop = *members[0];
    loop->compute = compute;
    loop->on_halves = NULL;
    bundle->members[0] = members[0];
    for (int i = 1; i < count; i++, loop->operands++) {
        bundle->members[i] = members[i];
        loop->size[loop->operands] = loop->size[loop->inputs];
        loop->halves |= HAS_BIT(loop->halves, loop->inputs) << loop->operands;
        loop->unread &= members[i]->unread;
        loop->true_flags &= members[i]->true_flags;
        loop->cost += members[i]->cost;
    }
}
