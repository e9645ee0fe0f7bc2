"""The secret links that give friends their seats. They are kept where only this account can read them."""

import secrets
from collections.abc import Callable
from contextlib import suppress

from attrs import frozen
from filelock import FileLock

from cardlang.diagnostics import error
from cardlang.studio.memory import private_folder, recall, remember


@frozen
class Link:
    game: str
    table: str
    seat: int


Links = dict[str, Link]  # by the secret


def all_links() -> Links:
    return recall("links", Links, {})


def change_links(change: Callable[[Links], Links]) -> None:
    """A link that seemed to be withdrawn and still worked would be worse than an error."""
    with suppress(OSError), FileLock(private_folder() / "links.lock"):
        remember("links", wanted := change(all_links()))
        if all_links() == wanted:
            return
    raise error("unwritable-file", "The links cannot be changed, since the studio's own folder cannot be written")


def withdraw(table: str, seat: int | None = None) -> None:
    """One seat's link, or those of the whole table."""
    change_links(
        lambda links: {k: one for k, one in links.items() if one.table != table or seat not in (None, one.seat)}
    )


def give(link: Link) -> None:
    """It takes the place of any that the seat had."""
    withdraw(link.table, link.seat)
    change_links(lambda links: links | {secrets.token_urlsafe(18): link})


def secrets_of(table: str) -> dict[int, str]:
    return {link.seat: secret for secret, link in all_links().items() if link.table == table}
