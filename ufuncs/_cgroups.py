"""The CPU time that Linux's control groups, and so a container, allow the process."""

import math
import os
from collections.abc import Iterator

# By the type of the file system, the files that hold a group's quota and its period.
_LIMITS = {"cgroup": ("cpu.cfs_quota_us", "cpu.cfs_period_us"), "cgroup2": ("cpu.max",)}


def cpu_quota(process: str = "/proc/self") -> float:
    """In CPUs' worth of time; infinite if there is no limit."""
    quota = math.inf
    for kind, folder in _groups(process):
        fields = " ".join(_read(f"{folder}/{file}") for file in _LIMITS[kind]).split()
        if len(fields) == 2 and fields[0].isdecimal():
            quota = min(quota, int(fields[0]) / int(fields[1]))
    return quota


def _groups(process: str) -> Iterator[tuple[str, str]]:
    """The folders of the process's groups and of the groups above them, each with its type."""
    groups = {}
    for line in _read(f"{process}/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            groups["cgroup" if controllers else "cgroup2"] = group
    for line in _read(f"{process}/mountinfo").split("\n"):
        if " - cgroup" not in line:
            continue
        fields = line.split(" ")
        kind, options = fields[-3], fields[-1].split(",")
        if kind in groups and (kind == "cgroup2" or "cpu" in options):
            # A container's mount shows only the groups from its own down.
            root, mount = map(_unescape, fields[3:5])
            top, levels = _levels(root), _levels(groups[kind])
            if levels[: len(top)] == top and ".." not in levels[len(top) :]:
                for depth in range(len(top), len(levels) + 1):
                    yield kind, os.path.join(mount, *levels[len(top) : depth])


def _levels(group: str) -> list[str]:
    return [level for level in group.split("/") if level]


def _unescape(path: str) -> str:
    """mountinfo writes a space or a backslash as a backslash and three octal digits."""
    first, *rest = path.split("\\")
    return first + "".join(chr(int(part[:3], 8)) + part[3:] for part in rest)


def _read(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return os.fsdecode(file.readall())
    except OSError:
        return ""
