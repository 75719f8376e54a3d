# The switches that _settings.py works.

MAX_THREADS = c.UF_MAX_THREADS

cdef bint direct_path_on = False


def available_tiers():
    """The CPU tiers that this build has and this machine runs, the best last."""
    names = []
    while c.uf_available_tier(len(names)) != NULL:
        names.append(c.uf_available_tier(len(names)).decode())
    return tuple(names)


def configure(str tier, bint direct, dict widths):
    """Called once, before any ufunc is made."""
    global direct_path_on
    learn_dtypes(widths)
    c.uf_choose_tier(available_tiers().index(tier))
    direct_path_on = direct and CALL_POINTER.holds()


def is_configured():
    return c.uf_cpu.name != NULL


def current_tier():
    return c.uf_cpu.name.decode()


def direct_path_is_on():
    return direct_path_on


def count_cpus():
    return c.uf_count_process_cpus()


def get_num_threads():
    return c.ufuncs_get_num_threads()


def set_num_threads(int count):
    c.ufuncs_set_num_threads(count)
