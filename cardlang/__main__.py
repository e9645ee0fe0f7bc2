"""Lets `python -m cardlang` stand for the `cardlang` command."""

from cardlang.cli import main

main(prog_name="cardlang")
