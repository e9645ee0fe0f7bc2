"""Starts the studio, and serves it until it is stopped."""

import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread

from cardlang.compile.loading import Edition
from cardlang.studio.server import Server
from cardlang.studio.web import Studio


def launch(
    game: str | None, edition: Edition, port: int | None, browser: bool, share: bool, say: Callable[..., None]
) -> None:
    state = Studio(Path.cwd(), edition, fixed=game is not None)
    if game is not None:
        state.open(game)
        say("Reading the game...", err=True)
        state.workshop.current().warm()
    server = Server(state, port)
    say(f"The studio is at {server.address}\nKeep this window open while you work. Ctrl-C closes it.")
    if share:
        state.sharing.start()
        say(f"Sharing is on, at port {state.sharing.port}. Deal on the Play page to get each seat's link.")
    if browser:
        Thread(target=webbrowser.open, args=(server.address_for_one_visit,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
