"""How many CPUs the process may use, and which of their instructions."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ufuncs._cgroups import cpu_quota
from ufuncs._kernels import available_tiers

from ..support.process import ROOT, printed_by, python

pytestmark = [
    pytest.mark.once,
    pytest.mark.unsanitized,
    pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and CPU affinity"),
]

STEPS = {
    "openmp": "ctypes.CDLL('libgomp.so.1')",
    "import": "import ufuncs as uf",
    "pin": "os.sched_setaffinity(0, [max(cpus)])",
}


def cpus_after(steps, **variables):
    """The default number of threads, and the CPUs of a worker."""
    script = f"""
        import ctypes, os
        cpus = os.sched_getaffinity(0)
        {"; ".join(STEPS[step] for step in steps.split())}
        default, own = uf.get_num_threads(), os.sched_getaffinity(0)
        assert len(own) < len(cpus)
        uf.set_num_threads(2)
        others = set(os.listdir("/proc/self/task"))
        uf.exp([0.0] * 1_000_000)
        (worker,) = set(os.listdir("/proc/self/task")) - others
        assert os.sched_getaffinity(0) == own
        print(default, *os.sched_getaffinity(int(worker)))
    """
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two CPUs")
    if "openmp" in steps and python("-c", f"import ctypes; {STEPS['openmp']}").returncode:
        pytest.skip("needs GCC's OpenMP runtime")
    default, *cpus = map(int, printed_by(script, **variables).split())
    return default, set(cpus)


@pytest.mark.parametrize("steps", ["openmp import", "import openmp"])
@pytest.mark.parametrize("binding", [{"OMP_PROC_BIND": "true"}, {"OMP_PLACES": "threads"}], ids=str)
def test_openmps_binding_is_not_inherited(steps, binding):
    cpus = os.sched_getaffinity(0)
    assert cpus_after(steps, **binding) == (np.ceil(min(len(cpus), cpu_quota())), cpus)


@pytest.mark.parametrize(
    "steps", ["pin import", "pin openmp import", "openmp pin import", "pin import openmp"]
)
def test_a_deliberate_affinity_is_kept(steps):
    assert cpus_after(steps, OMP_PROC_BIND="true") == (1, {max(os.sched_getaffinity(0))})


def test_workers_keep_an_affinity_that_is_set_after_the_import():
    assert cpus_after("openmp import pin", OMP_PROC_BIND="true")[1] == {
        max(os.sched_getaffinity(0))
    }


V2 = "cgroup2 cgroup2 rw"
V1 = "cgroup cgroup rw,cpu,cpuacct"


@pytest.mark.parametrize(
    ("membership", "root", "kind", "quotas", "want"),
    [
        ("0::/", "/", V2, {"": 150000}, 1.5),
        ("0::/", "/", V2, {"": "max"}, np.inf),
        ("0::/a/b", "/", V2, {"a": 200000, "a/b": 400000}, 2),
        ("0::/../other", "/", V2, {"": 200000}, np.inf),
        ("3:cpu:/", "/", "cgroup cgroup rw,cpu", {"": 300000}, 3),
        ("3:cpuacct,cpu:/", "/", V1, {"": 300000}, 3),
        ("4:cpuset:/b\n3:cpuacct,cpu:/a\n0::/", "/", V1, {"a": 50000, "b": 1000}, 0.5),
        ("3:cpu,cpuacct:/docker/c", "/docker/c", V1, {"": 200000}, 2),
        ("3:cpu,cpuacct:/docker/c/job", "/docker/c", V1, {"": 200000, "job": 100000}, 1),
        ("3:cpu,cpuacct:/", "/", V1, {"": -1}, np.inf),
        ("3:cpu:/", "/", "cgroup cgroup rw,cpuset", {"": 300000}, np.inf),
        ("", "/", V2, {}, np.inf),
    ],
)
def test_container_quota(tmp_path, membership, root, kind, quotas, want):
    mount = tmp_path / "cpu,cpuacct and more"
    escaped = str(mount).replace(" ", r"\040")
    (tmp_path / "cgroup").write_text(membership)
    (tmp_path / "mountinfo").write_text(
        f"1 0 8:1 / / rw - ext4 /dev/root rw\n2 1 0:3 {root} {escaped} ro shared:4 - {kind}\n"
    )
    for group, quota in quotas.items():
        (mount / group).mkdir(parents=True, exist_ok=True)
        if kind == V2:
            (mount / group / "cpu.max").write_text(f"{quota} 100000\n")
        else:
            (mount / group / "cpu.cfs_quota_us").write_text(f"{quota}\n")
            (mount / group / "cpu.cfs_period_us").write_text("100000\n")
    assert cpu_quota(tmp_path) == want


on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="other CPUs have one tier")
AVX2 = {"pni", "ssse3", "sse4_1", "sse4_2", "popcnt", "xsave", "avx", "avx2", "fma", "f16c"}
AVX512 = {"avx512f", "avx512bw", "avx512dq", "avx512vl"}


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    """A program that exits with the width of the best tier. Python is too slow to emulate often."""
    source = ROOT / "ufuncs/csrc/platform/instructions.c"
    if not source.exists() or not shutil.which("cc"):
        pytest.skip("needs the sources and a compiler")
    program = tmp_path_factory.mktemp("cpu") / "detector"
    subprocess.run(["cc", "-Duf_widest_vector=main", source, "-o", program], check=True)
    return program


@on_x86
def test_the_tiers_are_those_that_linux_allows(detector):
    flags = set(Path("/proc/cpuinfo").read_text().split())
    want = 64 if flags >= AVX2 | AVX512 else 32 if flags >= AVX2 else 16
    assert subprocess.run([detector]).returncode == want
    widths = {"baseline": 16, "avx2": 32, "avx512": 64}
    allowed = {tier for tier, width in widths.items() if width <= want}
    built = widths.keys() & os.environ.get("UFUNCS_BUILD_TIERS", "").split() or widths
    assert allowed & set(built) <= set(available_tiers()) <= allowed


@on_x86
@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="needs qemu")
@pytest.mark.parametrize("lacking", ["", *sorted(AVX2)])
def test_a_cpu_that_lacks_one_feature_gets_a_lower_tier(detector, lacking):
    cpu = "Haswell,check=off" + (f",-{lacking}" if lacking else "")
    done = subprocess.run(["qemu-x86_64", "-cpu", cpu, detector], capture_output=True)
    assert done.returncode == (16 if lacking else 32)
