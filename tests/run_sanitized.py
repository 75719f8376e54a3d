"""Run the tests on an instrumented build, which is kept apart from the normal one in build/.

Further arguments are passed on to pytest. It needs GCC on Linux.
"""

import argparse
import os
import subprocess
import sys
from typing import NamedTuple

from .support.process import ROOT


class Sanitizer(NamedTuple):
    flags: str
    runtime: str
    options: dict[str, str]
    markers: str


SANITIZERS = {
    "address": Sanitizer(
        # The last two flags keep the time to compile the unrolled kernels within bounds.
        "-fsanitize=address,undefined -fno-sanitize-address-use-after-scope "
        "--param asan-instrumentation-with-call-threshold=0",
        "libasan.so",
        {
            # Python frees little at exit. The tests of memory growth look for leaks instead.
            "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1",
            "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
            "PYTHONMALLOC": "malloc",
        },
        "not unsanitized",
    ),
    "thread": Sanitizer(
        "-fsanitize=thread",
        "libtsan.so",
        # OpenBLAS is not instrumented, so the handshakes of its threads would go unseen.
        {"TSAN_OPTIONS": "halt_on_error=1:die_after_fork=0", "OPENBLAS_NUM_THREADS": "1"},
        "threaded and not unsanitized",
    ),
}


def build(sanitizer, tier, folder):
    # The shell puts the flags last, where they override those of setup.py.
    compiler = f"""sh -c 'exec gcc "$@" -O1 -g1 -w {sanitizer.flags}' gcc"""
    subprocess.run(
        [sys.executable, "setup.py", "--quiet", "build", "-b", folder, "--build-lib", folder],
        cwd=ROOT,
        env=os.environ | {"CC": compiler, "UFUNCS_BUILD_TIERS": tier},
        check=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("sanitizer", choices=SANITIZERS)
    parser.add_argument("tier")
    given, for_pytest = parser.parse_known_args()
    sanitizer = SANITIZERS[given.sanitizer]
    folder = ROOT / "build" / f"{given.sanitizer}-{given.tier}"
    build(sanitizer, given.tier, folder)

    runtime = subprocess.check_output(["gcc", f"-print-file-name={sanitizer.runtime}"], text=True)
    # Here and in every process that a test starts, that folder comes before the source tree.
    variables = {
        "LD_PRELOAD": runtime.strip(),
        "PYTHONPATH": f"{folder}{os.pathsep}{ROOT}",
        "PYTHONSAFEPATH": "1",
        "UFUNCS_BUILD_TIERS": given.tier,
    }
    # A report goes to the descriptor, and would die with the process if pytest captured that.
    options = ["-q", "--import-mode=append", "--capture=sys", "-m", sanitizer.markers]
    command = [sys.executable, "-m", "pytest", *options, *for_pytest]
    sys.exit(subprocess.call(command, cwd=ROOT, env=os.environ | sanitizer.options | variables))


if __name__ == "__main__":
    main()
