"""Plays two versions side by side, with the same choices and the same luck, until they part."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum

from attrs import Factory, define, frozen

from cardlang.explain.english import English
from cardlang.playtest.history import unlogged
from cardlang.review.witnesses.runs import Move, Run, Topic
from cardlang.review.witnesses.scenes import Scene
from cardlang_engine import probes
from cardlang_engine.effects import values as e
from cardlang_engine.game import Game
from cardlang_engine.rulebook import SET_UP
from cardlang_engine.state.position import Unknown
from cardlang_engine.views import Happening

_SHOWING = ("reveal", "look at")
_MOST_OWN_CHOICES = 30


class Patience(IntEnum):
    """What is not yet a difference. Each level takes in those before it."""

    NONE = 0
    CHOICES = 1  # one that only the new version asks for, until it leads to something
    BANS = 2  # a move that only the old version offers


@frozen
class Gauge:
    """A number that play works out, such as a score. `name` stands for whom it is of, among `holders`."""

    words: str
    amounts: tuple[e.Amount, e.Amount]  # in the new version and in the old
    names: tuple[e.Ref | None, e.Ref | None]
    holders: e.Things | None


@define
class Duel:
    """`runs` are the new version and the old. `starts` are the phases that have begun, with the game at each."""

    runs: tuple[Run, Run]
    english: English
    gauges: Sequence[Gauge] = ()
    same_decks: bool = True
    patience: Patience = Patience.NONE
    made: list[tuple[Topic, Move]] = Factory(list)
    starts: list["Start"] = Factory(list)
    stops: int = 0

    def play(self, choose: Callable[[Run], int], going: Callable[["Duel"], bool]) -> bool:
        """Whether they part before `going` says to give up."""
        new, old = self.runs
        while True:
            if self.patience:
                self._catch_up(choose)
            if self._have_parted():
                return True
            stop = new.stop
            if stop[0] in ("over", "stall") or not going(self):
                return False
            if stop[0] == "start":
                self.starts.append(
                    Start(unlogged(new.game), stop[1], len(self.made), len(new.told), new.lines, self.stops)
                )
            option = choose(new) if new.moves else 0
            move = new.moves[option] if new.moves else None
            self.made += [(stop, move)] if move else []
            new.answer(option)
            old.answer(_like(move, old.moves) if move else 0)
            self.stops += 1

    def _catch_up(self, choose: Callable[[Run], int]) -> None:
        new, old = self.runs
        events = [*new.events]
        for _ in range(_MOST_OWN_CHOICES):
            if not new.moves or new.stop == old.stop or new.stop[3] in (new.phase, *old.stop[3:]):
                break
            option = choose(new)
            self.made.append((new.stop, new.moves[option]))
            new.answer(option)
            events += new.events
        new.events, events = events, [*old.events]
        for _ in range(_MOST_OWN_CHOICES if self.patience == Patience.BANS else 0):
            passes = [number for number, move in enumerate(old.moves) if move.passes]
            if new.stop == old.stop or not passes:
                break
            old.answer(passes[0])
            events += old.events
        old.events = events

    def _have_parted(self) -> bool:
        new, old = self.runs
        if new.stop[:3] != old.stop[:3] or self.only_in(0) or (self.patience < Patience.BANS and self.only_in(1)):
            return True
        if not self.same_decks or Counter(map(_plain, new.events)) != Counter(map(_plain, old.events)):
            if self.differences(0) or self.differences(1):
                return True
        if self.patience and all(start.phase == SET_UP for start in self.starts):
            return False  # no ruling can take up play from there
        return bool(new.events) and any(self._readings(0))

    def only_in(self, side: int) -> list[Move]:
        """The moves that one version offers and the other does not."""
        mine, other = self.runs[side].moves, self.runs[1 - side].moves
        theirs = {move._replace(nth=0) for move in other} if mine != other else None
        return [] if theirs is None else [move for move in mine if move._replace(nth=0) not in theirs]

    def differences(self, side: int) -> list[str]:
        """Claims that hold in one version and not in the other."""
        mine, other = (Scene(self.runs[n].game, self.english) for n in (side, 1 - side))
        return [*mine.unlike(other), *self._deeds(side), *self._readings(side)]

    def _deeds(self, side: int) -> Iterator[str]:
        """Showing a card, or telling people what to do, moves nothing, and so has to be claimed outright."""
        mine, other = ({_plain(event): event for event in self.runs[n].events} for n in (side, 1 - side))
        for negation, some, rest in (("", mine, other), ("not ", other, mine)):
            for event in (event for key, event in some.items() if key not in rest):
                verb = self.runs[side].game.program.verbs.get(event.verb or "")
                if verb and (verb.tell or verb.name in _SHOWING):
                    kinds = (parameter.kind for parameter in verb.parameters)
                    objects = [f'"{x}"' if kind == "card" else x for x, kind in zip(event.objects, kinds, strict=False)]
                    done = self.english.past(verb.name) + self.english.objects(verb.name, objects)
                    yield f"{self.english.agree(event.actor, 'have')} {negation}{done} this Turn."

    def _readings(self, side: int) -> Iterator[str]:
        for gauge in filter(self._may_differ, self.gauges):
            mine, other = (self._read(gauge, n) for n in (side, 1 - side))
            for holder, (entity, value) in mine.items():
                if other.get(holder, (0, value))[1] != value:
                    yield Scene(self.runs[side].game, self.english).reading(gauge.words, entity, value)

    def _may_differ(self, gauge: Gauge) -> bool:
        """One total is much quicker to read than a number for each card."""
        if not isinstance(measure := gauge.amounts[0], e.Measure) or measure.of != e.THIS:
            return True
        try:
            return len({probes.amount(run.game, e.Measure(measure.name, gauge.holders)) for run in self.runs}) > 1
        except Unknown:
            return True

    def _read(self, gauge: Gauge, side: int) -> dict[tuple[str, str], tuple[int, int]]:
        run, found = self.runs[side], {}
        for entity in probes.things(run.game, gauge.holders) if gauge.holders else (0,):
            try:
                value = probes.amount(run.game, gauge.amounts[side], gauge.names[side], entity)
            except Unknown:
                continue
            found[run.viewer.name(entity), run.place(entity)] = entity, value
        return found


@frozen
class Start:
    """It counts the moves, the strokes of fortune, the lines of the log and the stops that came before it."""

    game: Game
    phase: str
    made: int
    told: int
    lines: int
    stops: int


def _plain(event: Happening) -> tuple[object, ...]:
    return event.verb, event.actor, event.objects, event.name


def _like(move: Move, moves: Sequence[Move]) -> int:
    return moves.index(move if move in moves else move._replace(nth=0))
