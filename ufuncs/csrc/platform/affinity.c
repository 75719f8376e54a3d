#define _GNU_SOURCE
#include "affinity.h"

#include <unistd.h>

#ifdef __linux__
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CPUS = 8192, MOST_RUNTIMES = 8 };

typedef struct {
    cpu_set_t sets[MOST_CPUS / CPU_SETSIZE];
} cpus;

// The paths of the OpenMP runtimes that are loaded. Wheels bring their own, under longer names.
typedef struct {
    int count;
    const char *paths[MOST_RUNTIMES];
} runtimes;

static int note_runtime(struct dl_phdr_info *library, __attribute__((unused)) size_t size,
                        void *list) {
    runtimes *found = list;
    const char *path = library->dlpi_name;
    if (strstr(path, "libgomp") || strstr(path, "libomp") || strstr(path, "libiomp"))
        found->paths[found->count++] = path;
    return found->count == MOST_RUNTIMES;
}

// Adds the CPUs of one of a runtime's places.
static void add_place(void *runtime, int place, cpus *to) {
    int (*count_in)(int) = dlsym(runtime, "omp_get_place_num_procs");
    void (*list_in)(int, int *) = dlsym(runtime, "omp_get_place_proc_ids");
    const int count = count_in(place);
    int *ids = calloc(count, sizeof *ids);
    if (ids == NULL)
        return;
    list_in(place, ids);
    for (int k = 0; k < count; k++)
        CPU_SET_S(ids[k], sizeof *to, to->sets);
    free(ids);
}

// A runtime binds the thread that starts it to the first of its places, which it has drawn from the
// CPUs that the thread had until then. Any other set of CPUs is somebody's own choice.
static void undo_binding(void *runtime, cpus *own) {
    // GCC's runtime starts when it is loaded. LLVM's and Intel's would be started by a question.
    int (*count_threads)(void *) = dlsym(runtime, "__kmpc_global_num_threads");
    int (*binds)(void) = dlsym(runtime, "omp_get_proc_bind");
    int (*count_places)(void) = dlsym(runtime, "omp_get_num_places");
    if ((count_threads && count_threads(NULL) == 0) || !binds || !count_places || !binds())
        return;
    cpus first = {0};
    add_place(runtime, 0, &first);
    if (!CPU_EQUAL_S(sizeof first, first.sets, own->sets))
        return;
    for (int place = 1; place < count_places(); place++)
        add_place(runtime, place, own);
}

static bool find_process_cpus(cpus *found) {
    if (sched_getaffinity(0, sizeof *found, found->sets) != 0)
        return false;
    runtimes loaded = {0};
    dl_iterate_phdr(note_runtime, &loaded);
    // From the last, since a runtime knows only the CPUs that those before it have left.
    while (loaded.count-- > 0) {
        void *runtime = dlopen(loaded.paths[loaded.count], RTLD_LAZY | RTLD_NOLOAD);
        if (runtime) {
            undo_binding(runtime, found);
            dlclose(runtime);
        }
    }
    return true;
}
#endif

int uf_count_process_cpus(void) {
#ifdef __linux__
    cpus found;
    if (find_process_cpus(&found))
        return CPU_COUNT_S(sizeof found, found.sets);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

void uf_give_process_cpus(__attribute__((unused)) uf_thread thread) {
#ifdef __linux__
    cpus found;
    if (find_process_cpus(&found))
        pthread_setaffinity_np(thread, sizeof found, found.sets);
#endif
}
