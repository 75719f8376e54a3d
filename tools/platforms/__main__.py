"""Runs one check: `python -m tools.platforms NAME [PYTEST ARGUMENTS]`."""

import argparse
import subprocess
import sys

from . import aarch64, clang, installs, macos, pythons

CHECKS = {
    "aarch64": aarch64.check,
    "clang": clang.check,
    "installs": installs.check,
    "macos": macos.check,
    "pythons": pythons.check,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.platforms")
    parser.add_argument("check", choices=CHECKS)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for pytest")
    options = parser.parse_args()
    try:
        CHECKS[options.check](options.arguments)
    except subprocess.CalledProcessError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
