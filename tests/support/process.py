"""Fresh interpreters, for what is decided at import."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]


def python(*arguments, **variables):
    """Run Python with these environment variables. No thread setting is inherited."""
    inherited = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=ROOT,
        env=inherited | {"OPENBLAS_NUM_THREADS": "1"} | variables,
        capture_output=True,
        text=True,
        timeout=900,
    )


def search_path(folder):
    """A PYTHONPATH. The inherited part may be what leads to the build under test."""
    return os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))


def printed_by(source, **variables):
    """What a script prints that does its own importing. It must succeed in silence."""
    done = python("-c", textwrap.dedent(source), **variables)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def output_of(source, **variables):
    """The same for a script that is given `np` and `uf`."""
    return printed_by("import numpy as np, ufuncs as uf\n" + textwrap.dedent(source), **variables)
