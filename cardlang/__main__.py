"""Starts the `cardlang` command, which `python -m cardlang` also stands for."""

import gc
import sys
from typing import Any


def _studio(*arguments: Any) -> None:
    from cardlang.studio.launch import launch

    launch(*arguments)


def _lsp() -> None:
    from cardlang.editor.features import server

    server.start_io()


# No front end imports another, so the command line is handed those that it can start.
FRONT_ENDS = {"studio": _studio, "lsp": _lsp}


def run() -> None:
    try:
        from cardlang.cli import main
    except KeyboardInterrupt:  # once it is loaded, the command line answers Ctrl-C itself
        sys.exit("Aborted!")
    try:
        main(prog_name="cardlang", obj=FRONT_ENDS)
    finally:
        gc.freeze()  # Python's last collections would otherwise take a tenth of a short command's time.


if __name__ == "__main__":
    run()
