"""Shows the settings in use and the speed-up over NumPy on this machine, or runs a program."""

import argparse
import os

from . import __version__, accelerate, show_config
from ._accelerate.report import Report
from ._accelerate.run import run_as_main
from ._speed_table import print_speed_table


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m ufuncs", description=__doc__)
    parser.add_argument("--version", action="version", version=f"ufuncs {__version__}")
    run = parser.add_subparsers(dest="command").add_parser(
        "run",
        help="run a program under accelerate(), with its expressions fused",
        description="Runs a program as python does, with NumPy on this package's loops.",
        usage="python -m ufuncs run [options] (script.py | -m module) [argument ...]",
    )
    run.add_argument("-m", dest="is_module", action="store_true", help="the program is a module")
    run.add_argument("--no-fuse", action="store_true", help="leave the program's source alone")
    run.add_argument(
        "--report", action="store_true", help="at the end, print what was taken over and fused"
    )
    run.add_argument("words", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.command is None:
        show_config()
        print_speed_table()
    elif not options.words:
        run.error("name the program to run")
    elif not options.is_module and not os.path.exists(options.words[0]):
        run.error(f"there is no file {options.words[0]!r}")
    else:
        accelerate()
        if options.report:
            Report()
        run_as_main(options.words[0], options.words[1:], options.is_module, not options.no_fuse)


if __name__ == "__main__":
    main()
