// The thread pool.
#pragma once

#include "kernel.h"

enum { UF_MAX_THREADS = 1024 };

// Below this many nanoseconds of work, handing a share to a spinning worker costs more than it
// saves.
#define UF_SHARING_PAYS 1500.0

typedef uf_status (*uf_task)(void *context, size_t begin, size_t end);

// Calls `task` on ranges that cover [0, items) once, on as many threads as pay for work that takes
// one thread `nanoseconds`. It looks to the caller as if all ran there: the statuses are combined,
// and the workers' floating-point flags are raised in the caller. Callable from any thread, without
// the GIL; when the pool is taken, as in a nested call, the caller does all the work.
uf_status uf_parallel(uf_task task, void *context, size_t items, double nanoseconds);

// The same where cutting the work up has a cost: no range is shorter than `grain` items unless that
// would leave a thread idle.
uf_status uf_parallel_coarsely(uf_task task, void *context, size_t items, double nanoseconds,
                               size_t grain);

// Exported for threadpoolctl. The count includes the caller.
EXPORTED int ufuncs_get_num_threads(void);
EXPORTED void ufuncs_set_num_threads(int count);
