"""A game in progress, which a program takes one choice at a time."""

import re
from collections.abc import Sequence

from cardlang.api.results import Piece, View, Zone
from cardlang.playtest.session import Session
from cardlang_engine.views import CardView, Numbers
from cardlang_engine.waiting import ByHand, Over


def seat_of(player: str, players: Sequence[str]) -> int:
    if player not in players:
        raise ValueError(f"There is no player {player!r}. The players are {', '.join(map(repr, players))}")
    return players.index(player) + 1


class Play:
    """It always waits for the caller, or is over: chance and the bots move by themselves."""

    _sitting: Session

    def __init__(self) -> None:
        raise TypeError("A Play comes from Game.play")

    @classmethod
    def _at(cls, session: Session) -> "Play":
        play = cls.__new__(cls)
        play._sitting = session
        session.advance()
        return play

    def __repr__(self) -> str:
        return f"<Play {self.prompt!r}>"

    @property
    def _players(self) -> Sequence[str]:
        return self._sitting.history.rulebook.players

    @property
    def over(self) -> bool:
        return self._sitting.over

    @property
    def winners(self) -> list[str]:
        """Several have won together, or have `tied`. Nobody while play goes on, in a stall, or if nobody wins."""
        waiting = self._sitting.history.game.waiting
        return [self._players[seat - 1] for seat in waiting.winners] if isinstance(waiting, Over) else []

    @property
    def tied(self) -> bool:
        """Whether the `winners` are only level with each other."""
        waiting = self._sitting.history.game.waiting
        return isinstance(waiting, Over) and waiting.tied

    @property
    def player(self) -> str | None:
        """Who must answer, or None when the game is over."""
        return None if self.over else self._players[self._sitting.player - 1]

    @property
    def prompt(self) -> str:
        """What `player` is asked, or how the game ended."""
        return self._sitting.prompt().text

    @property
    def choices(self) -> list[str]:
        return list(self._sitting.prompt().answers)

    def choose(self, index: int) -> None:
        """Takes one of the `choices`, and plays on until the caller is wanted again."""
        if self.over:
            raise ValueError("The game is over")
        if index not in range(count := len(self._sitting.history.game.waiting.options)):
            raise ValueError(f"The index must be from 0 to {count - 1}, and not {index!r}")
        self._sitting.answer(index)
        self._sitting.advance()

    def instruct(self, text: str) -> None:
        """Does one instruction for the Manual card that is due."""
        if not isinstance(self._sitting.history.game.waiting, ByHand):
            raise ValueError("No Manual card is due")
        self._sitting.instruct(text)
        self._sitting.advance()

    def view(self, player: str) -> View:
        """The table as this player knows it."""
        narrator = self._sitting.narrator(seat_of(player, self._players))
        seen = narrator.viewer.view(len(self._sitting.history.game.position.log or ()))
        return View(
            turn=seen.turn,
            phases=list(seen.phases),
            active=seen.active if seen.active in self._players else None,
            counters=_counters(seen.counters),
            players=[_piece(one, one.name) for one in seen.players],
            zones=[
                Zone(
                    name=zone.zone,
                    owner=zone.holder,
                    cards=[_piece(card, card.face and card.name) for card in zone.cards],
                    hidden=zone.unknown,
                )
                for zone in seen.zones
            ],
        )

    def log(self, player: str) -> list[str]:
        """All that has happened, as this player saw it."""
        return [line.text for line in self._sitting.narrator(seat_of(player, self._players)).log()]


def _counters(numbers: Numbers) -> dict[str, int | str]:
    return {name: int(value) if re.fullmatch("-?[0-9]+", value) else value for name, value in numbers}


def _piece(card: CardView, name: str | None) -> Piece:
    return Piece(name=name, states=list(card.states), counters=_counters(card.counters), attached_to=card.attached_to)
