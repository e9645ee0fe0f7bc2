"""A compiled game, and what a program can do with it."""

import random
from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Literal

from cardlang.api.plays import Play, seat_of
from cardlang.api.results import Sheets, Simulation
from cardlang.compile.design import Design
from cardlang.compile.explanation import explanation
from cardlang.compile.loading import Edition
from cardlang.diagnostics import Diagnostic, InputError
from cardlang.playtest.saves import HUMAN, Setup
from cardlang.playtest.session import Session
from cardlang.sources.files import write_together


def load(
    game: str | PathLike[str],
    *,
    overlays: Sequence[str | PathLike[str]] = (),
    columns: Mapping[str, str] | None = None,
    as_printed: bool = False,
    options: Sequence[str] = (),
    scenario: str | None = None,
    players: int | None = None,
) -> "Game":
    """Reads and compiles a bundled game, a game's folder or a card list.

    A game with mistakes still loads, so that `Game.check` can list them. One that cannot be read raises `InputError`.
    """
    for name, value in {"overlays": overlays, "options": options}.items():
        if isinstance(value, str | PathLike):
            raise TypeError(f"{name} takes a list, as in {name}=[{str(value)!r}]")
    roles = tuple((columns or {}).items())
    edition = Edition(tuple(map(Path, overlays)), as_printed, tuple(options), scenario, players, roles)
    loaded = Game.__new__(Game)
    loaded._design, loaded._edition = edition.load(Path(game)), edition
    return loaded


def _one_of(name: str, value: str, *choices: str) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, and not {value!r}")


class Game:
    """A game as its files stood when `load` read them."""

    _design: Design
    _edition: Edition

    def __init__(self) -> None:
        raise TypeError("A Game comes from cardlang.load")

    def __repr__(self) -> str:
        return f"<Game {self.title!r}>"

    @property
    def title(self) -> str:
        return self._design.title

    @property
    def players(self) -> list[str]:
        """Their names, in seat order. A card list alone has none."""
        return list(self._design.vocabulary.players) if self._design.vocabulary else []

    def check(self) -> list[Diagnostic]:
        """Every mistake, and every slip of design."""
        from cardlang.authoring.checking import checked

        return checked(self._design).diagnostics

    def explain(self, text: str) -> str:
        """What a text means, or the card, verb, rule, phase, term, keyword or label of that name."""
        return explanation(self._design, text).meaning

    def play(
        self, *, seed: int | None = None, bots: Mapping[str, str] | None = None, simulated_table: bool = False
    ) -> Play:
        """Starts a game. `bots` names a bot for some of the players, and the caller chooses for the others."""
        seed = random.SystemRandom().randrange(10**6) if seed is None else seed
        seats = self._seats(bots, HUMAN)
        setup = Setup(self._design.sources.name, self.title, self._edition, seats, simulated_table, seed)
        return Play._at(Session(self._design, self._edition.options, setup))

    def simulate(
        self, *, games: int = 100, seed: int = 1, bots: Mapping[str, str] | None = None, jobs: int = 1
    ) -> Simulation:
        """Has bots play. A player whom `bots` does not name plays at random."""
        from cardlang.playtest.lab import findings, summary
        from cardlang.playtest.lab.plans import plan_for
        from cardlang.playtest.lab.running import run

        if min(games, jobs) < 1:
            raise ValueError("games and jobs must be at least 1")
        plan = plan_for(self._design, self._edition.options, self._seats(bots, "random"), seed)
        done = run(plan, games, jobs=jobs)
        if done.cut_short:  # a caller who asked for so many games must not go on with fewer
            raise KeyboardInterrupt if done.cut_short.code == "interrupted" else InputError(done.cut_short)
        found = summary.as_json(plan, done.results)
        return Simulation(
            games=found["games"],
            wins=found["wins"],
            ties=found["ties"],
            stalled=found["stalled"],
            mean_turns=found["mean_turns"],
            decisions=found["decisions"],
            diagnostics=[*plan.diagnostics, *findings.stalls(plan, done.results), *filter(None, [done.cut_short])],
        )

    def print(
        self,
        out: str | PathLike[str],
        *,
        paper: Literal["a4", "letter"] = "a4",
        backs: Literal["none", "duplex", "fold"] = "none",
        language: str | PathLike[str] | None = None,
    ) -> Sheets:
        """Writes the card sheets as a PDF. `language` is the code of a translation, or its list."""
        from cardlang.press.deck_list import faces_of
        from cardlang.press.imposition import Imposition
        from cardlang.press.look_blocks import look_of
        from cardlang.press.print_checks import warnings_for_print
        from cardlang.press.sheets import sheets_pdf
        from cardlang.press.translation.translated_faces import translated_edition

        _one_of("paper", paper, "a4", "letter")
        _one_of("backs", backs, "none", "duplex", "fold")
        _one_of("The ending of out", Path(out).suffix.lower(), ".pdf")
        warnings = warnings_for_print(self._design)
        faces, look = list(faces_of(self._design)), look_of(self._design)
        if edition := translated_edition(self._design, None if language is None else fspath(language)):
            faces, look = list(map(edition.face, faces)), edition.look(look)
            warnings = [*warnings, *edition.diagnostics(faces)]
        sheets = sheets_pdf(faces, look, Imposition(paper, backs))
        write_together({Path(out): sheets.pdf})
        return Sheets(copies=sheets.copies, pages=sheets.pages, diagnostics=[*warnings, *sheets.diagnostics])

    def _seats(self, bots: Mapping[str, str] | None, otherwise: str) -> tuple[str, ...]:
        players = self._design.words().players
        if not isinstance(bots, Mapping | None):
            raise TypeError(f"bots takes a dictionary, as in bots={{{players[-1]!r}: 'random'}}")
        named = {seat_of(player, players): bot for player, bot in (bots or {}).items()}
        return tuple(named.get(seat, otherwise) for seat in range(1, len(players) + 1))
