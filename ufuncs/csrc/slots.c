#include "slots.h"

// clang-format off
#define OCTAL_1(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7)
#define OCTAL_2(f, n) OCTAL_1(f, n##0) OCTAL_1(f, n##1) OCTAL_1(f, n##2) OCTAL_1(f, n##3) \
                      OCTAL_1(f, n##4) OCTAL_1(f, n##5) OCTAL_1(f, n##6) OCTAL_1(f, n##7)
#define OCTAL_3(f, n) OCTAL_2(f, n##0) OCTAL_2(f, n##1) OCTAL_2(f, n##2) OCTAL_2(f, n##3) \
                      OCTAL_2(f, n##4) OCTAL_2(f, n##5) OCTAL_2(f, n##6) OCTAL_2(f, n##7)
#define EACH_SLOT(f) OCTAL_3(f, 00) OCTAL_3(f, 01)
// clang-format on

enum { SLOTS = 02000 };

static struct {
    uf_table_loop loop;
    void *context;
} bound[SLOTS];

#define DEFINE(n)                                                                                  \
    static void slot_##n(char **data, const ptrdiff_t *count, const ptrdiff_t *strides,            \
                         __attribute__((unused)) void *ignored) {                                  \
        bound[n].loop(data, count, strides, bound[n].context);                                     \
    }
#define NAME(n) slot_##n,

EACH_SLOT(DEFINE)

uf_table_loop uf_bind(uf_table_loop loop, void *context) {
    static const uf_table_loop functions[SLOTS] = {EACH_SLOT(NAME)};
    static int taken;
    if (taken == SLOTS)
        return NULL;
    bound[taken].loop = loop;
    bound[taken].context = context;
    return functions[taken++];
}
