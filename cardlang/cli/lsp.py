"""`cardlang lsp`."""

from collections.abc import Callable, Mapping

import click


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False, help="Some editors add this by themselves.")
@click.pass_obj
def lsp(front_ends: Mapping[str, Callable[..., None]]) -> None:
    """Serve a text editor, by the Language Server Protocol.

    The editor starts this itself, and talks to it on standard input and output.

    Example: cardlang lsp
    """
    front_ends["lsp"]()
