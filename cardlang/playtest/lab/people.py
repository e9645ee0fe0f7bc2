"""The games that people have played at the studio's table, as the report shows them."""

from collections.abc import Sequence

from attrs import frozen

from cardlang.playtest.table_records import Record


@frozen
class Tableful:
    """The finished games for one set of players, and how many each won alone."""

    players: tuple[str, ...]
    games: tuple[Record, ...]

    @property
    def wins(self) -> list[tuple[str, int]]:
        return [(name, sum(one.winners == (seat,) for one in self.games)) for seat, name in enumerate(self.players, 1)]

    @property
    def mean_turns(self) -> float:
        return sum(one.turn for one in self.games) / len(self.games)


def tablefuls(records: Sequence[Record]) -> list[Tableful]:
    """A replay is left out, since it is part of another game, and may be played with hindsight."""
    finished = [one for one in records if one.result and not one.replay]
    sets = sorted({one.players for one in finished}, key=len)
    return [Tableful(players, tuple(one for one in finished if one.players == players)) for players in sets]
