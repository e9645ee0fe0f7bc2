"""Starts the `cardlang` command, which `python -m cardlang` also stands for."""

import sys


def run() -> None:
    try:
        from cardlang.cli import main
    except KeyboardInterrupt:  # once it is loaded, the command line answers Ctrl-C itself
        sys.exit("Aborted!")
    main(prog_name="cardlang")


if __name__ == "__main__":
    run()
