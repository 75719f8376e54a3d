// The CPUs that the process may use. They are those of the calling thread, unless an OpenMP runtime
// has bound it: that is meant for the runtime's own team, which covers the other CPUs.
#pragma once

#include "threads.h"

int uf_count_process_cpus(void);

// For a new thread, which has inherited the caller's CPUs.
void uf_give_process_cpus(uf_thread thread);
