"""How many play, as a page sets it for one game or playtest. The open game keeps its own number, and so its rulings."""

from collections.abc import Sequence

from attrs import evolve, frozen

from cardlang.compile.design import Design
from cardlang.compile.loading import Edition
from cardlang.lexicon.declarations import player_counts
from cardlang.studio.workshop import Workshop

FRIEND = "by link"  # in place of a bot's name


@frozen
class Seats:
    players: int = 0


@frozen
class Seated:
    """The `players` of the number that was asked for, and the `counts` that the game allows."""

    players: Sequence[str]
    counts: Sequence[int]


def _counts(design: Design) -> range:
    headers = filter(None, (design.sources.header, *reversed(design.sources.bases)))
    said = next(filter(None, (header.get("Players") for header in headers)), None)
    least, most = (said and player_counts(said)) or (len(design.words().players),) * 2
    return range(least, most + 1)


def seats_for(design: Design, asked: Seats) -> Seated:
    counts, players = _counts(design), design.words().players
    if len(counts) > 1 and asked.players in counts:
        players = tuple(f"Player {number}" for number in range(1, asked.players + 1))
    return Seated(players, counts)


def edition_for(workshop: Workshop, players: int, options: Sequence[str]) -> Edition:
    is_usual = players == len(workshop.latest.design.words().players)
    count = workshop.edition.players if is_usual else players
    return evolve(workshop.edition, optional_rules=tuple(options), scenario=None, players=count, fetch=False)
