"""Starts the `cardlang` command, which `python -m cardlang` also stands for."""

import gc
import sys


def run() -> None:
    try:
        from cardlang.cli import main
    except KeyboardInterrupt:  # once it is loaded, the command line answers Ctrl-C itself
        sys.exit("Aborted!")
    try:
        main(prog_name="cardlang")
    finally:
        gc.freeze()  # Python's last collections would otherwise take a tenth of a short command's time.


if __name__ == "__main__":
    run()
