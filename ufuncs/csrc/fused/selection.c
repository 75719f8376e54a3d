// Chooses the steps of a chain.
#include "planner.h"

// About the cycles that each takes for a strip, halved.
enum { JUMP_COST = 3, LOAD_COST = 2, STORE_COST = 4, IMPOSSIBLE = 1 << 20 };

// What it costs to bring the nodes' operands to where the step has them. Bit k of `exchanged`
// exchanges the first two of node k.
static int fit(const uf_planner *p, const uf_chain_step *step, const uf_node *const nodes[2],
               unsigned exchanged, uint32_t held, uf_choice *choice) {
    int cost = JUMP_COST;
    uint32_t wanted = NOTHING, again = NOTHING;
    int slots = 0;
    for (int i = 0; i < 2 && nodes[i]; i++) {
        const bool exchanging = HAS_BIT(exchanged, i);
        if (exchanging && !(traits_of(nodes[i]->op) & COMMUTES))
            return IMPOSSIBLE;
        for (int k = 0; k < nodes[i]->inputs; k++) {
            const uint32_t id = nodes[i]->in[k ^ (exchanging && k < 2)];
            const uf_source source = step->source[i][k];
            if ((source == SCALAR) != p->node[id].uniform ||
                (source == RESULT) != (&p->node[id] == nodes[0]) ||
                (source == AGAIN && id != again))
                return IMPOSSIBLE;
            if (has_slot(source))
                choice->in[slots++] = id;
            if (source == HELD)
                wanted = id;
            else if (source == MEMORY)
                again = id, cost += LOAD_COST + (id == held) * STORE_COST;
        }
    }
    choice->step = step;
    choice->inputs = slots;
    choice->load = wanted == held ? NOTHING : wanted;
    return cost + (choice->load != NOTHING) * LOAD_COST;
}

// The cheapest step for a node, or for two of which the second alone uses the first.
static int choose(const uf_planner *p, const uf_node *first, const uf_node *second, uint32_t held,
                  uf_choice *best) {
    const uf_node *const nodes[] = {first, second};
    const uf_steps *steps = first->steps;
    const uint8_t then = second ? second->op : OP_none;
    int least = IMPOSSIBLE;
    for (const uf_chain_step *step = steps->step; step < steps->step + steps->count; step++) {
        if (step->op[0] != first->op || step->op[1] != then)
            continue;
        for (unsigned exchanged = 0; exchanged < (second ? 4 : 2); exchanged++) {
            uf_choice choice = {0};
            const int cost = fit(p, step, nodes, exchanged, held, &choice);
            if (cost < least)
                least = cost, *best = choice;
        }
    }
    return least;
}

bool uf_has_step(const uf_planner *p, const uf_node *node) {
    uf_choice unused;
    return choose(p, node, NULL, NOTHING, &unused) < IMPOSSIBLE;
}

static bool may_join(const uf_planner *p, uint32_t first, uint32_t second) {
    const uf_node *a = &p->node[first], *b = &p->node[second];
    bool feeds = false;
    for (int k = 0; k < b->inputs; k++)
        feeds |= b->in[k] == first;
    return feeds && a->uses == 1 && !a->output && a->steps == b->steps;
}

// Before each node the one before it is held, however the earlier ones were paired. So the best
// links from any node on can be found from the end backward.
uint32_t uf_select_steps(const uf_planner *p, const uint32_t nodes[], uint32_t count,
                         uf_choice links[]) {
    int rest[LONGEST_CHAIN + 1];
    rest[count] = 0;
    for (uint32_t i = count; i-- > 0;) {
        const uint32_t held = i > 0 ? nodes[i - 1] : NOTHING;
        const uf_node *node = &p->node[nodes[i]];
        rest[i] = choose(p, node, NULL, held, &links[i]) + rest[i + 1];
        if (i + 1 < count && may_join(p, nodes[i], nodes[i + 1])) {
            uf_choice pair;
            const int cost = choose(p, node, &p->node[nodes[i + 1]], held, &pair) + rest[i + 2];
            if (cost <= rest[i])
                rest[i] = cost, links[i] = pair;
        }
    }
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < count; i++, chosen++) {
        links[chosen] = links[i];
        i += links[i].step->op[1] != OP_none;
        links[chosen].result = nodes[i];
    }
    return chosen;
}
