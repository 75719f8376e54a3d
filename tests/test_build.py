"""The extension module as a shared library, and the table of kernels that it is linked with."""

import re
import shutil
import subprocess
import sys

import pytest

from ufuncs import _kernels

from .support.process import ROOT, python

pytestmark = [
    pytest.mark.once,
    pytest.mark.unsanitized,
    pytest.mark.skipif(sys.platform != "linux", reason="uses GNU's tools"),
]


@pytest.mark.skipif(not shutil.which("nm"), reason="needs nm")
def test_only_the_init_and_what_threadpoolctl_knows_us_by_are_exported():
    listing = subprocess.check_output(["nm", "-D", "--defined-only", _kernels.__file__], text=True)
    names = {name for name in listing.split()[2::3] if not name.startswith("_")}  # the linker's
    assert names == {"PyInit__kernels", "ufuncs_get_num_threads", "ufuncs_set_num_threads"}


@pytest.mark.skipif(
    not (ROOT / "ufuncs/csrc").exists() or not shutil.which("cc"),
    reason="needs the sources and a compiler",
)
def test_a_missing_kernel_fails_the_link(tmp_path):
    script = "from tools.extension import kernel_table as k, toolchain as t\n"
    table = python("-c", script + "print(k.source([t.BASELINE]))").stdout
    (tmp_path / "table.c").write_text(table)

    def link(symbols):
        (tmp_path / "kernels.c").write_text("".join(f"void *{name} = 0;" for name in symbols))
        command = ["cc", "-shared", "-fPIC", f"-I{ROOT}/ufuncs/csrc", "table.c", "kernels.c"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    symbols = set(re.findall(r"uf_\w+_baseline", table))
    assert link(symbols).returncode == 0
    for missing in ["uf_tanh_grad_f64_baseline", "uf_softmax_rows_f32_baseline"]:
        failed = link(symbols - {missing})
        assert failed.returncode != 0
        assert missing in failed.stderr
