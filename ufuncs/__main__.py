"""Shows the settings in use and the speed-up over NumPy on this machine, or runs a program."""

import argparse
import os

from . import accelerate, show_config
from ._accelerate.run import run_as_main
from ._speed_table import print_speed_table


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m ufuncs", description=__doc__)
    run = parser.add_subparsers(dest="command").add_parser(
        "run",
        help="run a program under accelerate()",
        description="Runs a program as python does, with NumPy on this package's loops.",
        usage="python -m ufuncs run [-h] (script.py | -m module) [argument ...]",
    )
    run.add_argument("-m", dest="is_module", action="store_true", help="the program is a module")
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
        run_as_main(options.words[0], options.words[1:], options.is_module)


if __name__ == "__main__":
    main()
