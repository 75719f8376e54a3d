"""What is chosen at import, and how it is shown."""

import os

import pytest

import ufuncs as uf
from ufuncs._kernels import available_tiers

from .support.process import output_of, printed_by, python

TIERS = ["baseline", "avx2", "avx512"]


def best_tier(cap):
    return [tier for tier in available_tiers() if tier in TIERS[: TIERS.index(cap) + 1]][-1]


def settings_in(shown):
    return dict(map(str.strip, line.lower().partition(":")[::2]) for line in shown.splitlines())


def test_show_config_tells_what_the_environment_asked_for(capsys):
    """This is also the proof that each run of the suite tests the configuration that it names."""
    uf.set_num_threads(5)
    uf.show_config()
    shown = settings_in(capsys.readouterr().out)
    assert shown["cpu tier"].split()[0] == best_tier(os.environ.get("UFUNCS_CPU") or TIERS[-1])
    assert shown["direct path"] == ("off" if os.environ.get("UFUNCS_DIRECT") == "0" else "on")
    assert shown["threads"] == "5"


@pytest.mark.once
def test_cap_above_what_the_machine_has_is_harmless():
    shown = settings_in(output_of("uf.show_config()", UFUNCS_CPU="avx512"))
    assert shown["cpu tier"].split()[0] == available_tiers()[-1]


@pytest.mark.once
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("UFUNCS_CPU", "avx3"),
        ("UFUNCS_DIRECT", "maybe"),
        ("UFUNCS_NUM_THREADS", "many"),
        ("UFUNCS_NUM_THREADS", "0"),
    ],
)
def test_bad_variable_is_named(name, value):
    done = python("-c", "import ufuncs", **{name: value})
    assert done.returncode == 1
    assert all(part in done.stderr.splitlines()[-1] for part in ["ValueError", name, value])


@pytest.mark.once
def test_import_needs_only_numpy():
    heavy = {"scipy", "mpmath", "Cython", "numpy.ma", "ufuncs._autodiff.primitives"}
    assert output_of(f"import sys; print({heavy} & sys.modules.keys())") == "set()"


@pytest.mark.once
@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("_config", "show_config"),
        ("_threads", "get_num_threads"),
        ("_threads", "set_num_threads"),
        ("_accelerate", "accelerate"),
        ("_accelerate", "restore"),
        ("_vjp", "gradients.vjp"),
        ("_unbroadcast", "gradients.unbroadcast"),
    ],
)
def test_pickles_of_the_first_release_load_before_the_package_is_imported(module, name):
    stored = f"cufuncs.{module}\n{name.rpartition('.')[2]}\np0\n.".encode()
    script = f"import pickle; f = pickle.loads({stored}); import ufuncs; print(f is ufuncs.{name})"
    assert printed_by(script) == "True"


def test_python_can_cache_the_look_up_of_an_operator():
    assert not {"__getattr__"} & (vars(uf).keys() | vars(uf.gradients).keys())
